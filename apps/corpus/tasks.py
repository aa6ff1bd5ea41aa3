"""Erases deleted batches and projects, a little at a time so that judgments get through."""

import shutil
from functools import partial

from apps.accounts.models import Project
from apps.corpus.erasing import erase
from apps.corpus.models import Batch
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease
from apps.jobs.models import Lane
from apps.jobs.pacing import write_in_chunks


@kind("erase_batch", Lane.WAITING)
def erase_batch(lease: Lease) -> None:
    batches = Batch.objects.filter(pk__in=lease.job.items)
    for batch in batches:
        _empty(lease, batch)
    with lease.finishing():
        batches.delete()


@kind("erase_project", Lane.WAITING)
def erase_project(lease: Lease) -> None:
    for batch in Batch.objects.filter(project__in=lease.job.items):
        _empty(lease, batch)
    with lease.finishing():
        Project.objects.filter(pk__in=lease.job.items).delete()


def _empty(lease: Lease, batch: Batch) -> None:
    write_in_chunks(
        lease, "Deleting summaries", batch.summaries.all(), partial(erase, batch.project)
    )
    shutil.rmtree(batch.folder, ignore_errors=True)
