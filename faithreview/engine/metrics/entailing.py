"""What the metrics that ask one entailment model have in common."""

from typing import TYPE_CHECKING

from faithreview.engine.metrics.base import Metric
from faithreview.engine.models.downloads import OnDownload

if TYPE_CHECKING:
    from faithreview.engine.models.entailment import EntailmentModel
    from faithreview.engine.models.forms import Form
    from faithreview.engine.models.hub import Checkpoint


class EntailmentMetric(Metric):
    default_model = "cross-encoder/nli-deberta-v3-base"

    reader: "EntailmentModel"

    def load(self, on_download: OnDownload | None = None) -> None:
        from faithreview.engine.models import hardware
        from faithreview.engine.models.entailment import EntailmentModel
        from faithreview.engine.models.hub import fetch

        if not hasattr(self, "reader"):
            checkpoint = fetch(self.model, on_download)
            self.reader = EntailmentModel(
                checkpoint, hardware.best(), form=self.form_for(checkpoint)
            )
            self.revision = checkpoint.revision

    def form_for(self, checkpoint: "Checkpoint") -> "Form | None":
        """How to ask the model. None leaves it to the model's name and config."""
        return None
