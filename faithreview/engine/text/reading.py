"""A text as it is read: without its markup, and with the way back to the original's offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple

from faithreview.engine.text.boundaries import READABLE, split_prose
from faithreview.engine.text.languages import Language
from faithreview.engine.text.spans import Span
from faithreview.engine.text.structure.blocks import Block, Cell, Kind, stated, words_in
from faithreview.engine.text.structure.records import STEP
from faithreview.engine.text.structure.transcripts import is_elapsed

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
# Headings are repeated in every row, so a long one would multiply the text.
_LONGEST_LABEL = 80
#: The headings of a table of labels and values, which say nothing about its cells.
_GENERIC = frozenset({"field", "value", "key", "attribute", "property", "detail", "details"})


class _Piece(NamedTuple):
    """A stretch of the reading, and what it stands for. A label stands for an empty stretch."""

    start: int
    end: int
    original_start: int
    original_end: int

    @property
    def is_copy(self) -> bool:
        return self.end - self.start == self.original_end - self.original_start


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A block, with its offsets in the reading."""

    block: Block
    start: int
    end: int
    #: How it opens, to say whose words they are: a speaker, a path, or a row's first cell.
    label: str


class Reading:
    """With `spelled_out`, each cell follows its heading, so that a row can be read alone."""

    def __init__(self, original: str, blocks: Sequence[Block], *, spelled_out: bool) -> None:
        self.original = original
        writer = _Writer(original, spelled_out=spelled_out)
        self.paragraphs = writer.write(blocks)
        self.text = "".join(writer.texts)
        self._pieces = writer.pieces

    def of(self, span: Span) -> Span:
        """Return how a slice of the original reads. It is empty if that states nothing."""
        pieces = self._pieces
        first = bisect_left(pieces, span.start, key=attrgetter("original_end"))
        if first < len(pieces) and pieces[first].original_start < span.start:
            first += pieces[first].original_end == span.start
        last = bisect_left(pieces, span.end, key=attrgetter("original_start")) - 1
        if first > last:
            return Span("", 0, 0)
        head, tail = pieces[first], pieces[last]
        start = head.start + head.is_copy * max(span.start - head.original_start, 0)
        end = tail.end - tail.is_copy * max(tail.original_end - span.end, 0)
        words = self.text[start:end]
        start += len(words) - len(words.lstrip())
        return Span.of(self.text, start, start + len(words.strip()))

    def back(self, span: Span) -> Span:
        """Return the slice of the original that a slice of the reading stands for."""
        start = self.before(span.start)
        return Span.of(self.original, start, max(start, self.after(span.end - 1)))

    def quote(self, span: Span) -> Span:
        """Like `back`, with the markup at its edges, so that `**Done:** all` stays balanced."""
        first, last = self._paragraph_at(span.start), self._paragraph_at(span.end - 1)
        exact = self.back(span)
        start = first.block.start if span.start <= first.start else self.after(span.start - 1)
        end = last.block.end if span.end >= last.end else self.before(span.end)
        # Take only adjacent markup, and not the timestamp of the cue before it.
        before = self.original[min(start, exact.start) : exact.start]
        after = self.original[exact.end : max(end, exact.end)]
        if first.block.is_row or not any(map(str.isspace, before)):
            exact = Span.of(self.original, exact.start - len(before), exact.end)
        if last.block.is_row or not any(map(str.isspace, after)):
            exact = Span.of(self.original, exact.start, exact.end + len(after))
        return exact

    def before(self, offset: int) -> int:
        """Where the character at `offset` begins in the original."""
        at = bisect_right(self._pieces, offset, key=attrgetter("end"))
        if at == len(self._pieces):
            return len(self.original)
        piece = self._pieces[at]
        return piece.original_start + piece.is_copy * max(offset - piece.start, 0)

    def after(self, offset: int) -> int:
        """Where the character at `offset` ends in the original."""
        at = bisect_right(self._pieces, offset, key=attrgetter("start"))
        if not at:
            return 0
        piece = self._pieces[at - 1]
        return piece.original_end - piece.is_copy * max(piece.end - offset - 1, 0)

    def paragraphs_in(self, start: int, end: int) -> list[Paragraph]:
        """Those that begin between two offsets of the original."""
        first, last = (
            bisect_left(self.paragraphs, at, key=attrgetter("block.start")) for at in (start, end)
        )
        return self.paragraphs[first:last]

    def sentences_in(self, paragraph: Paragraph, language: Language) -> list[Span]:
        """A row of a table is one sentence, whatever stops its cells have."""
        whole = Span.of(self.text, paragraph.start, paragraph.end)
        if paragraph.block.is_row or paragraph.block.kind is Kind.CODE:
            return [whole] if READABLE.search(whole.text) else []
        start = whole.start + len(paragraph.label)
        sentences = list(split_prose(self.text, start, whole.end, language))
        if not paragraph.label:
            return sentences
        # A turn with no words, such as "Tom: 👍", is still an answer.
        first_end = sentences[0].end if sentences else whole.end
        return [Span.of(self.text, whole.start, first_end), *sentences[1:]]

    def _paragraph_at(self, offset: int) -> Paragraph:
        at = bisect_right(self.paragraphs, offset, key=attrgetter("start"))
        return self.paragraphs[max(at - 1, 0)]


