"""Queues checks, and stops and restarts them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.accounts import audit, projects
from apps.accounts.models import Project, User
from apps.core.bundling import bundled
from apps.core.errors import RefusedError
from apps.core.hashing import digest
from apps.core.paging import id_chunks
from apps.corpus.access import all_summaries_of
from apps.corpus.models import Batch, Revision, Summary
from apps.jobs import queue
from apps.jobs.models import Job, JobState, Priority
from apps.scoring import tasks, verdicts
from apps.scoring.models import CheckerChoice, ProjectBudget, Run, RunMetric, StopCause
from apps.scoring.plans import UNKNOWN_PRICE, BasePlan, Plan
from apps.scoring.specs import MetricSpec
from faithreview.engine.errors import InputError, ModelUnavailableError
from faithreview.engine.llm import endpoints
from faithreview.engine.llm.budgets import Budget

# A job is about ten seconds of work on two cores, which is how long a pasted summary may wait.
_SENTENCES_PER_JOB = 24
_SOURCE_LENGTH_PER_SENTENCE = 5_000
_SUMMARIES_AT_A_TIME = 200
_RESENT_WITHIN = timedelta(minutes=10)


@transaction.atomic
def create(
    project: Project,
    name: str,
    *,
    by: User | None,
    batch: Batch | None = None,
    fingerprint: str = "",
) -> Run:
    run = project.runs.create(name=name, batch=batch, created_by=by, fingerprint=fingerprint)
    audit.record(project, "run.started", by=by, target=run)
    return run


@transaction.atomic
def extend(run: Run, revision_ids: list[int]) -> None:
    run.revisions.add(*revision_ids)
    kind = tasks.check_kind(run.project)
    bundles = _bundles(revision_ids, CheckerChoice.of(run.project).spec())
    queue.enqueue(kind, bundles, project=run.project, group=run.job_group)


def start(project: Project, name: str, summaries: QuerySet[Summary], *, by: User) -> Run:
    """Check the current text of `summaries`. Verdicts that this checker has given are reused."""
    fingerprint = digest(name, asdict(CheckerChoice.of(project).spec()))
    with transaction.atomic():
        if (run := just_started(project, fingerprint, by)) and not _has_ended(run):
            return run
        run = create(project, name, by=by, fingerprint=fingerprint)
    queue_checks(run, summaries)
    return run


def start_checking(project: Project, *, everything: bool, by: User) -> Run:
    name, summaries = "Every summary", all_summaries_of(project)
    if not everything:
        name, summaries = "Unchecked summaries", summaries.filter(unchecked__gt=0)
    if not summaries.exists():
        raise RefusedError("There is nothing to check.")
    return start(project, name, summaries, by=by)


def queue_checks(run: Run, summaries: QuerySet[Summary]) -> None:
    for ids in id_chunks(summaries, _SUMMARIES_AT_A_TIME):
        _clear_failures(ids)
        current = Revision.objects.current().filter(summary__in=ids)
        extend(run, list(current.values_list("pk", flat=True)))


def start_scoring(plan: Plan, *, by: User) -> Run:
    """Apply the plan's metrics. Scores that a configuration has given before are reused."""
    fingerprint = plan.fingerprint
    with transaction.atomic():
        if run := just_started(plan.project, fingerprint, by):
            return run
        run = create(plan.project, plan.name, by=by, fingerprint=fingerprint)
        run_metrics = set_up(run, plan)
    # One metric after another, so that a worker loads each model once.
    for each in run_metrics:
        for ids in id_chunks(plan.revisions, _SUMMARIES_AT_A_TIME):
            with transaction.atomic():
                run.revisions.add(*ids)
                _queue_measuring(each, ids)
    return run


def set_up(run: Run, plan: BasePlan) -> list[RunMetric]:
    """Give a new run the plan's budget and metrics."""
    _save_budget(run, plan.budget)
    return [
        run.metrics.create(spec_fields=asdict(spec), threshold=threshold)
        for spec, threshold in plan.thresholds.items()
    ]


@transaction.atomic
def check_and_measure(run: Run, revision_ids: list[int]) -> None:
    """Add revisions to a run that is under way, for the project's checker and the run's metrics."""
    extend(run, revision_ids)
    choice = CheckerChoice.of(run.project)
    chosen = [each for each in run.metrics.all() if not choice.is_same_as(each.spec)]
    for place, each in enumerate(chosen, 1):
        # Each a little later than the one before, or a worker would load the models in turns.
        _queue_measuring(each, revision_ids, min(Priority.NORMAL + place, Priority.WANTED - 1))


def _queue_measuring(each: RunMetric, ids: list[int], priority: int = Priority.NORMAL) -> None:
    queue.enqueue(
        tasks.measure_by_llm if each.spec.is_llm_only else tasks.measure,
        _bundles(ids, each.spec),
        project=each.run.project,
        group=each.run.job_group,
        subject=each.key,
        priority=priority,
    )


