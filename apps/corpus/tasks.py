"""Erases deleted batches and projects, a little at a time so that judgments get through."""

import shutil
from functools import partial

from django.db.models import Exists, OuterRef

from apps.accounts import projects
from apps.accounts.models import Project
from apps.corpus.models import Batch, Revision, Summary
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


def erase(project: Project, summary_ids: list[int]) -> None:
    """Remove summaries with all that was said of them, and sources that nothing else uses."""
    summaries = Summary.objects.filter(pk__in=summary_ids)
    keys = list(summaries.select_for_update().order_by("pk").values_list("key", flat=True))
    projects.lock(project)
    pairs = Revision.objects.filter(summary__in=summary_ids).values_list("source", "reference")
    sources = project.sources.filter(pk__in={pk for pair in pairs for pk in pair if pk})
    summaries.delete()
    project.audit_trail.filter(target__in=keys).delete()
    sources.only("pk").filter(
        ~Exists(Revision.objects.filter(source=OuterRef("pk"))),
        ~Exists(Revision.objects.filter(reference=OuterRef("pk"))),
    ).delete()


def _empty(lease: Lease, batch: Batch) -> None:
    write_in_chunks(
        lease, "Deleting summaries", batch.summaries.all(), partial(erase, batch.project)
    )
    shutil.rmtree(batch.folder, ignore_errors=True)
