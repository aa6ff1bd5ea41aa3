"""Queues checks, and stops and restarts them."""

from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce

from apps.accounts import audit
from apps.accounts.models import Project, User
from apps.core.bundling import bundled
from apps.core.paging import id_chunks
from apps.corpus.models import Batch, Revision, State, Summary
from apps.jobs import queue
from apps.jobs.models import Job, JobState, Priority
from apps.scoring import tasks, verdicts
from apps.scoring.models import CheckerChoice, Run

# A job is about ten seconds of work on two cores, which is how long a pasted summary may wait.
_SENTENCES_PER_JOB = 24
_SOURCE_LENGTH_PER_SENTENCE = 5_000
_SUMMARIES_AT_A_TIME = 200


@transaction.atomic
def create(project: Project, name: str, *, by: User | None, batch: Batch | None = None) -> Run:
    run = project.runs.create(name=name, batch=batch, created_by=by)
    audit.record(project, "run.started", by=by, target=run)
    return run


@transaction.atomic
def extend(run: Run, revision_ids: list[int]) -> None:
    run.revisions.add(*revision_ids)
    queue.enqueue(tasks.check, _bundles(revision_ids), project=run.project, group=run.job_group)


def start(project: Project, name: str, summaries: QuerySet[Summary], *, by: User) -> Run:
    """Check the current text of `summaries`. Verdicts that this checker has given are reused."""
    run = create(project, name, by=by)
    for ids in id_chunks(summaries, _SUMMARIES_AT_A_TIME):
        _clear_failures(ids)
        current = Revision.objects.current().filter(summary__in=ids)
        extend(run, list(current.values_list("pk", flat=True)))
    return run


@transaction.atomic
def check_now(revision: Revision) -> None:
    """Check one revision ahead of any batch."""
    summary = revision.summary
    _clear_failures([summary.pk])
    # Retrying the job that failed, where there is one, also sets its run's counts right.
    queue.retry(
        Job.objects.filter(
            project=summary.project,
            kind=tasks.check.name,
            state=JobState.FAILED,
            items=[revision.pk],
        )
    )
    queue.enqueue(
        tasks.check,
        [[revision.pk]],
        project=summary.project,
        group=summary.job_group,
        priority=Priority.URGENT,
    )


def is_queued(revision: Revision) -> bool:
    groups = [revision.summary.job_group, *(run.job_group for run in revision.runs.all())]
    return Job.objects.active().filter(group__in=groups).exists()


@transaction.atomic
def cancel(run: Run, *, by: User) -> None:
    queue.cancel(Job.objects.filter(group=run.job_group))
    audit.record(run.project, "run.cancelled", by=by, target=run)


def retry(run: Run, *, by: User) -> None:
    failed = run.project.summaries.filter(revisions__runs=run, state=State.FAILED)
    for ids in id_chunks(failed, _SUMMARIES_AT_A_TIME):
        _clear_failures(ids)
    queue.retry(Job.objects.filter(group=run.job_group))
    audit.record(run.project, "run.retried", by=by, target=run)


@transaction.atomic
def choose_checker(project: Project, *, threshold: float | None, fast: bool, by: User) -> None:
    """Set how new text is checked. A new threshold also applies to what was checked before."""
    choice = CheckerChoice.of(project)
    before = choice.threshold
    choice.own_threshold, choice.fast = threshold, fast
    choice.save()
    if choice.threshold != before:
        queue.enqueue(tasks.apply_threshold, [[project.pk]], project=project, group="threshold")
    audit.record(project, "checker.chosen", by=by, target=project, threshold=threshold, fast=fast)


def _clear_failures(summary_ids: list[int]) -> None:
    failed = Summary.objects.filter(pk__in=summary_ids).exclude(failure="")
    if ids := list(failed.values_list("pk", flat=True)):
        verdicts.mark_pending(ids)


def _bundles(revision_ids: Iterable[int]) -> Iterator[list[int]]:
    length = Coalesce("source__length", "reference__length")
    weights = dict(
        Revision.objects.filter(pk__in=revision_ids)
        .order_by("pk")
        .values_list("pk", Count("placements") + length / _SOURCE_LENGTH_PER_SENTENCE)
    )
    return bundled(weights, weights.__getitem__, _SENTENCES_PER_JOB)
