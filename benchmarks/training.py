"""The labelled sentences that the checker's weights are fitted on."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.labelled import (
    DATA,
    DIVIDED,
    fingerprint,
    is_for_fitting,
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
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span

CHECKS = [check.id for check in PART_CHECKS]

_MOST_PER_LABEL = 150
_MOST_EDITS = 300


@dataclass(frozen=True, slots=True)
class Example:
    claim: Claim
    faithful: bool
    #: The planted kind of defect, where there is one.
    kind: str = ""
    #: The faithful sentence that this one is an edit of, where that is known.
    original: str = ""


def training_sets(data: Path) -> dict[str, list[Example]]:
    """Return examples of both labels, by set."""
    divided = filter(is_for_fitting, _unreported(data, f"sentences/{DIVIDED}.jsonl"))
    return {
        "planted": _all_planted(),
        DIVIDED: _sample(_labelled, divided),
        "summedits": _sample(_edited, _unreported(data, "summaries/summedits.jsonl")),
        "frank": _sample(_single, _unreported(data, "summaries/frank.jsonl")),
    }


def faulty_edits(data: Path) -> list[Example]:
    """Return sentences that an edit made unfaithful, so that the words at fault are known."""
    edits = _all_planted()
    for name in ("summedits", "bump"):
        rows = [row for row in _unreported(data, f"summaries/{name}.jsonl") if not row.label]
        edits += _sample(_edited, rows, _MOST_EDITS)
    return [each for each in edits if each.original and not each.faithful]


def _unreported(data: Path, name: str) -> list[Row]:
    """Read a set, less any source that it shares with a set that is reported on."""
    reported = {fingerprint(row) for rows in reported_sets(data).values() for row in rows}
    return [row for row in rows_of(data / name) if fingerprint(row) not in reported]


def _all_planted() -> list[Example]:
    paths = (DATA / "planted_tune.jsonl", DATA.with_name("planted_short.jsonl"), SHIPPED_CASES)
    return [example for path in paths for example in _planted(path)]


def _planted(path: Path) -> Iterator[Example]:
    planted = read_planted(path)
    unchanged = {each.family: each.case for each in planted if not each.sentence}
    for each in planted:
        original = _lost(unchanged[each.family].summary, each.case.summary)
        if each.kind != "injection":
            for sentence in [each.sentence] if each.sentence else each.case.sentences:
                yield Example(_claim(each.case, sentence), not each.is_defect, each.kind, original)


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