class _Writer:
    def __init__(self, original: str, *, spelled_out: bool) -> None:
        self.texts: list[str] = []
        self.pieces: list[_Piece] = []
        self._original = original
        self._spelled_out = spelled_out
        self._length = 0
        self._tells_time = False
        self._name_of = cache(lambda start, end, marks: words_in(original, Cell(start, end, marks)))

    def write(self, blocks: Sequence[Block]) -> list[Paragraph]:
        # The hour at which something was said is evidence. Minutes into a recording are noise.
        opens_at = next((each.time for each in blocks if each.time), "")
        self._tells_time = self._spelled_out and not is_elapsed(opens_at)
        paragraphs: list[Paragraph] = []
        for block in blocks:
            if paragraphs and paragraphs[-1].start < paragraphs[-1].end:
                gap = self._original[paragraphs[-1].block.end : block.start]
                self._add("\n\n" if _BLANK_LINE.search(gap) else "\n")
            self._add(self._opening(block))
            start = self._length
            label = self._row(block) if block.is_row else self._words(block)
            paragraphs.append(Paragraph(block, start, self._length, label))
        return paragraphs

    def _opening(self, block: Block) -> str:
        if block.kind is Kind.ITEM:
            return f"{'  ' * block.level}{block.label} "
        return f"[{block.time}] " if block.time and not self._spelled_out else ""

    def _words(self, block: Block) -> str:
        label = ""
        if block.kind in (Kind.TURN, Kind.FIELD):
            time = f"({block.time})" if block.time and self._tells_time else ""
            label = f"{block.label.replace(STEP, ', ')} {time}".strip()
        if label:
            label += ":"
            self._add(f"{label} ", block.start, block.start)
        self._copy(block)
        if block.kind is Kind.FIELD and self._spelled_out:
            self._close()
        return label

    def _row(self, row: Block) -> str:
        if self._spelled_out and row.kind is Kind.ROW:
            return self._spelled_row(row)
        previous, at = None, row.start
        for cell in row.cells:
            self._add("| ")
            at = self._cell(cell, at) if cell != previous else self._repeat(cell, at)
            previous = cell
            self._add("" if cell.start == cell.end else " ")
        self._add("|")
        return ""

    def _spelled_row(self, row: Block) -> str:
        """Write "Site: Millgate; Staff: 18." Two columns with no headings read "Staff: 18."."""
        first_text, label, at, said = len(self.texts), "", row.start, None
        for cell, heading in zip_longest(row.cells, row.headings[: len(row.cells)]):
            name = self._name(heading) if heading else ""
            name = "" if name.lower() in _GENERIC else name
            if not self._name(cell) or said == (cell, name):
                continue
            if said:
                self._add("; " if label or name or said[1] else ": ")
                label = label or "".join(self.texts[first_text:]).strip()
            if name:
                # At its first word, so that a quote of the 18 in `**18**` has the heading too.
                anchor = max(next(stated(self._original, cell), (at,))[0], at)
                self._add(f"{name}: ", anchor, anchor)
            at, said = self._cell(cell, at), (cell, name)
        if said:
            self._close()
        return label if len(label) <= 2 * _LONGEST_LABEL else ""

    def _cell(self, cell: Cell, at: int) -> int:
        """`at` is how far the original has been read. A merged cell may lie before that."""
        if cell.start < at:
            return self._repeat(cell, at)
        self._copy(cell)
        return cell.end if cell.start < cell.end else at

    def _repeat(self, cell: Cell, at: int) -> int:
        self._add(self._name(cell), at, at)
        return at

    def _name(self, cell: Cell) -> str:
        end = min(cell.end, cell.start + 4 * _LONGEST_LABEL)
        marks = tuple(mark for mark in cell.marks[:_LONGEST_LABEL] if mark.start < end)
        name: str = self._name_of(cell.start, end, marks)
        return name[:_LONGEST_LABEL]

    def _copy(self, within: Block | Cell) -> None:
        stretches = list(stated(self._original, within))
        while stretches and stretches[-1][2].isspace():
            stretches.pop()
        is_after_space = True
        for start, end, words in stretches:
            # "costs ~~5~~ 9" reads with one space.
            kept = words.lstrip() if is_after_space else words
            if kept:
                is_copy = len(words) == end - start
                self._add(kept, end - len(kept) if is_copy else start, end)
                is_after_space = kept[-1].isspace()

    def _close(self) -> None:
        if self.texts and self.texts[-1].rstrip()[-1:] not in (".", "!", "?"):
            self._add(".")

    def _add(self, words: str, start: int | None = None, end: int = 0) -> None:
        if words:
            if start is not None:
                self.pieces.append(_Piece(self._length, self._length + len(words), start, end))
            self.texts.append(words)
            self._length += len(words)
