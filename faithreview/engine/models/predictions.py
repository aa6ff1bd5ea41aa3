"""What an entailment model is asked, and what it answers. Importing this loads no model."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: A premise and a hypothesis.
Pair = tuple[str, str]


class Output(NamedTuple):
    """What a network returns for one of the inputs that it was given."""

    position: int
    logits: NDArray[np.float32]
    #: A row for each token, where the network offers them.
    states: NDArray[np.float32] | None


@dataclass(frozen=True, slots=True)
class TokenScores:
    """What a probe reads from each token of a hypothesis."""

    #: A row per token: its start and end in the hypothesis, and the probe's outputs.
    offsets: NDArray[np.int32]
    values: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Prediction:
    #: Of entailment, against everything else. Unlike a probability, it does not saturate.
    log_odds: float
    #: Zero from a model that does not tell contradiction from silence.
    contradiction: float = 0
    token_scores: TokenScores | None = None

    @property
    def entailment(self) -> float:
        return (1 + math.tanh(self.log_odds / 2)) / 2
