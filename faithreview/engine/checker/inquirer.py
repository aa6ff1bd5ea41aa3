"""Finds the evidence for claims, and indexes each source once."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from cachetools import LRUCache

from faithreview.engine.checker.inquiry import Claim, Inquiry
from faithreview.engine.checker.passages import passages_of
from faithreview.engine.checker.search import SourceIndex
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.text.documents import Document
from faithreview.engine.text.wording import Wording

if TYPE_CHECKING:
    from faithreview.engine.models.embedding import Embedder

# An index takes some fifty times the memory of its text. The largest source allowed just fits.
_CHARACTERS_INDEXED = 2_000_000


class Inquirer:
    def __init__(self, embedder: "Embedder") -> None:
        self._embedder = embedder
        self._indexes: LRUCache[Document, SourceIndex] = LRUCache(
            _CHARACTERS_INDEXED, getsizeof=lambda index: min(index.length, _CHARACTERS_INDEXED)
        )

    def inquire(self, claims: Sequence[Claim], on_progress: OnProgress) -> Iterator[Inquiry]:
        wordings = [Wording(claim.span) for claim in claims]
        queries = [[each.text for each in (claim, *claim.clauses)] for claim in wordings]
        distinct = {text: row for row, text in enumerate(dict.fromkeys(chain(*queries)))}
        vectors = self._embedder.embed(list(distinct), on_progress)
        for claim, wording, texts in zip(claims, wordings, queries, strict=True):
            on_progress()
            index = self._index(claim.source, on_progress)
            evidence = index.search(wording, vectors[[distinct[text] for text in texts]])
            yield Inquiry(wording, evidence, index, self._embedder.embed_words, claim.earlier)

    def _index(self, source: Document, on_progress: OnProgress) -> SourceIndex:
        if source not in self._indexes:
            passages = passages_of(source)
            vectors = self._embedder.embed([passage.text for passage in passages], on_progress)
            self._indexes[source] = SourceIndex(passages, vectors, on_progress)
        return self._indexes[source]
