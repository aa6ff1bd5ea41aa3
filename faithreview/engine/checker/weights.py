"""Makes one probability of all that was found. `benchmarks/fit.py` makes the weights."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from faithreview.engine.checker.inquiry import Inquiry
from faithreview.engine.checker.parts.base import Doubt
from faithreview.engine.checker.search import Vectors
from faithreview.engine.checker.settings import CheckerSettings

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Examination:
    inquiry: Inquiry
    log_odds: float
    #: By the id of the part check that raised it.
    doubts: Mapping[str, Doubt]
    #: What the pointer's probe read from each word of the claim, if the default model read it.
    marks: Vectors | None

    @property
    def signals(self) -> dict[str, float]:
        # Degrees of assent tell more than degrees of dissent, so each side has its own slope.
        return {"bias": 1, "entailment": self.log_odds, "assent": max(0, self.log_odds)}


@dataclass(frozen=True, slots=True)
class Weights:
    #: A logistic regression on an examination's signals.
    signals: Mapping[str, float]
    #: For each part check, the chance that a doubt of full strength is a fault the model missed.
    vetoes: Mapping[str, float]
    #: For each part check, how often its doubt about a faulty claim names the right kind of fault.
    precisions: Mapping[str, float]

    @classmethod
    def shipped(cls, settings: CheckerSettings) -> Self:
        profile = json.loads(WEIGHTS_FILE.read_bytes())["fast" if settings.fast else "default"]
        weights = cls(**profile)
        # Another model's own probability is taken as it stands.
        return weights if settings.calibrated else replace(weights, signals={"entailment": 1})

    def entailed(self, examination: Examination) -> float:
        signals = examination.signals
        total = sum(weight * signals[name] for name, weight in self.signals.items())
        return (1 + math.tanh(total / 2)) / 2

    def costs(self, examination: Examination) -> dict[str, float]:
        """For each doubt, the chance that it is a fault."""
        doubts = examination.doubts
        return {check: self.vetoes[check] * doubt.strength for check, doubt in doubts.items()}

    def backed(self, examination: Examination) -> float:
        """The chance that the claim is entailed and that the gravest doubt is a false alarm."""
        return self.entailed(examination) * (1 - max(self.costs(examination).values(), default=0))
