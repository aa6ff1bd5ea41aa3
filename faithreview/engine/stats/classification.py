"""How well scores and verdicts separate faithful texts from unfaithful ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Confusion:
    true_passes: int
    false_fails: int
    false_passes: int
    true_fails: int

    @classmethod
    def of(cls, faithful: Flags, passed: Flags) -> Self:
        cells = (faithful & passed, faithful & ~passed, ~faithful & passed, ~faithful & ~passed)
        return cls(*(int(cell.sum()) for cell in cells))

    @property
    def false_fail_rate(self) -> float | None:
        return _rate(self.false_fails, self.true_passes)

    @property
    def false_pass_rate(self) -> float | None:
        return _rate(self.false_passes, self.true_fails)

    @property
    def balanced_accuracy(self) -> float | None:
        if self.false_fail_rate is None or self.false_pass_rate is None:
            return None
        return 1 - (self.false_fail_rate + self.false_pass_rate) / 2


def roc_auc(faithful: Flags, scores: Scores) -> float | None:
    """The chance that a faithful text outscores an unfaithful one, ties counting half."""
    good, bad = int(faithful.sum()), int((~faithful).sum())
    if not good or not bad:
        return None
    return float(stats.rankdata(scores)[faithful].sum() - good * (good + 1) / 2) / (good * bad)


def rank_correlation(faithful: Flags, scores: Scores) -> float | None:
    """Spearman's coefficient, which is undefined when either side never varies."""
    if len(np.unique(faithful)) < 2 or len(np.unique(scores)) < 2:
        return None
    return float(np.corrcoef(faithful, stats.rankdata(scores))[0, 1])


def _rate(wrong: int, right: int) -> float | None:
    return wrong / (wrong + right) if wrong + right else None
