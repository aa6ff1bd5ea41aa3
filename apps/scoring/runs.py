"""Queues checks, and stops and restarts them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce

from apps.accounts import audit
from apps.accounts.models import Project, User
from apps.core.bundling import bundled
from apps.core.paging import id_chunks
from apps.corpus.models import Batch, Revision, Summary
from apps.jobs import queue
from apps.jobs.models import Job, JobState, Priority
from apps.scoring import tasks, verdicts
from apps.scoring.models import CheckerChoice, Run, Series
from apps.scoring.plans import Plan
from faithreview.engine.llm.ledger import Budget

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
    kind = tasks.check_kind(run.project)
    queue.enqueue(kind, _bundles(revision_ids), project=run.project, group=run.job_group)


def start(project: Project, name: str, summaries: QuerySet[Summary], *, by: User) -> Run:
    """Check the current text of `summaries`. Verdicts that this checker has given are reused."""
    run = create(project, name, by=by)
    for ids in id_chunks(summaries, _SUMMARIES_AT_A_TIME):
        _clear_failures(ids)
        current = Revision.objects.current().filter(summary__in=ids)
        extend(run, list(current.values_list("pk", flat=True)))
    return run


def start_scoring(plan: Plan, *, by: User) -> Run:
    """Apply the plan's metrics. Scores that a configuration has given before are reused."""
    with transaction.atomic():
        run = create(plan.project, plan.name, by=by)
        _set_budget(run, plan.budget)
        series = [
            run.series.create(asked_for=asdict(recipe), threshold=threshold)
            for recipe, threshold in plan.thresholds.items()
        ]
    # One metric after another, so that a worker loads each model once.
    for each in series:
        kind = tasks.measure_by_llm if each.recipe.waits else tasks.measure
        for ids in id_chunks(plan.revisions, _SUMMARIES_AT_A_TIME):
            bundles = _bundles(ids, each.recipe.kind.effort)
            with transaction.atomic():
                run.revisions.add(*ids)
                queue.enqueue(
                    kind, bundles, project=run.project, group=run.job_group, subject=each.key
                )
    return run


@transaction.atomic
def set_threshold(series: Series, threshold: float, *, by: User) -> None:
    series.threshold = threshold
    series.save(update_fields=["threshold"])
    audit.record(series.run.project, "series.threshold_set", by=by, target=series, to=threshold)


def go_on(run: Run, budget: Budget, *, by: User) -> None:
    """Resume a run under a new budget, which counts what has been spent so far."""
    _set_budget(run, budget)
    retry(run, by=by)


def _set_budget(run: Run, budget: Budget) -> None:
    run.budget_tokens, run.budget_dollars = budget.tokens, budget.dollars
    run.save(update_fields=["budget_tokens", "budget_dollars"])


@transaction.atomic
def check_now(revision: Revision, priority: Priority = Priority.URGENT) -> None:
    """Check one revision ahead of any batch."""
    summary = revision.summary
    _clear_failures([summary.pk])
    # Retrying the job that failed, where there is one, also sets its run's counts right.
    queue.retry(
        Job.objects.filter(
            project=summary.project,
            kind__in=[tasks.check.name, tasks.check_by_llm.name],
            state=JobState.FAILED,
            items=[revision.pk],
        )
    )
    queue.enqueue(
        tasks.check_kind(summary.project),
        [[revision.pk]],
        project=summary.project,
        group=summary.job_group,
        priority=priority,
    )


def is_queued(revision: Revision) -> bool:
    groups = [revision.summary.job_group, *(run.job_group for run in revision.runs.all())]
    return Job.objects.active().filter(group__in=groups, subject="").exists()


@transaction.atomic
def cancel(run: Run, *, by: User) -> None:
    queue.cancel(Job.objects.filter(group=run.job_group))
    audit.record(run.project, "run.cancelled", by=by, target=run)


def retry(run: Run, *, by: User) -> None:
    checks = Job.objects.filter(group=run.job_group, subject="", state=JobState.FAILED)
    for items in checks.values_list("items", flat=True):
        _clear_failures(
            list(Revision.objects.filter(pk__in=items).values_list("summary", flat=True))
        )
    run.stop_reason = ""
    run.save(update_fields=["stop_reason"])
    queue.retry(Job.objects.filter(group=run.job_group))
    audit.record(run.project, "run.retried", by=by, target=run)


@transaction.atomic
def choose_checker(
    project: Project, *, llm: str, threshold: float | None, fast: bool, by: User
) -> None:
    """Set how new text is checked. A new threshold also applies to what was checked before."""
    choice = CheckerChoice.of(project)
    before = choice.threshold
    choice.llm, choice.own_threshold, choice.fast = llm, threshold, fast
    choice.save()
    if choice.threshold != before:
        queue.enqueue(
            tasks.apply_threshold,
            [[project.pk]],
            project=project,
            group="threshold",
            priority=Priority.SOON,
        )
    audit.record(
        project, "checker.chosen", by=by, target=project, llm=llm, threshold=threshold, fast=fast
    )


def _clear_failures(summary_ids: list[int]) -> None:
    failed = Summary.objects.filter(pk__in=summary_ids).exclude(failure="")
    if ids := list(failed.values_list("pk", flat=True)):
        verdicts.mark_pending(ids)


def _bundles(revision_ids: Iterable[int], effort: float = 1) -> Iterator[list[int]]:
    length = Coalesce("source__length", "reference__length")
    weights = dict(
        Revision.objects.filter(pk__in=revision_ids)
        .order_by("pk")
        .values_list("pk", Count("placements") + length / _SOURCE_LENGTH_PER_SENTENCE)
    )
    return bundled(weights, weights.__getitem__, _SENTENCES_PER_JOB / effort)