def just_started(project: Project, fingerprint: str, by: User) -> Run | None:
    """Find the run that a double click's first half started, waiting for it to be stored."""
    projects.lock(project)
    recent = project.runs.filter(created_by=by, created_at__gt=timezone.now() - _RESENT_WITHIN)
    return recent.filter(fingerprint=fingerprint).last()


def under_way(project: Project, fingerprint: str) -> Run | None:
    """Find anyone's run that has work left, or is so new that its jobs are still being queued."""
    if (run := project.runs.filter(fingerprint=fingerprint).last()) is None:
        return None
    jobs = Job.objects.filter(group=run.job_group)
    is_new = run.created_at > timezone.now() - _RESENT_WITHIN
    return run if jobs.active().exists() or (is_new and not jobs.exists()) else None


def _has_ended(run: Run) -> bool:
    jobs = Job.objects.filter(group=run.job_group)
    return jobs.exists() and not jobs.active().exists()


@transaction.atomic
def set_threshold(run_metric: RunMetric, threshold: float, *, by: User) -> None:
    run_metric.threshold = threshold
    run_metric.save(update_fields=["threshold"])
    audit.record(
        run_metric.run.project, "series.threshold_set", by=by, target=run_metric, to=threshold
    )


@transaction.atomic
def go_on(run: Run, budget: Budget, *, by: User) -> None:
    """Resume a run under a new budget, which counts what has been spent so far."""
    if run.stop_cause == StopCause.BUDGET and budget == run.budget:
        raise RefusedError("The run has stopped at this budget, so give a larger one.")
    spent = run.usage + run.unconfirmed
    if budget.dollars is not None and spent.cost is None:
        raise RefusedError(UNKNOWN_PRICE)
    if budget.is_passed_by(spent):
        raise RefusedError(f"The budget counts what the run has spent so far: {spent}.")
    _save_budget(run, budget)
    audit.record(run.project, "run.budget_set", by=by, target=run, budget=str(budget))
    retry(run, by=by)


@transaction.atomic
def set_project_budget(project: Project, budget: Budget, *, by: User) -> None:
    """Checks that wait for it go on at once. A run that it has stopped is resumed by hand."""
    _save_budget(ProjectBudget.locked(project), budget)
    queue.hurry(Job.objects.filter(project=project, kind=tasks.check_by_llm.name))
    audit.record(project, "project.budget_set", by=by, target=project, budget=str(budget))


def _save_budget(holder: Run | ProjectBudget, budget: Budget) -> None:
    holder.budget_tokens, holder.budget_dollars = budget.tokens, budget.dollars
    holder.save(update_fields=["budget_tokens", "budget_dollars"])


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
    # Whoever asks for the same again then gets a new run.
    Run.objects.filter(pk=run.pk).update(fingerprint="")
    queue.cancel(Job.objects.filter(group=run.job_group))
    audit.record(run.project, "run.cancelled", by=by, target=run)


def retry(run: Run, *, by: User) -> None:
    checks = Job.objects.filter(group=run.job_group, subject="", state=JobState.FAILED)
    for items in checks.values_list("items", flat=True):
        _clear_failures(
            list(Revision.objects.filter(pk__in=items).values_list("summary", flat=True))
        )
    with transaction.atomic():
        run.stop_reason = run.stop_cause = ""
        run.save(update_fields=["stop_reason", "stop_cause"])
        queue.retry(Job.objects.filter(group=run.job_group))
        audit.record(run.project, "run.retried", by=by, target=run)


@transaction.atomic
def choose_checker(
    project: Project,
    *,
    llm: str,
    second_opinion: str,
    threshold: float | None,
    language: str,
    fast: bool,
    by: User,
) -> None:
    """Set how new text is checked. A new threshold also applies to what was checked before."""
    choice = CheckerChoice.of(project)
    before = choice.threshold
    projects.set_language(project, language, by=by)
    choice.llm, choice.own_threshold, choice.fast = llm, threshold, fast
    if choice.second_opinion != second_opinion:
        choice.second_opinion = second_opinion
        audit.record(
            project, "checker.second_opinion", by=by, target=project, second_opinion=second_opinion
        )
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


def _bundles(revision_ids: Iterable[int], spec: MetricSpec) -> Iterator[list[int]]:
    length = Coalesce("source__length", "reference__length")
    weights = dict(
        Revision.objects.filter(pk__in=revision_ids)
        .order_by("pk")
        .values_list("pk", Count("placements") + length / _SOURCE_LENGTH_PER_SENTENCE)
    )
    full, least = _SENTENCES_PER_JOB / spec.kind.effort, 0
    # A metric asks its first question about all of a job's summaries before it asks its second.
    # With no more of them than are sent at a time, a stop leaves few that are half paid for.
    with suppress(InputError, ModelUnavailableError):
        least = math.ceil(full / endpoints.find(spec.llm).concurrency) if spec.llm else 0
    return bundled(weights, lambda pk: max(weights[pk], least), full)
