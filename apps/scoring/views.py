from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.core.actions import reporting
from apps.core.errors import RefusedError
from apps.core.forms import valid
from apps.core.paging import page_of
from apps.corpus.access import all_summaries_of
from apps.corpus.filters import SummaryFilter
from apps.jobs.progress import progress_of
from apps.scoring import opinions, rechecks, runs, selftests
from apps.scoring.access import run_for, run_metric_for
from apps.scoring.forms import BudgetForm, CheckerForm, RunForm, ThresholdForm
from apps.scoring.models import CheckerChoice, ProjectBudget, Run

_RUNS_PER_PAGE = 10


@require_safe
def run_list(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.VIEWER)
    own = project.runs.select_related("created_by", "batch__system").filter(batch__deleted_at=None)
    page = page_of(own, "-id", request.GET.get("page", ""), _RUNS_PER_PAGE)
    context = {
        "project": project,
        "page": page,
        "runs": [(run, progress_of(run.job_group)) for run in page.rows],
        "unchecked": all_summaries_of(project).filter(unchecked__gt=0).count(),
    }
    return render(request, "scoring/runs.html", context)


@require_POST
def start_run(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    with reporting(request):
        runs.start_checking(project, everything=request.POST.get("scope") == "all", by=request.user)
    return redirect("runs", key)


@require_POST
def start_recheck(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    with reporting(request):
        with_signed_off = "with_signed_off" in request.POST
        return redirect(rechecks.start(project, with_signed_off=with_signed_off, by=request.user))
    return redirect("project", key)


def new_run(request: Request, key: str) -> HttpResponse:
    """The run form. htmx posts it at every change, to show what the run would do."""
    project = project_for(request.user, key, Role.EDITOR)
    form = RunForm(SummaryFilter(project, request.GET), request.POST or None)
    form.initial["metrics"] = request.GET.getlist("metric")
    plan = form.plan if form.is_valid() else None
    if plan and not plan.problems and not request.htmx:
        return redirect(runs.start_scoring(plan, by=request.user))
    context = {"project": project, "filter": form.wanted, "form": form, "plan": plan}
    context["count"] = form.wanted.summaries().count()
    return render(request, f"scoring/{'_plan' if request.htmx else 'new_run'}.html", context)


def go_on(request: Request, key: str) -> HttpResponse:
    run = run_for(request.user, key)
    form = BudgetForm.of(run.budget, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            runs.go_on(run, form.budget, by=request.user)
            return redirect(run)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
    progress = progress_of(run.job_group)
    context = {"project": run.project, "run": run, "form": form, "progress": progress}
    context["likely_total"] = (
        run.usage * (progress.total / progress.done) if progress.done else None
    )
    return render(request, "scoring/go_on.html", context)


@require_POST
def set_budget(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    with reporting(request):
        budget = valid(BudgetForm(request.POST)).budget
        runs.set_project_budget(project, budget, by=request.user)
        messages.success(request, f"The monthly budget is saved: {budget}.")
    return redirect("checker-settings", key)


@require_POST
def set_threshold(request: Request, key: str) -> HttpResponse:
    run_metric = run_metric_for(request.user, key)
    with reporting(request):
        threshold = valid(ThresholdForm(request.POST)).cleaned_data["threshold"]
        runs.set_threshold(run_metric, threshold, by=request.user)
    return redirect(run_metric.run)


@require_safe
def run_progress(request: Request, key: str) -> HttpResponse:
    return _progress(request, run_for(request.user, key, Role.VIEWER))


@require_POST
def cancel_run(request: Request, key: str) -> HttpResponse:
    run = run_for(request.user, key)
    runs.cancel(run, by=request.user)
    return _progress(request, run)


@require_POST
def retry_run(request: Request, key: str) -> HttpResponse:
    run = run_for(request.user, key)
    runs.retry(run, by=request.user)
    return trigger_client_event(_progress(request, run), "work-queued")


def checker_settings(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    choice = CheckerChoice.of(project)
    form = CheckerForm(request.POST or None, initial=CheckerForm.values_of(project))
    if form.is_valid():
        runs.choose_checker(project, **form.cleaned_data, by=request.user)
        messages.success(request, "The checker's settings are saved.")
        return redirect("checker-settings", key)
    chosen = next((each for each in selftests.checkers_of(project) if each.is_chosen), None)
    month = ProjectBudget.of(project)
    context = {"project": project, "form": form, "checker": chosen, "month": month}
    context["budget_form"] = BudgetForm.of(month.budget)
    context["recheck"] = rechecks.offer_for(project)
    context["unanswered"] = opinions.unanswered(choice)
    return render(request, "scoring/checker.html", context)


def self_tests(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    checkers = selftests.checkers_of(project)
    if request.method == "POST":
        for checker in checkers:
            if checker.key == request.POST.get("checker"):
                selftests.start(checker, by=request.user)
        return redirect("self-tests", key)
    is_running = project.jobs.active().filter(group__startswith="selftest:").exists()
    context = {"project": project, "checkers": checkers, "is_running": is_running}
    return render(request, "scoring/self_tests.html", context)


def _progress(request: Request, run: Run) -> HttpResponse:
    progress = progress_of(run.job_group)
    context = {"project": run.project, "run": run, "progress": progress}
    response = render(request, "scoring/_progress.html", context)
    return response if progress.active else trigger_client_event(response, "run-ended")
