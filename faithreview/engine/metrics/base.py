"""What every metric is. A metric's module loads no model until `load` or `score` is called."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from faithreview.engine.checker.findings import Case, Finding
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.models.downloads import OnDownload


@dataclass(frozen=True, slots=True)
class Measurement:
    #: Higher for more faithful. None when the summary claims nothing, which is never a pass.
    score: float | None
    passed: bool
    #: One for each of the case's positions, from a metric that scores sentences.
    findings: tuple[Finding, ...] = ()
    #: Whatever else explains the score, ready to be written as JSON.
    details: Mapping[str, object] = field(default_factory=dict)


class Metric(ABC):
    name: ClassVar[str]
    description: ClassVar[str]
    default_model: ClassVar[str]
    default_threshold: ClassVar[float]

    def __init__(
        self, model: str | None = None, threshold: float | None = None, *, fast: bool = False
    ) -> None:
        self.model = model or self.default_model
        self.threshold = self.default_threshold if threshold is None else threshold
        self.fast = fast

    @property
    def caveat(self) -> str:
        """Why results with these settings deserve less trust."""
        return ""

    @abstractmethod
    def load(self, on_download: OnDownload | None = None) -> None:
        """Make the models ready, if they are not. Raises ModelUnavailableError."""

    @abstractmethod
    def score(
        self, cases: Sequence[Case], on_progress: OnProgress = unwatched
    ) -> list[Measurement]:
        """Measure each summary against its case's source. Raises InputError for an empty text."""
