"""Adding, cancelling and retrying jobs. The sweeper in each worker then wakes it."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from apps.accounts.models import Project
from apps.jobs import signal_file
from apps.jobs.kinds import Kind
from apps.jobs.models import Job, JobQuerySet, JobState, Priority


def enqueue(
    kind: Kind,
    bundles: Iterable[list[int]],
    *,
    project: Project | None,
    group: str,
    subject: str = "",
    priority: int = Priority.NORMAL,
    delay: timedelta = timedelta(),
) -> None:
    """Add one job for each bundle of ids."""
    Job.objects.bulk_create(
        Job(
            project=project,
            group=group,
            subject=subject,
            kind=kind.name,
            lane=kind.lane,
            priority=priority,
            items=items,
            size=len(items),
            available_at=timezone.now() + delay,
        )
        for items in bundles
    )
    signal_file.touch_on_commit()


def cancel(jobs: JobQuerySet) -> None:
    """A running job finds out at its next beat, and writes nothing more."""
    jobs.active().update(state=JobState.CANCELLED, token=None, leased_until=None, blocked_reason="")


def retry(jobs: JobQuerySet) -> int:
    """Give failed and cancelled jobs a fresh start, and return how many there were."""
    stopped = jobs.filter(state__in=[JobState.FAILED, JobState.CANCELLED])
    count = stopped.update(
        state=JobState.WAITING,
        attempts=0,
        least_left=None,
        is_announced=False,
        error="",
        available_at=timezone.now(),
    )
    signal_file.touch_on_commit()
    return count


def hurry(jobs: JobQuerySet) -> None:
    """Have postponed jobs try again now."""
    jobs.filter(state=JobState.WAITING).update(available_at=timezone.now(), blocked_reason="")
    signal_file.touch_on_commit()
