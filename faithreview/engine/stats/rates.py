"""Shares of rows that come in groups, with intervals that stay honest on small samples."""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from faithreview.engine.stats.bootstrap import (
    FEWEST_GROUPS,
    Estimate,
    Groups,
    Numbers,
    Totals,
    sums_by,
)

_Z = 1.96
# Resampling misplaces the interval of a share that rests on fewer hits or misses than this.
_FEWEST_OF_EACH_OUTCOME = 5


def rate(hits: ArrayLike, groups: Groups, weights: ArrayLike = 1) -> Estimate:
    """The share of hits, with Wilson's interval at the effective sample size (Korn and Graubard).

    Unlike resampling, that stays wide when every row came out alike: 0 of 2 is 0% to 66%.
    """
    if not len(groups):
        return Estimate(None)
    weight = np.full(len(groups), weights, dtype=float)
    hit, total = sums_by(groups, np.column_stack([np.where(hits, weight, 0), weight])).T
    share = float(hit.sum() / total.sum())
    variance = float(((hit - share * total) ** 2).sum() / total.sum() ** 2)
    if len(total) < FEWEST_GROUPS or share in (0, 1):
        # Nothing shows how alike the rows of a group are, so each group counts once.
        return _wilson(share, _worth(total))
    trials = share * (1 - share) / variance if variance else math.inf
    return _wilson(share, min(trials, _worth(weight)))


def balanced_accuracy(
    classes: ArrayLike, right: ArrayLike, groups: Groups, weights: ArrayLike = 1
) -> Estimate:
    """The mean of the shares that are right in each of two classes."""
    is_first, is_right = np.array(classes, dtype=bool), np.array(right, dtype=bool)
    weight, members = np.full(len(groups), weights, dtype=float), (is_first, ~is_first)
    cells = np.column_stack(
        [each & outcome for outcome in (is_right, ~is_right) for each in members]
    )
    if (sums_by(groups, cells) > 0).sum(axis=0).min() >= _FEWEST_OF_EACH_OUTCOME:
        totals = Totals(sums_by(groups, cells * weight[:, None]))
        return totals.estimate(lambda sums: (sums[:2] / (sums[:2] + sums[2:])).mean(axis=0))
    return _mean_of(*(rate(is_right[each], among(groups, each), weight[each]) for each in members))


def among(groups: Groups, chosen: ArrayLike) -> list[Hashable]:
    """The groups of the chosen rows."""
    return [groups[at] for at in np.flatnonzero(chosen).tolist()]


def _worth(weights: Numbers) -> float:
    """How many equal weights would say as much (Kish)."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def _wilson(share: float, trials: float) -> Estimate:
    pull = _Z**2 / trials
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    # Rounding could leave a share of 0 or 1 a hair outside its own interval.
    return Estimate(share, min(max(middle - reach, 0), share), max(min(middle + reach, 1), share))


def _mean_of(*rates: Estimate) -> Estimate:
    """Newcombe's way: on each side, the distances to the limits add up as variances do."""
    values, lows, highs = np.array([(r.value, r.low, r.high) for r in rates], dtype=float).T
    if np.isnan(values).any():
        return Estimate(None)
    mean = float(values.mean())
    down, up = (math.dist(values, limits) / len(rates) for limits in (lows, highs))
    return Estimate(mean, mean - down, mean + up)
