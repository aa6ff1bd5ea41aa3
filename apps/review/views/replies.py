"""What the review screen's requests have in common."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from http import HTTPStatus
from typing import Any, Concatenate, ParamSpec

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from apps.accounts.access import Request
from apps.core.errors import RefusedError
from apps.corpus.access import summary_for
from apps.corpus.models import Decision, Placement, Revision, Sentence, Summary
from apps.review import queue, signoff
from apps.review.forms import AssignForm, PositionForm
from apps.review.left_out import LeftOut
from apps.review.lines import lines_of
from apps.review.own import UNANSWERED
from apps.scoring import runs
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.files.limits import NOTE_LENGTH
from faithreview.engine.results import Status
from faithreview.engine.text.likely import likely_passages

#: A text in pieces, each saying whether it is marked.
Pieces = list[tuple[str, bool]]

Arguments = ParamSpec("Arguments")
View = Callable[Concatenate[Request, Arguments], HttpResponse]


def action(view: View[Arguments]) -> View[Arguments]:
    """A POST whose refusal comes back as plain text, for the screen to show where it belongs."""

    @wraps(view)
    def answer(
        request: Request, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except RefusedError as refusal:
            return HttpResponse(
                str(refusal), "text/plain; charset=utf-8", HTTPStatus.UNPROCESSABLE_ENTITY
            )

    return require_POST(answer)


def require_same_judge(request: Request) -> None:
    """A judgment may have waited in the browser while someone else signed in."""
    if request.POST.get("user", request.user.key) != request.user.key:
        raise PermissionDenied("Another person made this judgment.")


def sentence_for(request: Request, key: str, serial: int) -> tuple[Summary, Sentence]:
    summary = summary_for(request.user, key)
    return summary, get_object_or_404(summary.sentences, serial=serial)


def chosen_text(request: Request, revision: Revision) -> str:
    """The text that the address names, or else the one that the verdicts are about."""
    is_named = request.GET.get("against") == "reference" and revision.reference_id
    return "reference" if is_named else revision.against


def _sheet_context(revision: Revision, against: str, others: list[str]) -> dict[str, Any]:
    summary = revision.summary
    return {
        "project": summary.project,
        "summary": summary,
        "revision": revision,
        "lines": lines_of(summary.project, revision.placements.all()),
        "left_out": LeftOut.request(revision, against or revision.against),
        "others": others,
        "is_queued": bool(summary.unchecked) and runs.is_queued(revision),
        "withdrawn": signoff.withdrawn_by_flag(summary),
    }


def screen(request: Request, summary: Summary, against: str = "") -> HttpResponse:
    """The review screen. Given `against`, it shows the diff, beside that text."""
    revision, others = summary.current_revision(), queue.attend(summary, request.user)
    context = _sheet_context(revision, against, others) | panes_context(revision, against)
    context["assign_form"] = summary.project.is_team and AssignForm(summary.project)
    context["position"] = PositionForm(request.GET).position
    return render(request, "review/screen.html", context)


def panes_context(revision: Revision, against: str = "") -> dict[str, Any]:
    """What the source pane and the tools need, at the desk and in a campaign."""
    name = against or revision.against
    shown = getattr(revision, name)
    return {
        "against": against,
        "shown": name,
        "is_quotable": name == revision.against,
        "source_hash": revision.context.sha256,
        "source": shown.document,
        "question": revision.summary.question,
        "error_types": list(ErrorType),
        "outcomes": [*Decision.values, Status.PENDING, Status.FAILED, UNANSWERED],
        "note_length": NOTE_LENGTH,
    }


def sheet(request: Request, summary: Summary) -> HttpResponse:
    """Every line of the summary, and its state."""
    revision, others = summary.current_revision(), queue.others_at(summary, request.user)
    context = _sheet_context(revision, chosen_text(request, revision), others)
    return render(request, "review/_sheet.html", context | {"source_hash": revision.context_hash})


def one_sentence_context(placement: Placement) -> dict[str, Any]:
    """What a page needs that asks about one sentence. It holds nothing that the checker found."""
    revision, span = placement.revision, placement.span
    summary = revision.document
    shown = summary.plain.of(span)
    [likely] = likely_passages(revision.context.document, [summary.prose.of(span).text])
    return panes_context(revision) | {
        "pieces": pieces_of(summary.plain.text, [(shown.start, shown.end)]),
        "document": summary,
        "span": span,
        "likely": [(passage.start, passage.end) for passage in likely],
    }


def pieces_of(text: str, marks: Iterable[Sequence[int]]) -> Pieces:
    """Cut `text` at the edges of its marks, which may overlap."""
    pieces, at = [], 0
    for start, end in sorted(map(tuple, marks)):
        if end > at:
            pieces += [(text[at:start], False), (text[max(at, start) : end], True)]
            at = end
    return [*pieces, (text[at:], False)]
