"""The diff, at the desk and in a campaign."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from apps.accounts.access import Request, role_to
from apps.accounts.models import Role
from apps.corpus.access import summary_for
from apps.corpus.models import Revision
from apps.review import diff
from apps.review.left_out import LeftOut
from apps.review.lines import lines_of
from apps.review.views.replies import chosen_text, screen
from apps.scoring import comparisons


@require_safe
def diff_tab(request: Request, key: str) -> HttpResponse:
    """The review screen beside the other text. Its rows come from `diff_rows`."""
    summary = summary_for(request.user, key, Role.VIEWER)
    return screen(request, summary, chosen_text(request, summary.current_revision()))


def diff_rows(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key, role_to(request.method))
    return diff_of(request, summary.current_revision(), reverse("diff", args=[key]), at_desk=True)


def diff_of(request: Request, revision: Revision, page_url: str, *, at_desk: bool) -> HttpResponse:
    """The diff, or else word of the job that makes it. Posting tries a failed job again.

    Away from the desk it holds only what the checker found, and nothing that an editor said.
    """
    against = chosen_text(request, revision)
    if request.method == "POST":
        comparisons.retry(revision, against)
    left_out = (LeftOut.request if at_desk else LeftOut.suggested)(revision, against)
    context: dict[str, Any] = {
        "page_url": page_url,
        "revision": revision,
        "against": against,
        "at_desk": at_desk,
        "left_out": left_out,
    }
    if against == revision.against and at_desk:
        rows = diff.judged_rows(lines_of(revision.summary.project, revision.placements.all()))
    elif against == revision.against:
        rows = diff.checkers_rows(revision, None)
    elif comparison := left_out.search.comparison:
        rows = diff.checkers_rows(revision, comparison.configuration)
    else:
        return trigger_client_event(render(request, "review/_diff.html", context), "work-queued")
    other = getattr(revision, against).document
    context |= {
        "counts": diff.counts_of(rows),
        "unchecked": sum(row.is_unchecked for row in rows),
        "rows": [(row, row.shown(revision.document, other)) for row in rows],
    }
    return render(request, "review/_diff.html", context)
