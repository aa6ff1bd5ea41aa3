"""How far people who judged the same sentences agree."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from faithreview.engine.stats.bootstrap import Estimate, Numbers, Rows, Totals, sums_by
from faithreview.engine.stats.ratings import Ratings

Names = tuple[str, str]

NOTHING_SHARED = "No shared sentences"
NO_VARIATION = "Everyone always gave the same answer"

_UNDEFINED = Estimate(None)


@dataclass(frozen=True, slots=True)
class Agreement:
    """The figures over the sentences that have two answers or more."""

    sentences: int = 0
    #: The chance that two people's answers to one sentence are the same.
    raw: Estimate = _UNDEFINED
    alpha: Estimate = _UNDEFINED
    fleiss: Estimate = _UNDEFINED

    @classmethod
    def of(cls, ratings: Ratings) -> Self:
        groups, counts = ratings.shared
        if not len(groups):
            return cls()
        people = counts.sum(axis=1)
        alike = (counts * (counts - 1)).sum(axis=1) / (people * (people - 1))
        table = np.column_stack([alike, people * (1 - alike), counts, counts / people[:, None]])
        totals = Totals(_sorted(sums_by(groups, table)))
        return cls(len(groups), *map(totals.estimate, (_raw, _krippendorff, _fleiss)))

    @property
    def why_undefined(self) -> str:
        return _why_undefined(self.sentences, self.alpha)


@dataclass(frozen=True, slots=True)
class Flags:
    """Agreement on one rare answer, which the common one would drown in the other figures."""

    by_anyone: int = 0
    by_everyone: int = 0
    #: The chance that a second person shares someone's flag: positive specific agreement.
    shared: Estimate = _UNDEFINED

    @classmethod
    def of(cls, ratings: Ratings, flag: str) -> Self:
        groups, counts = ratings.shared
        flags, people = counts @ [kind == flag for kind in ratings.kinds], counts.sum(axis=1)
        if not flags.any():
            return cls()
        table = np.column_stack([flags * (flags - 1), flags * (people - 1)])
        chance = Totals(_sorted(sums_by(groups, table))).estimate(lambda sums: sums[0] / sums[1])
        return cls(int((flags > 0).sum()), int((flags == people).sum()), chance)


@dataclass(frozen=True, slots=True)
class Pair:
    """Two people, on the sentences that both answered."""

    first: str
    second: str
    sentences: int
    raw: Estimate
    cohen: Estimate
    flagged_by_either: int
    flagged_by_both: int

    @property
    def why_undefined(self) -> str:
        return _why_undefined(self.sentences, self.cohen)

    @property
    def kappa_in_words(self) -> str:
        return "undefined: one answer throughout" if self.why_undefined else f"{self.cohen:.2f}"


def pairs_in(ratings: Ratings, flag: str = "", only: Container[Names] | None = None) -> list[Pair]:
    """Compare every two people who have a sentence in common, or `only` some."""
    is_flag = np.array([kind == flag for kind in ratings.kinds], dtype=bool)
    shared = ratings.by_pair.items()
    return [_pair(names, rows, is_flag) for names, rows in shared if only is None or names in only]


def busiest_pairs(ratings: Ratings, most: int) -> set[Names]:
    shared = ratings.by_pair
    return set(sorted(shared, key=lambda names: -len(shared[names]))[:most])


def _pair(names: Names, rows: Rows, is_flag: NDArray[np.bool_]) -> Pair:
    groups, answers = rows[:, 0], rows[:, 1:]
    given = answers[:, :, None] == np.unique(answers)
    sums = sums_by(groups, np.column_stack([answers[:, 0] == answers[:, 1], *given.swapaxes(0, 1)]))
    alike, first, second = np.hsplit(sums, [1, 1 + given.shape[2]])
    # Which of the two comes first depends on their names, which must not move the interval.
    tables = _sorted(sums), _sorted(np.hstack([alike, second, first]))
    totals, flags = Totals(min(tables, key=np.ndarray.tolist)), is_flag[answers].sum(axis=1)
    return Pair(
        *names,
        sentences=len(rows),
        raw=totals.estimate(lambda sums: 2 * sums[0] / sums[1:].sum(axis=0)),
        cohen=totals.estimate(_cohen),
        flagged_by_either=int((flags > 0).sum()),
        flagged_by_both=int((flags > 1).sum()),
    )


def _sorted(by_group: Numbers) -> Numbers:
    """So that the same answers in any order give the same interval."""
    return by_group[np.lexsort(by_group.round(9).T)]


def _raw(sums: Numbers) -> Numbers:
    _, shares = np.split(sums[2:], 2)
    return np.asarray(sums[0] / shares.sum(axis=0))


def _krippendorff(sums: Numbers) -> Numbers:
    """Alpha for nominal data, which allows any number of answers for a sentence."""
    counts, _ = np.split(sums[2:], 2)
    answers = counts.sum(axis=0)
    return np.asarray(1 - (answers - 1) * sums[1] / (answers**2 - (counts**2).sum(axis=0)))


def _fleiss(sums: Numbers) -> Numbers:
    """Where sentences have different numbers of answers, each sentence still weighs the same."""
    _, shares = np.split(sums[2:], 2)
    return _beyond_chance(_raw(sums), ((shares / shares.sum(axis=0)) ** 2).sum(axis=0))


def _cohen(sums: Numbers) -> Numbers:
    first, second = np.split(sums[1:], 2)
    sentences = first.sum(axis=0)
    return _beyond_chance(sums[0] / sentences, (first * second).sum(axis=0) / sentences**2)


def _beyond_chance(observed: Numbers, by_chance: Numbers) -> Numbers:
    return (observed - by_chance) / (1 - by_chance)


def _why_undefined(sentences: int, coefficient: Estimate) -> str:
    if not sentences:
        return NOTHING_SHARED
    return NO_VARIATION if coefficient.value is None else ""
