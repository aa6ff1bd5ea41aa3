"""Records judgments: at the desk, where editors see each other's, and in a review of one's own."""

from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.corpus import state
from apps.corpus.models import Sentence, Summary
from apps.review.answers import Answer, own_part
from apps.review.chains import Chain, chain_of
from apps.review.models import CLEARED, Action, Judgment, Mode, Purpose, Review


class StaleJudgmentError(RefusedError):
    """The sentence has a newer judgment than the one that its judge had seen."""


@dataclass(frozen=True)
class Envelope:
    """What a client sends along with an answer."""

    #: Makes a resend harmless.
    key: UUID = field(default_factory=uuid4)
    #: The judgment that the client last saw, by which a stale answer is known.
    replaces: UUID | None = None
    active_ms: int = 0
    #: False when only the note or the quotes change, and None when the client does not say.
    gives_verdict: bool | None = None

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
    summary: Summary, sentence: Sentence, sent: Answer, envelope: Envelope, *, by: User
) -> Judgment:
    """Add an editor's answer at the desk, unless it has arrived before. Colleagues' stay."""
    with state.changing(summary):
        if sent_before := envelope.delivered(sentence, by):
            return sent_before
        chain = chain_of(sentence)
        envelope.require_latest(chain.latest)
        answer, gives_verdict = own_part(sent, chain, by, envelope.gives_verdict)
        is_signed = summary.signed_off_at or summary.first_signed_by_id
        if is_signed and sentence.placements.filter(revision__number=summary.revision_number):
            state.reopen(summary, by=by)
        action = Action.JUDGE if gives_verdict else Action.ANNOTATE
        return append(summary, sentence, answer, action, by=by, after=chain, envelope=envelope)


def undo(
    summary: Summary, sentence: Sentence, undone: UUID, envelope: Envelope, *, by: User
) -> Judgment:
    """Take back one's own last judgment of a sentence, which has the key `undone`."""
    with state.changing(summary):
        if sent_before := envelope.delivered(sentence, by):
            return sent_before
        chain = chain_of(sentence)
        envelope.require_latest(chain.latest)
        own = sentence.judgments.at_desk().filter(author=by, key=undone).first()
        if own is None or Answer.of(own) != Answer.of(chain.by_author[by.pk]):
            raise RefusedError("Only your own last judgment of a sentence can be undone.")
        require_not_signed_off(summary)
        return take_back(summary, own, after=chain, envelope=envelope)


def require_not_signed_off(summary: Summary) -> None:
    """An undo would withdraw the sign-off, which came after the action that it takes back."""
    if summary.signed_off_at:
        raise RefusedError(f"{summary.signed_off_by} has signed this off, so nothing was undone.")


def record_imported(
    summary: Summary, sentence: Sentence, answer: Answer, *, by: User, judged_at: datetime | None
) -> Judgment:
    """Add what a file says that `by` said. Of several people's verdicts, the one added last counts.

    Call it while `state.changing` the summary.
    """
    chain = chain_of(sentence)
    if answer.value != CLEARED:
        last = chain.last_verdict and chain.last_verdict.judged_at
        given = judged_at or timezone.now()
        answer = replace(answer, judged_at=max(given, last or given))
    return append(summary, sentence, answer, Action.IMPORT, by=by, after=chain)


@transaction.atomic
def record_own(
    review: Review, sentence: Sentence, answer: Answer, envelope: Envelope, *, is_afterthought: bool
) -> Judgment:
    """Add a judgment to a campaign review, which changes nothing that anyone else sees."""
    Review.objects.filter(pk=review.pk).update(version=F("version") + 1)
    review.refresh_from_db(fields=["version"])
    envelope.require_latest(latest := review.judgments.filter(sentence=sentence).last())
    if answer.value != CLEARED:
        seen = sentence.checkers_decision if review.reveals_verdicts else ""
        answer = replace(answer, judged_at=timezone.now(), seen_verdict=seen)
    return _create(
        review,
        sentence,
        answer,
        envelope,
        replaces=latest,
        author_id=review.user_id,
        is_afterthought=is_afterthought,
    )


def current(sentence: Sentence) -> Judgment | None:
    return Judgment.objects.filter(sentence=sentence).at_desk().current().first()


def take_back(
    summary: Summary, undone: Judgment, *, after: Chain, envelope: Envelope | None = None
) -> Judgment:
    """Return its author to what they said before. Call it while `state.changing` the summary."""
    sentence, author = undone.sentence, undone.author
    earlier = sentence.judgments.at_desk().filter(author=author, pk__lt=undone.pk).last()
    answer = Answer.of(earlier)
    return append(summary, sentence, answer, Action.UNDO, by=author, after=after, envelope=envelope)


def append(
    summary: Summary,
    sentence: Sentence,
    answer: Answer,
    action: Action,
    *,
    by: User,
    after: Chain,
    author: User | None = None,
    envelope: Envelope | None = None,
) -> Judgment:
    """Extend the sentence's chain at the desk. Call it while `state.changing` the summary."""
    if action in (Action.JUDGE, Action.UPHOLD):
        answer = replace(answer, seen_verdict=sentence.checkers_decision)
    judgment = _create(
        _desk_review(summary, by),
        sentence,
        answer,
        envelope or Envelope(),
        replaces=after.latest,
        author=author or by,
        action=action,
    )
    chain = after.then(judgment)
    deciding = chain.deciding
    sentence.judgment = deciding.verdict if deciding else ""
    sentence.kept = bool(deciding and deciding.is_kept)
    sentence.judged_error_type = chain.error_type
    sentence.judged_by_id = deciding.author_id if deciding else None
    sentence.save(update_fields=["judgment", "kept", "judged_error_type", "judged_by"])
    return judgment


def _create(
    review: Review, sentence: Sentence, answer: Answer, envelope: Envelope, **fields: object
) -> Judgment:
    return review.judgments.create(
        key=envelope.key,
        purpose=review.purpose,
        mode=review.mode,
        sentence=sentence,
        active_ms=envelope.active_ms,
        **asdict(answer),
        **fields,
    )


def _desk_review(summary: Summary, user: User) -> Review:
    review = summary.reviews.filter(user=user, purpose=Purpose.DESK).first()
    if review is None:
        review = summary.reviews.create(user=user, purpose=Purpose.DESK, mode=Mode.FULL)
        audit.record(summary.project, "review.begun", by=user, target=summary)
    return review
