"""Intervals for figures whose rows come in groups, such as the sentences about one source."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Numbers = NDArray[np.float64]
#: The group of each row.
Groups = Sequence[Hashable] | Rows

#: Resampling fewer groups gives an interval that misses the truth far more often than it claims.
FEWEST_GROUPS = 5
_RESAMPLES = 1000
# With this many rows the interval is narrow, and fewer resamples place it well enough.
_MANY_ROWS, _RESAMPLES_OF_MANY = 10_000, 200
_FEW_GROUPS = 200
_DRAWS_AT_A_TIME = 1_000_000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% interval. Either is None when the data cannot give it."""

    value: float | None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, value: float | None, resampled: Iterable[float | None]) -> Self:
        return cls.between(value, np.array([each for each in resampled if each is not None]))

    @classmethod
    def between(cls, value: float | None, resampled: Numbers) -> Self:
        if value is None or not len(resampled):
            return cls(value)
        # As `np.quantile` gives them, which takes five times as long over its checks.
        places = np.array([0.025, 0.975]) * (len(resampled) - 1)
        low, high = np.interp(places, np.arange(len(resampled)), np.sort(resampled)).tolist()
        # Rows that are all alike give no width, which would claim a certainty that is not there.
        return (
            cls(value)
            if math.isclose(low, high, rel_tol=1e-5, abs_tol=1e-8)
            else cls(value, low, high)
        )

    def __format__(self, spec: str) -> str:
        if self.value is None:
            return "n/a"
        if self.low is None or self.high is None:
            return format(self.value, spec)
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def estimate(statistic: Callable[[Rows], float | None], groups: Sequence[Hashable]) -> Estimate:
    """Compute `statistic` on all rows, with an interval from resampling whole groups."""
    return Estimate.of(statistic(np.arange(len(groups))), map(statistic, resamples(groups)))


def resamples(groups: Sequence[Hashable]) -> Iterator[Rows]:
    """Yield the rows of groups drawn with replacement, the same ones on every run."""
    group_of = numbered(groups)
    if (count := group_of.max(initial=-1) + 1) >= FEWEST_GROUPS:
        generator = np.random.default_rng(len(groups))
        for _ in range(_RESAMPLES if len(groups) <= _MANY_ROWS else _RESAMPLES_OF_MANY):
            draws = np.bincount(generator.integers(count, size=count), minlength=count)
            yield np.repeat(np.arange(len(groups)), draws[group_of])


class Totals:
    """The column sums of a table with a row for each group, as it stands and over resamples.

    A figure that depends on sums alone gets its interval from these with no loop in Python.
    """

    def __init__(self, by_group: Numbers) -> None:
        self._sums = np.vstack([by_group.sum(axis=0), *_resampled_sums(by_group)])

    def estimate(self, statistic: Callable[[Numbers], Numbers]) -> Estimate:
        """`statistic` gets an array of sums for each column. Dividing by 0 means undefined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            found = statistic(self._sums.T)
        value = float(found[0]) if np.isfinite(found[0]) else None
        return Estimate.between(value, found[1:][np.isfinite(found[1:])])


def numbered(groups: Groups) -> Rows:
    """Number the groups from 0: an array's in rising order, and others as they first appear."""
    if isinstance(groups, np.ndarray):
        return np.unique(groups, return_inverse=True)[1]
    numbers = {group: at for at, group in enumerate(dict.fromkeys(groups))}
    return np.array([numbers[group] for group in groups], dtype=np.intp)


def sums_by(groups: Groups, table: NDArray[Any]) -> Numbers:
    """One row for each group."""
    numbers = numbered(groups)
    return np.array([np.bincount(numbers, column) for column in table.T], dtype=float).T


def distinct_rows(table: NDArray[Any]) -> tuple[Rows, Rows]:
    """Return one place of each distinct row, and for every row which of those it equals.

    `np.unique(axis=0)` does the same, and takes ten times as long.
    """
    order = np.lexsort(table.T[::-1])
    is_new = np.ones(len(table), dtype=bool)
    is_new[1:] = np.diff(table[order], axis=0).any(axis=1)
    equals = np.empty_like(order)
    equals[order] = is_new.cumsum() - 1
    return order[is_new], equals


def _resampled_sums(by_group: Numbers) -> Iterator[Numbers]:
    if (count := len(by_group)) < FEWEST_GROUPS:
        return
    if count <= _FEW_GROUPS:
        yield _times_drawn(count) @ by_group
        return
    # Ten thousand summaries have some hundred patterns of answers. Drawing how often each pattern
    # comes up is the same as drawing the summaries.
    examples, pattern_of = distinct_rows(by_group)
    patterns, frequencies = by_group[examples], np.bincount(pattern_of)
    generator = np.random.default_rng(count)
    wanted = _RESAMPLES if len(patterns) <= _MANY_ROWS else _RESAMPLES_OF_MANY
    step = max(_DRAWS_AT_A_TIME // len(patterns), 1)
    for done in range(0, wanted, step):
        yield generator.multinomial(count, frequencies / count, min(step, wanted - done)) @ patterns


@cache
def _times_drawn(count: int) -> NDArray[np.uint8]:
    """A row for each resample. Fifty people make 1,225 pairs, which all ask for a few of these."""
    drawn = np.random.default_rng(count).integers(count, size=(_RESAMPLES, count))
    drawn += count * np.arange(_RESAMPLES)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.uint8)
