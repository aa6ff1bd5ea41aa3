"""Deleting what a project has held for longer than its retention period."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts import audit, projects
from apps.accounts.models import Project, User
from apps.core.errors import RefusedError
from apps.core.wording import counted
from apps.corpus import deletion
from apps.corpus.access import batches_of
from apps.corpus.erasing import erase
from apps.corpus.models import Batch, Summary
from apps.jobs import queue
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease
from apps.jobs.models import Job, JobState, Lane, Priority
from apps.jobs.pacing import write_in_chunks
from apps.operations import leftovers

LONGEST = 36_500
_EVERY = timedelta(hours=6)


@transaction.atomic
def set_period(project: Project, days: int | None, *, confirmed: bool = False, by: User) -> None:
    """A slip of one digit would delete a year's work, so what goes at once must be `confirmed`."""
    projects.lock(project)
    if days == project.retention_days:
        return
    if days and not confirmed:
        summaries, files = (each.count() for each in _expired(project, days))
        if summaries or files:
            raise RefusedError(
                f"That would delete {counted(summaries, 'summary', 'summaries')} and "
                f"{counted(files, 'imported file')} now, with their judgments. Confirm it first."
            )
    project.retention_days = days
    project.save(update_fields=["retention_days"])
    queue.cancel(project.jobs.filter(kind=apply_retention.name))
    if days:
        _queue(project, timedelta())
    audit.record(project, "project.retention_set", by=by, target=project, days=days)


def _expired(project: Project, days: int) -> tuple[QuerySet[Summary], QuerySet[Batch]]:
    """An import's batch also holds its rejected rows, and any sources that came alone."""
    cutoff: datetime = timezone.now() - timedelta(days=days)
    batches = batches_of(project)
    files = batches.filter(reading__isnull=False, created_at__lt=cutoff)
    summaries = project.summaries.filter(batch__in=batches, created_at__lt=cutoff)
    return summaries, files.exclude(summaries__created_at__gte=cutoff)


def _queue(project: Project, delay: timedelta) -> None:
    queue.enqueue(
        apply_retention,
        [[project.pk]],
        project=project,
        group="retention",
        priority=Priority.IDLE,
        delay=delay,
    )


def _try_again_later(job: Job) -> None:
    _queue(Project.objects.get(jobs=job), _EVERY)


@kind("apply_retention", Lane.WAITING, on_failure=_try_again_later)
def apply_retention(lease: Lease) -> None:
    project = Project.objects.get(jobs=lease.job)
    if project.retention_days is None:
        lease.end(JobState.DONE)
        return
    summaries, files = _expired(project, project.retention_days)
    count = summaries.count()
    write_in_chunks(lease, "Deleting old summaries", summaries, lambda ids: erase(project, ids))
    with lease.writing():
        for batch in (to_erase := list(files)):
            deletion.delete_batch(batch, by=None)
        if count:
            audit.record(project, "project.retention_applied", by=None, target=project, count=count)
        if count or to_erase:
            leftovers.queue_removal()
        lease.end(
            JobState.WAITING, attempts=0, least_left=None, available_at=timezone.now() + _EVERY
        )
