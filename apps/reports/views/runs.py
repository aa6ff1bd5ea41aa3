"""What a run found. The modules that need numpy and scipy are imported on first use."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request
from apps.accounts.models import Role
from apps.core.paging import PAGE_SIZE
from apps.corpus.access import record_seen
from apps.jobs.progress import progress_of
from apps.reports.results import Results
from apps.scoring.access import run_for, run_metric_for
from apps.scoring.models import Run, RunMetric

_OTHER_METRICS = 100


@require_safe
def run_results(request: Request, key: str) -> HttpResponse:
    run = run_for(request.user, key, Role.VIEWER)
    progress = progress_of(run.job_group)
    results = [Results(each) for each in run.metrics.select_related("configuration")]
    record_seen(run.project, [entry.key for each in results for entry in each.worst], "key")
    return _page(request, run, "run", progress=progress, results=results)


@require_safe
def systems(request: Request, key: str) -> HttpResponse:
    from apps.reports import comparisons

    run = run_for(request.user, key, Role.VIEWER)
    results = [Results(each) for each in run.metrics.select_related("configuration")]
    names = comparisons.systems_in(run)
    chosen = [name for name in names if name in request.GET.getlist("system")] or names
    tables = [comparisons.compare_systems(each, chosen) for each in results]
    return _page(request, run, "systems", names=names, chosen=chosen, tables=tables)


@require_safe
def compare(request: Request, key: str) -> HttpResponse:
    from apps.reports import comparisons

    run = run_for(request.user, key, Role.VIEWER)
    own = {each.key: each for each in run.metrics.all()}
    recent = (
        RunMetric.objects.filter(run__project=run.project).select_related("run").order_by("-pk")
    )
    others = {each.key: each for each in recent[:_OTHER_METRICS]}
    first = own.get(request.GET.get("first", "")) or next(iter(own.values()), None)
    unlike = (each for each in others.values() if each != first)
    second = others.get(request.GET.get("second", "")) or next(unlike, None)
    context: dict[str, Any] = {"own": own, "others": others, "first": first, "second": second}
    if first and second:
        # Use the run's project object, which carries the viewer.
        second.run.project = run.project
        pairs, outcomes = comparisons.compare_rows(Results(first), Results(second))
        page = _paged(request, pairs)
        record_seen(run.project, [pair.entry.key for pair in page], "key")
        context |= {"page": page, "outcomes": outcomes}
        context["names_systems"] = any(pair.entry.system for pair in pairs)
    return _page(request, run, "compare", **context)


@require_safe
def accuracy(request: Request, key: str) -> HttpResponse:
    from apps.reports import accuracy

    run = run_for(request.user, key, Role.VIEWER)
    truth, level = (
        _choice(request, "truth", accuracy.TRUTHS),
        _choice(request, "level", accuracy.LEVELS),
    )
    labels = accuracy.Truth.of(run, truth)
    run_metrics = run.metrics.select_related("configuration")
    return _page(
        request,
        run,
        "accuracy",
        truth=truth,
        level=level,
        truths=accuracy.TRUTHS,
        levels=accuracy.LEVELS,
        unflagged=accuracy.unflagged_judged(run) if truth == "desk" else None,
        assessments=[accuracy.Assessment(Results(each), labels, level) for each in run_metrics],
    )


@require_safe
def metric_summaries(request: Request, key: str) -> HttpResponse:
    """The summaries behind a number: a cell of the confusion table, or else all, worst first."""
    from apps.reports import accuracy

    run_metric = run_metric_for(request.user, key, Role.VIEWER)
    results, cell = Results(run_metric), request.GET.get("cell", "")
    if cell in accuracy.CELLS:
        labels = accuracy.Truth.of(run_metric.run, _choice(request, "truth", accuracy.TRUTHS))
        level = _choice(request, "level", accuracy.LEVELS)
        entries, title = accuracy.Assessment(results, labels, level).entries_in(cell), cell
    elif cell == "unchecked":
        entries, title = results.failures, "not checked"
    else:
        entries, title = results.ranked, "worst first"
    page = _paged(request, entries)
    record_seen(run_metric.run.project, [entry.key for entry in page], "key")
    context = {"run_metric": run_metric, "page": page, "names_systems": results.names_systems}
    return _page(request, run_metric.run, "entries", title=title.replace("_", " "), **context)


def _choice(request: Request, name: str, choices: Mapping[str, str]) -> str:
    value = request.GET.get(name, "")
    return value if value in choices else next(iter(choices))


def _paged(request: Request, rows: Sequence[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def _page(request: Request, run: Run, name: str, **context: Any) -> HttpResponse:
    return render(request, f"reports/{name}.html", {"project": run.project, "run": run} | context)
