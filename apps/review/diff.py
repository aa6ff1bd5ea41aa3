"""The diff: each sentence's claims as matched, changed or extra, with their links."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from apps.corpus.models import Decision, Placement, Revision
from apps.review.chains import Passage
from apps.review.lines import Line, offsets_of
from apps.scoring.models import CheckerChoice, Configuration
from apps.scoring.verdicts import finding_of, spans_of, verdicts_by_sentence
from faithreview.engine.checker.findings import ErrorType, Finding
from faithreview.engine.diff.chunks import ChunkKind, claims_of, kind_of, links_of
from faithreview.engine.text.documents import Document
from faithreview.engine.text.spans import Span


@dataclass(frozen=True)
class Chunk:
    kind: ChunkKind
    #: A slice of the summary.
    claim: Span
    #: Slices of the other text.
    links: tuple[Span, ...]


@dataclass(frozen=True)
class Row:
    """A sentence in the diff."""

    placement: Placement
    chunks: Sequence[Chunk]
    is_unchecked: bool
    #: The decision that the chunks agree with. Empty where they are the checker's alone.
    outcome: str = ""

    def shown(self, summary: Document, other: Document) -> list[dict[str, Any]]:
        """Each chunk, as the page needs it."""
        start = self.placement.start
        return [
            {
                "kind": chunk.kind,
                "text": summary.prose.of(chunk.claim).text or chunk.claim.text,
                "quotes": (quotes := _cited(other, chunk.links)),
                "data": {
                    "kind": chunk.kind,
                    "within": [chunk.claim.start - start, chunk.claim.end - start],
                    "links": offsets_of(quotes),
                },
            }
            for chunk in self.chunks
        ]


def checkers_rows(revision: Revision, configuration: Configuration | None) -> list[Row]:
    """With nobody's judgment: for a campaign, or against a text that nobody judged them by.

    The verdicts are the configuration's, or else the current ones.
    """
    verdicts = verdicts_by_sentence(revision, configuration)
    rows, threshold = [], CheckerChoice.of(revision.summary.project).threshold
    for placement in revision.placements.select_related("sentence"):
        verdict = verdicts.get(placement.sentence_id)
        chunks = _chunks(finding_of(verdict, placement), threshold)
        rows.append(Row(placement, chunks, is_unchecked=verdict is None))
    return rows


def judged_rows(lines: Iterable[Line]) -> list[Row]:
    """These follow each sentence's final verdict, whoever gave it."""
    return [
        Row(line.placement, _judged(line), not line.sentence.decision, line.outcome)
        for line in lines
    ]


def counts_of(rows: Iterable[Row]) -> dict[str, int]:
    counts = Counter(chunk.kind for row in rows for chunk in row.chunks)
    return {kind: counts[kind] for kind in ChunkKind}


def _chunks(finding: Finding, threshold: float) -> list[Chunk]:
    return [
        Chunk(kind_of(claim, threshold), claim, tuple(links_of(claim, threshold)))
        for claim in claims_of(finding)
    ]


def _judged(line: Line) -> list[Chunk]:
    if not line.sentence.final_verdict:
        return []
    whole, quotes = line.placement.span, spans_of(line.chain.quotes)
    chunks = _chunks(finding_of(line.verdict, line.placement), line.threshold)
    if line.sentence.final_verdict == Decision.BACKED:
        return [
            chunk
            if chunk.kind is ChunkKind.MATCHED and not (quotes and len(chunks) == 1)
            else Chunk(ChunkKind.MATCHED, chunk.claim, quotes or chunk.links)
            for chunk in chunks or [Chunk(ChunkKind.EXTRA, whole, ())]
        ]
    words = spans_of(line.chain.spans, whole.start)
    at_fault = [each for each in chunks if any(map(each.claim.overlaps, words))] or [
        each for each in chunks if each.kind is not ChunkKind.MATCHED
    ]
    if not at_fault:
        # Someone objects to a sentence that the checker passed, and has not said to which words.
        links = tuple(dict.fromkeys(link for chunk in chunks for link in chunk.links))
        at_fault = chunks = [Chunk(ChunkKind.MATCHED, whole, links)]
    error_type = line.sentence.judged_error_type
    return [_objected(each, quotes, error_type) if each in at_fault else each for each in chunks]


def _objected(chunk: Chunk, quotes: tuple[Span, ...], error_type: str) -> Chunk:
    """A person's error type says which kind it is. Without one, the links do."""
    links = quotes or chunk.links
    if error_type == ErrorType.NOT_IN_SOURCE or not (error_type or links):
        return Chunk(ChunkKind.EXTRA, chunk.claim, ())
    return Chunk(ChunkKind.CHANGED, chunk.claim, links)


def _cited(other: Document, links: Iterable[Span]) -> list[Passage]:
    return [asdict(other.cite(Span(link.text, link.start, link.end))) for link in links]
