"""Removes deleted text from the places where it lingers: free pages, the log, and old backups."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from apps.corpus import search
from apps.jobs import queue
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease
from apps.jobs.models import Job, JobState, Lane
from apps.operations.backup import upgrading

_PAUSE = timedelta(seconds=5)


def queue_removal() -> None:
    if not Job.objects.filter(kind=remove_leftovers.name, state=JobState.WAITING).exists():
        queue.enqueue(remove_leftovers, [[0]], project=None, group="leftovers")


@kind("remove_leftovers", Lane.WAITING)
def remove_leftovers(lease: Lease) -> None:
    deleting = Job.objects.active().filter(group="deletion", subject="")
    if deleting.exists() or not _compacted():
        lease.end(JobState.WAITING, attempts=0, available_at=timezone.now() + _PAUSE)
        return
    upgrading.delete_backups()
    lease.end(JobState.DONE)


def _compacted() -> bool:
    """False while a long read, such as a backup, still needs SQLite's old pages."""
    if connection.vendor != "sqlite":
        # PostgreSQL's own vacuum reuses the space, and its files are not ours to rewrite.
        return True
    search.forget_deleted_words()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        is_busy, *_ = cursor.fetchone()
    return not is_busy
