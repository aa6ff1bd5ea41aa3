"""Tells a page whose words are only a picture from a page that is blank or shows a figure."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium
from pypdfium2 import raw

# A scan may carry this much real text: a stamp, a running head, the scanner's name.
_MOST_STAMPED = 300
_LONG_SIDE = 1200
# Writing is sought in narrow strips, across which even a skewed line stays level.
_STRIP = 100
_WORD_HEIGHTS = range(4, 45)
_STROKES_IN_A_WORD = 7
_STROKE = re.compile(b"\x01+")
# How many strips of writing make a scan, where a picture fills the page and where none does.
_WORDS_ON_A_SCAN = 3
_WORDS_IN_A_FIGURE = 60


def is_scan(page: pdfium.PdfPage, letters: pdfium.PdfTextPage) -> bool:
    width, height = page.get_size()
    if letters.count_chars() > _MOST_STAMPED or min(width, height) < 1:
        return False
    drawn = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    if not drawn:
        return False
    covered = sum(_area(item) for item in drawn if item.type == raw.FPDF_PAGEOBJ_IMAGE)
    enough = _WORDS_ON_A_SCAN if covered > width * height / 2 else _WORDS_IN_A_FIGURE
    rows = _ink(page, letters)
    sideways = [bytes(column) for column in zip(*rows, strict=True)]
    return max(sum(_words(rows)), sum(_words(sideways))) >= enough


def _area(picture: pdfium.PdfObject) -> float:
    area = 1.0
    while picture is not None:
        matrix = picture.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        picture = picture.container
    return area


def _ink(page: pdfium.PdfPage, letters: pdfium.PdfTextPage) -> list[bytes]:
    """Draw the page without its real text, as rows with 1 for ink and 0 for paper."""
    with closing(page.render(scale=_LONG_SIDE / max(page.get_size()), grayscale=True)) as bitmap:
        pixels, stride, width = bytearray(bitmap.buffer), bitmap.stride, bitmap.width
        sample = sorted(pixels[::97])
        paper = sample[len(sample) // 2]
        to_pixels = bitmap.get_posconv(page).to_bitmap
        for index in range(letters.count_rects()):
            left, bottom, right, top = letters.get_rect(index)
            corners = to_pixels(left - 2, top + 2), to_pixels(right + 2, bottom - 2)
            (x0, x1), (y0, y1) = map(sorted, zip(*corners, strict=True))
            x0, x1 = max(x0, 0), min(x1, width)
            for y in range(max(y0, 0), min(y1, bitmap.height)):
                pixels[y * stride + x0 : y * stride + max(x0, x1)] = bytes([paper]) * (x1 - x0)
    ink = bytes(pixels).translate(bytes(abs(shade - paper) > 60 for shade in range(256)))
    return [ink[start : start + width] for start in range(0, len(ink), stride)]


def _words(rows: list[bytes]) -> Iterator[bool]:
    """For each band of ink between clear paper, tell whether it has the look of writing."""
    for left in range(0, len(rows[0]), _STRIP):
        strokes = (len(_STROKE.findall(row, left, left + _STRIP)) for row in rows)
        # One stroke may be a rule or the scanner's shadow, running past every line.
        for is_inked, group in groupby(strokes, key=lambda count: count > 1):
            band = list(group)
            yield is_inked and len(band) in _WORD_HEIGHTS and max(band) >= _STROKES_IN_A_WORD
