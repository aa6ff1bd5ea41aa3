"""Ways of scoring a summary: one file each, and one line here."""

from faithreview.engine.metrics.base import Metric
from faithreview.engine.metrics.fidelity import Fidelity
from faithreview.engine.metrics.summac import SummaC

_ALL: tuple[type[Metric], ...] = (
    Fidelity,
    SummaC,
)

METRICS = {metric.name: metric for metric in _ALL}
