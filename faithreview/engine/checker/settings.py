"""What a user can choose about the local checker. Importing this loads no model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

# In log odds. `docs/accuracy.md` gives the share of sentences and of mistakes that lie within it.
_MARGIN = 1.2

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
#: Reads again what the default model leaves in doubt.
SECOND_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
SEARCH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
#: These two take over when either text is not English.
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
MULTILINGUAL_SEARCH_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
#: All that was fitted. `docs/training.md` says how.
WEIGHTS = Path(__file__).with_name("weights")
#: Each fits the pinned revision of its model, and no other.
ADAPTERS = {
    DEFAULT_MODEL: WEIGHTS / "base",
    SECOND_MODEL: WEIGHTS / "large",
    MULTILINGUAL_MODEL: WEIGHTS / "multilingual",
}
#: A sentence whose score is lower than this is flagged.
DEFAULT_THRESHOLD = 0.6
#: Stored with verdicts. It changes whenever the weights or the method do.
CHECKER_VERSION = "6"


@dataclass(frozen=True, slots=True)
class Tuning:
    """What a team's own checker has in place of the shipped weights. See `docs/learning.md`."""

    #: Stored with verdicts, so other weights need another id.
    id: str
    name: str
    bias: float
    weights: Mapping[str, float] = field(hash=False)
    #: A packed adapter for the default model, or nothing to keep the shipped one.
    adapter: bytes = field(default=b"", repr=False)

    @property
    def identity(self) -> dict[str, str]:
        """Checkers that agree on `adapter` give a sentence the same features."""
        adapter = sha256(self.adapter).hexdigest() if self.adapter else ""
        return {"id": self.id, "name": self.name, "adapter": adapter}


@dataclass(frozen=True, slots=True)
class CheckerSettings:
    #: A name on the Hugging Face hub, or a folder.
    model: str = DEFAULT_MODEL
    #: Trades some accuracy for speed.
    fast: bool = False
    tuning: Tuning | None = None

    @property
    def calibrated(self) -> bool:
        """Whether the scores were fitted for this model, and so read as probabilities."""
        return self.model in (DEFAULT_MODEL, MULTILINGUAL_MODEL)

    @property
    def is_multilingual(self) -> bool:
        return self.model == MULTILINGUAL_MODEL

    @property
    def search_model(self) -> str:
        return MULTILINGUAL_SEARCH_MODEL if self.is_multilingual else SEARCH_MODEL

    @property
    def weights_name(self) -> str:
        """The key of its score's weights."""
        return "multilingual" if self.is_multilingual else "fast" if self.fast else "default"


DEFAULT_SETTINGS = CheckerSettings()


def unsure_range(threshold: float, margin: float = _MARGIN) -> tuple[float, float]:
    """Return the lowest and the highest score of which the checker is unsure."""
    low, high = (threshold * math.exp(shift) for shift in (-margin, margin))
    return low / (low + (1 - threshold)), high / (high + (1 - threshold))
