"""A summary's scores, and the claims of its source."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.access import Request, role_to
from apps.accounts.models import Role
from apps.corpus.access import summary_for
from apps.review.details import Card
from apps.review.forms import PositionForm
from apps.review.views.replies import chosen_text
from apps.scoring import traces
from apps.scoring.models import Score
from faithreview.engine import authors_claims

_CLAIMS_SHOWN = 500


@require_http_methods(["GET", "HEAD", "POST"])
def scores_tab(request: Request, key: str) -> HttpResponse:
    """Opening it has the diff's precision and recall measured. Posting tries that again."""
    summary = summary_for(request.user, key, role_to(request.method))
    revision = summary.current_revision()
    if request.method == "POST":
        traces.retry_diffs(revision)
        return redirect(request.get_full_path())
    # Read before the scores, so that the page never stops asking while it lacks one.
    measuring = traces.request_diffs(revision)
    scores = Score.objects.filter(revision__summary=summary).select_related(
        "configuration", "revision"
    )
    context = {
        "project": summary.project,
        "summary": summary,
        "position": PositionForm(request.GET).position,
        "measuring": measuring,
        "cards": [Card(score) for score in scores.order_by("-revision__number", "pk")],
    }
    return render(request, "review/scores.html", context)


@require_safe
def source_claims(request: Request, key: str) -> HttpResponse:
    revision = summary_for(request.user, key, Role.VIEWER).current_revision()
    found = authors_claims.by_rules(getattr(revision, chosen_text(request, revision)).document)
    return render(
        request, "review/_claims.html", {"claims": found[:_CLAIMS_SHOWN], "count": len(found)}
    )
