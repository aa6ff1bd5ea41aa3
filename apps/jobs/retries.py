"""What becomes of a job that did not finish."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from apps.jobs import queue
from apps.jobs.kinds import KINDS
from apps.jobs.leases import Lease, LeaseLostError
from apps.jobs.models import Job, JobQuerySet, JobState
from faithreview.engine.text.canonical import canonical

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_POSTPONEMENT = timedelta(seconds=30)
_MESSAGE_LENGTH = 1000


@transaction.atomic
def fail(lease: Lease, error: str, *, for_good: bool = False) -> None:
    """Split the job so that a bad item fails alone, or try it again, or give it up."""
    job = lease.job
    job.error = canonical(error)[:_MESSAGE_LENGTH]
    kind = KINDS.get(job.kind)
    if kind and len(job.items) > 1:
        first, *others = ([item] for item in job.items)
        lease.end(JobState.WAITING, items=first, size=1, attempts=0)
        queue.enqueue(
            kind,
            others,
            project=job.project,
            group=job.group,
            subject=job.subject,
            priority=job.priority,
        )
    elif job.attempts < MAX_ATTEMPTS and not for_good:
        pause = timedelta(seconds=job.attempts)
        lease.end(JobState.WAITING, error=job.error, available_at=timezone.now() + pause)
    else:
        lease.end(JobState.FAILED, error=job.error)
        if kind and kind.on_failure:
            kind.on_failure(job)


def back_off(lease: Lease, pauses: Sequence[timedelta], error: str) -> bool:
    """For a server that may be away for hours. Say whether a pause was left to take."""
    if lease.job.attempts > len(pauses):
        return False
    later = timezone.now() + pauses[lease.job.attempts - 1]
    lease.end(JobState.WAITING, error=error, available_at=later)
    return True


def set_apart(job: Job, errors: Mapping[int, str]) -> None:
    """Move items out of a finishing job into failed ones, so that they count and can be retried."""
    if not errors:
        return
    rest = [item for item in job.items if item not in errors]
    Job.objects.filter(pk=job.pk).update(items=rest, size=len(rest))
    shared = {
        name: getattr(job, name)
        for name in ("project", "group", "kind", "lane", "priority", "subject")
    }
    for item, error in errors.items():
        failed = Job.objects.create(
            **shared, items=[item], size=1, state=JobState.FAILED, error=error
        )
        if on_failure := KINDS[job.kind].on_failure:
            on_failure(failed)


@transaction.atomic
def postpone(lease: Lease, reason: str, cause: str = "") -> None:
    """Put off this job and the project's others like it, which would fare no better."""
    job = lease.job
    lease.end(JobState.WAITING, attempts=F("attempts") - 1)
    alike = Job.objects.filter(project=job.project, kind=job.kind, subject=job.subject)
    alike.filter(state=JobState.WAITING).update(
        blocked_reason=canonical(reason)[:_MESSAGE_LENGTH],
        blocked_cause=cause,
        available_at=timezone.now() + _POSTPONEMENT,
    )


def give_way(lease: Lease) -> None:
    """If more urgent work waits in its lane, hand the job back and raise LeaseLostError."""
    job = lease.job
    if Job.objects.due(job.lane).filter(priority__lt=job.priority).exists():
        release(lease.held)
        raise LeaseLostError


def fail_all(jobs: JobQuerySet, error: str) -> None:
    """Count a failure against running jobs whose worker is gone."""
    for job in jobs.running():
        logger.warning("%s: %s", job, error)
        with suppress(LeaseLostError):
            fail(Lease(job), error)


def release(jobs: JobQuerySet) -> None:
    """Hand back running jobs that were stopped through no fault of their own."""
    jobs.running().update(
        state=JobState.WAITING, token=None, leased_until=None, step={}, attempts=F("attempts") - 1
    )
