"""Scoring's background work."""

import json
from copy import copy
from dataclasses import asdict, replace
from functools import partial

from apps.accounts.models import Project
from apps.corpus.models import Revision
from apps.jobs import retries
from apps.jobs.kinds import Kind, PostponedError, kind
from apps.jobs.leases import Lease, Step
from apps.jobs.models import Job, JobState, Lane
from apps.jobs.pacing import write_in_chunks
from apps.scoring import comparing, loading, measuring, opinions, replies, verdicts
from apps.scoring.ledger import ProjectLedger, stop_cause
from apps.scoring.measuring import Results
from apps.scoring.models import CheckerChoice, RunMetric, StopCause
from apps.scoring.specs import MetricSpec, identity_of
from apps.scoring.stopping import queue_again, stopping
from faithreview.engine.errors import InputError, ModelUnavailableError

_PLANTED_AT_A_TIME = 11


def _give_up(job: Job) -> None:
    summaries = Revision.objects.filter(pk__in=job.items).values_list("summary", flat=True)
    verdicts.mark_failed(list(summaries), job.error)


def _check(lease: Lease) -> None:
    """Give each sentence of some revisions its current verdict, from the project's checker."""
    project = Project.objects.get(jobs=lease.job)
    choice, ledger = CheckerChoice.of(project), ProjectLedger(project, lease.job)
    if (due := check_kind(project)).lane != lease.job.lane:
        # The project has changed its checker since, and models belong in their own lane.
        lease.end(JobState.WAITING, kind=due.name, lane=due.lane, attempts=0)
        return
    revisions = list(measuring.with_texts(lease.job.items))
    found: dict[MetricSpec, Results] = {}
    try:
        for against, alike in measuring.by_other_text(revisions):
            spec = choice.spec(against)
            metric = loading.load(spec, lease, ledger)
            found[spec] = measuring.measure(project, metric, alike, lease)
    except ModelUnavailableError as error:
        raise PostponedError(str(error), stop_cause(error)) from error
    stop = next((each.stop for each in found.values() if each.stop), None)
    # Most stops make the job wait. A run's own budget stops the run, until someone raises it.
    over_budget = stop if stop and stop_cause(stop) is StopCause.BUDGET else None
    if stop and not over_budget and not any(each.revisions for each in found.values()):
        raise PostponedError(str(stop), stop_cause(stop)) from stop
    with stopping(lease.job, over_budget), lease.finishing():
        queue_again(lease.job, [item for each in found.values() for item in each.unfinished])
        for spec, results in found.items():
            results.save()
            verdicts.adopt(project, results.configuration, results.revisions)
            # A summary counts as done in its run only once the LLM has had its say.
            unsure = opinions.wanted_for(choice, results.revisions)
            queue_again(lease.job, [each.pk for each in unsure], opinions.second_opinion)
            comparing.compare_when_idle(project, (r for r in results.revisions if r not in unsure))
            if run := ledger.run:
                defaults = {"spec_fields": asdict(spec), "threshold": choice.threshold}
                run.metrics.get_or_create(configuration=results.configuration, defaults=defaults)
        errors = {item: error for each in found.values() for item, error in each.errors.items()}
        retries.set_apart(lease.job, errors)
        replies.forget_used(project, lease.job.group)


check = kind("check", Lane.MODEL, on_failure=_give_up)(_check)
check_by_llm = kind("check_by_llm", Lane.WAITING, on_failure=_give_up)(_check)


def check_kind(project: Project) -> Kind:
    return check_by_llm if CheckerChoice.of(project).llm else check


def _measure(lease: Lease) -> None:
    """Score some revisions for one metric of a run."""
    run_metric = (
        RunMetric.objects.select_related("run__project").filter(key=lease.job.subject).first()
    )
    if run_metric is None:
        lease.end(JobState.DONE)
        return
    project, ledger = run_metric.run.project, ProjectLedger(run_metric.run.project, lease.job)
    revisions = list(measuring.with_texts(lease.job.items))
    try:
        metric = loading.load(run_metric.spec, lease, ledger)
    except ModelUnavailableError as error:
        with stopping(lease.job, error):
            lease.end(JobState.CANCELLED)
        return
    results = measuring.measure(project, metric, revisions, lease)
    with stopping(lease.job, results.stop), lease.finishing():
        queue_again(lease.job, results.unfinished)
        results.save()
        # The project may have made this metric its checker since, which has added it to the run.
        run_metric.run.metrics.filter(configuration=results.configuration).exclude(
            pk=run_metric.pk
        ).delete()
        RunMetric.objects.filter(pk=run_metric.pk).update(configuration=results.configuration)
        retries.set_apart(lease.job, results.errors)
        replies.forget_used(project, lease.job.group)


measure = kind("measure", Lane.MODEL)(_measure)
measure_by_llm = kind("measure_by_llm", Lane.WAITING)(_measure)


@kind("trace", Lane.MODEL)
def trace(lease: Lease) -> None:
    """Align a revision with its source or its reference, with no LLM."""
    project = Project.objects.get(jobs=lease.job)
    spec = MetricSpec("alignment", lease.job.subject, fast=CheckerChoice.of(project).fast)
    _measure_outside_a_run(project, spec, lease)


@kind("measure_diff", Lane.MODEL)
def measure_diff(lease: Lease) -> None:
    """Get the precision and recall of a revision's diff, with no LLM."""
    project = Project.objects.get(jobs=lease.job)
    spec = replace(CheckerChoice.of(project).diff_spec(lease.job.subject), llm="")
    _measure_outside_a_run(project, spec, lease)


def _measure_outside_a_run(project: Project, spec: MetricSpec, lease: Lease) -> None:
    metric = loading.load(spec, lease, ProjectLedger(project))
    results = measuring.measure(project, metric, list(measuring.with_texts(lease.job.items)), lease)
    with lease.finishing():
        results.save()
        retries.set_apart(lease.job, results.errors)


def _self_test(lease: Lease) -> None:
    from faithreview.engine.assessment.planted import SHIPPED_CASES, SelfTest, read_planted

    project, spec = Project.objects.get(jobs=lease.job), MetricSpec(**json.loads(lease.job.subject))
    ledger, planted = ProjectLedger(project, lease.job), read_planted(SHIPPED_CASES)
    try:
        metric = copy(loading.load(spec, lease, ledger))
        metric.threshold = CheckerChoice.of(project).threshold
        test = SelfTest(metric)
        for start in range(0, len(planted), _PLANTED_AT_A_TIME):
            step = Step("Self-test", start, len(planted))
            test.add(planted[start : start + _PLANTED_AT_A_TIME], partial(lease.beat, step))
    except ModelUnavailableError as error:
        raise InputError(str(error)) from error
    with lease.finishing():
        project.self_tests.create(
            identity=identity_of(metric), threshold=metric.threshold, report=test.report()
        )
        replies.forget_used(project, lease.job.group)


self_test = kind("self_test", Lane.MODEL)(_self_test)
self_test_by_llm = kind("self_test_by_llm", Lane.WAITING)(_self_test)


@kind("apply_threshold", Lane.WAITING)
def apply_threshold(lease: Lease) -> None:
    """Turn the stored scores into verdicts again. No model runs."""
    project = Project.objects.get(pk=lease.job.items[0])
    reapply = partial(verdicts.reapply_threshold, project)
    write_in_chunks(lease, "Applying the new threshold", project.summaries.all(), reapply)
    lease.end(JobState.DONE)
