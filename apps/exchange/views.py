from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from apps.accounts import audit
from apps.accounts.access import Request, admit, project_for
from apps.accounts.models import Project, Role
from apps.core.errors import RefusedError
from apps.core.paging import page_of
from apps.corpus.access import batches_of
from apps.corpus.filters import SummaryFilter
from apps.exchange import imports
from apps.exchange.forms import ExportForm, PasteForm, UploadForm
from apps.exchange.models import Import
from apps.exchange.tables import TABLES
from apps.jobs.progress import progress_of
from faithreview.engine.errors import InputError
from faithreview.engine.files.writers import FORMATS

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
    task = _import_for(request, key)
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
    task = _import_for(request, key)
    imports.cancel(task, by=request.user)
    return redirect(task)


@require_POST
def resume_import(request: Request, key: str) -> HttpResponse:
    task = _import_for(request, key)
    imports.resume(task, by=request.user)
    return redirect(task)


def _import_for(request: Request, key: str) -> Import:
    living = Import.objects.filter(batch__deleted_at=None).select_related("batch__project", "run")
    task = get_object_or_404(living, key=key)
    admit(request.user, task.batch.project, Role.EDITOR)
    return task


@require_safe
def export(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    return _export_page(
        request, SummaryFilter(project, request.GET), ExportForm(initial=request.GET.dict())
    )


@require_safe
def download(request: Request, key: str) -> HttpResponseBase:
    project = project_for(request.user, key, Role.EDITOR)
    wanted, form = SummaryFilter(project, request.GET), ExportForm(request.GET)
    if not (wanted.is_valid() and form.is_valid()):
        return _export_page(request, wanted, form, status=400)
    options = {
        name: form.cleaned_data[name] or field.initial for name, field in form.fields.items()
    }
    run = get_object_or_404(project.runs, key=options["run"]) if options["run"] else None
    kind, suffix = options["table"], options["format"]
    table = TABLES[kind](
        project, wanted.summaries(), options["revision"], bool(options["with_texts"]), run
    )
    name = f"{slugify(f'{project} {kind}', allow_unicode=True)}-{timezone.localdate()}.{suffix}"
    audit.record(project, "export.downloaded", by=request.user, target=project)
    return StreamingHttpResponse(
        FORMATS[suffix].write(table.layout, table.records()),
        content_type=FORMATS[suffix].content_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _export_page(
    request: Request, wanted: SummaryFilter, form: ExportForm, status: int = 200
) -> HttpResponse:
    context = {
        "project": wanted.project,
        "filter": wanted,
        "form": form,
        "count": wanted.summaries().count(),
        "unchecked": wanted.summaries().filter(unchecked__gt=0).count(),
    }
    return render(request, "exchange/export.html", context, status=status)
