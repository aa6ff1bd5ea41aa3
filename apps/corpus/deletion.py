"""Deleting a summary, a batch or a project."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import Project, User
from apps.core.errors import RefusedError
from apps.corpus import tasks
from apps.corpus.erasing import erase
from apps.corpus.models import Batch, Summary
from apps.jobs import queue
from apps.jobs.models import Job, Priority

#: Each says what else would go with some summaries, for the page that asks. Higher apps add to it.
CONSEQUENCES: list[Callable[[Project, QuerySet[Summary]], Iterable[str]]] = []
#: Each queues the erasing of what a higher app keeps in a batch.
ON_DELETING_BATCH: list[Callable[[Batch], None]] = []


@transaction.atomic
def delete_summary(summary: Summary, *, by: User) -> None:
    erase(summary.project, [summary.pk])
    audit.record(summary.project, "summary.deleted", by=by, target=summary)


@transaction.atomic
def delete_batch(batch: Batch, *, by: User | None) -> None:
    # Jobs first: a running import holds its job's row when it asks for the batch's.
    queue.cancel(Job.objects.filter(group=batch.job_group))
    batch.deleted_at = timezone.now()
    batch.save(update_fields=["deleted_at"])
    queue.enqueue(
        tasks.erase_batch,
        [[batch.pk]],
        project=batch.project,
        group="deletion",
        priority=Priority.SOON,
    )
    for queue_erasing in ON_DELETING_BATCH:
        queue_erasing(batch)
    audit.record(batch.project, "batch.deleted", by=by, target=batch)


@transaction.atomic
def delete_project(project: Project, typed_name: str, *, by: User) -> None:
    if typed_name.split() != project.name.split():
        raise RefusedError("That is not the project's name, so nothing was deleted.")
    queue.cancel(Job.objects.filter(project=project))
    project.deleted_at = timezone.now()
    project.save(update_fields=["deleted_at"])
    queue.enqueue(
        tasks.erase_project, [[project.pk]], project=None, group="deletion", priority=Priority.SOON
    )
    audit.record(None, "project.deleted", by=by, target=project)
