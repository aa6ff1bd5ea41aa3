"""The public labelled sets, and the split that keeps fitting apart from reporting."""

import random
import re
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from faithreview.engine.assessment.labels import is_labelled
from faithreview.engine.files.reader import read_rows
from faithreview.engine.files.rows import Row

DATA = Path(__file__).with_name("data")
#: The one set of labelled sentences that is divided. The others are only ever reported on.
DIVIDED = "ragtruth_summary"


def rows_of(path: Path) -> list[Row]:
    return [row for row in read_rows(path) if isinstance(row, Row)]


def fingerprint(row: Row) -> int:
    """Identify a source however a set has cased or tokenised it."""
    letters = re.sub("[^a-z]", "", row.context.text.lower())
    return int(sha256(letters[:80].encode()).hexdigest()[:8], 16)


def is_for_fitting(row: Row) -> bool:
    return fingerprint(row) % 2 == 0


def reported_sets(data: Path) -> dict[str, list[Row]]:
    return {
        path.stem: [row for row in rows_of(path) if path.stem != DIVIDED or not is_for_fitting(row)]
        for path in sorted((data / "sentences").glob("*.jsonl"))
    }


def sample_sentences(rows: Iterable[Row], most: int) -> list[Row]:
    """Keep the labels of at most `most` faithful and `most` unfaithful sentences."""
    rows = list(rows)
    kept: set[tuple[int, int]] = set()
    for wanted in (True, False):
        found = [
            (row.ordinal, at)
            for row in rows
            for at, label in enumerate(row.sentence_labels)
            if label is wanted
        ]
        kept.update(random.Random(0).sample(found, min(most, len(found))))
    sampled = [_with_labels_at(row, kept) for row in rows]
    return [row for row in sampled if is_labelled(row)]


def _with_labels_at(row: Row, kept: set[tuple[int, int]]) -> Row:
    labels = tuple(
        label if (row.ordinal, at) in kept else None for at, label in enumerate(row.sentence_labels)
    )
    return replace(row, label=None, sentence_labels=labels)
