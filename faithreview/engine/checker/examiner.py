"""Runs the models and the part checks over claims. Importing this imports torch."""

from collections.abc import Iterator, Sequence

from faithreview.engine.checker.cascade import Cascade, stages_for
from faithreview.engine.checker.inquirer import Inquirer
from faithreview.engine.checker.inquiry import Claim
from faithreview.engine.checker.parts import PART_CHECKS
from faithreview.engine.checker.search import Vectors
from faithreview.engine.checker.settings import (
    ADAPTER_FILE,
    DEFAULT_MODEL,
    SEARCH_MODEL,
    CheckerSettings,
)
from faithreview.engine.checker.weights import Examination
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.models.embedding import Embedder
from faithreview.engine.models.entailment import EntailmentModel
from faithreview.engine.models.hub import Checkpoint, fetch
from faithreview.engine.models.runtime import Runtime

_CLAIMS_AT_ONCE = 256


class Examiner:
    def __init__(
        self, settings: CheckerSettings, probe: Vectors, on_download: OnDownload | None = None
    ) -> None:
        runtime = Runtime.best()
        stages = stages_for(settings)
        names = dict.fromkeys(stage.model for stage in stages)
        checkpoints = {name: fetch(name, on_download) for name in (*names, SEARCH_MODEL)}
        self.revision = checkpoints[settings.model].revision
        # Loading briefly takes twice a model's size, so the largest goes first.
        models = {name: _judge(checkpoints[name], runtime, probe) for name in reversed(names)}
        self._cascade = Cascade(stages, models)
        self._inquirer = Inquirer(Embedder(checkpoints[SEARCH_MODEL], runtime))

    def examine(self, claims: Sequence[Claim], on_progress: OnProgress) -> Iterator[Examination]:
        for start in range(0, len(claims), _CLAIMS_AT_ONCE):
            some = claims[start : start + _CLAIMS_AT_ONCE]
            inquiries = list(self._inquirer.inquire(some, on_progress))
            opinions = self._cascade.read(inquiries, on_progress)
            for inquiry, opinion in zip(inquiries, opinions, strict=True):
                doubts = {c.id: doubt for c in PART_CHECKS if (doubt := c.examine(inquiry))}
                yield Examination(inquiry, opinion.log_odds, doubts, opinion.marks)


def _judge(checkpoint: Checkpoint, runtime: Runtime, probe: Vectors) -> EntailmentModel:
    """The adapter and the probe fit the default model and no other."""
    if checkpoint.name == DEFAULT_MODEL:
        return EntailmentModel(checkpoint, runtime, probe, adapter=ADAPTER_FILE)
    return EntailmentModel(checkpoint, runtime)
