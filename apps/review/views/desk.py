"""The list, the queue, and moving on from a summary."""

from dataclasses import asdict
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.core.forms import valid
from apps.core.paging import count_of, page_of
from apps.corpus.access import count_concealed, record_seen, summaries_of, summary_for
from apps.corpus.filters import SummaryFilter
from apps.review import queue, signoff
from apps.review.forms import HoldForm, PositionForm, SignOffForm
from apps.review.views.replies import action, sheet

_ORDERS = {
    "risk": ("Riskiest first", "-risk"),
    "oldest": ("Oldest first", "id"),
    "newest": ("Newest first", "-id"),
    "title": ("Title", "title"),
}
_LISTED = (
    *("key", "project", "external_id", "title", "system", "date", "batch__name"),
    *("state", "risk", "open_flags", "unchecked", "sentence_count"),
    *("assignee__email", "due", "signed_off_at", "first_signed_by"),
)


@require_safe
def summary_list(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.VIEWER)
    wanted = SummaryFilter(project, request.GET)
    sort = request.GET["sort"] if request.GET.get("sort") in _ORDERS else "risk"
    rows = wanted.summaries().select_related("batch", "assignee").only(*_LISTED)
    page = page_of(rows, _ORDERS[sort][1], request.GET.get("page", ""))
    record_seen(project, [summary.pk for summary in page.rows])
    context = {
        "project": project,
        "filter": wanted,
        "sort": sort,
        "sorts": [(name, label) for name, (label, _) in _ORDERS.items()],
        "page": page,
        "count": count_of(rows),
        "concealed": count_concealed(project),
        "can_be_queued": bool(queue.states_for(wanted)),
    }
    return render(request, "review/list.html", context)


@require_safe
def next_in_queue(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.EDITOR)
    wanted = SummaryFilter(project, request.GET)
    own = queue.Queue(wanted, request.user)
    if summary := own.take_next():
        previous = PositionForm(request.GET).position or queue.Position()
        position = previous.advanced(count_of(own.summaries))
        query = "&".join(filter(None, [urlencode(asdict(position)), wanted.query]))
        return redirect(f"{summary.get_absolute_url()}?{query}")
    context = {
        "project": project,
        "filter": wanted,
        "states": summaries_of(project).count_states(),
        "with_others": own.summaries.count(),
        "concealed": count_concealed(project),
        "elsewhere": queue.Queue(SummaryFilter(project, {}), request.user).summaries.count(),
    }
    return render(request, "review/queue_empty.html", context)


@action
def sign_off(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    signoff.sign_off(summary, **valid(SignOffForm(request.POST)).cleaned_data, by=request.user)
    return sheet(request, summary)


@action
def hold(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    signoff.hold(summary, valid(HoldForm(request.POST)).cleaned_data["note"], by=request.user)
    return sheet(request, summary)


@action
def release(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    signoff.release(summary, by=request.user)
    return sheet(request, summary)
