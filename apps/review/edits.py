"""An editor's changes to a summary. Each makes a revision, which is checked ahead of any batch."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction
from django.db.models import Q

from apps.accounts import audit, projects
from apps.accounts.models import User
from apps.core.errors import RefusedError
from apps.corpus import revisions, state
from apps.corpus.models import Decision, Revision, Sentence, Summary
from apps.corpus.revisions import Edit
from apps.review import carrying, judgments, omissions
from apps.review.answers import Answer
from apps.review.chains import chain_of, chains_of
from apps.review.models import Action, Judgment, Omission
from apps.review.omissions import Selection
from apps.scoring import runs
from faithreview.engine.text.documents import Document


def fix(summary: Summary, sentence: Sentence, words: str, *, by: User) -> None:
    """Reword a sentence, or delete it when there are no words. Either upholds an open flag."""

    def revise() -> Edit:
        sentence.refresh_from_db()
        if sentence.is_open_flag:
            _uphold(summary, sentence, by)
        if words:
            return revisions.reword(summary, sentence, words, by=by)
        return revisions.delete(summary, sentence, by=by)

    _edit(summary, revise, by, reworded=sentence)


def add(
    summary: Summary,
    words: str,
    *,
    after: Sentence | None,
    omission: Omission | Selection | None = None,
    seen: int,
    by: User,
) -> None:
    """Add a sentence after another, or at the start. It may supply a point that was left out."""

    def revise() -> Edit:
        # Without the revision, a resent request would add the sentence twice.
        if summary.revision_number != seen:
            raise RefusedError("The summary has changed meanwhile. Read it, and then add this.")
        edit = revisions.add(summary, after, words, by=by)
        if omission:
            omissions.record_addition(summary, omission, edit.written, by=by)
        return edit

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

    def revise() -> Edit:
        _require_seen(summary, seen)
        return revisions.restore(summary, earlier, by=by)

    _edit(summary, revise, by)


@transaction.atomic
def undo(summary: Summary, earlier: Revision, *, seen: int, by: User) -> None:
    """Take back one's own edit of `earlier`, unless a colleague's words would go with it."""

    def revise() -> Edit:
        _require_seen(summary, seen)
        judgments.require_not_signed_off(summary)
        if summary.revisions.filter(number__gt=earlier.number).exclude(created_by=by).exists():
            raise RefusedError("Only your own last edit can be undone.")
        leaving = set(summary.sentences.current().exclude(placements__revision=earlier))
        edit = revisions.restore(summary, earlier, by=by)
        _require_no_colleague_on(leaving.difference(*edit.predecessors.values()), by)
        return edit

    _edit(summary, revise, by)
    with state.changing(summary):
        _take_back_upholding(summary, earlier, by)


@transaction.atomic
def _edit(
    summary: Summary, revise: Callable[[], Edit], by: User, reworded: Sentence | None = None
) -> None:
    with state.changing(summary):
        edit = revise()
        carrying.carry_over(summary, edit, by=by)
        omissions.follow(summary, edit, reworded)
        omissions.recount(summary, edit.revision)
        number = edit.revision.number
        audit.record(summary.project, "summary.revised", by=by, target=summary, to=number)
    runs.check_now(edit.revision)


def _require_seen(summary: Summary, seen: int) -> None:
    if summary.revision_number != seen:
        raise RefusedError("The summary has changed again since. Look at its history first.")


def _require_no_colleague_on(sentences: set[Sentence], by: User) -> None:
    """What was carried over from a merged sentence does not count: that comes back with it."""
    on_them = Q(sentence__in=sentences) | Q(sentence__copy_of__in=sentences)
    made = Judgment.objects.at_desk().filter(on_them).exclude(action=Action.CARRY)
    if theirs := made.exclude(author=by).first():
        raise RefusedError(
            f"{theirs.author} has reviewed the new wording since, so nothing was undone. "
            "You can restore the earlier revision under History."
        )


def _uphold(summary: Summary, sentence: Sentence, by: User) -> None:
    chain = chain_of(sentence)
    answer = replace(Answer.of(chain.by_author.get(by.pk)), value=Decision.NOT_BACKED, kept=False)
    judgments.append(
        summary, sentence, answer.given_after(chain), Action.UPHOLD, by=by, after=chain
    )


def _take_back_upholding(summary: Summary, earlier: Revision, by: User) -> None:
    for chain in chains_of(earlier.placements.values("sentence")).values():
        own = chain.by_author.get(by.pk)
        if own and own.action == Action.UPHOLD and own.created_at > earlier.created_at:
            judgments.take_back(summary, own, after=chain)
