"""An editor's changes to a summary. Each makes a revision, which is checked ahead of any batch."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from apps.accounts import audit, projects
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.corpus import revisions, state
from apps.corpus.models import Change, Decision, Revision, Sentence, Summary
from apps.review import judgments
from apps.review.judgments import Answer
from apps.review.models import CLEARED
from apps.scoring import runs
from faithreview.engine.text.documents import Document


def fix(summary: Summary, sentence: Sentence, words: str, *, by: User) -> None:
    """Reword a sentence, or delete it when there are no words. Either upholds an open flag."""

    def revise() -> Revision:
        sentence.refresh_from_db()
        if sentence.is_open_flag:
            _uphold(summary, sentence, by)
        if words:
            return revisions.reword(summary, sentence, words, by=by)
        return revisions.delete(summary, sentence, by=by)

    _edit(summary, revise, by)


def merge_with_next(summary: Summary, sentence: Sentence, *, by: User) -> None:
    _edit(summary, lambda: revisions.merge_with_next(summary, sentence, by=by), by)


def split(summary: Summary, sentence: Sentence, offset: int, *, by: User) -> None:
    _edit(summary, lambda: revisions.split(summary, sentence, offset, by=by), by)


def mark_as_claim(summary: Summary, sentence: Sentence, *, by: User) -> None:
    _edit(summary, lambda: revisions.mark_as_claim(summary, sentence, by=by), by)


@transaction.atomic
def replace_source(summary: Summary, source: Document, *, by: User) -> None:
    projects.lock(summary.project)
    _edit(summary, lambda: revisions.replace_source(summary, source, by=by), by)


def restore(summary: Summary, earlier: Revision, *, seen: int, by: User) -> None:
    """Go back to an earlier revision, provided that the latest is still the one numbered `seen`."""

    def revise() -> Revision:
        if summary.revision_number != seen:
            raise RefusedError("The summary has changed again since. Look at its history first.")
        return revisions.restore(summary, earlier, by=by)

    _edit(summary, revise, by)


@transaction.atomic
def _edit(summary: Summary, revise: Callable[[], Revision], by: User) -> None:
    with state.changing(summary):
        before = summary.revision_number
        revision = revise()
        if revision.change not in (Change.SOURCE, Change.RESTORE):
            _carry_objections(summary, before, revision, by)
        audit.record(summary.project, "summary.revised", by=by, target=summary, to=revision.number)
    runs.check_now(revision)


def _uphold(summary: Summary, sentence: Sentence, by: User) -> None:
    noted = judgments.current(sentence)
    answer = replace(Answer.of(noted), author=by) if noted else Answer(CLEARED)
    judgments.append(
        summary, sentence, replace(answer, value=Decision.NOT_BACKED), by=by, after=noted
    )


def _carry_objections(summary: Summary, before: int, revision: Revision, by: User) -> None:
    """Words that a person found not backed stay so when they are only recut or checked again."""
    earlier = summary.sentences.filter(placements__revision__number=before)
    new = summary.sentences.filter(placements__revision=revision).exclude(pk__in=earlier)
    dropped = earlier.filter(judgment=Decision.NOT_BACKED).exclude(placements__revision=revision)
    is_recut = revision.change in (Change.MERGE, Change.SPLIT)
    for sentence in new:
        for old in dropped:
            same = old.text == sentence.text
            related = same or (
                is_recut and (old.text in sentence.text or sentence.text in old.text)
            )
            if related and (objection := judgments.current(old)):
                answer = Answer.of(objection)
                answer = answer if same else replace(answer, spans=(), kept=False)
                judgments.append(summary, sentence, answer, by=by, after=None)
                break
