"""A row's result in the one shape that a gate and its reports read."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from faithreview.engine.checker.findings import Verdict
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.results import Result, first_failure

if TYPE_CHECKING:
    from faithreview.engine.metrics.base import Measurement


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one row came out."""

    id: str
    #: None where it claims nothing, or has an error.
    score: float | None = None
    passed: bool = False
    #: Why it could not be checked.
    error: str = ""
    #: The sentences at fault, each with its reason.
    faults: tuple[str, ...] = ()
    #: The same for all rows of one source.
    source: Hashable = None

    @classmethod
    def of_bad_row(cls, row: BadRow) -> Self:
        return cls(row.id or row.place, error=row.cause)

    @classmethod
    def of_check(cls, row: Row, result: Result) -> Self:
        faults = tuple(f"“{each.text}” {each.reason}" for each in result.unsupported)
        error = first_failure(result)
        return cls(row.name, result.score, result.passed, error, faults, hash(row.context.text))

    @classmethod
    def of_score(cls, row: Row, measured: "Measurement", threshold: float) -> Self:
        faults = tuple(
            f"“{each.sentence.text}” {each.fault.reason}"
            for each in measured.findings
            if each.fault and each.verdict(threshold) is Verdict.NOT_BACKED
        )
        source = hash(row.context.text)
        return cls(row.name, measured.score, measured.passed, measured.error, faults, source)

    @property
    def in_words(self) -> str:
        if self.score is None:
            return self.error or "It claims nothing."
        return f"It scores {self.score:.3f}."
