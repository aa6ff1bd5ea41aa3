"""What an annotator does with an assignment: judge, mark omissions, submit or skip."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from apps.campaigns import exposures, slots
from apps.campaigns.models import (
    Assignment,
    Campaign,
    OmissionAnswer,
    ParticipantStatus,
    Progress,
    Slot,
    Use,
)
from apps.campaigns.votes import copy_answers
from apps.core.errors import RefusedError
from apps.core.wording import counted
from apps.corpus.models import Decision, Sentence
from apps.review import judgments
from apps.review.answers import Answer
from apps.review.chains import Passage
from apps.review.judgments import Envelope, StaleJudgmentError
from apps.review.models import CLEARED, Judgment, Mode, Review

_ASK_OMISSIONS = "Mark a passage that is left out, or say that nothing important is missing."


def judge(assignment: Assignment, sentence: Sentence, answer: Answer, sent: Envelope) -> Judgment:
    with _working_on(assignment):
        if sent_before := sent.delivered(sentence, assignment.participant.user):
            return sent_before
        _require_workable(assignment)
        _require_whole(assignment.campaign, answer)
        if assignment.progress == Progress.SUBMITTED and answer.value == CLEARED:
            raise RefusedError("You have submitted this, so the sentence needs an answer.")
        _renew(assignment)
        is_late = _is_afterthought(assignment, sentence)
        made = judgments.record_own(
            assignment.review, sentence, answer, sent, is_afterthought=is_late
        )
        if assignment.progress == Progress.SUBMITTED:
            copy_answers(assignment)
        return made


def answer_omissions(
    assignment: Assignment, sent: Envelope, *, passages: list[Passage], nothing_missing: bool
) -> OmissionAnswer:
    """Say what the summary leaves out, in place of all that they said of that before."""
    with _working_on(assignment):
        if sent_before := OmissionAnswer.objects.filter(key=sent.key).first():
            if sent_before.assignment_id != assignment.pk:
                raise RefusedError("This id belongs to another answer.")
            return sent_before
        if not assignment.campaign.asks_omissions:
            raise RefusedError("This campaign does not ask about omissions.")
        _require_workable(assignment)
        latest = assignment.latest_omissions
        if sent.replaces != (latest.key if latest else None):
            raise StaleJudgmentError("Your answer about omissions has changed meanwhile.")
        if assignment.progress == Progress.SUBMITTED and not (passages or nothing_missing):
            raise RefusedError(f"You have submitted this, so it needs an answer. {_ASK_OMISSIONS}")
        _renew(assignment)
        _note_change(assignment)
        return assignment.omission_answers.create(
            key=sent.key,
            replaces=latest,
            passages=passages,
            nothing_missing=nothing_missing,
            active_ms=sent.active_ms,
            is_afterthought=_knows_more_since_submitting(assignment),
        )


def submit(assignment: Assignment) -> None:
    with _working_on(assignment):
        if assignment.progress == Progress.SUBMITTED:
            return
        _require_workable(assignment)
        review = assignment.review
        answered = review.judgments.current().exclude(value=CLEARED).count()
        if lacking := review.pinned.placements.count() - answered:
            raise RefusedError(f"{counted(lacking, 'sentence has', 'sentences have')} no answer.")
        if lacks_omissions(assignment):
            raise RefusedError(_ASK_OMISSIONS)
        assignment.seen_before = not assignment.is_practice and exposures.has_seen(assignment)
        _move_on(assignment, Progress.SUBMITTED, submitted_at=timezone.now())
        copy_answers(assignment)
        if assignment.seen_before and assignment.campaign.is_blind:
            slots.vacate(Slot.objects.filter(assignment=assignment))
        elif assignment.participant.status != ParticipantStatus.EXCLUDED:
            slots.fill(assignment)
        if assignment.is_practice or review.reveals_verdicts:
            exposures.record_within(assignment)


def skip(assignment: Assignment, reason: str) -> None:
    with _working_on(assignment):
        if assignment.progress == Progress.SKIPPED:
            return
        _require_workable(assignment)
        if assignment.progress == Progress.SUBMITTED:
            raise RefusedError("You have submitted this, so it cannot be skipped.")
        assignment.skip_reason = reason
        _move_on(assignment, Progress.SKIPPED)
        slots.vacate(Slot.objects.filter(assignment=assignment))


def keep_lease(assignment: Assignment) -> None:
    """Note that its holder has come back to it."""
    with _working_on(assignment):
        if not assignment.campaign.is_closed:
            _renew(assignment)


def lacks_omissions(assignment: Assignment) -> bool:
    """Whether the campaign asks what is left out, and they have not said."""
    latest = assignment.latest_omissions
    return latest.is_blank if latest else assignment.campaign.asks_omissions


def _renew(assignment: Assignment) -> None:
    is_active = assignment.participant.status == ParticipantStatus.ACTIVE
    if is_active and (assignment.use, assignment.progress) == (Use.WORK, Progress.OPEN):
        if exposures.is_spoiled(assignment):
            slots.vacate(Slot.objects.filter(assignment=assignment))
        else:
            slots.hold(assignment)


@contextmanager
def _working_on(assignment: Assignment) -> Iterator[None]:
    """One person's requests take turns, and each sees what the one before it did."""
    with transaction.atomic():
        assignment.participant.lock()
        try:
            assignment.refresh_from_db(fields=["progress"])
        except Assignment.DoesNotExist:
            raise RefusedError("This summary has been deleted.") from None
        yield


def _require_workable(assignment: Assignment) -> None:
    if assignment.campaign.is_closed:
        raise RefusedError("The campaign is closed, so answers can no longer change.")
    if assignment.progress == Progress.SKIPPED:
        raise RefusedError("You have skipped this summary.")


def _require_whole(campaign: Campaign, answer: Answer) -> None:
    is_fault = answer.value == Decision.NOT_BACKED
    if is_fault and campaign.needs_error_type and not answer.error_type:
        raise RefusedError("In this campaign, “not backed” needs an error type.")
    if is_fault and campaign.needs_words and not answer.spans:
        raise RefusedError("In this campaign, “not backed” needs the words at fault.")
    if answer.value == Decision.BACKED and campaign.needs_quote and not answer.quotes:
        raise RefusedError("In this campaign, “backed” needs a quote.")


def _is_afterthought(assignment: Assignment, sentence: Sentence) -> bool:
    return _knows_more_since_submitting(assignment) or (
        assignment.progress == Progress.SUBMITTED
        and sentence.rulings.filter(item=assignment.item_id).exists()
    )


def _knows_more_since_submitting(assignment: Assignment) -> bool:
    return assignment.progress == Progress.SUBMITTED and (
        assignment.use == Use.PRACTICE
        or assignment.review.mode == Mode.JUDGE_FIRST
        or exposures.has_seen(assignment)
    )


def _move_on(assignment: Assignment, progress: Progress, **review_fields: object) -> None:
    assignment.progress = progress
    assignment.save(update_fields=["progress", "skip_reason", "seen_before"])
    _note_change(assignment, **review_fields)


def _note_change(assignment: Assignment, **review_fields: object) -> None:
    """Raise the review's version, by which a page that is open in another tab can tell."""
    Review.objects.filter(pk=assignment.review_id).update(version=F("version") + 1, **review_fields)
    assignment.review.refresh_from_db(fields=["version", "submitted_at"])
