"""The formula of SummaC-ZS (Laban et al., 2022), on another NLI model than its authors'."""

from collections.abc import Sequence

from faithreview.engine.checker.findings import Case, Finding
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.metrics.base import Measurement
from faithreview.engine.metrics.entailing import EntailmentMetric
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.text.sentences import prose_of
from faithreview.engine.text.spans import Span


class SummaC(EntailmentMetric):
    name = "summac"
    description = (
        "For each sentence, the best entailment less the best contradiction over all sentences "
        "of the source; then the mean. From -1 to 1."
    )
    default_threshold = 0.0
    scores_sentences = True
    effort = 4

    def load(self, on_download: OnDownload | None = None) -> None:
        if not hasattr(self, "reader"):
            self.require_suitable_model()
        super().load(on_download)

    def require_suitable_model(self) -> None:
        """Raise ModelUnavailableError unless the model tells contradiction. No weights are read."""
        from faithreview.engine.models.forms import form_of
        from faithreview.engine.models.hub import fetch_config

        # With nothing to subtract, no score is below the threshold of 0 and everything passes.
        if form_of(fetch_config(self.model)).contradicted is None:
            raise ModelUnavailableError(
                f'summac needs a model with a "contradiction" label, and "{self.model}" has none. '
                f"Choose one such as {self.default_model}, or use this one with the metric nli."
            )

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        return [self._measure(case, on_progress) for case in cases]

    def _measure(self, case: Case, on_progress: OnProgress) -> Measurement:
        premises = prose_of(case.source)
        return self.averaged([self._find(case, at, premises, on_progress) for at in case.positions])

    def _find(self, case: Case, at: int, premises: list[Span], on_progress: OnProgress) -> Finding:
        if not (said := case.prose[at].text):
            return Finding(case.sentences[at], None)
        pairs = [(premise.text, said) for premise in premises]
        readings = self.reader.read(pairs, on_progress)
        best = max(range(len(readings)), key=lambda at: readings[at].log_odds)
        score = readings[best].entailment - max(reading.contradiction for reading in readings)
        return Finding(case.sentences[at], score, quotes=(premises[best],)).in_originals(case)
