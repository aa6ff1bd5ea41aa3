"""SummaC-ZS (Laban et al., 2022), the usual way to check a summary with an NLI model."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from faithreview.engine.checker.findings import Case, Finding
from faithreview.engine.metrics.base import Measurement, Metric
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.text.sentences import sentences_of
from faithreview.engine.text.spans import Span

if TYPE_CHECKING:
    from faithreview.engine.models.entailment import EntailmentModel


class SummaC(Metric):
    name = "summac"
    description = (
        "For each sentence, the best entailment less the best contradiction over all sentences "
        "of the source; then the mean. From -1 to 1."
    )
    default_model = "cross-encoder/nli-deberta-v3-base"
    default_threshold = 0.0

    _model: "EntailmentModel | None" = None

    def load(self, on_download: OnDownload | None = None) -> None:
        self._loaded(on_download)

    def score(
        self, cases: Sequence[Case], on_progress: OnProgress = unwatched
    ) -> list[Measurement]:
        for case in cases:
            case.require_texts()
        return [self._measure(case, on_progress) for case in cases]

    def _measure(self, case: Case, on_progress: OnProgress) -> Measurement:
        premises = sentences_of(case.source)
        findings = [self._find(case.sentences[at], premises, on_progress) for at in case.positions]
        scores = [finding.score for finding in findings if finding.score is not None]
        score = fmean(scores) if scores else None
        passed = score is not None and score >= self.threshold
        return Measurement(score, passed, tuple(findings), {"sentence_scores": scores})

    def _find(self, sentence: Span, premises: list[Span], on_progress: OnProgress) -> Finding:
        pairs = [(premise.text, sentence.text) for premise in premises]
        readings = self._loaded().read(pairs, on_progress)
        best = max(range(len(readings)), key=lambda at: readings[at].log_odds)
        score = readings[best].entailment - max(reading.contradiction for reading in readings)
        return Finding(sentence, score, quotes=(premises[best],))

    def _loaded(self, on_download: OnDownload | None = None) -> "EntailmentModel":
        from faithreview.engine.models.entailment import EntailmentModel
        from faithreview.engine.models.hub import fetch
        from faithreview.engine.models.runtime import Runtime

        if self._model is None:
            self._model = EntailmentModel(fetch(self.model, on_download), Runtime.best())
        return self._model
