"""A whole campaign's answers as arrays, made from the copies that assignments keep.

Ten thousand summaries have 90,000 answers, but only some hundred patterns of votes on a sentence.
Each pattern's outcome is worked out once.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from apps.campaigns.models import Assignment, ItemQuerySet, Ruling
from apps.campaigns.outcomes import Outcome, Vote
from apps.campaigns.votes import sentences_in
from apps.corpus.models import Decision
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.stats.bootstrap import Rows, distinct_rows
from faithreview.engine.stats.ratings import Ratings, coded

Chosen = NDArray[np.bool_]

#: Every vote that can be given. The tables hold places in this list.
VOTES = [
    *map(Vote, Decision.values),
    *(Vote(Decision.NOT_BACKED.value, each.value) for each in ErrorType),
]
_CODES = {vote.word: at for at, vote in enumerate(VOTES)}
# An item's id and a position make one number, by which sentences are sorted and found.
_POSITIONS = 1 << 20


class Place(NamedTuple):
    """Where a sentence stands in a campaign."""

    item: int
    position: int


def votes_of(answers: str) -> list[Vote]:
    return [VOTES[_CODES[word]] for word in answers.split()]


class VoteTable:
    """A row for each answer."""

    def __init__(self, assignments: Iterable[tuple[int, int, str]]) -> None:
        """Each is given as its item, its participant and its answers."""
        encode = cache(lambda answers: bytes(_CODES[word] for word in answers.split()))
        items, participants, answers = [*zip(*assignments, strict=True)] or [()] * 3
        codes = list(map(encode, answers))
        lengths = _array(map(len, codes))
        positions = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
        self.item = _array(items).repeat(lengths)
        self.sentence = self.item * _POSITIONS + positions
        self.participant = _array(participants).repeat(lengths)
        self.vote = np.frombuffer(b"".join(codes), np.uint8)

    @classmethod
    def counted_on(cls, items: ItemQuerySet) -> Self:
        counted = Assignment.objects.counted_on(items)
        return cls(counted.values_list("item", "participant", "answers"))

    def ratings(self, names: Mapping[int, str], answer_in: Callable[[Vote], str]) -> Ratings:
        """Rows whose vote holds no such answer are left out."""
        (places, people), (answers, kinds) = (
            coded([*names.values()]),
            coded([*map(answer_in, VOTES)]),
        )
        ids = _array(names)
        person = places[ids.argsort()[np.sort(ids).searchsorted(self.participant)]]
        every = Ratings(self.item, self.sentence, person, answers[self.vote], people, kinds)
        return every.where(np.array([bool(answer_in(vote)) for vote in VOTES])[self.vote])


class SentenceTable:
    """A row for each sentence of the items that have a counted answer or a ruling, in order."""

    def __init__(self, items: ItemQuerySet, votes: VoteTable | None = None) -> None:
        votes, rulings = votes or VoteTable.counted_on(items), _rulings_on(items)
        ruled = _array(rulings)
        self._keys = np.union1d(votes.sentence, ruled)
        self.item = self._keys // _POSITIONS
        # How often each vote was given, and in a last column the ruling's vote, counting from 1.
        patterns = np.zeros((len(self._keys), len(VOTES) + 1), np.int16)
        np.add.at(patterns, (self._keys.searchsorted(votes.sentence), votes.vote), 1)
        patterns[self._keys.searchsorted(ruled), -1] = list(rulings.values())
        examples, self._outcome = distinct_rows(patterns)
        self._outcomes = [_outcome_of(*pattern) for pattern in patterns[examples].tolist()]

    def column(self, of: Callable[[Outcome], object]) -> NDArray[Any]:
        return np.array([of(outcome) for outcome in self._outcomes])[self._outcome]

    def where(self, test: Callable[[Outcome], object]) -> Chosen:
        return self.column(lambda outcome: bool(test(outcome))).astype(bool)

    def by_item(self, values: Mapping[int, object], default: object = 0) -> NDArray[Any]:
        """A column with the value of each sentence's item."""
        items, lengths = np.unique(self.item, return_counts=True)
        return np.array([values.get(item, default) for item in items.tolist()]).repeat(lengths)

    def among(self, places: Sequence[tuple[int, int]]) -> Chosen:
        return np.isin(self._keys, _array(item * _POSITIONS + at for item, at in places))

    def places(self, rows: Chosen | Rows) -> list[Place]:
        return [Place(*divmod(key, _POSITIONS)) for key in self._keys[rows].tolist()]


def _rulings_on(items: ItemQuerySet) -> dict[int, int]:
    """The last column for each sentence of the items that have any ruling."""
    ruled = items.ruled()
    rows = Ruling.objects.filter(item__in=ruled).values_list(
        "item", "sentence", "value", "error_type"
    )
    codes = {
        (item, sentence): 1 + _CODES[Vote(value, error_type).word]
        for item, sentence, value, error_type in rows
    }
    return {
        item * _POSITIONS + position: codes.get((item, sentence), 0)
        for item, position, sentence in (sentences_in(ruled, "sentence") if codes else ())
    }


def _outcome_of(*pattern: int) -> Outcome:
    *counts, ruled = pattern
    votes = [vote for vote, count in zip(VOTES, counts, strict=True) for _ in range(count)]
    value, error_type, _ = VOTES[ruled - 1]
    ruling = Ruling(value=value, error_type=error_type) if ruled else None
    return Outcome(dict(enumerate(votes)), ruling)


def _array(numbers: Iterable[int]) -> Rows:
    return np.fromiter(numbers, np.intp)
