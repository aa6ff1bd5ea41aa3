"""Names what keeps a page from being read, so that none passes for blank."""

import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

import pypdf
import pypdfium2 as pdfium
from pypdfium2 import raw

from faithreview.engine.files.documents.pdf.lines import Line

SCANNED, PICTURES, DAMAGED, BAD_FONTS = "scanned", "only pictures", "damaged", "unreadable fonts"

_UNREADABLE = re.compile("[\ue000-\uf8ff\ufffd]")
#: What a page that is truly blank may hold. Anything else is noise.
_COMMANDS = re.compile(rb"[\t-\r -~]*")

# A scan may carry this much real text: a stamp, a running head, the scanner's name.
_MOST_STAMPED = 300
# Drawing each page of a scanned book would take minutes, so the first few speak for the rest.
_SCANS_DRAWN = 5
_LONG_SIDE = 1200
# Writing is sought in narrow strips, across which even a skewed line stays level.
_STRIP = 100
_WORD_HEIGHTS = range(4, 45)
_STROKES_IN_A_WORD = 7
_STROKE = re.compile(b"\x01+")
# How many strips of writing make a scan, where a picture fills the page and where none does.
_WORDS_ON_A_SCAN = 3
_WORDS_IN_A_FIGURE = 60


class Streams:
    """Checks the pages' compressed contents, of which PDFium draws what it can without a word."""

    def __init__(self, path: Path) -> None:
        logging.getLogger("pypdf").setLevel(logging.CRITICAL)
        try:
            self._pages: list[Any] = list(pypdf.PdfReader(path).pages)
        # PDFium opens files that pypdf cannot, such as some with a broken index.
        except Exception:  # noqa: BLE001
            self._pages = []

    def are_damaged(self, number: int, *, is_empty: bool) -> bool:
        if number > len(self._pages) or "/Contents" not in (page := self._pages[number - 1]):
            return False
        try:
            contents = page["/Contents"]
            streams = [
                each.get_object()
                for each in (contents if isinstance(contents, list) else [contents])
            ]
            if is_empty and "/XObject" in page.get("/Resources", {}):
                drawn = (each.get_object() for each in page["/Resources"]["/XObject"].values())
                streams += [each for each in drawn if each["/Subtype"] == "/Form"]
            data = b"".join(map(_unpacked, streams))
        except zlib.error:
            return True
        except Exception:  # noqa: BLE001 - a missing stream and each filter raise their own.
            # Where PDFium has found text, it has mended what pypdf could not.
            return is_empty
        return is_empty and not _COMMANDS.fullmatch(data)


def _unpacked(stream: Any) -> bytes:
    """Unpack strictly. pypdf, like PDFium, would return whatever comes before the damage."""
    filters = stream.get("/Filter", []) and stream["/Filter"]
    data: bytes = pypdf.generic.StreamObject.get_data(stream)
    for name in filters if isinstance(filters, list) else [filters]:
        if name == "/ASCII85Decode":
            data = pypdf.filters.ASCII85Decode.decode(data)
        elif name == "/FlateDecode" and data:
            data = (unpacker := zlib.decompressobj()).decompress(data)
            # Some programs leave out the checksum after a stream that is whole.
            if not (unpacker.eof or data.rstrip().endswith((b"ET", b"Q"))):
                raise zlib.error
        else:
            return b""
    return data


def of(page: pdfium.PdfPage, letters: pdfium.PdfTextPage, lines: list[Line], scans: int) -> str:
    """Name the page's problem, if any. `scans` pages before it were only pictures."""
    text = "".join(line.text for line in lines)
    if _is_illegible(text, letters):
        return BAD_FONTS
    width, height = page.get_size()
    if letters.count_chars() > _MOST_STAMPED or min(width, height) < 1:
        return ""
    kinds = {raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH}
    drawn = list(page.get_objects(filter=kinds if text else None))
    if not drawn:
        return ""
    pictures = [each for each in drawn if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    is_covered = sum(map(_area, pictures)) > width * height / 2
    if is_covered and scans >= _SCANS_DRAWN:
        return SCANNED
    rows = _ink(page, letters)
    sideways = [bytes(column) for column in zip(*rows, strict=True)]
    words = max(sum(_words(rows)), sum(_words(sideways)))
    if words >= (_WORDS_ON_A_SCAN if is_covered else _WORDS_IN_A_FIGURE):
        return SCANNED
    if (is_covered or not text) and not all(map(_can_be_drawn, pictures)):
        return DAMAGED
    if text or not (words or (pictures and any(map(any, rows)))):
        return ""
    return PICTURES if any(each.type in kinds for each in drawn) else BAD_FONTS


def _is_illegible(text: str, letters: pdfium.PdfTextPage) -> bool:
    if len(_UNREADABLE.findall(text)) > max(len(text) // 4, 4):
        return True
    # Where a font does not say what its shapes are, PDFium gives their numbers: "7KH" for "The".
    # Old TeX fonts do not say either, but their numbers are the right letters.
    count = letters.count_chars()
    sample = range(0, count, count // 200 + 1)
    guessed = [at for at in sample if raw.FPDFText_HasUnicodeMapError(letters, at)]
    small = sum(ord("a") <= raw.FPDFText_GetUnicode(letters, at) <= ord("z") for at in guessed)
    return len(guessed) > max(len(sample) / 3, 9) and small < len(guessed) / 3


def _can_be_drawn(picture: pdfium.PdfImage) -> bool:
    try:
        picture.get_bitmap().close()
    except pdfium.PdfiumError:
        return False
    return True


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
