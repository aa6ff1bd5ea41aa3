"""The local checker as a metric."""

from collections.abc import Sequence
from functools import cached_property

from faithreview.engine.checker.findings import Case, Finding, Verdict
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.checker.settings import DEFAULT_MODEL, DEFAULT_THRESHOLD, CheckerSettings
from faithreview.engine.metrics.base import Measurement, Metric
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.models.downloads import OnDownload


class Fidelity(Metric):
    name = "fidelity"
    description = "The share of sentences that the source backs. Passes only when all are."
    default_model = DEFAULT_MODEL
    default_threshold = DEFAULT_THRESHOLD

    @cached_property
    def _checker(self) -> LocalChecker:
        return LocalChecker(CheckerSettings(self.model, self.fast))

    @property
    def caveat(self) -> str:
        return (
            "" if self._checker.settings.calibrated else "This model's scores were not calibrated."
        )

    def load(self, on_download: OnDownload | None = None) -> None:
        self._checker.load(on_download)

    def score(
        self, cases: Sequence[Case], on_progress: OnProgress = unwatched
    ) -> list[Measurement]:
        return [self._measure(findings) for findings in self._checker.check(cases, on_progress)]

    def _measure(self, findings: list[Finding]) -> Measurement:
        verdicts = [verdict for each in findings if (verdict := each.verdict(self.threshold))]
        backed = verdicts.count(Verdict.BACKED)
        score = backed / len(verdicts) if verdicts else None
        details = {"checked": len(verdicts), "backed": backed}
        return Measurement(score, score == 1, tuple(findings), details)
