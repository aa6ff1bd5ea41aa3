"""The diff, the scores, and the claims of a source."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from apps.accounts.access import Request
from apps.corpus.access import summary_for
from apps.corpus.models import Revision
from apps.review import diff, omissions
from apps.review.details import Card
from apps.review.forms import PositionForm
from apps.review.views.replies import screen
from apps.scoring import traces
from apps.scoring.models import Score, Trace
from faithreview.engine import authors_claims

_CLAIMS_SHOWN = 500


@require_safe
def diff_tab(request: Request, key: str) -> HttpResponse:
    """The review screen beside the other text. Its rows come from `diff_rows`."""
    summary = summary_for(request.user, key)
    return screen(request, summary, chosen_text(request, summary.current_revision()))


def diff_rows(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    return diff_of(request, summary.current_revision(), reverse("diff", args=[key]), at_desk=True)


def diff_of(request: Request, revision: Revision, page_url: str, *, at_desk: bool) -> HttpResponse:
    """The diff, or else word of the job that makes it. Posting tries a failed job again."""
    against = chosen_text(request, revision)
    if request.method == "POST":
        traces.retry(revision, against)
    stored = list(traces.of(revision, against).defer(*Trace.LISTS))
    context: dict[str, Any] = {
        "page_url": page_url,
        "summary": revision.summary if at_desk else None,
        "revision": revision,
        "against": against,
        "traces": stored,
    }
    if not stored:
        context["failure"] = traces.request(revision, against)
        return trigger_client_event(render(request, "review/_diff.html", context), "work-queued")
    wanted = next((t for t in stored if t.configuration.key == request.GET.get("by")), stored[0])
    trace = traces.of(revision, against).get(pk=wanted.pk)
    context |= {
        "trace": trace,
        "score": (score := revision.scores.get(configuration=trace.configuration)),
        "grade": Card(score).grade,
        "sentences": diff.rows_by_sentence(
            trace, list(revision.placements.select_related("sentence"))
        ),
        "missed": diff.missed_rows(trace),
    }
    return render(request, "review/_diff.html", context)


@require_POST
def mark_omission(request: Request, key: str, number: int, by: str, index: int) -> HttpResponse:
    summary = summary_for(request.user, key)
    own = Trace.objects.filter(revision__summary=summary, revision__number=number)
    trace = get_object_or_404(own, configuration__key=by)
    if index >= len(trace.missed_reference_chunks):
        raise Http404
    chunk, matters = trace.missed_reference_chunks[index], request.POST.get("matters") == "true"
    omissions.set_mark(
        summary, chunk, trace.configuration.against, matters=matters, by=request.user
    )
    context = {
        "summary": summary,
        "trace": trace,
        "row": diff.Row("missed", chunk, None, index, matters),
    }
    return render(request, "review/_omission.html", context)


@require_safe
def scores_tab(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key)
    scores = Score.objects.filter(revision__summary=summary).select_related(
        "configuration", "revision"
    )
    context = {
        "project": summary.project,
        "summary": summary,
        "position": PositionForm(request.GET).position,
        "cards": [Card(score) for score in scores.order_by("-revision__number", "pk")],
    }
    return render(request, "review/scores.html", context)


@require_safe
def source_claims(request: Request, key: str) -> HttpResponse:
    revision = summary_for(request.user, key).current_revision()
    against = chosen_text(request, revision) if "against" in request.GET else revision.against
    found = authors_claims.by_rules(getattr(revision, against).document)
    return render(
        request, "review/_claims.html", {"claims": found[:_CLAIMS_SHOWN], "count": len(found)}
    )


def chosen_text(request: Request, revision: Revision) -> str:
    available = [name for name in ("reference", "source") if getattr(revision, f"{name}_id")]
    return request.GET["against"] if request.GET.get("against") in available else available[0]
