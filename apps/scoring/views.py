from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from apps.accounts.access import Request, admit, project_for
from apps.accounts.models import Role
from apps.core.paging import page_of
from apps.jobs.progress import progress_of
from apps.scoring import checkers, runs
from apps.scoring.forms import CheckerForm
from apps.scoring.models import CheckerChoice, Run

_RUNS_PER_PAGE = 10


@require_safe
def run_list(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    own = project.runs.select_related("created_by", "batch").filter(batch__deleted_at=None)
    page = page_of(own, "-id", request.GET.get("page", ""), _RUNS_PER_PAGE)
    context = {
        "project": project,
        "page": page,
        "runs": [(run, progress_of(run.job_group)) for run in page.rows],
        "unchecked": project.summaries.filter(unchecked__gt=0).count(),
    }
    return render(request, "scoring/runs.html", context)


@require_POST
def start_run(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    if request.POST.get("scope") == "all":
        name, summaries = "Every summary", project.summaries.all()
    else:
        name, summaries = "Unchecked summaries", project.summaries.filter(unchecked__gt=0)
    if summaries.exists():
        runs.start(project, name, summaries, by=request.user)
    else:
        messages.info(request, "There is nothing to check.")
    return redirect("runs", key)


@require_safe
def run_progress(request: Request, key: str) -> HttpResponse:
    return _progress(request, _run_for(request, key))


@require_POST
def cancel_run(request: Request, key: str) -> HttpResponse:
    run = _run_for(request, key)
    runs.cancel(run, by=request.user)
    return _progress(request, run)


@require_POST
def retry_run(request: Request, key: str) -> HttpResponse:
    run = _run_for(request, key)
    runs.retry(run, by=request.user)
    return trigger_client_event(_progress(request, run), "work-queued")


def checker_settings(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    choice = CheckerChoice.of(project)
    initial = {"threshold": choice.own_threshold, "fast": choice.fast}
    form = CheckerForm(request.POST or None, initial=initial)
    if form.is_valid():
        runs.choose_checker(project, **form.cleaned_data, by=request.user)
        messages.success(request, "The checker's settings are saved.")
        return redirect("checker-settings", key)
    context = {"project": project, "form": form, "checker": checkers.settings_of(project)}
    return render(request, "scoring/checker.html", context)


def _run_for(request: Request, key: str) -> Run:
    run = get_object_or_404(Run.objects.select_related("project", "batch"), key=key)
    admit(request.user, run.project, Role.EDITOR)
    return run


def _progress(request: Request, run: Run) -> HttpResponse:
    context = {"project": run.project, "run": run, "progress": progress_of(run.job_group)}
    return render(request, "scoring/_progress.html", context)
