"""Scoring's background work."""

import json
from copy import copy
from dataclasses import asdict
from functools import partial
from itertools import groupby
from operator import attrgetter

from django.db import transaction

from apps.accounts.models import Project
from apps.corpus.models import Revision
from apps.jobs import queue, setbacks
from apps.jobs.kinds import Kind, PostponedError, kind
from apps.jobs.leases import Lease, Step
from apps.jobs.models import Job, JobState, Lane
from apps.jobs.pacing import write_in_chunks
from apps.scoring import loading, measuring, verdicts
from apps.scoring.ledger import ProjectLedger
from apps.scoring.measuring import Results
from apps.scoring.models import CheckerChoice, Run, Series
from apps.scoring.recipes import Recipe, identity_of
from faithreview.engine.errors import InputError, ModelUnavailableError

_PLANTED_AT_A_TIME = 11


def _give_up(job: Job) -> None:
    summaries = Revision.objects.filter(pk__in=job.items).values_list("summary", flat=True)
    verdicts.mark_failed(list(summaries), job.error)


def _check(lease: Lease) -> None:
    """Give each sentence of some revisions its current verdict, from the project's checker."""
    project = Project.objects.get(jobs=lease.job)
    choice, ledger = CheckerChoice.of(project), ProjectLedger(project, lease.job.group)
    if (due := check_kind(project)).lane != lease.job.lane:
        # The project has changed its checker since, and models belong in their own lane.
        lease.end(JobState.WAITING, kind=due.name, lane=due.lane, attempts=0)
        return
    revisions = sorted(measuring.with_texts(lease.job.items), key=attrgetter("against"))
    found: dict[Recipe, Results] = {}
    try:
        for against, alike in groupby(revisions, attrgetter("against")):
            recipe = choice.recipe(against)
            metric = loading.load(recipe, lease, ledger)
            found[recipe] = measuring.measure(project, metric, list(alike), lease)
    except ModelUnavailableError as error:
        raise PostponedError(str(error)) from error
    with lease.finishing():
        for recipe, results in found.items():
            results.save()
            verdicts.adopt(project, results.configuration, results.revisions)
            if run := ledger.run:
                defaults = {"asked_for": asdict(recipe), "threshold": choice.threshold}
                run.series.get_or_create(configuration=results.configuration, defaults=defaults)
        errors = {item: error for each in found.values() for item, error in each.errors.items()}
        setbacks.set_apart(lease.job, errors)
        ledger.close()


check = kind("check", Lane.MODEL, on_failure=_give_up)(_check)
check_by_llm = kind("check_by_llm", Lane.WAITING, on_failure=_give_up)(_check)


def check_kind(project: Project) -> Kind:
    return check_by_llm if CheckerChoice.of(project).llm else check


def _measure(lease: Lease) -> None:
    """Score some revisions for one series of a run."""
    series = Series.objects.select_related("run__project").filter(key=lease.job.subject).first()
    if series is None:
        lease.end(JobState.DONE)
        return
    project, ledger = series.run.project, ProjectLedger(series.run.project, lease.job.group)
    revisions = list(measuring.with_texts(lease.job.items))
    try:
        results = measuring.measure(
            project, loading.load(series.recipe, lease, ledger), revisions, lease
        )
    except ModelUnavailableError as error:
        _stop_llm_work(series.run, str(error))
        return
    with lease.finishing():
        results.save()
        Series.objects.filter(pk=series.pk).update(configuration=results.configuration)
        setbacks.set_apart(lease.job, results.errors)
        ledger.close()


@transaction.atomic
def _stop_llm_work(run: Run, reason: str) -> None:
    asking = [series.key for series in run.series.all() if series.recipe.llm]
    queue.cancel(Job.objects.filter(group=run.job_group, subject__in=asking))
    Run.objects.filter(pk=run.pk).update(stop_reason=reason)


measure = kind("measure", Lane.MODEL)(_measure)
measure_by_llm = kind("measure_by_llm", Lane.WAITING)(_measure)


@kind("trace", Lane.MODEL)
def trace(lease: Lease) -> None:
    """Align a revision with its source or its reference, with no LLM."""
    project = Project.objects.get(jobs=lease.job)
    recipe = Recipe("alignment", lease.job.subject, fast=CheckerChoice.of(project).fast)
    metric = loading.load(recipe, lease, ProjectLedger(project))
    results = measuring.measure(project, metric, list(measuring.with_texts(lease.job.items)), lease)
    with lease.finishing():
        results.save()


def _self_test(lease: Lease) -> None:
    from faithreview.engine.assessment.planted import SHIPPED_CASES, SelfTest, read_planted

    project, recipe = Project.objects.get(jobs=lease.job), Recipe(**json.loads(lease.job.subject))
    ledger, planted = ProjectLedger(project, lease.job.group), read_planted(SHIPPED_CASES)
    try:
        metric = copy(loading.load(recipe, lease, ledger))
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


self_test = kind("self_test", Lane.MODEL)(_self_test)
self_test_by_llm = kind("self_test_by_llm", Lane.WAITING)(_self_test)


@kind("apply_threshold", Lane.WAITING)
def apply_threshold(lease: Lease) -> None:
    """Turn the stored scores into verdicts again. No model runs."""
    project = Project.objects.get(pk=lease.job.items[0])
    reapply = partial(verdicts.reapply_threshold, project)
    write_in_chunks(lease, "Applying the new threshold", project.summaries.all(), reapply)
    lease.end(JobState.DONE)
