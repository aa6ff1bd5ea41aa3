from typing import IO

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for, require_exporter
from apps.accounts.models import Project, Role
from apps.campaigns.access import campaign_for
from apps.core.actions import reporting
from apps.core.forms import valid
from apps.corpus.access import count_concealed
from apps.corpus.filters import SummaryFilter
from apps.exchange import exports
from apps.exchange.access import export_for
from apps.exchange.forms.exporting import CampaignExportForm, ExportForm
from apps.exchange.specs import ExportSpec
from apps.jobs.progress import progress_of
from faithreview.engine.files.writers import FORMATS
from faithreview.engine.text.canonical import canonical


def export(request: Request, key: str) -> HttpResponseBase:
    project = require_exporter(project_for(request.user, key, Role.VIEWER))
    wanted = SummaryFilter(project, request.GET)
    if request.method == "POST":
        with reporting(request):
            spec = valid(ExportForm(request.POST)).spec(filter=wanted.query)
            return _fulfil(request, project, spec)
    form, summaries = ExportForm(initial=request.GET.dict()), wanted.summaries()
    if run := project.runs.filter(key=canonical(request.GET.get("run", ""))).first():
        summaries = summaries.filter(pk__in=run.revisions.values("summary"))
        del form.fields["revision"]
    context = {
        "filter": wanted,
        "form": form,
        "run": run,
        "count": summaries.count(),
        "unchecked": summaries.filter(unchecked__gt=0).count(),
        "recent": project.exports.filter(created_by=request.user).order_by("-pk"),
    }
    return render(request, "exchange/export.html", _about(project) | context)


def campaign_export(request: Request, key: str) -> HttpResponseBase:
    campaign = campaign_for(request.user, key)
    if request.method == "POST":
        with reporting(request):
            spec = valid(CampaignExportForm(campaign, request.POST)).spec(campaign=key)
            return _fulfil(request, campaign.project, spec)
    context = {"campaign": campaign, "form": CampaignExportForm(campaign)}
    return render(request, "exchange/campaign_export.html", _about(campaign.project) | context)


@require_safe
def export_report(request: Request, key: str) -> HttpResponse:
    found = export_for(request.user, key)
    writing = progress_of(found.job_group)
    found.refresh_from_db(fields=["size", "summary_ranges", "withdrawn"])
    context = {"project": found.project, "export": found, "writing": writing}
    return render(request, "exchange/export_report.html", context)


@require_safe
def download(request: Request, key: str) -> FileResponse:
    found = export_for(request.user, key)
    if not found.is_ready:
        raise Http404
    return attachment(found.file.open("rb"), found.name)


def attachment(file: IO[bytes], name: str) -> FileResponse:
    content_type = FORMATS[name.rpartition(".")[2]].content_type
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


def _fulfil(request: Request, project: Project, spec: ExportSpec) -> HttpResponseBase:
    if not exports.is_small(project, spec):
        return redirect(exports.start(project, spec, by=request.user))
    file = exports.write_now(project, spec, by=request.user)
    return attachment(file, exports.name_of(project, spec))


def _about(project: Project) -> dict[str, object]:
    return {"project": project, "concealed": count_concealed(project)}
