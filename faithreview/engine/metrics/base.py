"""What every metric is. A metric's module loads no model until `load` or `score` is called."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import fmean
from typing import ClassVar, Self

from faithreview.engine.checker.findings import Case, ErrorType, Fault, Finding
from faithreview.engine.checker.screening import screen
from faithreview.engine.checker.settings import Tuning
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.llm.budgets import Usage
from faithreview.engine.llm.judge import Judge
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.text.spans import Span


class LlmUse(StrEnum):
    NEVER = "never"
    OPTIONAL = "optional"
    ALWAYS = "always"


@dataclass(frozen=True, slots=True)
class Measurement:
    #: Higher for more faithful. None when the summary claims nothing, which is never a pass.
    score: float | None
    passed: bool
    #: One for each of the case's positions, from a metric that scores sentences.
    findings: tuple[Finding, ...] = ()
    #: Whatever else explains the score, ready to be written as JSON.
    details: Mapping[str, object] = field(default_factory=dict)
    #: Why the summary, or some of it, could not be checked. There is then no score.
    error: str = ""

    @classmethod
    def failed(cls, error: str, details: Mapping[str, object] | None = None) -> Self:
        return cls(None, passed=False, details=details or {}, error=error)


class Metric(ABC):
    name: ClassVar[str]
    description: ClassVar[str]
    default_model: ClassVar[str]
    default_threshold: ClassVar[float]
    #: Stored with results. It changes whenever the method does.
    version: ClassVar[str] = "2"
    #: The texts that it compares a summary with unless told otherwise, in order of preference.
    compares_with: ClassVar[tuple[str, ...]] = ("source", "reference")
    llm_use: ClassVar[LlmUse] = LlmUse.NEVER
    scores_sentences: ClassVar[bool] = False
    #: Whether the threshold applies to each sentence, and a summary passes only when all do.
    is_checker: ClassVar[bool] = False
    #: Roughly its time for a sentence, as a multiple of the local checker's.
    effort: ClassVar[float] = 1

    #: The hub's commit of the model, once it is loaded.
    revision = ""

    def __init__(
        self,
        model: str | None = None,
        threshold: float | None = None,
        *,
        fast: bool = False,
        against: str | None = None,
        llm: Judge | None = None,
        reasons: bool = False,
        tuning: Tuning | None = None,
    ) -> None:
        self.llm = None if self.llm_use is LlmUse.NEVER else llm
        self.model = model or self.default_model
        if self.llm_use is LlmUse.ALWAYS:
            self.model = self.judge.endpoint.model
        self.threshold = self.default_threshold if threshold is None else threshold
        self.fast = fast
        #: A team's own weights, for the metrics that run the local checker.
        self.tuning = tuning
        #: Whether each case's `source` is the summary's source, or its reference.
        self.against = against or self.compares_with[0]
        self.reasons = reasons

    @property
    def judge(self) -> Judge:
        if self.llm is None:
            raise ModelUnavailableError(f"The metric {self.name} needs an LLM.")
        return self.llm

    @property
    def local_models(self) -> list[str]:
        """The models that `load` needs, so that a missing one can be named beforehand."""
        return [] if self.llm_use is LlmUse.ALWAYS else [self.model]

    @property
    def settings(self) -> dict[str, object]:
        """What decides its scores, besides the model and the texts."""
        # Two servers may both call their model by one name.
        return {"version": self.version} | (
            {"endpoint": self.llm.endpoint.name} if self.llm else {}
        )

    @property
    def caveat(self) -> str:
        """Why results with these settings deserve less trust."""
        return ""

    def require_suitable_model(self) -> None:  # noqa: B027 - most metrics learn it only in `load`
        """Raise ModelUnavailableError if the model's config rules it out. This loads nothing."""

    def load(self, on_download: OnDownload | None = None) -> None:  # noqa: B027 - an LLM needs none
        """Make the models ready, if they are not. Raises ModelUnavailableError."""

    def estimate(self, cases: Sequence[Case]) -> Usage:
        """What scoring these cases would take from an LLM."""
        return Usage()

    @abstractmethod
    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        """Do the work of `score`, with the models loaded and no text empty."""

    def score(
        self, cases: Sequence[Case], on_progress: OnProgress = unwatched
    ) -> list[Measurement]:
        """Measure each summary against its case's source. Raises InputError for an empty text."""
        for case in cases:
            case.require_texts()
        self.load()
        return self.measure(cases, on_progress) if cases else []

    def score_apart(
        self, cases: Sequence[Case], on_progress: OnProgress = unwatched
    ) -> list[Measurement]:
        """Like `score`, but a case that the metric chokes on fails alone instead of raising."""
        try:
            return self.score(cases, on_progress)
        except ModelUnavailableError:
            raise
        except Exception as error:  # noqa: BLE001 - it is reported in the case's measurement
            if len(cases) > 1:
                return [self.score_apart([case], on_progress)[0] for case in cases]
            return [Measurement.failed(f"The check failed with {type(error).__name__}: {error}")]

    def find(
        self, cases: Sequence[Case], on_progress: OnProgress = unwatched
    ) -> list[list[Finding]]:
        """Score each sentence. A metric of whole summaries is given one sentence at a time."""
        if not self.scores_sentences:
            return [[self._find_alone(case, at) for at in case.positions] for case in cases]
        return [
            [self._explained(finding) for finding in measured.findings]
            or [Finding(case.sentences[at], None, failure=measured.error) for at in case.positions]
            for case, measured in zip(cases, self.score_apart(cases, on_progress), strict=True)
        ]

    def measured(self, score: float | None, **details: object) -> Measurement:
        return Measurement(score, score is not None and score >= self.threshold, (), details)

    def averaged(self, findings: Sequence[Finding]) -> Measurement:
        scored = {each.sentence: each.score for each in findings if each.score is not None}
        rows = [{"sentence": sentence.text, "score": score} for sentence, score in scored.items()]
        mean = fmean(scored.values()) if scored else None
        return replace(self.measured(mean, sentences=rows), findings=tuple(findings))

    def _find_alone(self, case: Case, position: int) -> Finding:
        sentence = case.sentences[position]
        if settled := screen(case, position):
            return settled
        said = case.prose[position].text
        alone = Case(
            case.source, said, (Span(said, 0, len(said)),), question=case.question, id=case.id
        )
        [measured] = self.score_apart([alone])
        return self._explained(Finding(sentence, measured.score, failure=measured.error))

    def _explained(self, finding: Finding) -> Finding:
        if finding.fault or finding.score is None:
            return finding
        reason = f"It scores {finding.score:.2f} on {self.name}."
        return replace(finding, fault=Fault(ErrorType.NOT_IN_SOURCE, reason, (finding.sentence,)))


def claim_positions(case: Case) -> list[int]:
    """The wanted positions, less those of lead-ins and labels, which are left out of every rate."""
    settled = {at: screen(case, at) for at in case.positions}
    return [at for at, finding in settled.items() if not finding or finding.score is not None]
