from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import Request, may_create_projects, project_for
from apps.accounts.models import Project, Role
from apps.core.actions import reporting
from apps.core.errors import RefusedError
from apps.core.paging import page_of
from apps.corpus.access import batches_of
from apps.exchange import example, exports, imports
from apps.exchange.access import import_for, rejections_for, upload_for
from apps.exchange.forms.importing import MappingForm, PasteForm, UploadForm
from apps.exchange.models import Import, Upload
from apps.exchange.views.exporting import attachment
from apps.jobs.progress import progress_of
from faithreview.engine.errors import InputError
from faithreview.engine.files.names import FIELDS
from faithreview.engine.files.writers import FORMATS

_BATCHES_PER_PAGE = 20


def add(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    paste, upload = PasteForm(), UploadForm()
    if "summary" in request.POST:
        paste = PasteForm(request.POST, request.FILES)
        if paste.is_valid():
            return _paste(request, project, paste)
    elif request.method == "POST":
        upload = UploadForm(request.POST, request.FILES)
        if upload.is_valid() and (received := _receive(request, project, upload)):
            return redirect(received[0])
    batches = batches_of(project).select_related("created_by", "reading")
    context = {
        "project": project,
        "paste": paste,
        "upload": upload,
        "waiting": project.uploads.filter(created_by=request.user).order_by("pk"),
        "page": page_of(batches, "-id", request.GET.get("page", ""), _BATCHES_PER_PAGE),
    }
    return render(request, "exchange/add.html", context)


def _paste(request: Request, project: Project, form: PasteForm) -> HttpResponse:
    file = request.FILES.get("summary_file")
    summary, is_new = imports.paste(project, form.row, by=request.user, file=file)
    if not is_new:
        messages.info(request, "This summary was here already, so it is not added again.")
    return redirect(summary)


def _receive(request: Request, project: Project, form: UploadForm) -> list[Upload]:
    received = []
    for file in form.cleaned_data["file"]:
        try:
            received.append(imports.receive(project, file, by=request.user))
        except (InputError, RefusedError) as error:
            messages.error(request, f"{file.name}: {error}")
    return received


def preview(request: Request, key: str) -> HttpResponse:
    """How the file would be read. htmx posts the form at every change."""
    # The button was pressed twice, or the browser went back.
    if not request.htmx and Import.objects.filter(key=key).exists():
        return redirect(import_for(request.user, key))
    upload = upload_for(request.user, key)
    try:
        form = MappingForm(upload, request.POST or None)
    except InputError as error:
        imports.discard(upload)
        messages.error(request, f"{upload}: {error} Nothing was saved.")
        return redirect("add", upload.project.key)
    if form.is_settled and not request.htmx:
        return redirect(imports.start(upload, form.options, notes=form.found.notes))
    context = {"project": upload.project, "upload": upload, "form": form, "fields": FIELDS}
    return render(request, "exchange/preview.html", context)


@require_POST
def discard_upload(request: Request, key: str) -> HttpResponse:
    upload = upload_for(request.user, key)
    imports.discard(upload)
    return redirect("add", upload.project.key)


@require_POST
def open_example(request: Request) -> HttpResponse:
    if not may_create_projects(request.user):
        raise PermissionDenied("Only admins and project owners can create a project.")
    return redirect(example.open_for(request.user))


@require_safe
def import_report(request: Request, key: str) -> HttpResponse:
    task = import_for(request.user, key)
    project, reading = task.batch.project, progress_of(task.batch.job_group)
    # A job that has just ended must not be shown beside counts from before its end.
    task.refresh_from_db(
        fields=["run", "total", "added", "duplicates", "rejected", "updated", "notes"]
    )
    rejections = task.rejections.defer("content")
    context = {
        "project": project,
        "import": task,
        "reading": reading,
        "rejections": page_of(rejections, "ordinal", request.GET.get("page", "")),
        "formats": FORMATS,
        "run": task.run,
        "progress": task.run and progress_of(task.run.job_group),
        "waiting": project.uploads.filter(created_by=request.user).first(),
    }
    return render(request, "exchange/import.html", context)


@require_safe
def rejected_rows(request: Request, key: str, suffix: str) -> FileResponse:
    task = rejections_for(request.user, key)
    if suffix not in FORMATS:
        raise Http404
    file = exports.spooled(suffix, *imports.rejected_rows(task))
    return attachment(file, f"{slugify(str(task)[:80], allow_unicode=True)}-rejected.{suffix}")


@require_POST
def cancel_import(request: Request, key: str) -> HttpResponse:
    task = import_for(request.user, key)
    imports.cancel(task, by=request.user)
    return redirect(task)


@require_POST
def resume_import(request: Request, key: str) -> HttpResponse:
    task = import_for(request.user, key)
    with reporting(request):
        imports.resume(task, by=request.user)
    return redirect(task)
