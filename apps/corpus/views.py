"""Confirmations that say what a deletion takes with it."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from apps.accounts.access import Request, admit, project_for
from apps.accounts.models import Project, Role
from apps.core.actions import reporting
from apps.corpus import deletion
from apps.corpus.access import all_summaries_of, batches_of, summary_for
from apps.corpus.models import Sentence, State, Summary


def delete_summary(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    project = admit(request.user, summary.project, Role.OWNER)
    if request.method != "POST":
        to_erase = project.summaries.filter(pk=summary.pk)
        return _confirm(request, project, to_erase, "summary", summary, summary.get_absolute_url())
    deletion.delete_summary(summary, by=request.user)
    messages.success(request, "The summary is deleted.")
    return redirect("summaries", project.key)


def delete_batch(request: Request, key: str, batch_key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    batch = get_object_or_404(batches_of(project), key=batch_key)
    back = reverse("add", args=[key])
    if request.method != "POST":
        return _confirm(request, project, batch.summaries.all(), "batch", batch, back)
    deletion.delete_batch(batch, by=request.user)
    messages.success(request, "The batch is being deleted.")
    return redirect(back)


def delete_project(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    if request.method == "POST":
        with reporting(request):
            deletion.delete_project(project, request.POST.get("name", ""), by=request.user)
            messages.success(request, f"{project} is deleted.")
            return redirect("projects")
    back = reverse("project-settings", args=[key])
    return _confirm(request, project, all_summaries_of(project), "project", project, back)


def _confirm(
    request: Request,
    project: Project,
    summaries: QuerySet[Summary],
    what: str,
    target: object,
    back: str,
) -> HttpResponse:
    context = {
        "project": project,
        "what": what,
        "target": target,
        "back": back,
        "summaries": summaries.count(),
        "signed_off": summaries.filter(state=State.SIGNED_OFF).count(),
        "judged": Sentence.objects.filter(summary__in=summaries).exclude(judgment="").count(),
        "consequences": [
            each for describe in deletion.CONSEQUENCES for each in describe(project, summaries)
        ],
    }
    return render(request, "corpus/delete.html", context)
