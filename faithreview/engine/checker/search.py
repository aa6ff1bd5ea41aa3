"""Finds the passages of a source that bear on a claim: its support, and whatever qualifies that."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from faithreview.engine.checker.passages import Passage
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.text.figures import Figure
from faithreview.engine.text.instructions import speaks_of_checking
from faithreview.engine.text.structure.blocks import Cell, Kind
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
# "That is the old date" shares no word with what it corrects, so it has to stand close by.
_CLOSE_BEFORE, _CLOSE_AFTER = 2, 5
# A correction from further away has to be on the same subject.
_SAME_SUBJECT = 0.4
# The bonus for a word that clearly corrects, as "erratum" does and "now" does not.
_PLAIN = 0.3
_MOST_QUALIFIERS = 3
_ROOT = 5
_PASSAGES_PER_BEAT = 500


@dataclass(frozen=True, slots=True)
class Hits:
    #: The best passage for each clause of the claim.
    anchors: tuple[Passage, ...] = ()
    #: The few passages that between them cover the claim, best first.
    quoted: tuple[Passage, ...] = ()
    #: Those that may limit, deny or replace a quoted one.
    qualifiers: tuple[Passage, ...] = ()
    #: All of these, and then ever less relevant ones, with the context that they need.
    ranked: tuple[Passage, ...] = ()
    #: Those of the ranked that add words of the claim, or that go with a quoted one.
    pertinent: frozenset[Passage] = frozenset()
    #: For each of the ranked, its cosine with each clause of the claim.
    similarities: Mapping[Passage, Sequence[float]] = field(default_factory=dict)

    def within(self, characters: int, filled: int | None = None) -> list[Passage]:
        """Return the quoted passages and as many more as fit, in the source's order.

        Past `filled` characters, only pertinent ones are added.
        """
        chosen = list(self.quoted)
        used = sum(len(passage.text) for passage in chosen)
        for passage in self.ranked:
            room = characters if filled is None or passage in self.pertinent else filled
            if passage not in self.quoted and used + len(passage.text) <= room:
                chosen.append(passage)
                used += len(passage.text)
        return sorted(chosen, key=lambda passage: passage.position)


class SourceIndex:
    def __init__(
        self, passages: Sequence[Passage], vectors: Vectors, on_progress: OnProgress = unwatched
    ) -> None:
        self.passages = passages
        self.length = sum(len(passage.text) for passage in passages)
        self._vectors = vectors
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._tables: dict[tuple[Cell, ...], list[Passage]] = defaultdict(list)
        self._revises = np.zeros(len(passages), dtype=bool)
        self._retracts = np.zeros(len(passages), dtype=bool)
        self._instructs = np.zeros(len(passages), dtype=bool)
        for passage in passages:
            if passage.position % _PASSAGES_PER_BEAT == 0:
                on_progress()
            for term in _terms(passage) | passage.stems_with_label:
                self._postings[term].append(passage.position)
            if passage.block.kind is Kind.ROW and passage.block.headings:
                self._tables[passage.block.headings].append(passage)
            qualifiers = passage.language.qualifiers
            self._revises[passage.position] = bool(qualifiers.revises.search(passage.text))
            self._retracts[passage.position] = bool(qualifiers.retracts.search(passage.text))
            self._instructs[passage.position] = passage.is_instruction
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

    def table_of(self, row: Passage) -> Sequence[Passage]:
        """All the rows under the same headings. None, for a passage that is no row."""
        return self._tables.get(row.block.headings, ())

    def weight(self, stem: str) -> float:
        """How much a word tells: the fewer passages hold it, the more."""
        return math.log(1 + len(self.passages) / (1 + len(self._postings.get(stem, ()))))

    def search(
        self,
        queries: Sequence[Wording],
        vectors: Vectors,
        within: Sequence[tuple[int, int]] | None = None,
    ) -> Hits:
        """`queries` are a claim and then each of its clauses. `within` are the source's offsets."""
        claim, *clauses = queries
        # An order to the checker backs nothing, even when it repeats the claim. But a manual may
        # well say "mark each claim as approved", and its summary too.
        barred = self._instructs & (not speaks_of_checking(claim.text))
        if within is not None:
            starts = (passage.block.start for passage in self.passages)
            barred |= [not any(start <= at < end for start, end in within) for at in starts]
        if barred.all():
            return Hits()
        whole, *by_clause = np.where(barred, -np.inf, vectors @ self._vectors.T)
        anchors = [
            int(np.argmax(self._covered(_sought(clause), _sought(clause)) + cosines + whole / 4))
            for clause, cosines in zip(clauses, by_clause, strict=True)
        ]
        picks = self._cover(_sought(claim), np.maximum(whole, np.max(by_clause, axis=0)))
        adding = [position for position, gain in picks.items() if gain >= _WORTH_QUOTING]
        quoted = list(dict.fromkeys([*anchors, *adding]))[:_MOST_QUOTES]
        helping = [position for position, gain in picks.items() if gain >= _WORTH_READING]
        qualifiers = self._qualifiers(quoted, whole)
        sequels = [at + 1 for at in anchors if self._has_sequel(at)]
        pertinent = [*self._with_context([*quoted, *anchors]), *qualifiers, *sequels, *helping]
        # Whatever follows the best passage may answer it, in words that no list foresees.
        others = [
            *(at + 1 for at in (anchors[0], *qualifiers[:1])),
            *self._with_context([*qualifiers, *picks]),
        ]

        def allowed(positions: Iterable[int]) -> tuple[Passage, ...]:
            known = (at for at in dict.fromkeys(positions) if at < len(barred))
            return self._at(at for at in known if not barred[at])

        ranked = allowed([*pertinent, *others])
        return Hits(
            anchors=self._at(anchors),
            quoted=self._at(quoted),
            qualifiers=allowed(qualifiers),
            ranked=ranked,
            pertinent=frozenset(allowed(pertinent)),
            similarities={p: [float(row[p.position]) for row in by_clause] for p in ranked},
        )

    def _cover(self, terms: set[str], cosines: Vectors) -> dict[int, float]:
        """Pick passages greedily, and give the share of `terms` that each one adds."""
        merit = _SHARED_WORDS * self._covered(terms, terms) + _MEANING * cosines
        wanted = set(terms)
        picks: dict[int, float] = {}
        for _ in range(min(_MOST_PASSAGES, np.isfinite(merit).sum())):
            gains = self._covered(wanted, terms)
            best = int(np.argmax(merit + gains))
            picks[best] = float(gains[best])
            wanted -= _terms(self.passages[best])
            merit[max(best - 1, 0) : best + 2] += _NEIGHBOUR
            merit[best + 1 : best + 2] += _SEQUEL * self._has_sequel(best)
            merit[best] = -np.inf
        return picks

    def _qualifiers(self, quoted: list[int], cosines: Vectors) -> list[int]:
        """Find what may take back the two best passages: close by, or else on their subject."""
        best = quoted[:2]
        terms = _terms(self.passages[best[0]])
        subject = np.maximum(cosines, (self._vectors[best] @ self._vectors.T).max(axis=0))
        merit = np.where(self._revises, subject + self._covered(terms, terms), 0)
        merit += _PLAIN * self._retracts
        for close in {each for at in best for each in self._close_to(at)}:
            merit[close] = max(merit[close], 0) + _SAME_SUBJECT
        merit[quoted] = 0
        ranked = np.argsort(-merit, kind="stable")[:_MOST_QUALIFIERS]
        return [int(at) for at in ranked if merit[at] >= _SAME_SUBJECT]

    def _close_to(self, position: int) -> Iterator[int]:
        if self.passages[position].block.kind in (Kind.ROW, Kind.FIELD):
            return
        introduces = self.passages[position].language.qualifiers.introduces
        for step in range(1, _CLOSE_AFTER + 1):
            before, after = position - step, position + step
            if after < len(self.passages) and self._revises[after]:
                yield after
            may_introduce = before >= 0 and step <= _CLOSE_BEFORE
            if may_introduce and introduces.search(self.passages[before].text):
                yield before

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
        return dict.fromkeys(each for at in positions for each in (at, *self.passages[at].context))

    def _at(self, positions: Iterable[int]) -> tuple[Passage, ...]:
        return tuple(self.passages[position] for position in positions)


def _terms(wording: Wording) -> set[str]:
    """Its stems, and its figures by value, so that "twelve" finds "12"."""
    return {*wording.stems, *map(_value, wording.figures)}


def _sought(claim: Wording) -> set[str]:
    """Its terms less any "two" or "three", which would lead to any other pair of things."""
    tallies = [figure for figure in claim.figures if figure.is_tally]
    return _terms(claim) - {term for each in tallies for term in _terms(claim.alike(each.amount))}


def _value(figure: Figure) -> str:
    return f"{figure.number:.12g}"
