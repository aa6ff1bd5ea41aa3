"""The one action through which the state of sentences and summaries changes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction

from apps.accounts import audit
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.corpus import originals
from apps.corpus.models import Sentence, State, Summary, SummaryState
from faithreview.engine.results import Status

STATE_FIELDS = [field.name for field in SummaryState._meta.fields]


@contextmanager
def changing_all(summary_ids: Iterable[int]) -> Iterator[list[Summary]]:
    """Lock the summaries for the block, then recount them and save their state.

    Within the block, save sentences as usual and set fields on the summaries that it yields.
    Summaries that have been deleted are left out.
    """
    with transaction.atomic():
        # Locking in one order keeps two writers from waiting for each other.
        locked = Summary.objects.select_for_update(no_key=True).order_by("pk")
        summaries = list(locked.filter(pk__in=summary_ids))
        yield summaries
        for summary in summaries:
            _recount(summary)


@contextmanager
def changing(summary: Summary) -> Iterator[None]:
    """Like `changing_all`, for one summary, whose state is read afresh once it is locked."""
    with transaction.atomic():
        locked = Summary.objects.select_for_update(no_key=True)
        try:
            summary.refresh_from_db(fields=STATE_FIELDS, from_queryset=locked)
        except Summary.DoesNotExist:
            raise RefusedError("This summary has been deleted.") from None
        yield
        _recount(summary)


def reopen(summary: Summary, *, by: User | None) -> None:
    """Withdraw the sign-off, if there is one. Call it while `changing`."""
    summary.first_signed_by = None
    if summary.signed_off_at:
        summary.signed_off_at = summary.signed_off_by = None
        # Whoever edits or judges reopens it before the recount, when no flag is open yet.
        action = "summary.reopened_by_flag" if summary.open_flags else "summary.reopened"
        audit.record(summary.project, action, by=by, target=summary)


def _recount(summary: Summary) -> None:
    current = Sentence.objects.defer("text").filter(
        placements__revision__summary=summary, placements__revision__number=summary.revision_number
    )
    sentences = list(current)
    summary.sentence_count = len(sentences)
    summary.open_flags = sum(sentence.is_open_flag for sentence in sentences)
    summary.to_fix = sum(sentence.needs_fixing for sentence in sentences)
    summary.unchecked = sum(not sentence.decision for sentence in sentences)
    # The most faults come first, and among equals the sentence that the checker doubts most.
    doubts = [1 - s.score for s in sentences if s.score is not None and not s.judgment]
    summary.risk = summary.open_flags + summary.to_fix + 0.999 * max(doubts, default=0)
    originals.recount(summary, sentences)
    if not any(s.status == Status.FAILED and not s.decision for s in sentences):
        summary.failure = ""
    # Marking an omission reopens it there and then. A mark that 0.1.0 stored blocked nothing, so a
    # sign-off of that time stands beside it.
    if summary.has_open_sentences:
        reopen(summary, by=None)
    summary.state = _state(summary)
    summary.version += 1
    summary.save(update_fields=STATE_FIELDS)


def _state(summary: Summary) -> State:
    in_order_of_weight = {
        State.SIGNED_OFF: summary.signed_off_at,
        State.HELD: summary.held_by_id,
        State.FAILED: summary.failure,
        State.PENDING: summary.unchecked,
        State.FLAGGED: summary.open_flags,
        State.TO_FIX: summary.to_fix or summary.open_omissions,
    }
    return next((state for state, holds in in_order_of_weight.items() if holds), State.READY)
