"""The cosine of two whole texts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from faithreview.engine.checker.findings import Case
from faithreview.engine.metrics.base import Measurement, Metric
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.models.hardware import require_torch

if TYPE_CHECKING:
    from faithreview.engine.models.embedding import Embedder


class EmbeddingMetric(Metric):
    default_model = "sentence-transformers/all-MiniLM-L6-v2"
    default_threshold = 0.7

    embedder: "Embedder"

    def load(self, on_download: OnDownload | None = None) -> None:
        require_torch(f"The metric {self.name}")
        from faithreview.engine.models.embedding import Embedder
        from faithreview.engine.models.hub import fetch
        from faithreview.engine.models.runtime import Runtime

        if not hasattr(self, "embedder"):
            checkpoint = fetch(self.model, on_download)
            self.embedder = Embedder(checkpoint, Runtime.best())
            self.revision = checkpoint.revision


class Similarity(EmbeddingMetric):
    name = "similarity"
    description = "How close the two texts are in meaning, as a cosine. It misses a swapped fact."
    compares_with = ("reference",)
    effort = 0.1

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        own = self.embedder.embed_whole([case.document.prose.text for case in cases], on_progress)
        other = self.embedder.embed_whole([case.source.prose.text for case in cases], on_progress)
        return [self.measured(min(float(a @ b), 1)) for a, b in zip(own, other, strict=True)]
