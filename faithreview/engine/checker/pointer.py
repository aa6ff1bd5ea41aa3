"""Reads from the default model's own states which words it objects to, and for what kind of fault.

It is a linear probe, so it costs nothing to run. It explains a score and never changes one.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Self

import numpy as np

from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.checker.parts.base import Doubt
from faithreview.engine.checker.search import Vectors
from faithreview.engine.models.readings import Marks
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording

POINTER_FILE = Path(__file__).with_name("pointer.json")
TYPES = list(ErrorType)


@dataclass(frozen=True, slots=True)
class Pointer:
    #: From a token's state to its blame, and then to its vote for each of `TYPES`.
    probe: Vectors
    #: The votes that every claim starts with, and those of each part check at full strength.
    bias: Vectors
    checks: Mapping[str, Vectors]

    @classmethod
    def shipped(cls) -> Self:
        stored = json.loads(POINTER_FILE.read_bytes())
        return cls(
            probe=np.array([stored["blame"], *(stored["states"][k] for k in TYPES)], np.float32).T,
            bias=np.array(stored["bias"], np.float32),
            checks={
                check: np.array(votes, np.float32) for check, votes in stored["checks"].items()
            },
        )

    def error_type(self, marks: Vectors, doubts: Mapping[str, Doubt]) -> ErrorType:
        votes = self.bias + blame(marks) @ marks[:, 1:]
        for check, doubt in doubts.items():
            votes += doubt.strength * self.checks[check]
        return TYPES[int(votes.argmax())]


def blame(marks: Vectors) -> Vectors:
    """Share the blame among the words."""
    odds: Vectors = np.exp(marks[:, 0] - marks[:, 0].max())
    return odds / np.float32(odds.sum())


def by_word(marks: Marks, read: str, claim: Wording) -> Vectors:
    """Turn the marks on the tokens of `read`, a rewording of `claim`, into one row per word."""
    words = Wording(Span(read, 0, len(read))).words
    starts, ends = marks.offsets.T
    rows = np.zeros((len(claim.words), marks.values.shape[1]), np.float32)
    texts = [word.lower for word in claim.words], [word.lower for word in words]
    for change, start, end, first, last in SequenceMatcher(None, *texts, False).get_opcodes():
        for at in range(start, end):
            same = [words[first + at - start]] if change == "equal" else words[first:last]
            if same and (tokens := (starts < same[-1].end) & (same[0].start < ends)).any():
                rows[at] = marks.values[tokens].mean(axis=0)
    return rows
