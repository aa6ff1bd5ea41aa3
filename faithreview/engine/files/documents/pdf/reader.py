"""Opens a PDF, and takes its pages through each step from lines to paragraphs."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from faithreview.engine.errors import InputError
from faithreview.engine.files.documents import limits
from faithreview.engine.files.documents.pdf import columns, margins, paragraphs, scans
from faithreview.engine.files.documents.pdf.extraction import lines_of
from faithreview.engine.files.documents.pdf.joining import joined
from faithreview.engine.files.documents.pdf.lines import Line
from faithreview.engine.text.documents import Document

_LOCKED = {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}
_UNREADABLE = re.compile("[\ue000-\uf8ff\ufffd]")
_OCR = "Run text recognition (OCR) on it first."
# Running heads count towards a first measure of the length, and are dropped later.
_ROOM_FOR_MARGINS = 200


def read(path: Path, limit: int) -> Document:
    try:
        with closing(pdfium.PdfDocument(path)) as pdf:
            pages = list(_read_pages(pdf, limit))
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(
                "The PDF is locked with a password. Save a copy without one."
            ) from error
        raise InputError("The PDF is damaged. Save or download it again.") from error
    if not any(pages):
        raise InputError(f"The PDF has no text: it is a scan, or holds only pictures. {_OCR}")
    lines = [line for page in margins.trimmed(pages) for line in columns.in_order(page)]
    return joined(paragraphs.of(lines))


def _read_pages(pdf: pdfium.PdfDocument, limit: int) -> Iterator[list[Line]]:
    if len(pdf) > limits.PAGES:
        raise InputError(f"The PDF has {len(pdf):,} pages, and the limit is {limits.PAGES:,}.")
    length = 0
    for number in range(1, len(pdf) + 1):
        with closing(_page(pdf, number)) as page, closing(page.get_textpage()) as letters:
            lines = lines_of(page, letters, number)
            if scans.is_scan(page, letters):
                raise InputError(
                    f"Page {number} of the PDF is a scan, with no text to read. {_OCR}"
                )
        text = "".join(line.text for line in lines)
        _check_legible(text, number)
        length += max(len(text) - _ROOM_FOR_MARGINS, 0)
        limits.check_length(length, limit)
        yield lines


def _page(pdf: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    if pdf.get_formtype() != raw.FORMTYPE_NONE:
        # What was typed into a form becomes text once it is flattened and the page loaded again.
        with closing(pdf[number - 1]) as page:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return pdf[number - 1]


def _check_legible(text: str, number: int) -> None:
    unreadable = len(_UNREADABLE.findall(text))
    if unreadable > max(len(text) // 4, 20):
        raise InputError(f"Page {number} of the PDF has fonts that cannot be read as text. {_OCR}")
