"""Records judgments at the desk."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from uuid import UUID, uuid4

from apps.accounts import audit
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.corpus import state
from apps.corpus.models import Sentence, Summary
from apps.review.models import Judgment, Mode, Purpose, Review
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
    #: Set only on an answer that is brought back.
    author: User | None = None

    @classmethod
    def of(cls, judgment: Judgment) -> "Answer":
        return cls(
            value=judgment.value,
            error_type=judgment.error_type,
            spans=[Span(**span) for span in judgment.spans],
            quotes=[Span(**quote) for quote in judgment.quotes],
            note=judgment.note,
            kept=judgment.kept,
            author=judgment.author,
        )


def record(
    summary: Summary,
    sentence: Sentence,
    answer: Answer,
    *,
    by: User,
    key: UUID,
    replaces: UUID | None,
) -> Judgment:
    """Add a judgment, unless one with this key has arrived before."""
    with state.changing(summary):
        if sent_before := Judgment.objects.filter(key=key).select_related("review").first():
            if sent_before.sentence_id != sentence.pk or sent_before.review.user_id != by.pk:
                raise RefusedError("This id belongs to another judgment.")
            return sent_before
        latest = current(sentence)
        if replaces != (latest.key if latest else None):
            raise StaleJudgmentError("Someone has judged this sentence meanwhile.")
        if sentence.placements.filter(revision__number=summary.revision_number).exists():
            state.reopen(summary, by=by)
        return append(summary, sentence, answer, by=by, key=key, after=latest)


def current(sentence: Sentence) -> Judgment | None:
    return Judgment.objects.filter(sentence=sentence).at_desk().current().first()


def append(
    summary: Summary,
    sentence: Sentence,
    answer: Answer,
    *,
    by: User,
    after: Judgment | None,
    key: UUID | None = None,
) -> Judgment:
    """Extend the sentence's chain. Call it while `state.changing` the summary."""
    judgment = Judgment.objects.create(
        key=key or uuid4(),
        review=desk_review(summary, by),
        purpose=Purpose.DESK,
        sentence=sentence,
        replaces=after,
        **asdict(replace(answer, author=None)) | {"author": answer.author or by},
    )
    sentence.judgment, sentence.kept = judgment.decision, answer.kept
    sentence.judged_error_type = answer.error_type
    sentence.judged_by = judgment.author if judgment.decision else None
    sentence.save(update_fields=["judgment", "kept", "judged_error_type", "judged_by"])
    return judgment


def desk_review(summary: Summary, user: User) -> Review:
    review = summary.reviews.filter(user=user, purpose=Purpose.DESK).first()
    if review is None:
        review = summary.reviews.create(user=user, purpose=Purpose.DESK, mode=Mode.FULL)
        audit.record(summary.project, "review.begun", by=user, target=summary)
    return review
