"""Assigning summaries, and the list of one's own."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.core.actions import reporting
from apps.core.forms import valid
from apps.core.paging import PAGE_SIZE
from apps.core.wording import counted
from apps.corpus.access import record_seen, summary_for
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import State
from apps.review import assigning
from apps.review.forms import AssignForm
from apps.review.views.replies import action, sheet


@action
def assign_one(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    given = valid(AssignForm(summary.project, request.POST)).cleaned_data
    assigning.assign_one(summary, given["assignee"], given["due"], by=request.user)
    return sheet(request, summary)


def assign_filtered(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    wanted, form = SummaryFilter(project, request.GET), AssignForm(project, request.POST or None)
    summaries = wanted.summaries().exclude(state=State.SIGNED_OFF)
    back = f"{reverse('summaries', args=[key])}?{wanted.query}"
    if form.is_valid():
        to, due = form.cleaned_data["assignee"], form.cleaned_data["due"]
        with reporting(request):
            count = assigning.assign(project, summaries, to, due, by=request.user)
            done = f"assigned to {to}" if to else "no longer assigned"
            messages.success(request, f"{counted(count, 'summary is', 'summaries are')} {done}.")
            return redirect(back)
    context = {"project": project, "filter": wanted, "form": form, "back": back}
    context |= {"count": summaries.count(), "taken": summaries.exclude(assignee=None).count()}
    return render(request, "review/assign.html", context)


@require_safe
def my_work(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    own = assigning.open_work(project, request.user).defer("own_columns")
    page = Paginator(own, PAGE_SIZE).get_page(request.GET.get("page"))
    record_seen(project, [summary.pk for summary in page])
    campaigns = request.user.participations.filter(
        campaign__project=project, campaign__state="open"
    )
    context = {"project": project, "page": page, "campaigns": campaigns.select_related("campaign")}
    return render(request, "review/my_work.html", context)
