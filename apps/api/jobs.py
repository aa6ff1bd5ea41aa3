"""A group of job rows, as the one job that a client polls or waits for."""

import threading
import time
from dataclasses import dataclass
from typing import Self

from django.http import Http404

from apps.accounts.access import admit
from apps.accounts.models import Project, Role, User
from apps.exchange.models import Import
from apps.jobs.models import Job, JobState
from apps.jobs.progress import Activity, Progress, activity_of, progress_of

LONGEST_WAIT = 50
_PAUSE = 0.2
# Half of a web process's threads. More waiting requests than that would shut out the pages.
_places = threading.BoundedSemaphore(4)

#: The groups that belong to one record, and so to one project.
_POLLED = ("summary", "batch", "run", "export", "trace", "improvement")


@dataclass(frozen=True)
class Work:
    id: str
    progress: Progress
    activity: Activity

    @classmethod
    def of(cls, group: str) -> Self:
        """An import's job goes on to follow the checks that the import has started."""
        followed, progress = group, progress_of(group)
        if group.startswith("batch:") and progress.done:
            task = Import.objects.filter(batch__key=group.removeprefix("batch:")).first()
            if task and task.run:
                followed = task.run.job_group
                progress = progress_of(followed)
        jobs = Job.objects.filter(group=followed)
        return cls(group, progress, activity_of(jobs) if progress.active else Activity())

    @property
    def state(self) -> JobState:
        progress = self.progress
        if progress.active:
            return JobState.RUNNING if progress.running or progress.finished else JobState.WAITING
        if progress.failed:
            return JobState.FAILED
        return JobState.CANCELLED if progress.cancelled else JobState.DONE

    @property
    def waiting_for(self) -> str:
        return "No worker is running." if self.activity.idle_lanes else self.activity.blocked_reason


def work_for(user: User, group: str) -> Work:
    project = Project.objects.filter(jobs__group=group).first()
    if project is None or group.partition(":")[0] not in _POLLED:
        raise Http404
    admit(user, project, Role.VIEWER)
    return Work.of(group)


def wait_for(job_group: str, seconds: float) -> None:
    """Return at once if too many requests are waiting already."""
    if not _places.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        while Job.objects.active().filter(group=job_group).exists() and time.monotonic() < deadline:
            time.sleep(_PAUSE)
    finally:
        _places.release()
