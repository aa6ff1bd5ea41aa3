"""Ways of scoring a summary: one file each, and one line here."""

import os

from faithreview.engine.metrics.alignment import Alignment
from faithreview.engine.metrics.base import Metric
from faithreview.engine.metrics.bertscore import BertScore
from faithreview.engine.metrics.diff import Diff
from faithreview.engine.metrics.fidelity import Fidelity
from faithreview.engine.metrics.fidelity_llm import FidelityLlm
from faithreview.engine.metrics.grounding import Coverage, Grounding
from faithreview.engine.metrics.nli import Nli
from faithreview.engine.metrics.qags import Qags
from faithreview.engine.metrics.similarity import Similarity
from faithreview.engine.metrics.summac import SummaC
from faithreview.engine.metrics.unieval import UniEval

_ALL: tuple[type[Metric], ...] = (
    Fidelity,
    Diff,
    Similarity,
    Alignment,
    Nli,
    SummaC,
    UniEval,
    BertScore,
    Qags,
    FidelityLlm,
    Grounding,
    Coverage,
)

METRICS = {metric.name: metric for metric in _ALL}


def configured_model(name: str) -> str | None:
    """The local model that the operator has chosen for a metric, if any."""
    suffix = "" if name in (Fidelity.name, Diff.name) else f"_{name.upper()}"
    return os.environ.get(f"FAITHREVIEW_MODEL{suffix}", "").strip() or None
