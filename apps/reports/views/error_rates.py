"""Measuring the error rate. What needs numpy and scipy is imported on first use."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import Request, project_for, role_to
from apps.accounts.models import Role
from apps.campaigns.plans import SECONDS_PER_SENTENCE
from apps.core.actions import reporting
from apps.core.forms import valid
from apps.core.paging import PAGE_SIZE
from apps.corpus.access import record_seen
from apps.corpus.filters import SummaryFilter
from apps.reports.access import draw_for, sample_for
from apps.reports.error_rates import judging
from apps.reports.forms import DEFAULT_MARGIN, DrawForm, MarginForm
from apps.reports.views.systems import page
from apps.review.views.replies import one_sentence_context

_SAMPLES_LISTED = 30


def error_rates(request: Request, key: str) -> HttpResponse:
    from apps.reports.error_rates import drawing
    from apps.reports.error_rates.results import Result

    wanted = SummaryFilter(project_for(request.user, key, role_to(request.method)), request.GET)
    form = MarginForm({"margin": request.GET.get("margin", DEFAULT_MARGIN)})
    plan = drawing.Plan(wanted, form.cleaned_data["margin"] if form.is_valid() else DEFAULT_MARGIN)
    if request.method == "POST":
        with reporting(request):
            return redirect(drawing.draw(plan, by=request.user))
    latest = wanted.project.samples.order_by("-pk")[:_SAMPLES_LISTED]
    minutes = plan.judgments * SECONDS_PER_SENTENCE // 60 + 1
    results = [Result(each) for each in latest]
    return page(
        request, wanted, "error_rates", form=form, plan=plan, minutes=minutes, results=results
    )


@require_safe
def error_rate(request: Request, key: str) -> HttpResponse:
    """Its errors are listed only at the end, since they tell of summaries that may yet come up."""
    from apps.reports.error_rates.results import Result

    result = Result(sample := sample_for(request.user, key, Role.VIEWER))
    errors = result.errors if result.is_finished else result.errors.none()
    shown = Paginator(errors, PAGE_SIZE).get_page(request.GET.get("page"))
    record_seen(sample.project, [each.placement.sentence.summary_id for each in shown])
    context = {"project": sample.project, "sample": sample, "result": result, "page": shown}
    return render(request, "reports/error_rate.html", context | {"is_report": True})


@require_POST
def next_draw(request: Request, key: str) -> HttpResponse:
    sample = sample_for(request.user, key)
    draw = judging.take_next(sample, request.user)
    if not draw and sample.draws.living().filter(judgment="").exists():
        messages.info(request, "Colleagues are judging the last sentences.")
    return redirect(draw or sample)


def judge_draw(request: Request, key: str) -> HttpResponse:
    draw = draw_for(request.user, key)
    if request.method == "POST":
        with reporting(request):
            judgment = valid(DrawForm(request.POST)).cleaned_data["judgment"]
            judging.judge(draw, judgment, by=request.user)
        return next_draw(request, draw.sample.key)
    draws = draw.sample.draws.living()
    context = {
        "project": draw.sample.project,
        "is_report": True,
        "draw": draw,
        "previous": judging.previous(draw),
        "drawn": draws.count(),
        "judged": draws.exclude(judgment="").count(),
    }
    return render(request, "reports/draw.html", context | one_sentence_context(draw.placement))


@require_POST
def delete_sample(request: Request, key: str) -> HttpResponse:
    from apps.reports.error_rates import drawing

    sample = sample_for(request.user, key, Role.OWNER)
    drawing.delete(sample, by=request.user)
    messages.success(request, "The sample is deleted, with its judgments.")
    return redirect("error-rates", sample.project.key)
