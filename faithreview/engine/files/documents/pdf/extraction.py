"""Asks PDFium for the lines of a page, in the order in which they were drawn."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from ctypes import create_string_buffer
from dataclasses import replace
from itertools import pairwise
from math import atan2, cos, hypot, sin

import pypdfium2 as pdfium
from pypdfium2 import raw

from faithreview.engine.files.documents import prose
from faithreview.engine.files.documents.pdf.lines import Cell, Line

# PDFium writes \x02 in place of a hyphen and the line end after it.
_RUN = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_WORD = re.compile(r"\S+")
_DIGITS = re.compile(r"[0-9]+")
_BOLD = re.compile(rb"bold|black|heavy|-medi|cmbx", re.IGNORECASE)
_REPAIRS = str.maketrans(
    dict.fromkeys([*range(0x20), 0xFFFE, 0xFFFF], "\ufffd")
    | {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
    # Word draws its bullets from the private ranges of the Symbol and Wingdings fonts.
    | dict.fromkeys([0xF0B7, 0xF0A7, 0xF0D8, 0xF0FC], "•")
    | {0x02: "-"}
)
#: The widest gap between two words of one cell, as a multiple of the font's size.
_WIDEST_SPACE = 1.3
#: How far a superscript stands above the baseline at least, in the same measure.
_RISE = 0.2


def lines_of(page: pdfium.PdfPage, letters: pdfium.PdfTextPage, number: int) -> list[Line]:
    text, ruler = _text(letters), _Ruler(page, letters)
    lines: list[Line] = []
    for run in _RUN.finditer(text):
        line = ruler.line(list(_WORD.finditer(text, *run.span())), number)
        # PDFium also ends a line at a superscript or a subscript.
        if lines and line.is_beside(lines[-1]) and line.left > lines[-1].right - line.size:
            line = _continued(lines.pop(), line)
        lines.append(line)
    return lines


def _text(letters: pdfium.PdfTextPage) -> str:
    """Return the page's text, such that its offsets are PDFium's own indices."""
    text: str = letters.get_text_range()
    if len(text) == letters.count_chars():
        return text.replace("\ufffe", "\x02")
    # That quick way skips some characters and pairs up surrogates.
    codes = (raw.FPDFText_GetUnicode(letters.raw, at) for at in range(letters.count_chars()))
    return "".join([chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes])


class _Ruler:
    """Measures the letters of a page along the line at hand, however that is turned."""

    def __init__(self, page: pdfium.PdfPage, letters: pdfium.PdfTextPage) -> None:
        self._letters = letters.raw
        self._page_box = page.get_bbox()
        self._box = raw.FS_RECTF()
        self._cos, self._sin = 1.0, 0.0

    def line(self, words: list[re.Match[str]], page: int) -> Line:
        typical = self._typical(words)
        matrix = self._matrix(typical)
        angle = atan2(matrix.b, matrix.a)
        self._cos, self._sin = cos(angle), sin(angle)
        left, bottom, right, top = self._page_box
        edges = [self._down(x, y) for x in (left, right) for y in (bottom, top)]
        size, baseline = self._size(typical), self._baseline(typical)
        cells = [self._cell(word, ceiling=baseline - _RISE * size) for word in words]
        return Line(
            cells=(_as_one(cells, " "),) if _is_stretched(cells) else tuple(_merged(cells, size)),
            page=page,
            y=baseline - min(edges),
            page_height=max(edges) - min(edges),
            size=size,
            is_bold=self._is_bold(words[0].start()) and self._is_bold(words[-1].start()),
        )

    def _typical(self, words: list[re.Match[str]]) -> int:
        """Pick a letter in the line's main font, rather than in a bullet, a mark or some code."""
        sample = [word for word in words if len(word[0]) > 1] or words
        starts = [word.start() for word in sample[:: len(sample) // 4 + 1]]
        return sorted(starts, key=self._size)[len(starts) // 2]

    def _cell(self, word: re.Match[str], *, ceiling: float) -> Cell:
        ends = (*self._extent(word.start()), *self._extent(word.end() - 1))
        text = word[0]
        # An exponent or a footnote's mark must not merge with the figure before it.
        for digits in _DIGITS.finditer(text):
            for at in reversed(range(*digits.span())):
                if self._baseline(word.start() + at) > ceiling:
                    break
                text = text[:at] + prose.raised(text[at]) + text[at + 1 :]
        return Cell(text, min(ends), max(ends))

    def _extent(self, at: int) -> tuple[float, float]:
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._letters, at, box)
        return (
            box.left * self._cos + box.bottom * self._sin,
            box.right * self._cos + box.top * self._sin,
        )

    def _down(self, x: float, y: float) -> float:
        return x * self._sin - y * self._cos

    def _baseline(self, at: int) -> float:
        matrix = self._matrix(at)
        return self._down(matrix.e, matrix.f)

    def _size(self, at: int) -> float:
        matrix = self._matrix(at)
        size: float = raw.FPDFText_GetFontSize(self._letters, at)
        return max(abs(size) * hypot(matrix.c, matrix.d), 1.0)

    def _matrix(self, at: int) -> raw.FS_MATRIX:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._letters, at, matrix)
        return matrix

    def _is_bold(self, at: int) -> bool:
        font = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._letters, at, font, len(font), None)
        return _BOLD.search(font.value) is not None


def _is_stretched(words: list[Cell]) -> bool:
    """Whether the gaps, however wide, are all alike, as in justified prose."""
    gaps = [_gap(*pair) for pair in pairwise(words)]
    is_even = len(gaps) > 1 and max(gaps) < 1.15 * min(gaps)
    return is_even and sum(word.text[0].isalpha() for word in words) > len(words) / 2


def _merged(words: Iterable[Cell], size: float) -> Iterator[Cell]:
    group: list[Cell] = []
    for word in words:
        if group and _gap(group[-1], word) > _WIDEST_SPACE * size:
            yield _as_one(group, " ")
            group = []
        group.append(word)
    yield _as_one(group, " ")


def _continued(line: Line, rest: Line) -> Line:
    main = max(line, rest, key=lambda piece: len(piece.text))
    last, first = line.cells[-1], rest.cells[0]
    if rest.y < line.y - _RISE * line.size:
        first = replace(first, text=prose.raised(first.text))
    middle = tuple(_merged([last, first], main.size))
    if _gap(last, first) < 0.15 * main.size:
        middle = (_as_one([last, first], ""),)
    return replace(main, cells=line.cells[:-1] + middle + rest.cells[1:])


def _gap(one: Cell, other: Cell) -> float:
    return max(other.left - one.right, one.left - other.right)


def _as_one(cells: list[Cell], separator: str) -> Cell:
    text = separator.join([cell.text for cell in cells]).translate(_REPAIRS)
    # PDFium gives a character beyond the basic plane as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Cell(text, min(cells[0].left, cells[-1].left), max(cells[0].right, cells[-1].right))
