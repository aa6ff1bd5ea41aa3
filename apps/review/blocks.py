"""Cuts a source into the blocks of the source pane.

The page repaints only the blocks that a highlight touches, so none may be very long.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from faithreview.engine.text.documents import Document, Part

_LONGEST = 2_500
# A blank line, or a line end after a full sentence. Other line ends stay inside their block.
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|(?<=[.!?。！？\"”'’)])\n")
_PLACES_TO_CUT = (re.compile(r"\n|[.!?][\"”’]?\s|[。！？]"), re.compile(r"\s"))


@dataclass(frozen=True)
class Block:
    start: int
    text: str
    #: Whether it goes on from the block before, in the same paragraph.
    continues: bool


def blocks_of(document: Document) -> Iterator[tuple[Part, list[Block]]]:
    for part in document.parts or [Part("", 0, len(document.text))]:
        yield part, list(_paragraphs(document.text, part.start, part.end))


def _paragraphs(text: str, start: int, end: int) -> Iterator[Block]:
    for gap in _PARAGRAPH_BREAK.finditer(text, start, end):
        yield from _pieces(text, start, gap.start())
        start = gap.end()
    yield from _pieces(text, start, end)


def _pieces(text: str, start: int, end: int) -> Iterator[Block]:
    at = start
    while at < end:
        cut = end if end - at <= _LONGEST else _cut(text, at + _LONGEST // 2, at + _LONGEST)
        yield Block(at, text[at:cut], continues=at > start)
        at = cut


def _cut(text: str, earliest: int, latest: int) -> int:
    found = (place.search(text, earliest, latest) for place in _PLACES_TO_CUT)
    return next((match.end() for match in found if match), latest)
