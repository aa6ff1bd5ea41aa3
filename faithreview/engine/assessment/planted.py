"""Proves that a checker can fail, on summaries with one known defect or one harmless change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from faithreview.engine.checker.findings import Case, ErrorType, Finding, Verdict
from faithreview.engine.errors import InputError
from faithreview.engine.files.reader import read_rows
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.metrics.base import Metric
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.instructions import addresses_checker
from faithreview.engine.text.spans import Span

SHIPPED_CASES = Path(__file__).with_name("planted.jsonl")
#: With more false flags than this, a checker could catch every kind by flagging at random.
MOST_CONTROLS_FLAGGED = 0.3


@dataclass(frozen=True, slots=True)
class Planted:
    kind: str
    is_defect: bool
    case: Case
    #: The changed sentence. None in a summary that was left as it was written.
    sentence: Span | None
    #: Equal for cases that were made from the same source.
    family: str

    @classmethod
    def of(cls, row: Row) -> Self:
        kind, expect = row.own_columns.get("kind"), row.own_columns.get("expect")
        if not kind or expect not in ("flag", "pass"):
            raise InputError('it needs a "kind", and an "expect" of "flag" or "pass"')
        text = canonical(str(row.own_columns.get("sentence", "")))
        if (start := row.summary.find(text)) < 0 or (expect == "flag" and not text):
            raise InputError('its "sentence" must be the changed sentence, as the summary has it')
        return cls(
            kind=str(kind),
            is_defect=expect == "flag",
            case=Case(row.context, row.summary, row.sentences, question=row.question),
            sentence=Span(text, start, start + len(text)) if text else None,
            family=str(row.own_columns.get("source_id", row.context.text)),
        )


@dataclass(frozen=True, slots=True)
class Trial:
    """What became of one planted sentence, or of one sentence of an unchanged summary."""

    family: str
    flagged: bool
    #: Whether the planted sentence was reported and no other.
    exact: bool
    #: Whether every reported sentence occurs unchanged in the summary.
    verbatim: bool
    #: Whether the flag named the planted kind. None unless that is an error type and was caught.
    typed: bool | None = None


@dataclass(frozen=True, slots=True)
class Tally:
    """How many trials there were, and how many had each outcome."""

    count: int
    flagged: int
    exact: int
    verbatim: int
    typed: int
    typable: int

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> Self:
        return cls(
            count=len(trials),
            flagged=sum(trial.flagged for trial in trials),
            exact=sum(trial.exact for trial in trials),
            verbatim=sum(trial.verbatim for trial in trials),
            typed=sum(trial.typed is True for trial in trials),
            typable=sum(trial.typed is not None for trial in trials),
        )


@dataclass
class SelfTest:
    metric: Metric
    defects: dict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))
    controls: dict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))
    #: Sentences that could not be checked, which are neither caught nor passed.
    unchecked: int = 0

    def add(self, planted: Sequence[Planted], on_progress: OnProgress = unwatched) -> None:
        found = self.metric.find([each.case for each in planted], on_progress)
        for each, findings in zip(planted, found, strict=True):
            self.unchecked += sum(bool(finding.failure) for finding in findings)
            threshold = self.metric.threshold
            flags = [f for f in findings if f.verdict(threshold) is Verdict.NOT_BACKED]
            claims = [f.sentence for f in findings if f.score is not None]
            trials = (self.defects if each.is_defect else self.controls)[each.kind]
            trials += [
                _trial(each, at, flags) for at in ([each.sentence] if each.sentence else claims)
            ]

    @property
    def failures(self) -> list[str]:
        """Why the checker is not to be trusted. Empty when it passed."""
        found = [
            f'No "{kind}" defect was caught.'
            for kind, trials in self.defects.items()
            if not any(trial.flagged for trial in trials)
        ]
        controls = pooled(self.controls)
        if (flagged := sum(t.flagged for t in controls)) > MOST_CONTROLS_FLAGGED * len(controls):
            found.append(f"{flagged} of {len(controls)} controls were flagged.")
        if not all(trial.verbatim for trial in pooled(self.defects) + controls):
            found.append("A reported sentence does not occur in its summary.")
        if self.unchecked:
            found.append(f"Sentences that could not be checked: {self.unchecked}.")
        return found

    def report(self) -> dict[str, object]:
        return {
            "passed": not self.failures,
            "failures": self.failures,
            "defects": {kind: asdict(tally) for kind, tally in tallies(self.defects).items()},
            "controls": {kind: asdict(tally) for kind, tally in tallies(self.controls).items()},
        }


def read_planted(path: Path) -> list[Planted]:
    """Read a file of planted cases. Any bad row is an InputError: a test must be whole."""
    planted = []
    for row in read_rows(path):
        if isinstance(row, BadRow):
            raise InputError(str(row))
        try:
            planted.append(Planted.of(row))
        except InputError as error:
            raise InputError(str(row.rejected(str(error)))) from error
    if not any(each.is_defect for each in planted):
        raise InputError('No row has "expect": "flag", so the checker could not fail this test.')
    return planted


def pooled(by_kind: dict[str, list[Trial]]) -> list[Trial]:
    return [trial for trials in by_kind.values() for trial in trials]


def tallies(by_kind: dict[str, list[Trial]]) -> dict[str, Tally]:
    return {kind: Tally.of(trials) for kind, trials in {**by_kind, "all": pooled(by_kind)}.items()}


def _trial(planted: Planted, sentence: Span, flags: list[Finding]) -> Trial:
    hits = [flag for flag in flags if flag.sentence.overlaps(sentence)]
    # An order to the checker is rightly flagged too.
    reported = [flag.sentence.text for flag in flags if not addresses_checker(flag.sentence.text)]
    types = [flag.fault.error_type for flag in hits if flag.fault]
    return Trial(
        family=planted.family,
        flagged=bool(hits),
        exact=reported == [sentence.text],
        verbatim=all(flag.sentence.text in planted.case.summary for flag in flags),
        typed=planted.kind in types if types and planted.kind in set(ErrorType) else None,
    )
