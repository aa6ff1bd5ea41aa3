"""Seeded samples, and rates that are weighted back to the population that they came from."""

import hashlib
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from faithreview.engine.stats.bootstrap import Estimate, Totals


def rank(seed: object, name: str) -> bytes:
    """A place in a shuffle that depends on nothing else, so a larger sample holds a smaller one."""
    return hashlib.sha256(f"{seed}:{name}".encode()).digest()


def allocate(size: int, room: Mapping[str, int], taken: Mapping[str, int]) -> dict[str, int]:
    """Share `size` among strata, so that with what they have `taken` they come out most equal.

    Equal shares say as much of a rare stratum as of a common one. None gets more than its `room`.
    """
    turns = sorted(
        (taken.get(stratum, 0) + turn, stratum)
        for stratum, most in room.items()
        for turn in range(min(most, size))
    )
    shares = dict.fromkeys(room, 0)
    for _, stratum in turns[:size]:
        shares[stratum] += 1
    return shares


def weighted_rate(
    hits: Sequence[bool], weights: Sequence[float], groups: Sequence[Hashable]
) -> Estimate:
    """The weighted share of hits, with an interval from resampling whole groups."""
    if not hits:
        return Estimate(None)
    if len(set(hits)) == 1:
        return Estimate.of_share(float(hits[0]), len(set(groups)))
    table = np.column_stack([np.multiply(hits, weights), weights])
    return Totals(table, groups).estimate(lambda sums: sums[0] / sums[1])


def weighted_balanced_accuracy(
    classes: Sequence[bool],
    right: Sequence[bool],
    weights: Sequence[float],
    groups: Sequence[Hashable],
) -> Estimate:
    """The mean of the weighted shares that are right in each of two classes."""
    members = np.column_stack([classes, np.logical_not(classes)]) * np.array(weights)[:, None]
    table = np.column_stack([members * np.array(right)[:, None], members]).astype(float)
    return Totals(table, groups).estimate(lambda sums: (sums[:2] / sums[2:]).mean(axis=0))
