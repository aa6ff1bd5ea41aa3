"""Verdicts on a whole summary, as the library and the command line give them."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

from faithreview.engine.checker.findings import ErrorType, Finding, Fix, ScoredClaim, Verdict
from faithreview.engine.text.documents import Document
from faithreview.engine.text.spans import Span


class Status(StrEnum):
    CHECKED = "checked"
    NO_CLAIM = "no_claim"
    PENDING = "pending"
    FAILED = "failed"


def offered(fix: Fix | None, threshold: float) -> str | None:
    """The wording to suggest for a flagged sentence. One that would be flagged too is no help."""
    return fix.text if fix and fix.score >= threshold else None


@dataclass(frozen=True, slots=True)
class SentenceResult:
    text: str
    start: int
    end: int
    status: Status
    verdict: Verdict | None = None
    #: The probability that the sentence is backed.
    score: float | None = None
    error_type: ErrorType | None = None
    reason: str | None = None
    #: The words at fault, as slices of the summary.
    spans: tuple[Span, ...] = ()
    #: What backs the sentence, or else comes nearest, as slices of the source.
    quotes: tuple[Span, ...] = ()
    caveat: str | None = None
    #: Slices of the summary, each with its score and its links to slices of the source.
    claims: tuple[ScoredClaim, ...] = ()
    #: A flagged sentence with the source's own words in place of those at fault.
    suggested_fix: str | None = None
    #: Says so when the part that the sentence cites does not back it, and another does.
    miscitation: str | None = None

    @classmethod
    def of(cls, finding: Finding, threshold: float, source: Document) -> Self:
        sentence, verdict = finding.sentence, finding.verdict(threshold)
        if finding.failure:
            return cls(
                sentence.text, sentence.start, sentence.end, Status.FAILED, reason=finding.failure
            )
        is_flag = verdict is Verdict.NOT_BACKED
        fault = finding.fault if is_flag else None
        return cls(
            text=sentence.text,
            start=sentence.start,
            end=sentence.end,
            status=Status.CHECKED if verdict else Status.NO_CLAIM,
            verdict=verdict,
            score=finding.score,
            error_type=fault.error_type if fault else None,
            reason=fault.reason if fault else finding.working or None,
            spans=fault.spans if fault else (),
            quotes=tuple(map(source.cite, finding.quotes)),
            caveat=finding.caveat or None,
            claims=finding.claims,
            suggested_fix=offered(finding.fix, threshold) if is_flag else None,
            miscitation=finding.miscitation or None,
        )


@dataclass(frozen=True, slots=True)
class Result:
    #: The canonical texts, which the offsets index.
    source: str
    summary: str
    sentences: tuple[SentenceResult, ...]
    #: "reference" when there was no source, and `source` holds the reference instead.
    against: str = "source"
    #: What the check could not see, as in "report.pdf, page 3 (scanned)".
    unread_pages: tuple[str, ...] = ()

    @property
    def unsupported(self) -> list[SentenceResult]:
        """The sentences that are not backed, and any that could not be checked."""
        return [
            each
            for each in self.sentences
            if each.verdict is Verdict.NOT_BACKED or each.status is Status.FAILED
        ]

    @property
    def score(self) -> float | None:
        """The backed share of the checked sentences. None when there are none, or one failed."""
        statuses = [each.status for each in self.sentences]
        if Status.FAILED in statuses or Status.CHECKED not in statuses:
            return None
        checked = statuses.count(Status.CHECKED)
        return (checked - len(self.unsupported)) / checked

    @property
    def passed(self) -> bool:
        """Whether the summary claims something, and every claim was checked and is backed."""
        return self.score == 1

    def as_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "summary": self.summary,
            "against": self.against,
            "unread_pages": list(self.unread_pages),
            "score": self.score,
            "sentences": [asdict(each) for each in self.sentences],
        }


def first_failure(result: Result) -> str:
    """Why a sentence could not be checked, or "" when all could."""
    reasons = (each.reason for each in result.sentences if each.status is Status.FAILED)
    return next(reasons, None) or ""
