"""Alignment traces, which are made when they are first wanted."""

from django.db.models import QuerySet

from apps.corpus.models import Revision
from apps.jobs import queue
from apps.jobs.models import Job, JobQuerySet, JobState, Priority
from apps.scoring import tasks
from apps.scoring.models import Trace


def of(revision: Revision, against: str) -> QuerySet[Trace]:
    """The stored traces, newest first."""
    own = revision.traces.filter(configuration__against=against)
    return own.select_related("configuration").order_by("-pk")


def request(revision: Revision, against: str) -> str:
    """Have a local trace made, unless that is under way. Return the cause if it has failed."""
    jobs = _jobs(revision, against)
    if failed := jobs.filter(state=JobState.FAILED).first():
        return failed.error
    if not jobs.exclude(state=JobState.CANCELLED).exists():
        queue.enqueue(
            tasks.trace,
            [[revision.pk]],
            project=revision.summary.project,
            group=job_group(revision),
            subject=against,
            priority=Priority.URGENT,
        )
    return ""


def retry(revision: Revision, against: str) -> None:
    queue.retry(_jobs(revision, against))


def job_group(revision: Revision) -> str:
    return f"trace:{revision.summary.key}:{revision.number}"


def _jobs(revision: Revision, against: str) -> JobQuerySet:
    return Job.objects.filter(group=job_group(revision), subject=against)
