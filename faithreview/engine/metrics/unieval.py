"""UniEval's factual consistency (Zhong et al., 2022): a T5 model answers yes or no."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from faithreview.engine.checker.findings import Case, Finding
from faithreview.engine.metrics.base import Measurement, claim_positions
from faithreview.engine.metrics.entailing import EntailmentMetric
from faithreview.engine.models.batches import OnProgress

if TYPE_CHECKING:
    from faithreview.engine.models.forms import Form
    from faithreview.engine.models.hub import Checkpoint


class UniEval(EntailmentMetric):
    name = "unieval"
    description = (
        "For each sentence, how likely a T5 model is to call it consistent; then the mean."
    )
    default_model = "MingZhong/unieval-fact"
    default_threshold = 0.5
    scores_sentences = True
    effort = 6

    @property
    def caveat(self) -> str:
        is_own = "unieval" in self.model.lower()
        return "" if is_own else "This model was not trained for UniEval's question."

    def form_for(self, checkpoint: "Checkpoint") -> "Form":
        from transformers import AutoTokenizer

        from faithreview.engine.models.forms import Form
        from faithreview.engine.models.hub import loading

        with loading(checkpoint):
            tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
        answers = tuple(tokenizer(word)["input_ids"][0] for word in ("No", "Yes"))
        return Form(_ask, backed=1, answers=answers, longest=1024)

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        return [self._measure(case, on_progress) for case in cases]

    def _measure(self, case: Case, on_progress: OnProgress) -> Measurement:
        claims = claim_positions(case)
        pairs = [(case.source.prose.text, case.prose[at].text) for at in claims]
        readings = self.reader.read(pairs, on_progress)
        scores = {at: each.entailment for at, each in zip(claims, readings, strict=True)}
        return self.averaged([Finding(case.sentences[at], scores.get(at)) for at in case.positions])


def _ask(document: str, claim: str) -> tuple[str, ...]:
    question = "question: Is this claim consistent with the document?"
    return (f"{question} </s> claim: {claim} </s> document: {document}",)
