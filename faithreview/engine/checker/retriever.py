"""Finds the evidence for claims, and indexes each source once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Protocol

import numpy as np
from cachetools import LRUCache

from faithreview.engine.checker.claims import Claim
from faithreview.engine.checker.evidence import Evidence
from faithreview.engine.checker.passages import passages_of
from faithreview.engine.checker.search import SourceIndex, Vectors
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.text.documents import Document
from faithreview.engine.text.wording import Wording

# An index takes some fifty times the memory of its text. The largest source allowed just fits.
_CHARACTERS_INDEXED = 2_000_000
_VECTORS_CACHED = 20_000


class Encoder(Protocol):
    def embed(self, texts: Sequence[str], on_progress: OnProgress) -> Vectors: ...


@dataclass(frozen=True, slots=True)
class Query:
    claim: Claim
    source: Document
    #: The offsets of the only parts of the source to look in.
    within: tuple[tuple[int, int], ...] | None = None

    @property
    def wordings(self) -> list[Wording]:
        """The whole claim, and then each of its clauses."""
        first, *others = self.claim.clauses
        opening = replace(self.claim, span=first.span) if others else self.claim
        return [self.claim.query, opening.query, *others]


class Retriever:
    def __init__(self, embedder: Encoder) -> None:
        self._embedder = embedder
        self._vectors: LRUCache[str, Vectors] = LRUCache(_VECTORS_CACHED)
        self._indexes: LRUCache[Document, SourceIndex] = LRUCache(
            _CHARACTERS_INDEXED, getsizeof=lambda index: min(index.length, _CHARACTERS_INDEXED)
        )

    def retrieve(self, queries: Sequence[Query], on_progress: OnProgress) -> Iterator[Evidence]:
        texts = [[each.text for each in query.wordings] for query in queries]
        distinct = {text: row for row, text in enumerate(dict.fromkeys(chain(*texts)))}
        vectors = self.embed(list(distinct), on_progress)
        for query, own in zip(queries, texts, strict=True):
            on_progress()
            index = self._index(query.source, on_progress)
            rows = vectors[[distinct[text] for text in own]]
            hits = index.search(query.wordings, rows, query.within)
            yield Evidence(query.claim, hits, query.source, index)

    def embed(self, texts: Sequence[str], on_progress: OnProgress) -> Vectors:
        """The search for omissions asks for most of the texts that the check has just embedded."""
        known = {text: self._vectors[text] for text in texts if text in self._vectors}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        vectors = self._embedder.embed(new, on_progress)
        # A NumPy view would keep the array of the whole batch in memory.
        known.update(zip(new, map(np.copy, vectors), strict=True))
        self._vectors.update(known)
        return np.stack([known[text] for text in texts]) if texts else vectors

    def _index(self, source: Document, on_progress: OnProgress) -> SourceIndex:
        if source not in self._indexes:
            passages = passages_of(source)
            vectors = self.embed([passage.text for passage in passages], on_progress)
            self._indexes[source] = SourceIndex(passages, vectors, on_progress)
        return self._indexes[source]
