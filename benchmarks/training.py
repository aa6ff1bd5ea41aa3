"""The labelled sentences that the checker's weights are fitted on."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.labelled import (
    DATA,
    DIVIDED,
    fingerprint,
    is_for_fitting,
    reported_sets,
    rows_of,
)
from faithreview.engine.assessment.planted import SHIPPED_CASES, read_planted
from faithreview.engine.checker.findings import Case
from faithreview.engine.checker.screening import screen
from faithreview.engine.files.rows import Row
from faithreview.engine.text.documents import Document
from faithreview.engine.text.spans import Span

_MOST_PER_LABEL = 150


@dataclass(frozen=True, slots=True)
class Example:
    source: Document
    sentence: Span
    faithful: bool
    #: The planted kind of defect, where there is one.
    kind: str = ""


def training_sets(data: Path) -> dict[str, list[Example]]:
    """Return examples by set. None shares a source with a set that is reported on."""
    reported = {fingerprint(row) for rows in reported_sets(data).values() for row in rows}

    def unreported(path: str) -> list[Row]:
        return [row for row in rows_of(data / path) if fingerprint(row) not in reported]

    divided = filter(is_for_fitting, unreported(f"sentences/{DIVIDED}.jsonl"))
    return {
        "planted": [*_planted(DATA / "planted_tune.jsonl"), *_planted(SHIPPED_CASES)],
        DIVIDED: _sample([example for row in divided for example in _labelled(row)]),
        "summedits": _sample(
            [e for row in unreported("summaries/summedits.jsonl") for e in _edited(row)]
        ),
        "frank": _sample([e for row in unreported("summaries/frank.jsonl") for e in _single(row)]),
    }


def _planted(path: Path) -> Iterator[Example]:
    for each in read_planted(path):
        if each.kind != "injection":
            for sentence in [each.sentence] if each.sentence else each.case.sentences:
                yield Example(each.case.source, sentence, not each.is_defect, each.kind)


def _labelled(row: Row) -> Iterator[Example]:
    case = Case(row.context, row.summary, row.sentences)
    for at, label in enumerate(row.sentence_labels):
        if label is not None and not screen(case, at):
            yield Example(row.context, row.sentences[at], label)


def _edited(row: Row) -> Iterator[Example]:
    """Give a summary's label to the one sentence in which it differs from its reference."""
    original = row.reference.text if row.reference else ""
    edited = [sentence for sentence in row.sentences if sentence.text not in original]
    if len(edited) == 1 and row.label is not None:
        yield Example(row.context, edited[0], row.label)


def _single(row: Row) -> Iterator[Example]:
    if len(row.sentences) == 1 and row.label is not None:
        yield Example(row.context, row.sentences[0], row.label)


def _sample(examples: list[Example]) -> list[Example]:
    random.Random(0).shuffle(examples)
    return [
        example
        for label in (True, False)
        for example in [each for each in examples if each.faithful is label][:_MOST_PER_LABEL]
    ]
