"""Systems against each other and over time. What needs numpy and scipy is imported on first use."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.core.paging import PAGE_SIZE
from apps.corpus.access import count_concealed, record_seen, summary_for
from apps.corpus.filters import SummaryFilter
from apps.reports.forms import SystemsForm, TrendForm
from apps.reports.side_by_side import Column
from apps.reports.trend_chart import Chart


@require_safe
def head_to_head(request: Request, key: str) -> HttpResponse:
    from apps.reports.head_to_head import HeadToHead

    wanted = SummaryFilter(project_for(request.user, key, Role.VIEWER), request.GET)
    form = SystemsForm(wanted, request.GET)
    if not form.is_valid():
        return page(request, wanted, "head_to_head", form=form)
    compared = HeadToHead(wanted, **form.cleaned_data)
    worse = Paginator(compared.regressions, PAGE_SIZE).get_page(request.GET.get("page"))
    record_seen(wanted.project, [side.key for p in worse for side in (p.first, p.second)], "key")
    return page(request, wanted, "head_to_head", form=form, compared=compared, page=worse)


@require_safe
def side_by_side(request: Request, key: str, other: str) -> HttpResponse:
    first, second = (Column(summary_for(request.user, each, Role.VIEWER)) for each in (key, other))
    if first.revision.context.pk != second.revision.context.pk:
        raise Http404
    context = {
        "project": first.summary.project,
        "first": first,
        "second": second,
        "columns": [
            (first, first.left_out_beside(second)),
            (second, second.left_out_beside(first)),
        ],
        "source": first.revision.context.document,
    }
    return render(request, "reports/side_by_side.html", context)


@require_safe
def trends(request: Request, key: str) -> HttpResponse:
    wanted = SummaryFilter(project_for(request.user, key, Role.VIEWER), request.GET)
    form = TrendForm(wanted, request.GET)
    if not form.is_valid():
        return page(request, wanted, "trends", form=form)
    trend = form.trend
    totals = [(each, trend.query_for(each)) for each in trend.totals]
    return page(
        request, wanted, "trends", form=form, trend=trend, totals=totals, chart=Chart(trend)
    )


def page(request: Request, wanted: SummaryFilter, name: str, **context: Any) -> HttpResponse:
    project = wanted.project
    context |= {"project": project, "filter": wanted, "concealed": count_concealed(project)}
    return render(request, f"reports/{name}.html", context | {"is_report": True})
