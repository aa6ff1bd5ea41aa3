"""An alignment trace, laid out under the sentences that its chunks come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from apps.corpus.models import Placement
from apps.review.marking import Pieces, pieces_of
from apps.review.omissions import fingerprint_of
from apps.scoring.models import Trace

MISSED_SHOWN = 300


@dataclass(frozen=True)
class Row:
    #: "matched", "changed", "extra" or "missed".
    kind: str
    chunk: dict[str, Any]
    #: Where the summary's chunk lies within its sentence.
    within: tuple[int, int] | None = None
    #: For a missed chunk: its place in the trace, and whether someone says that it matters.
    index: int = 0
    matters: bool = False

    @property
    def similarity(self) -> float:
        return float(self.chunk.get("similarity", self.chunk.get("best_similarity", 0)))

    @property
    def own(self) -> Pieces:
        return pieces_of(self.chunk.get("output_text", ""), self.chunk.get("output_words", []))

    @property
    def other(self) -> Pieces:
        return pieces_of(
            self.chunk.get("reference_text", ""), self.chunk.get("reference_words", [])
        )


def rows_by_sentence(
    trace: Trace, placements: Sequence[Placement]
) -> Iterator[tuple[int, list[Row]]]:
    """Yield each sentence's serial with its rows, in the sentence's own order."""
    kinds = [("changed" if pair["changed"] else "matched", pair) for pair in trace.matched_pairs]
    kinds += [("extra", chunk) for chunk in trace.extra_output_chunks]
    waiting = sorted(kinds, key=lambda each: each[1]["output_start"])[::-1]
    for placement in placements:
        span, rows = placement.span, []
        while waiting and waiting[-1][1]["output_start"] < span.end:
            kind, chunk = waiting.pop()
            within = (chunk["output_start"] - span.start, chunk["output_end"] - span.start)
            rows.append(Row(kind, chunk, within))
        yield placement.sentence.serial, rows


def missed_rows(trace: Trace) -> list[Row]:
    marked = set(trace.revision.summary.omissions.values_list("fingerprint", flat=True))
    against = trace.configuration.against
    return [
        Row("missed", chunk, index=index, matters=fingerprint_of(chunk, against) in marked)
        for index, chunk in enumerate(trace.missed_reference_chunks[:MISSED_SHOWN])
    ]
