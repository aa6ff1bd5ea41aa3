"""Writes paragraphs and tables as one Markdown text, and notes where each page begins in it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest

from faithreview.engine.files.documents import blocks, markdown, symbols
from faithreview.engine.files.documents.blocks import Run, Style
from faithreview.engine.files.documents.pdf.lines import Line, Phrase, as_one, body_size
from faithreview.engine.files.documents.pdf.paragraphs import BULLET, LEADER, Paragraph
from faithreview.engine.files.documents.pdf.table import Cell, Table
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.documents import Document, Page
from faithreview.engine.text.words import word_set

_HYPHENS = "-‐"
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]+)[-‐]([^\W\d_]+))")
_HEAD = re.compile(r"\b[^\W\d_]+(?=[-‐]$)")
_ALWAYS_HYPHENATED = word_set(
    "well self half twenty thirty forty fifty sixty seventy eighty ninety"
)
_CONJUNCTIONS = word_set("and or und oder")
_SHORTEST_HALF = 4
# In this many lines, a typesetter that divides words would have divided some that recur.
_LINES_TO_SHOW_A_HABIT = 100

# Chinese and Japanese have no spaces between words.
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
# A soft hyphen, a dash set close, or a slash within an address.
_CLOSE_END = re.compile("(?:\xad|\\S[–—/])$")
_NUMBER = re.compile(r"\d{1,3}[.)] ")
#: A noncharacter, which stands where a paragraph turns the page until its Markdown is written.
_TURN = "\ufdd0"
_LONGEST_HEADING = 160


def document(found: Sequence[Paragraph | Table], unread: dict[int, str]) -> Document:
    written = _Writer(found).pieces()
    text_of: dict[int, str] = dict.fromkeys(unread, "")
    number = 0
    for page, pieces in groupby(written, key=lambda piece: piece[0]):
        # A footnote follows the table that runs on from its page.
        number = max(number, page)
        text_of[number] = text_of.get(number, "") + "".join(text for _, text in pieces)
    texts, pages, length = [], [], 0
    for number, text in sorted(text_of.items()):
        # Each page is made canonical by itself, since doing so later would move the offsets.
        texts.append(canonical(f"|{text}\n|")[1:-2] if text else "")
        pages.append(Page(number, length, unread.get(number, "")))
        length += len(texts[-1])
    text = "".join(texts).rstrip()
    return Document(text, pages=tuple(replace(p, start=min(p.start, len(text))) for p in pages))


class _Writer:
    def __init__(self, found: Sequence[Paragraph | Table]) -> None:
        self._found = found
        paragraphs = [each for each in found if isinstance(each, list)]
        lines = [line for paragraph in paragraphs for line in paragraph]
        self._hyphens = Hyphens([line.text for line in lines])
        # Where tables hold all the text, a title must not pass for the body.
        prose = [line for each in paragraphs if not _may_be_heading(each) for line in each]
        rows = (row for each in found if isinstance(each, Table) for row in each.rows)
        cell_size = next((cell[0].size for row in rows for cell in row.cells if cell), 0)
        self._size = body_size(prose) or cell_size or body_size(lines)
        self._is_all_bold = bool(prose) and all(line.is_bold for line in prose)
        sizes = {round(each[0].size) for each in paragraphs if self._is_heading(each)}
        self._levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), 1)}
        self._indents: list[float] = []

    def pieces(self) -> Iterator[tuple[int, str]]:
        """Yield each stretch of text with its page."""
        for each in self._found:
            if isinstance(each, Table):
                self._indents = []
                yield from self._table(each)
            elif text := self._paragraph(each):
                numbers = [page for page, _ in groupby(line.page for line in each)]
                yield from zip(numbers, (text + markdown.BREAK).split(_TURN), strict=True)

    def _is_heading(self, lines: Paragraph) -> bool:
        is_bold = all(line.is_bold for line in lines) and not self._is_all_bold
        scale = lines[0].size / self._size
        return _may_be_heading(lines) and (scale > 1.15 or (is_bold and scale > 0.95))

    def _paragraph(self, lines: Paragraph) -> str:
        first = lines[0]
        texts = [as_one(line.phrases) for line in lines]
        turns = {at for at in range(1, len(lines)) if lines[at].page != lines[at - 1].page}
        heading = self._levels[round(first.size)] if self._is_heading(lines) else 0
        if heading or not (marker := _marker(first)):
            self._indents = []
            return blocks.Paragraph(list(self._runs(texts, turns)), heading).markdown()
        struck = frozenset(at - len(marker) for at in texts[0].struck)
        texts[0] = replace(texts[0], text=texts[0].text[len(marker) :], struck=struck)
        # An item that begins a new column has no parent there.
        is_near = self._indents and first.left < self._indents[-1] + 6 * first.size
        parents = [left for left in self._indents if is_near and left < first.left - first.size]
        self._indents = [*parents, first.left]
        shown = marker.strip() if marker[0].isdigit() else "-"
        runs = list(self._runs(texts, turns))
        return blocks.Paragraph(runs, marker=shown, depth=len(parents)).markdown()

    def _runs(self, lines: Sequence[Phrase], turns: Collection[int] = ()) -> Iterator[Run]:
        for at, (line, following) in enumerate(zip_longest(lines, lines[1:])):
            text = self._wrapped(line.text, following.text) if following else line.text
            if at in turns:
                yield Run(_TURN, Style.STRUCK if 0 in line.struck else Style.PLAIN)
            styles = (Style.STRUCK if n in line.struck else Style.PLAIN for n in range(len(text)))
            yield from map(Run, text, styles) if line.struck else [Run(text)]

    def _wrapped(self, line: str, following: str) -> str:
        if ends_in_hyphen(line):
            return self._hyphens.ending(line, following)
        is_unspaced = _UNSPACED.match(line[-1]) and _UNSPACED.match(following)
        return line if is_unspaced or _CLOSE_END.search(line) else f"{line} "

    def _cell(self, cell: Cell) -> str:
        return markdown.on_one_line(blocks.Paragraph(list(self._runs(cell))).markdown())

    def _table(self, table: Table) -> Iterator[tuple[int, str]]:
        rows = list(table.rows)
        while len(rows) > 2 and all(cell is rows[0].cells[0] for cell in rows[0].cells):
            yield table.page, self._cell(rows.pop(0).cells[0]) + markdown.BREAK
        texts = [[self._cell(cell) for cell in row.cells] for row in rows]
        is_marked = table.is_headed or (len(rows) > 1 and rows[0].is_bold and not rows[1].is_bold)
        count = 1 if table.is_headed else max(markdown.heading_rows(texts), is_marked)
        if not is_marked and {symbols.TICKED, symbols.UNTICKED} & set("".join(texts[0])):
            count = 0
        width = len(table.columns)
        for cells in (markdown.folded(texts[:count]), ["---"] * width):
            yield table.page, markdown.row(cells, width) + "\n"
        for row, cells in zip(rows[count:], texts[count:], strict=True):
            yield row.page, markdown.row(cells, width) + "\n"
        yield rows[-1].page, "\n"


def _may_be_heading(lines: Paragraph) -> bool:
    text = " ".join(line.text for line in lines)
    return (
        len(text) < _LONGEST_HEADING
        and lines[0].page == lines[-1].page
        and len(lines[0].phrases) < 3
        and not (
            text[-1] in ".,;。" or BULLET.match(text) or LEADER.search(text) or lines[0].turned_at
        )
        and any(map(str.isalpha, text))
    )


def _marker(line: Line) -> str:
    """Return the bullet or number that opens a list's item, with the space after it."""
    found = BULLET.match(line.text) or _NUMBER.match(line.text)
    # Word's second bullet is the letter "o", which is no word if it stands apart.
    if not found or (found[0] == "o " and line.phrases[0].text != "o"):
        return ""
    return found[0] if found.end() < len(line.text) else ""


