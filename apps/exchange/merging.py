"""Applies what rows say of summaries that are stored: corrections, and an export's judgments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.utils import timezone

from apps.accounts import audit, users
from apps.accounts.models import User
from apps.corpus import intake, search, state
from apps.corpus.intake import Draft
from apps.corpus.models import Batch, Origin, Placement, Sentence, Summary
from apps.review import judgments
from apps.review.answers import Answer
from apps.review.chains import chain_of
from apps.review.models import CLEARED
from apps.scoring import verdicts
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.files.dates import date_in, days_of
from faithreview.engine.files.rows import Judgment, Row
from faithreview.engine.files.writers import CUT_MARK


@dataclass
class Merge:
    batch: Batch
    by: User | None
    #: How many of the rows that were here already have changed something.
    updated: int = 0
    #: Sentences on what could not be taken.
    notes: list[str] = field(default_factory=list)
    #: The current revisions of the summaries that were given a question, and lost their verdicts.
    to_check: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._placeholder = cache(users.placeholder)

    def apply(self, drafts: Sequence[Draft]) -> None:
        """Call it in the transaction of `intake.add`, with the drafts that it was given."""
        drafts = [draft for draft in drafts if draft.row.judgments or not draft.is_new]
        summaries = Summary.objects.in_bulk([draft.summary_id for draft in drafts])
        placed = Placement.objects.filter(
            revision__summary__in=[
                d.summary_id for d in drafts if d.row.judgments or d.row.sentence_labels
            ]
        ).select_related("sentence", "revision")
        stored = {
            (each.sentence.summary_id, each.revision.number, each.span): each.sentence
            for each in placed.defer("revision__text")
        }
        for draft in drafts:
            summary, row = summaries[draft.summary_id], draft.row
            sentences = [stored.get((summary.pk, draft.revision, span)) for span in row.sentences]
            changes = [
                *self._correct(summary, row),
                *self._relabel(sentences, row),
                *self._judge(summary, sentences, row),
            ]
            if changes and not draft.is_new:
                self.updated += 1
                what = ", ".join(dict.fromkeys(changes))
                audit.record(
                    self.batch.project, "summary.updated", by=self.by, target=summary, what=what
                )

    def _correct(self, summary: Summary, row: Row) -> list[str]:
        """An empty cell clears nothing, since a file need not have every column."""
        given: dict[str, Any] = {
            "label": row.label,
            "title": row.title or None,
            "question": row.question or None,
            "own_columns": summary.own_columns | _own_columns(row, summary),
        }
        changed = {k: v for k, v in given.items() if v is not None and v != getattr(summary, k)}
        is_repeat = summary.batch_id == self.batch.pk and self.batch.origin == Origin.FILE
        if is_repeat and "label" in changed and summary.label is not None:
            self.notes.append(f"{row.place} repeats a row with another label. The later counts.")
        if date_in(changed.get("own_columns", summary.own_columns)) != date_in(summary.own_columns):
            [summary.date] = days_of([changed["own_columns"]], default=summary.created_at.date())
            summary.save(update_fields=["date"])
        for name, value in changed.items():
            setattr(summary, name, value)
        summary.save(update_fields=list(changed))
        if "title" in changed:
            search.renew_summary(summary, summary.current_revision().text)
        if "question" in changed:
            verdicts.discard(summary, by=self.by)
            self.to_check.append(summary.current_revision().pk)
        if "own_columns" in changed:
            intake.note_columns(summary.batch, [row])
        return [name.replace("own_", "own ") for name in changed]

    def _relabel(self, sentences: list[Sentence | None], row: Row) -> list[str]:
        changed = []
        for position, label in enumerate(row.sentence_labels):
            if label is None or not (sentence := self._found(sentences, position, row)):
                continue
            if sentence.label != label:
                sentence.label = label
                changed.append(sentence)
        Sentence.objects.bulk_update(changed, ["label"], batch_size=200)
        return ["sentences' labels"] * bool(changed)

    def _judge(self, summary: Summary, sentences: list[Sentence | None], row: Row) -> list[str]:
        news = [
            (sentence, each)
            for position, said in groupby(row.judgments, attrgetter("position"))
            if (sentence := self._found(sentences, position, row))
            for each in self._news(sentence, list(said), row)
        ]
        if news:
            with state.changing(summary):
                for sentence, each in news:
                    at = each.at and min(timezone.now(), each.at)
                    by = self._placeholder(each.by)
                    judgments.record_imported(summary, sentence, _answer(each), by=by, judged_at=at)
        return ["judgments"] * bool(news)

    def _news(self, sentence: Sentence, said: list[Judgment], row: Row) -> list[Judgment]:
        """A file never overrules an account here, and does not echo that account's own words."""
        chain, where = chain_of(sentence), f"{row.place}, sentence {said[0].position + 1}"
        if any(not each.author.is_placeholder for each in chain.by_author.values()):
            here = {(j.author.email, j.verdict, j.note) for j in chain.by_author.values()}
            if any((j.by, j.verdict, j.note) not in here for j in said):
                self.notes.append(f"{where} has been judged here, so the file's is not taken.")
            return []
        if any(each.error_type not in ("", *ErrorType) for each in said):
            self.notes.append(f"{where} has an unknown error type, which is left out.")
        before = {j.author_id: Answer.of(j) for j in chain.by_author.values()}
        is_known = all(
            _words(before.get(self._placeholder(each.by).pk)) == _words(_answer(each))
            for each in said
        )
        return [] if is_known else said

    def _found(self, sentences: list[Sentence | None], at: int, row: Row) -> Sentence | None:
        if sentences[at] is None:
            self.notes.append(
                f"{row.place} is here already, split into other sentences, so what it says of them "
                "is not taken. Delete the summary to import it afresh."
            )
        return sentences[at]


def _own_columns(row: Row, summary: Summary) -> dict[str, object]:
    if not row.key:
        return dict(row.own_columns)
    # An export adds columns of its own, turns 7 into "7", and may cut a cell to fit Excel.
    return {
        name: value
        for name, value in row.own_columns.items()
        if isinstance(summary.own_columns.get(name), str) and not str(value).endswith(CUT_MARK)
    }


def _answer(said: Judgment) -> Answer:
    return Answer(
        value=said.verdict or CLEARED,
        error_type=said.error_type if said.error_type in list(ErrorType) else "",
        spans=list(said.spans),
        quotes=list(said.quotes),
        note=said.note,
        kept=said.kept,
    )


def _words(answer: Answer | None) -> object:
    return answer and (
        *(answer.value, answer.error_type, answer.note, answer.kept),
        [(span.start, span.end) for span in (*answer.spans, *answer.quotes)],
    )
