"""What an annotator sees. No template here gets a summary, a sentence or an item."""

from http import HTTPStatus
from typing import Any

from django.db.models import Exists, OuterRef
from django.db.models.functions import Left
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import Request
from apps.campaigns import answering, dealing, guidelines, practice
from apps.campaigns.access import assignment_for, participant_for, sentence_in
from apps.campaigns.forms import SkipForm
from apps.campaigns.models import Assignment, Progress, Slot, Use
from apps.campaigns.workload import Workload
from apps.core.forms import valid
from apps.core.paging import page_of
from apps.review.forms import OwnJudgmentForm
from apps.review.judgments import StaleJudgmentError
from apps.review.models import Judgment, Mode
from apps.review.own import UNANSWERED, own_lines
from apps.review.views.replies import action, panes_context, require_same_judge
from apps.review.views.scores import chosen_text, diff_of

_OPENING_LENGTH = 120
_ASSIGNMENTS_PER_PAGE = 20


@require_safe
def home(request: Request, key: str) -> HttpResponse:
    participant = participant_for(request.user, key)
    campaign = participant.campaign
    doubts = Judgment.objects.current().filter(review=OuterRef("review"), unsure=True)
    own = participant.assignments.annotate(
        opening=Left("review__revision__text", _OPENING_LENGTH), unsure=Exists(doubts)
    )
    context = {
        "project": campaign.project,
        "campaign": campaign,
        "workload": Workload.of(participant),
        "outlook": dealing.outlook_of(participant),
        "guidelines": guidelines.as_html(campaign.guidelines),
        "page": page_of(own, "-id", request.GET.get("page", ""), _ASSIGNMENTS_PER_PAGE),
    }
    return render(request, "campaigns/own_work.html", context)


@require_POST
def go_on(request: Request, key: str) -> HttpResponse:
    assignment = dealing.deal(participant_for(request.user, key))
    return redirect(assignment) if assignment else redirect("own-work", key)


@require_safe
def screen(request: Request, key: str) -> HttpResponse:
    return _screen(request, assignment_for(request.user, key))


@require_safe
def diff_tab(request: Request, key: str) -> HttpResponse:
    assignment = _revealed(request, key)
    return _screen(request, assignment, chosen_text(request, assignment.review.pinned))


def diff_rows(request: Request, key: str) -> HttpResponse:
    revision = _revealed(request, key).review.pinned
    return diff_of(request, revision, reverse("assignment-diff", args=[key]), at_desk=False)


@require_safe
def poll(request: Request, key: str) -> HttpResponse:
    """Send the lines again if the page's `stamp` is out of date. It does not renew the lease."""
    assignment = assignment_for(request.user, key)
    stamp = f"{assignment.review.version} {_notice(assignment)}"
    if request.GET.get("stamp", "").strip() == stamp.strip():
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return _sheet(request, assignment)


@action
def judge(request: Request, key: str, serial: int) -> HttpResponse:
    require_same_judge(request)
    assignment = assignment_for(request.user, key)
    sentence = sentence_in(assignment, serial)
    form = valid(OwnJudgmentForm(sentence, request.POST))
    try:
        answering.judge(assignment, sentence, form.answer, form.envelope)
        status = HTTPStatus.OK
    except StaleJudgmentError:
        status = HTTPStatus.CONFLICT
    context = _sheet_context(assignment)
    context["lines"] = [each for each in context["lines"] if each[0].serial == serial]
    return render(request, "campaigns/_judged.html", context, status=status)


@action
def submit(request: Request, key: str) -> HttpResponse:
    assignment = assignment_for(request.user, key)
    answering.submit(assignment)
    return _sheet(request, assignment)


@action
def skip(request: Request, key: str) -> HttpResponse:
    assignment = assignment_for(request.user, key)
    answering.skip(assignment, valid(SkipForm(request.POST)).cleaned_data["reason"])
    return _sheet(request, assignment)


def _revealed(request: Request, key: str) -> Assignment:
    assignment = assignment_for(request.user, key)
    if not assignment.review.reveals_verdicts:
        raise Http404
    return assignment


def _screen(request: Request, assignment: Assignment, against: str = "") -> HttpResponse:
    campaign = assignment.campaign
    if assignment.progress == Progress.OPEN:
        answering.keep_lease(assignment)
    context = _sheet_context(assignment) | panes_context(assignment.review.pinned, against)
    context |= {
        "project": campaign.project,
        "notice": _notice(assignment),
        "guidelines": guidelines.as_html(campaign.guidelines),
        "workload": Workload.of(assignment.participant),
    }
    return render(request, "campaigns/screen.html", context)


def _sheet(request: Request, assignment: Assignment) -> HttpResponse:
    revision = assignment.review.pinned
    context = {"notice": _notice(assignment), "source_hash": revision.context_hash}
    return render(request, "campaigns/_sheet.html", _sheet_context(assignment) | context)


def _sheet_context(assignment: Assignment) -> dict[str, Any]:
    review, feedback = assignment.review, practice.feedback_on(assignment)
    lines = own_lines(review)
    return {
        "campaign": assignment.campaign,
        "key": assignment.key,
        "name": str(assignment),
        "progress": assignment.progress,
        "version": review.version,
        "lines": [(line, feedback.get(line.serial)) for line in lines],
        "unanswered": sum(line.outcome == UNANSWERED for line in lines),
        "is_revealed": review.reveals_verdicts,
        "is_second_look": review.mode == Mode.JUDGE_FIRST and review.reveals_verdicts,
        "is_checked": review.reveals_verdicts and not review.pinned.is_unchecked,
        "flags": sum(line.is_flag for line in lines),
        "marked": len(feedback),
        "right": sum(each.is_right for each in feedback.values()),
    }


def _notice(assignment: Assignment) -> str:
    """What the person should know before they put more work into this."""
    if assignment.campaign.is_closed:
        return "closed"
    if assignment.progress == Progress.SKIPPED:
        return "skipped"
    is_seated = Slot.objects.filter(assignment=assignment).exists()
    return "surplus" if assignment.use == Use.WORK and not is_seated else ""
