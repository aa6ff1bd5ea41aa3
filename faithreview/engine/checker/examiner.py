"""Runs the models and the part checks over claims. Importing this imports torch."""

from collections.abc import Iterator, Sequence
from itertools import chain

from cachetools import LRUCache

from faithreview.engine.checker.cascade import Cascade, stages_for
from faithreview.engine.checker.inquiry import Claim, Inquiry
from faithreview.engine.checker.parts import PART_CHECKS
from faithreview.engine.checker.passages import passages_of
from faithreview.engine.checker.search import SourceIndex, Vectors
from faithreview.engine.checker.settings import DEFAULT_MODEL, SEARCH_MODEL, CheckerSettings
from faithreview.engine.checker.weights import Examination
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.models.embedding import Embedder
from faithreview.engine.models.entailment import EntailmentModel
from faithreview.engine.models.hub import fetch
from faithreview.engine.models.runtime import Runtime
from faithreview.engine.text.documents import Document
from faithreview.engine.text.wording import Wording

_CLAIMS_AT_ONCE = 256
# An index takes some fifty times the memory of its text. The largest source allowed just fits.
_CHARACTERS_INDEXED = 2_000_000


class Examiner:
    def __init__(
        self, settings: CheckerSettings, probe: Vectors, on_download: OnDownload | None = None
    ) -> None:
        runtime = Runtime.best()
        stages = stages_for(settings)
        names = dict.fromkeys(stage.model for stage in stages)
        checkpoints = {name: fetch(name, on_download) for name in (*names, SEARCH_MODEL)}
        self.revision = checkpoints[settings.model].revision
        # Loading briefly takes twice a model's size, so the largest goes first.
        models = {
            name: EntailmentModel(
                checkpoints[name], runtime, probe if name == DEFAULT_MODEL else None
            )
            for name in reversed(names)
        }
        self._cascade = Cascade(stages, models)
        self._embedder = Embedder(checkpoints[SEARCH_MODEL], runtime)
        self._indexes: LRUCache[Document, SourceIndex] = LRUCache(
            _CHARACTERS_INDEXED, getsizeof=lambda index: min(index.length, _CHARACTERS_INDEXED)
        )

    def examine(self, claims: Sequence[Claim], on_progress: OnProgress) -> Iterator[Examination]:
        for start in range(0, len(claims), _CLAIMS_AT_ONCE):
            inquiries = list(self._inquiries(claims[start : start + _CLAIMS_AT_ONCE], on_progress))
            opinions = self._cascade.read(inquiries, on_progress)
            for inquiry, opinion in zip(inquiries, opinions, strict=True):
                doubts = {c.id: doubt for c in PART_CHECKS if (doubt := c.examine(inquiry))}
                yield Examination(inquiry, opinion.log_odds, doubts, opinion.marks)

    def _inquiries(self, claims: Sequence[Claim], on_progress: OnProgress) -> Iterator[Inquiry]:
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
