"""Records judgments: at the desk, where editors share them, and in a review of one's own."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F

from apps.accounts import audit
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.corpus import state
from apps.corpus.models import Sentence, Summary
from apps.review.models import Judgment, Mode, Purpose, Review
from faithreview.engine.text.documents import Citation
from faithreview.engine.text.spans import Span


class StaleJudgmentError(RefusedError):
    """The sentence has a newer judgment than the one that its judge had seen."""


@dataclass(frozen=True)
class Answer:
    value: str
    error_type: str = ""
    spans: Sequence[Span] = ()
    quotes: Sequence[Span] = ()
    note: str = ""
    kept: bool = False
    unsure: bool = False
    #: Set only on an answer that is brought back.
    author: User | None = None

    @classmethod
    def of(cls, judgment: Judgment) -> "Answer":
        return cls(
            value=judgment.value,
            error_type=judgment.error_type,
            spans=[Span(**span) for span in judgment.spans],
            quotes=[(Citation if "place" in quote else Span)(**quote) for quote in judgment.quotes],
            note=judgment.note,
            kept=judgment.kept,
            unsure=judgment.unsure,
            author=judgment.author,
        )


@dataclass(frozen=True)
class Envelope:
    """What a client sends along with an answer."""

    #: Makes a resend harmless.
    key: UUID = field(default_factory=uuid4)
    #: The judgment that the client last saw, by which a stale answer is known.
    replaces: UUID | None = None
    active_ms: int = 0

    def delivered(self, sentence: Sentence, by: User) -> Judgment | None:
        """The judgment that this became when it was sent before."""
        earlier = Judgment.objects.filter(key=self.key).select_related("review").first()
        if earlier and (earlier.sentence_id, earlier.review.user_id) != (sentence.pk, by.pk):
            raise RefusedError("This id belongs to another judgment.")
        return earlier

    def require_latest(self, latest: Judgment | None) -> None:
        if self.replaces != (latest.key if latest else None):
            raise StaleJudgmentError("This sentence has been judged meanwhile.")


def record(
    summary: Summary, sentence: Sentence, answer: Answer, envelope: Envelope, *, by: User
) -> Judgment:
    """Add a judgment at the desk, unless it has arrived before."""
    with state.changing(summary):
        if sent_before := envelope.delivered(sentence, by):
            return sent_before
        envelope.require_latest(latest := current(sentence))
        if sentence.placements.filter(revision__number=summary.revision_number).exists():
            state.reopen(summary, by=by)
        return append(summary, sentence, answer, by=by, after=latest, envelope=envelope)


@transaction.atomic
def record_own(
    review: Review, sentence: Sentence, answer: Answer, envelope: Envelope, *, is_afterthought: bool
) -> Judgment:
    """Add a judgment to a campaign review, which changes nothing that anyone else sees."""
    Review.objects.filter(pk=review.pk).update(version=F("version") + 1)
    review.refresh_from_db(fields=["version"])
    envelope.require_latest(latest := review.judgments.filter(sentence=sentence).last())
    return _create(review, sentence, answer, envelope, latest, is_afterthought=is_afterthought)


def current(sentence: Sentence) -> Judgment | None:
    return Judgment.objects.filter(sentence=sentence).at_desk().current().first()


def append(
    summary: Summary,
    sentence: Sentence,
    answer: Answer,
    *,
    by: User,
    after: Judgment | None,
    envelope: Envelope | None = None,
) -> Judgment:
    """Extend the sentence's chain at the desk. Call it while `state.changing` the summary."""
    judgment = _create(_desk_review(summary, by), sentence, answer, envelope or Envelope(), after)
    sentence.judgment, sentence.kept = judgment.decision, answer.kept
    sentence.judged_error_type = answer.error_type
    sentence.judged_by_id = judgment.author_id if judgment.decision else None
    sentence.save(update_fields=["judgment", "kept", "judged_error_type", "judged_by"])
    return judgment


def _create(
    review: Review,
    sentence: Sentence,
    answer: Answer,
    envelope: Envelope,
    after: Judgment | None,
    *,
    is_afterthought: bool = False,
) -> Judgment:
    said: dict[str, Any] = asdict(replace(answer, author=None))
    del said["author"]
    return review.judgments.create(
        key=envelope.key,
        purpose=review.purpose,
        mode=review.mode,
        sentence=sentence,
        replaces=after,
        author_id=answer.author.pk if answer.author else review.user_id,
        active_ms=envelope.active_ms,
        is_afterthought=is_afterthought,
        **said,
    )


def _desk_review(summary: Summary, user: User) -> Review:
    review = summary.reviews.filter(user=user, purpose=Purpose.DESK).first()
    if review is None:
        review = summary.reviews.create(user=user, purpose=Purpose.DESK, mode=Mode.FULL)
        audit.record(summary.project, "review.begun", by=user, target=summary)
    return review
