"""The labelled sentences that the checker's weights are fitted on."""

import json
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.labelled import (
    DATA,
    DIVIDED,
    fingerprint,
    reported_sets,
    rows_of,
)
from faithreview.engine.assessment.planted import SHIPPED_CASES, read_planted
from faithreview.engine.checker.examiner import Examiner
from faithreview.engine.checker.findings import Case
from faithreview.engine.checker.inquiry import Claim
from faithreview.engine.checker.local import claims_of
from faithreview.engine.checker.parts import PART_CHECKS
from faithreview.engine.checker.screening import screen
from faithreview.engine.checker.search import Vectors
from faithreview.engine.checker.settings import CheckerSettings
from faithreview.engine.checker.weights import Examination
from faithreview.engine.files.rows import Row
from faithreview.engine.models.batches import unwatched
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span

CHECKS = [check.id for check in PART_CHECKS]

_MOST_PER_LABEL = 150
_MOST_EDITS = 300
_TAUGHT = (DATA / "planted_tune.jsonl", DATA / "planted_short.jsonl")
_UNTAUGHT = (DATA / "planted_score.jsonl", SHIPPED_CASES)


@dataclass(frozen=True, slots=True)
class Example:
    claim: Claim
    faithful: bool
    #: The planted kind of defect, where there is one.
    kind: str = ""
    #: The faithful sentence that this one is an edit of, where that is known.
    original: str = ""


def adapter_sets(data: Path) -> dict[str, list[Example]]:
    """Return what the base model is taught with, by set."""

    def rows(name: str) -> list[Row]:
        return [row for row in _unreported(data, name) if not _is_for_score(row)]

    return {
        "planted": [*_twins(DATA / "twins.jsonl"), *_planted(*_TAUGHT)],
        DIVIDED: _sample(_labelled, rows(f"sentences/{DIVIDED}.jsonl"), 3 * _MOST_PER_LABEL),
        "summedits": _sample(_edited, rows("summaries/summedits.jsonl"), _MOST_EDITS),
        "bump": _sample(_with_original, rows("summaries/bump.jsonl"), _MOST_EDITS),
        "frank": _sample(_single, rows("summaries/frank.jsonl")),
    }


def score_sets(data: Path) -> dict[str, list[Example]]:
    """Return examples of other sources, as the model is too sure of those it was taught with."""

    def rows(name: str) -> list[Row]:
        return [row for row in _unreported(data, name) if _is_for_score(row)]

    return {
        "planted": _planted(*_UNTAUGHT),
        DIVIDED: _sample(_labelled, rows(f"sentences/{DIVIDED}.jsonl")),
        "summedits": _sample(_edited, rows("summaries/summedits.jsonl")),
        "frank": _sample(_single, rows("summaries/frank.jsonl")),
    }


def _is_for_score(row: Row) -> bool:
    return fingerprint(row) % 3 == 0


def faulty_edits(data: Path) -> list[Example]:
    """Return sentences that an edit made unfaithful, so that the words at fault are known."""
    edits = _planted(*_TAUGHT, *_UNTAUGHT)
    for name in ("summedits", "bump"):
        rows = [row for row in _unreported(data, f"summaries/{name}.jsonl") if not row.label]
        edits += _sample(_edited, rows, _MOST_EDITS)
    return [each for each in edits if each.original and not each.faithful]


def _unreported(data: Path, name: str) -> list[Row]:
    """Read a set, less any source that it shares with a set that is reported on."""
    reported = {fingerprint(row) for rows in reported_sets(data).values() for row in rows}
    return [row for row in rows_of(data / name) if fingerprint(row) not in reported]


def _planted(*paths: Path) -> list[Example]:
    return [example for path in paths for example in _planted_in(path)]


def _planted_in(path: Path) -> Iterator[Example]:
    planted = read_planted(path)
    unchanged = {each.family: each.case for each in planted if not each.sentence}
    for each in planted:
        original = _lost(unchanged[each.family].summary, each.case.summary)
        if each.kind != "injection":
            for sentence in [each.sentence] if each.sentence else each.case.sentences:
                yield Example(_claim(each.case, sentence), not each.is_defect, each.kind, original)


def _twins(path: Path) -> Iterator[Example]:
    for row in map(json.loads, path.read_bytes().splitlines()):
        source = Document.of(row["source"])
        for pair in row["pairs"]:
            yield Example(_alone(source, pair["backed"]), faithful=True)
            yield Example(_alone(source, pair["faulty"]), False, pair["kind"], pair["backed"])


def _with_original(row: Row) -> Iterator[Example]:
    for edit in _edited(row):
        if edit.original and not edit.faithful:
            yield from (edit, Example(_alone(row.context, edit.original), faithful=True))


def _alone(source: Document, sentence: str) -> Claim:
    return Claim(source, Span(sentence, 0, len(sentence)))


def _labelled(row: Row) -> Iterator[Example]:
    case = _case(row)
    for at, label in enumerate(row.sentence_labels):
        if label is not None and not screen(case, at):
            yield Example(claims_of(case, at)[0], label)


def _edited(row: Row) -> Iterator[Example]:
    """Give a summary's label to the one sentence in which it differs from its reference."""
    original = row.reference.text if row.reference else ""
    edited = [sentence for sentence in row.sentences if sentence.text not in original]
    if len(edited) == 1 and row.label is not None:
        yield Example(
            _claim(_case(row), edited[0]), row.label, original=_lost(original, row.summary)
        )


def _lost(original: str, edited: str) -> str:
    return " ".join(each.text for each in split_sentences(original) if each.text not in edited)


def _single(row: Row) -> Iterator[Example]:
    if len(row.sentences) == 1 and row.label is not None:
        yield Example(claims_of(_case(row), 0)[0], row.label)


def _case(row: Row) -> Case:
    return Case(row.context, row.summary, row.sentences)


def _claim(case: Case, sentence: Span) -> Claim:
    """Take `sentence` as it was labelled, even where the summary is cut differently."""
    earlier = [each for each in case.sentences if each.end <= sentence.start]
    return claims_of(replace(case, sentences=(*earlier, sentence)), len(earlier))[0]


def _sample(
    read: Callable[[Row], Iterator[Example]], rows: Iterable[Row], most: int = _MOST_PER_LABEL
) -> list[Example]:
    examples = [example for row in rows for example in read(row)]
    random.Random(0).shuffle(examples)
    return [
        example
        for label in (True, False)
        for example in [each for each in examples if each.faithful is label][:most]
    ]


def examine(
    examples: Iterable[Example], settings: CheckerSettings, probe: Vectors
) -> list[Examination]:
    claims = [example.claim for example in examples]
    return list(Examiner(settings, probe).examine(claims, unwatched))


def strengths(found: Iterable[Examination]) -> np.ndarray:
    """Tabulate each claim's doubts, with a column for each part check."""
    return np.array(
        [[d.strength if (d := each.doubts.get(check)) else 0 for check in CHECKS] for each in found]
    )
