"""Reads each claim against its evidence, spending more on the claims that stay in doubt."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from faithreview.engine.checker.arithmetic import in_source_terms
from faithreview.engine.checker.inquiry import NEAR, Inquiry
from faithreview.engine.checker.search import premise_of
from faithreview.engine.checker.settings import SECOND_MODEL, CheckerSettings
from faithreview.engine.models.batches import OnProgress

if TYPE_CHECKING:
    from faithreview.engine.models.entailment import EntailmentModel, Pair

WIDE = 1200
# As sure as the models get, either way, in log odds.
_CERTAIN = 7.0
_FADE = 0.5


@dataclass(frozen=True, slots=True)
class Stage:
    model: str
    #: How much evidence it reads.
    characters: int
    #: It is asked while the log odds so far lie between these.
    band: tuple[float, float] = (-math.inf, math.inf)
    #: How far it moves them towards its own, when those are higher and when they are lower.
    pull: tuple[float, float] = (1, 1)

    def say(self, so_far: float) -> float:
        """From 0 to 1. It fades at the band's edges, so that rounding cannot make a score jump."""
        low, high = self.band
        return max(0, min(1, (so_far - low) / _FADE, (high - so_far) / _FADE))

    def revised(self, so_far: float, own: float) -> float:
        return so_far + self.say(so_far) * self.pull[own < so_far] * (own - so_far)


def stages_for(settings: CheckerSettings) -> list[Stage]:
    if not settings.calibrated:
        # Models differ in how much they can read at once, so the better of two premises wins.
        return [Stage(settings.model, 0), Stage(settings.model, WIDE, (-math.inf, 3), pull=(1, 0))]
    first = Stage(settings.model, NEAR)
    if settings.fast:
        return [first]
    return [
        first,
        Stage(settings.model, WIDE, band=(-7, 5), pull=(0.65, 0.65)),
        Stage(SECOND_MODEL, NEAR, band=(-5, 4.5), pull=(0.45, 0.45)),
    ]


@dataclass(frozen=True, slots=True)
class Cascade:
    stages: Sequence[Stage]
    models: Mapping[str, "EntailmentModel"]

    def log_odds(self, inquiries: Sequence[Inquiry], on_progress: OnProgress) -> list[float]:
        """Return the log odds that each claim is entailed."""
        settled = [_without_model(inquiry) for inquiry in inquiries]
        odds = [each or 0.0 for each in settled]
        for stage in self.stages:
            asked = [at for at, each in enumerate(settled) if not each and stage.say(odds[at])]
            pairs = [_pair(inquiries[at], stage.characters) for at in asked]
            readings = self.models[stage.model].read(pairs, on_progress)
            for at, reading in zip(asked, readings, strict=True):
                odds[at] = stage.revised(odds[at], reading.log_odds)
        return odds


def _without_model(inquiry: Inquiry) -> float | None:
    if not inquiry.evidence.quoted:
        return -_CERTAIN
    claim = inquiry.claim.text.casefold().split()
    is_copy = any(
        passage.text.casefold().split() == claim and not (passage.leans_back or passage.speaker)
        for passage in inquiry.evidence.quoted
    )
    return _CERTAIN if is_copy else None


def _pair(inquiry: Inquiry, characters: int) -> "Pair":
    claim = in_source_terms(inquiry.claim, inquiry.accounts).replace("**", "")
    return premise_of(inquiry.evidence.within(characters)), " ".join(claim.split())
