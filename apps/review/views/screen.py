"""The review screen, its other tabs, and judging."""

from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import Request
from apps.accounts.models import Role
from apps.core.errors import RefusedError
from apps.core.forms import valid
from apps.corpus.access import summary_for
from apps.review import history, judgments, points, queue, signoff
from apps.review.forms import JudgmentForm, PositionForm
from apps.review.lines import lines_of
from apps.review.views.replies import action, require_same_judge, screen, sentence_for, sheet


@require_safe
def review(request: Request, key: str) -> HttpResponse:
    return screen(request, summary_for(request.user, key, Role.VIEWER))


@require_safe
def poll(request: Request, key: str) -> HttpResponse:
    """Keep the editor's place, and send the lines again if the page's `stamp` is out of date."""
    summary = summary_for(request.user, key, Role.VIEWER)
    stamp = " ".join([str(summary.version), *queue.attend(summary, request.user)])
    if request.GET.get("stamp", "").strip() == stamp:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return sheet(request, summary)


@action
def judge(request: Request, key: str, serial: int) -> HttpResponse:
    """Save a judgment. The reply holds the sentence's line, also after a conflict (409)."""
    require_same_judge(request)
    summary, sentence = sentence_for(request, key, serial)
    form = valid(JudgmentForm(sentence, request.POST))
    try:
        if undone := form.cleaned_data["undoes"]:
            judgments.undo(summary, sentence, undone, form.envelope, by=request.user)
        else:
            judgments.record(summary, sentence, form.answer, form.envelope, by=request.user)
        status = HTTPStatus.OK
    except judgments.StaleJudgmentError:
        status = HTTPStatus.CONFLICT
    placed = sentence.placements.filter(revision__number=summary.revision_number)
    lines = lines_of(summary.project, placed)
    if not lines:
        kept = "is only in its history" if status == HTTPStatus.OK else "was not stored"
        raise RefusedError(f"The sentence has been changed since, so your judgment {kept}.")
    context = {"summary": summary, "revision": summary.current_revision(), "lines": lines}
    return render(request, "review/_judged.html", context, status=status)


@require_safe
def history_tab(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key, Role.VIEWER)
    context = {
        "project": summary.project,
        "summary": summary,
        "position": PositionForm(request.GET).position,
        "events": history.events_of(summary),
    }
    return render(request, "review/history.html", context)


@require_safe
def proof(request: Request, key: str) -> HttpResponse:
    summary = summary_for(request.user, key, Role.VIEWER)
    revision = summary.current_revision()
    lines = lines_of(summary.project, revision.placements.all())
    verdicts = [line.verdict for line in lines if line.verdict]
    context = {
        "project": summary.project,
        "summary": summary,
        "revision": revision,
        "lines": lines,
        "omissions": [each for each in points.decided(revision) if not each.dismissal],
        "models": {each.model: each.configuration.caveat for each in verdicts},
        "checked_at": max((verdict.created_at for verdict in verdicts), default=None),
        "withdrawn": signoff.withdrawn_by_flag(summary),
    }
    return render(request, "review/proof.html", context)
