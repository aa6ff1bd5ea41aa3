"""Compares the parts that a sentence cites, as in "[2]", with those where its evidence stands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from faithreview.engine.checker.claims import Sentence
from faithreview.engine.checker.scoring import Analysis
from faithreview.engine.text.spans import Span
from faithreview.engine.text.structure.blocks import Block, Style

# A footnote's "[^1]" and an assistant's "【4:0†source】" number nothing in the source.
_MARKER = re.compile(r"[\[(][A-Za-z: ]*(\d[\d, and&–-]*)[\])]")
_RANGE = re.compile(r"(\d+)(?:[–-] ?(\d+))?")
_OPENS_PART = re.compile(
    r"\[(\d{1,3})\]|\[?(?:passage|source|document|context) (\d{1,3})[:\]]", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class DoubtedCitation:
    cited_offsets: tuple[tuple[int, int], ...]
    #: What to say if the cited parts alone turn out not to back the sentence.
    note: str


def doubted(sentence: Sentence, analysis: Analysis) -> DoubtedCitation | None:
    """Return None if the sentence cites nothing, or all the parts that it is quoted from."""
    source, summary = sentence.case.source, sentence.case.document
    cited = cited_in(
        summary.text, summary.blocks_in(sentence.span.start, sentence.span.end), sentence.span
    )
    if not cited:
        return None
    parts = numbered_parts(source.text, source.blocks, source.stretches)
    quoted = [passage.block.start for passage in analysis.evidence.hits.quoted]
    others = [
        number
        for number, (start, end) in parts.items()
        if number not in cited and any(start <= at < end for at in quoted)
    ]
    if not others:
        return None
    note = f"It cites {_listed(cited)}, but its support was found in {_listed(others)}."
    return DoubtedCitation(tuple(parts[number] for number in cited if number in parts), note)


def _listed(numbers: list[int]) -> str:
    return " and ".join(f"[{number}]" for number in numbers)


def cited_in(text: str, blocks: Sequence[Block], sentence: Span) -> list[int]:
    markers = (
        marker
        for block in blocks
        for mark in block.marks
        if mark.style is Style.CITATION and sentence.start <= mark.start < sentence.end
        for marker in _MARKER.findall(text, mark.start, mark.end)
    )
    ranges = (found for marker in markers for found in _RANGE.findall(marker))
    return sorted({n for first, last in ranges for n in range(int(first), int(last or first) + 1)})


def numbered_parts(
    text: str, blocks: Sequence[Block], stretches: Sequence[tuple[int, int]]
) -> dict[int, tuple[int, int]]:
    """Return the offsets of each part: as the text numbers them, or else its documents from 1."""
    openings = (_OPENS_PART.match(text, block.start) for block in blocks)
    starts = {int(found[1] or found[2]): found.start() for found in openings if found}
    if len(starts) < 2:
        return dict(enumerate(stretches, 1)) if len(stretches) > 1 else {}
    ordered = sorted(starts.values())
    ends = dict(zip(ordered, [*ordered[1:], len(text)], strict=True))
    return {number: (start, ends[start]) for number, start in starts.items()}
