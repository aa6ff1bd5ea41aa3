"""Reads each claim against its evidence, spending more on the claims that stay in doubt."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from faithreview.engine.checker.evidence import NEAR, Evidence
from faithreview.engine.checker.inputs import hypothesis, premise
from faithreview.engine.checker.probe import WordScores
from faithreview.engine.checker.settings import SECOND_MODEL, CheckerSettings
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.predictions import Pair

if TYPE_CHECKING:
    from faithreview.engine.models.entailment import EntailmentModel

# As sure as the models get, in log odds.
_CERTAIN = 7.0
_FADE = 0.5


@dataclass(frozen=True, slots=True)
class Window:
    """How much evidence a model reads."""

    characters: int
    #: Past this many characters, it reads only what is pertinent.
    filled: int | None = None

    def pair(self, evidence: Evidence) -> Pair:
        passages = evidence.hits.within(self.characters, self.filled)
        return premise(evidence, passages), hypothesis(evidence)


NEAR_WINDOW, WIDE_WINDOW = Window(NEAR, filled=450), Window(1400)


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    model: str
    window: Window
    #: It is asked while the log odds so far lie between these.
    band: tuple[float, float] = (-math.inf, math.inf)
    #: How far it moves them towards its own, when those are higher and when they are lower.
    pull: tuple[float, float] = (1, 1)
    #: The band's upper end where the evidence has a passage that may take its support back.
    #: The first model is sure too soon of a claim that is later corrected or given a condition.
    high_if_qualified: float | None = None
    #: An English model makes some sense of German, Spanish and French, and none of Hindi.
    needs_packs: bool = False

    def can_read(self, evidence: Evidence) -> bool:
        has_packs = evidence.claim.language.has_pack and evidence.document.language.has_pack
        return bool(evidence.hits.quoted) and (has_packs or not self.needs_packs)

    def say(self, so_far: float, evidence: Evidence) -> float:
        """From 0 to 1. It fades at the band's edges, so that rounding cannot make a score jump."""
        low, high = self.band
        if self.high_if_qualified and evidence.hits.qualifiers:
            high = self.high_if_qualified
        return max(0, min(1, (so_far - low) / _FADE, (high - so_far) / _FADE))

    def revised(self, so_far: float, own: float, evidence: Evidence) -> float:
        return so_far + self.say(so_far, evidence) * self.pull[own < so_far] * (own - so_far)


def stages_for(settings: CheckerSettings) -> list[Stage]:
    first = Stage("near", settings.model, NEAR_WINDOW)
    large = Stage("large", SECOND_MODEL, NEAR_WINDOW, band=(-5, 5), pull=(0.5, 0.5))
    if not settings.calibrated:
        # Support may lie outside the near window, so the better of the two readings wins.
        return [first, Stage("wide", settings.model, WIDE_WINDOW, (-math.inf, 3), pull=(1, 0))]
    if settings.is_multilingual:
        return [
            first,
            Stage("wide", settings.model, WIDE_WINDOW, pull=(0.5, 0.5)),
            replace(large, needs_packs=True),
        ]
    if settings.fast:
        return [first]
    return [
        first,
        # More evidence can bring missing support, but it can also distract.
        Stage("wide", settings.model, WIDE_WINDOW, band=(-math.inf, 3.5), pull=(0.7, 0.35)),
        replace(large, band=(-5, 3.5), high_if_qualified=5),
    ]


@dataclass(slots=True)
class Entailment:
    """What the models made of a claim."""

    log_odds: float
    #: Each reading's own log odds, by the name of its stage.
    by_stage: dict[str, float] = field(default_factory=dict)
    #: From each reading by a model that has a probe.
    word_scores: list[WordScores] = field(default_factory=list)


def entail(
    evidence: Sequence[Evidence],
    stages: Sequence[Stage],
    models: Mapping[str, "EntailmentModel"],
    on_progress: OnProgress,
) -> list[Entailment]:
    results = [Entailment(0 if each.hits.quoted else -_CERTAIN) for each in evidence]
    for stage in stages:
        asked = [
            (found, result)
            for found, result in zip(evidence, results, strict=True)
            if stage.can_read(found) and stage.say(result.log_odds, found)
        ]
        pairs = [stage.window.pair(found) for found, _ in asked]
        predictions = models[stage.model].read(pairs, on_progress)
        for (found, result), pair, prediction in zip(asked, pairs, predictions, strict=True):
            result.log_odds = stage.revised(result.log_odds, prediction.log_odds, found)
            result.by_stage[stage.name] = prediction.log_odds
            if prediction.token_scores and found.claim.words:
                scores = WordScores.of(prediction.token_scores, pair[1], found.claim)
                result.word_scores.append(scores)
    return results
