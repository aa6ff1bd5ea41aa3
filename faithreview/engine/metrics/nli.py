"""Plain natural language inference, on the two texts whole."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from faithreview.engine.checker.findings import Case
from faithreview.engine.metrics.base import Measurement
from faithreview.engine.metrics.entailing import EntailmentMetric
from faithreview.engine.models.batches import OnProgress

if TYPE_CHECKING:
    from faithreview.engine.models.forms import Form
    from faithreview.engine.models.hub import Checkpoint


class Nli(EntailmentMetric):
    name = "nli"
    description = "The probability that the other text entails the whole summary."
    default_threshold = 0.5

    _tells_contradiction: bool

    def form_for(self, checkpoint: "Checkpoint") -> "Form":
        from faithreview.engine.models.forms import form_of

        form = form_of(checkpoint)
        self._tells_contradiction = form.contradicted is not None
        return form

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        # A text that is too long for the model is read in windows, of which the best counts.
        readings = self.reader.read(
            [(each.source.prose.text, each.document.prose.text) for each in cases], on_progress
        )
        return [self._labelled(each.entailment, each.contradiction) for each in readings]

    def _labelled(self, entailment: float, contradiction: float) -> Measurement:
        if self._tells_contradiction:
            neutral = max(1 - entailment - contradiction, 0)
            chances = {"entailment": entailment, "neutral": neutral, "contradiction": contradiction}
        else:
            # Such a model cannot say whether "It left at ten" is denied or only not mentioned.
            chances = {"entailment": entailment, "not_entailment": 1 - entailment}
        return self.measured(entailment, label=max(chances, key=chances.__getitem__), **chances)
