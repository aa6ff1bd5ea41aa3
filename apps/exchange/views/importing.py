from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import Request, project_for
from apps.accounts.models import Project, Role
from apps.core.errors import RefusedError
from apps.core.paging import page_of
from apps.corpus.access import batches_of
from apps.exchange import imports
from apps.exchange.access import import_for
from apps.exchange.forms import PasteForm, UploadForm
from apps.jobs.progress import progress_of
from faithreview.engine.errors import InputError

_BATCHES_PER_PAGE = 20


def add(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    paste, upload = PasteForm(), UploadForm()
    if "summary" in request.POST:
        paste = PasteForm(request.POST)
        if paste.is_valid():
            return _paste(request, project, paste)
    elif request.method == "POST":
        upload = UploadForm(request.POST, request.FILES)
        try:
            if upload.is_valid():
                return redirect(
                    imports.start(project, upload.cleaned_data["file"], by=request.user)
                )
        except (InputError, RefusedError) as error:
            upload.add_error("file", str(error))
    batches = batches_of(project).select_related("created_by", "reading")
    page = page_of(batches, "-id", request.GET.get("page", ""), _BATCHES_PER_PAGE)
    context = {"project": project, "paste": paste, "upload": upload, "page": page}
    return render(request, "exchange/add.html", context)


def _paste(request: Request, project: Project, form: PasteForm) -> HttpResponse:
    summary, is_new = imports.paste(project, form.row, by=request.user)
    if not is_new:
        messages.info(request, "This summary was here already, so it is not added again.")
    return redirect(summary)


@require_POST
def load_example(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    return redirect(imports.start_example(project, by=request.user))


@require_safe
def import_report(request: Request, key: str) -> HttpResponse:
    task = import_for(request.user, key)
    reading = progress_of(task.batch.job_group)
    # A job that has just ended must not be shown beside counts from before its end.
    task.refresh_from_db(fields=["run", "total", "added", "duplicates", "rejected"])
    context = {
        "project": task.batch.project,
        "import": task,
        "reading": reading,
        "rejections": page_of(task.rejections.all(), "number", request.GET.get("page", "")),
        "run": task.run,
        "progress": task.run and progress_of(task.run.job_group),
    }
    return render(request, "exchange/import.html", context)


@require_POST
def cancel_import(request: Request, key: str) -> HttpResponse:
    task = import_for(request.user, key)
    imports.cancel(task, by=request.user)
    return redirect(task)


@require_POST
def resume_import(request: Request, key: str) -> HttpResponse:
    task = import_for(request.user, key)
    imports.resume(task, by=request.user)
    return redirect(task)
