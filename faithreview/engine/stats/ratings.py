"""Who gave which answer to which sentence, in columns, so that no figure needs a loop over rows."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray

from faithreview.engine.stats.bootstrap import Numbers, Rows, numbered


@dataclass(frozen=True, slots=True)
class Unit:
    """One sentence, with the answer of each person who gave one."""

    #: Equal for the sentences of one summary, which are resampled together.
    group: Hashable
    answers: Mapping[str, str]


@dataclass(frozen=True)
class Ratings:
    """A row for each answer."""

    group: Rows
    sentence: Rows
    #: Places in `people` and in `kinds`, which are sorted.
    person: Rows
    answer: Rows
    people: Sequence[str]
    kinds: Sequence[str]

    @classmethod
    def of(cls, units: Iterable[Unit]) -> Self:
        rows = [
            (unit.group, at, *given)
            for at, unit in enumerate(units)
            for given in unit.answers.items()
        ]
        groups, sentences, people, answers = zip(*rows, strict=True) if rows else [()] * 4
        (person, names), (answer, kinds) = coded(people), coded(answers)
        return cls(numbered(groups), numbered(sentences), person, answer, names, kinds)

    def where(self, chosen: NDArray[np.bool_] | Rows) -> Self:
        return replace(
            self,
            group=self.group[chosen],
            sentence=self.sentence[chosen],
            person=self.person[chosen],
            answer=self.answer[chosen],
        )

    @cached_property
    def shared(self) -> tuple[Rows, Numbers]:
        """For each sentence with several answers: its group, and how often it got each kind."""
        _, first, sentence = np.unique(self.sentence, return_index=True, return_inverse=True)
        counts = np.zeros((len(first), len(self.kinds)))
        np.add.at(counts, (sentence, self.answer), 1)
        several = counts.sum(axis=1) > 1
        return self.group[first[several]], counts[several]

    @cached_property
    def by_pair(self) -> dict[tuple[str, str], Rows]:
        """For each two people, a row for each sentence in common: its group, and their answers."""
        ordered = self.where(np.lexsort([self.person, self.sentence]))
        first, second = np.hstack([np.zeros((2, 0), np.intp), *_meetings(ordered.sentence)])
        pair = ordered.person[first] * len(self.people) + ordered.person[second]
        table = np.column_stack(
            [ordered.group[first], ordered.answer[first], ordered.answer[second]]
        )
        order = np.argsort(pair)
        pairs, starts = np.unique(pair[order], return_index=True)
        names = (divmod(each, len(self.people)) for each in pairs.tolist())
        return {
            (self.people[one], self.people[other]): rows
            for (one, other), rows in zip(names, np.split(table[order], starts)[1:], strict=True)
        }


def coded(names: Sequence[str]) -> tuple[Rows, list[str]]:
    """Return each name's place among the distinct ones, and those, sorted."""
    places = {name: at for at, name in enumerate(sorted(set(names)))}
    return np.array([places[name] for name in names], dtype=np.intp), list(places)


def _meetings(sentences: Rows) -> Iterator[Rows]:
    """Yield every two rows of one sentence: first neighbours, then those two apart, and so on."""
    rows = np.arange(len(sentences))
    for apart in count(1):
        rows = rows[rows + apart < len(sentences)]
        rows = rows[sentences[rows] == sentences[rows + apart]]
        if not len(rows):
            return
        yield np.array([rows, rows + apart])
