"""BERTScore (Zhang et al., 2020): each token is paired with the most similar on the other side."""

from collections.abc import Sequence
from statistics import harmonic_mean
from typing import TYPE_CHECKING

from faithreview.engine.checker.findings import Case
from faithreview.engine.metrics.base import Measurement, Metric
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.models.hardware import require_torch

if TYPE_CHECKING:
    from faithreview.engine.models.tokens import TokenEncoder

# The layers that BERTScore's authors found best. Another model uses its last.
_LAYERS = {
    "bert-base-multilingual-cased": 9,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "distilbert-base-uncased": 5,
    "distilroberta-base": 5,
    "roberta-base": 10,
    "roberta-large": 17,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
}


class BertScore(Metric):
    name = "bertscore"
    description = "Token-by-token similarity in context: F1, or against a source, precision."
    default_model = "FacebookAI/roberta-base"
    default_threshold = 0.9
    version = "3"
    compares_with = ("reference", "source")
    effort = 0.5

    _encoder: "TokenEncoder"

    def load(self, on_download: OnDownload | None = None) -> None:
        require_torch(f"The metric {self.name}")
        from faithreview.engine.models.hub import fetch, split_name
        from faithreview.engine.models.runtime import Runtime
        from faithreview.engine.models.tokens import TokenEncoder

        if not hasattr(self, "_encoder"):
            checkpoint = fetch(self.model, on_download)
            repository, _ = split_name(self.model)
            layers = _LAYERS.get(repository.rpartition("/")[2])
            self._encoder = TokenEncoder(checkpoint, Runtime.best(), layers)
            self.revision = checkpoint.revision

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        return [self._measure(case, on_progress) for case in cases]

    def _measure(self, case: Case, on_progress: OnProgress) -> Measurement:
        import torch

        if not (summary := case.document.prose.text.strip()):
            return self.measured(None)
        windows = self._encoder.encode(summary, on_progress)
        own, own_counted = map(torch.cat, zip(*windows, strict=True))
        best_for_own, best_for_other = torch.zeros(len(own)), []
        # As in the bert-score package, [CLS] and [SEP] can be a word's best match, but their own
        # matches are left out of the means.
        for window, counted in self._encoder.encode(case.source.prose.text, on_progress):
            cosines = (own @ window.T).clamp(0, 1)
            best_for_own = torch.maximum(best_for_own, cosines.amax(dim=1))
            best_for_other.append(cosines.amax(dim=0)[counted])
        precision = float(best_for_own[own_counted].mean())
        recall = float(torch.cat(best_for_other).mean())
        f1 = harmonic_mean([precision, recall])
        # A summary is meant to leave most of its source out.
        score = precision if self.against == "source" else f1
        return self.measured(score, precision=precision, recall=recall, f1=f1)