class Hyphens:
    def __init__(self, lines: Sequence[str]) -> None:
        self._words = Counter(_WORD.findall("\n".join(lines).lower()))
        self._compounds = Counter(_COMPOUND.findall("\n".join(lines).lower()))
        breaks = [halves for pair in pairwise(lines) if (halves := _halves(*pair))]
        self._words.subtract(half.lower() for halves in breaks for half in halves)
        self._divides_words = len(lines) < _LINES_TO_SHOW_A_HABIT or any(
            self._words[(head + tail).lower()] > 0 for head, tail in breaks
        )

    def ending(self, line: str, following: str) -> str:
        """Return `line`, which ends in a hyphen, as it should stand before `following`."""
        halves = _halves(line, following)
        if halves is None:
            return line
        head, tail = (half.lower() for half in halves)
        closed, hyphenated = self._words[head + tail], self._compounds[head, tail]
        if closed > 0 or hyphenated:
            return line[:-1] if closed > hyphenated else line
        if tail in _CONJUNCTIONS and following.startswith(f"{tail} "):
            return f"{line} "
        is_chain = (
            following[len(tail) :].startswith(tuple(_HYPHENS)) or "-" in line.split()[-1][:-1]
        )
        is_name = halves[1][0].isupper() != halves[0][-1].isupper()
        is_real = is_name or self._is_compound(head, tail, is_chain=is_chain)
        return line if is_real or not self._divides_words else line[:-1]

    def _is_compound(self, head: str, tail: str, *, is_chain: bool) -> bool:
        if head in _ALWAYS_HYPHENATED:
            return True
        # In "state-of-/the-art" one known word is enough, but "long-estab-/lished" has none.
        if is_chain:
            return self._words[head] > 0 or self._words[tail] > 0
        return all(len(half) >= _SHORTEST_HALF and self._words[half] > 0 for half in (head, tail))


def ends_in_hyphen(line: str) -> bool:
    return line[-1] in _HYPHENS and line[-2:-1].isalnum()


def _halves(line: str, following: str) -> tuple[str, str] | None:
    if ends_in_hyphen(line) and (head := _HEAD.search(line)) and (tail := _WORD.match(following)):
        return head[0], tail[0]
    return None
