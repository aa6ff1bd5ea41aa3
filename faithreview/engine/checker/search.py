"""Finds the passages of a source that bear on a claim, by shared words and by meaning."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from faithreview.engine.checker.passages import Passage
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.text.figures import Figure
from faithreview.engine.text.wording import Wording

Vectors = NDArray[np.float32]

_MOST_PASSAGES = 24
_MOST_QUOTES = 4
# What counts towards the next pick, beside the share of the claim that it newly covers.
_SHARED_WORDS, _MEANING, _NEIGHBOUR, _SEQUEL = 0.25, 0.5, 0.05, 0.15
# Shares of the claim that a passage must add.
_WORTH_QUOTING, _WORTH_READING = 0.12, 0.04
# A figure is the likeliest thing to be disputed, so it counts for more than a word as rare.
_FIGURE = 1.5
_ROOT = 5
_PASSAGES_PER_BEAT = 500


@dataclass(frozen=True, slots=True)
class Evidence:
    #: The best passage for each clause of the claim, and the cosine between the two.
    anchors: tuple[Passage, ...]
    similarities: tuple[float, ...]
    #: The few passages that between them cover the claim, best first.
    quoted: tuple[Passage, ...]
    #: Those, and then ever less relevant ones, with the context that they need.
    ranked: tuple[Passage, ...]
    #: Those of the ranked that add words of the claim, or that go with a quoted one.
    pertinent: frozenset[Passage]

    def within(self, characters: int, filled: int | None = None) -> list[Passage]:
        """Return the quoted passages and as many more as fit, in the source's order.

        Past `filled` characters, only pertinent ones are added.
        """
        chosen = []
        used = 0
        for passage in self.ranked:
            used += len(passage.text)
            room = characters if filled is None or passage in self.pertinent else filled
            if used < room or passage in self.quoted:
                chosen.append(passage)
        return sorted(chosen, key=lambda passage: passage.position)


class SourceIndex:
    def __init__(
        self, passages: Sequence[Passage], vectors: Vectors, on_progress: OnProgress = unwatched
    ) -> None:
        self.passages = passages
        self.length = sum(len(passage.text) for passage in passages)
        self._vectors = vectors
        self._postings: dict[str, list[int]] = defaultdict(list)
        for passage in passages:
            if passage.position % _PASSAGES_PER_BEAT == 0:
                on_progress()
            for term in _terms(passage) | passage.stems_with_speaker:
                self._postings[term].append(passage.position)
        self._roots = {term[:_ROOT] for term in self._postings}

    def has(self, stem: str) -> bool:
        return stem in self._postings

    def has_like(self, stem: str) -> bool:
        """Whether the source has the word or a relative, as "Canada" is of "Canadian"."""
        return stem[:_ROOT] in self._roots

    def has_figure(self, figure: Figure) -> bool:
        return _value(figure) in self._postings

    def mentioning(self, stem: str) -> tuple[Passage, ...]:
        return self._at(self._postings.get(stem, ()))

    def weight(self, stem: str) -> float:
        """How much a word tells: the fewer passages hold it, the more."""
        return math.log(1 + len(self.passages) / (1 + len(self._postings.get(stem, ()))))

    def search(self, claim: Wording, vectors: Vectors) -> Evidence:
        """Find evidence for `claim`, given its own vector followed by one for each clause."""
        if not self.passages:
            return Evidence((), (), (), (), frozenset())
        whole, *by_clause = vectors @ self._vectors.T
        anchors = [
            int(np.argmax(self._covered(_sought(clause), _sought(clause)) + cosines + whole / 4))
            for clause, cosines in zip(claim.clauses, by_clause, strict=True)
        ]
        picks = self._cover(_sought(claim), np.maximum(whole, np.max(by_clause, axis=0)))
        adding = [position for position, gain in picks.items() if gain >= _WORTH_QUOTING]
        quoted = list(dict.fromkeys([*anchors, *adding]))[:_MOST_QUOTES]
        sequels = [at + 1 for at in anchors if self._has_sequel(at)]
        helping = [position for position, gain in picks.items() if gain >= _WORTH_READING]
        pertinent = [*self._with_context([*quoted, *anchors]), *helping, *sequels]
        return Evidence(
            anchors=self._at(anchors),
            similarities=tuple(float(row[at]) for row, at in zip(by_clause, anchors, strict=True)),
            quoted=self._at(quoted),
            ranked=self._at(dict.fromkeys([*pertinent, *self._with_context(picks)])),
            pertinent=frozenset(self._at(pertinent)),
        )

    def _cover(self, terms: set[str], cosines: Vectors) -> dict[int, float]:
        """Pick passages greedily, and give the share of `terms` that each one adds."""
        merit = _SHARED_WORDS * self._covered(terms, terms) + _MEANING * cosines
        wanted = set(terms)
        picks: dict[int, float] = {}
        while len(picks) < min(_MOST_PASSAGES, len(self.passages)):
            gains = self._covered(wanted, terms)
            best = int(np.argmax(merit + gains))
            picks[best] = float(gains[best])
            wanted -= _terms(self.passages[best])
            merit[max(best - 1, 0) : best + 2] += _NEIGHBOUR
            merit[best + 1 : best + 2] += _SEQUEL * self._has_sequel(best)
            merit[best] = -np.inf
        return picks

    def _has_sequel(self, position: int) -> bool:
        """Whether the next passage goes on from this one, as in "He denied it"."""
        return any(each.leans_back for each in self.passages[position + 1 : position + 2])

    def _covered(self, terms: set[str], of: set[str]) -> Vectors:
        shares = np.zeros(len(self.passages), dtype=np.float32)
        for term in sorted(terms):
            shares[self._postings.get(term, [])] += self._worth(term)
        return shares / np.float32(math.fsum(map(self._worth, of)) or 1)

    def _worth(self, term: str) -> float:
        return self.weight(term) * (_FIGURE if term[:1].isdigit() else 1)

    def _with_context(self, positions: Iterable[int]) -> Iterable[int]:
        return dict.fromkeys(
            each
            for position in positions
            for each in (position, position - self.passages[position].leans_back)
        )

    def _at(self, positions: Iterable[int]) -> tuple[Passage, ...]:
        return tuple(self.passages[position] for position in positions)


def premise_of(passages: Sequence[Passage]) -> str:
    """Join passages for the model to read, naming the speaker wherever a turn is entered midway."""
    lines = []
    speaker = ""
    for passage in passages:
        unnamed = passage.speaker != speaker and not passage.text.startswith(passage.speaker)
        lines.append(f"{passage.speaker} {passage.text}" if unnamed else passage.text)
        speaker = passage.speaker
    return " ".join(" ".join(lines).split())


def _terms(wording: Wording) -> set[str]:
    """Its stems, and its figures by value, so that "twelve" finds "12"."""
    return {*wording.stems, *map(_value, wording.figures)}


def _sought(claim: Wording) -> set[str]:
    """Its terms less any "two" or "three", which would lead to any other pair of things."""
    tallies = [figure for figure in claim.figures if figure.is_tally]
    return _terms(claim) - {term for each in tallies for term in _terms(Wording(each.amount))}


def _value(figure: Figure) -> str:
    return f"{figure.number:.12g}"
