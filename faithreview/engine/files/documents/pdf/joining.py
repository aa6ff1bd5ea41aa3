"""Writes paragraphs of lines as one text, and notes where each page begins in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from faithreview.engine.files.documents import prose
from faithreview.engine.files.documents.pdf.hyphens import Hyphens, ends_in_hyphen
from faithreview.engine.files.documents.pdf.paragraphs import Paragraph, is_row
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.documents import Document, Page

# Chinese and Japanese have no spaces between words.
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
# A soft hyphen, a dash set close, or a slash within an address.
_CLOSE_END = re.compile("(?:\xad|\\S[–—/])$")


def joined(paragraphs: Sequence[Paragraph]) -> Document:
    texts: list[str] = []
    pages: list[Page] = []
    length = 0
    for number, pieces in groupby(_pieces(paragraphs), key=lambda piece: piece[0]):
        written = "".join(text for _, text in pieces)
        # Each page is made canonical by itself, since doing so later would move the offsets.
        if text := canonical(prose.tidy(written)):
            pages.append(Page(number, length))
            texts.append(text + written[len(written.rstrip()) :][:2])
            length += len(texts[-1])
    return Document("".join(texts).rstrip(), pages=tuple(pages))


def _pieces(paragraphs: Sequence[Paragraph]) -> Iterator[tuple[int, str]]:
    """Yield each line's page, and its text with whatever parts it from the next line."""
    hyphens = Hyphens([line.text for paragraph in paragraphs for line in paragraph])
    for paragraph, after in zip(paragraphs, [*paragraphs[1:], []], strict=False):
        for line, following in pairwise(paragraph):
            yield line.page, _wrapped(line.text, following.text, hyphens)
        last = paragraph[-1]
        if _is_table_row(paragraph):
            row = prose.row([cell.text for cell in last.cells])
            yield last.page, row + ("\n" if _is_table_row(after) else prose.BREAK)
        else:
            yield last.page, last.text + prose.BREAK


def _is_table_row(paragraph: Paragraph) -> bool:
    return len(paragraph) == 1 and is_row(paragraph[0])


def _wrapped(line: str, following: str, hyphens: Hyphens) -> str:
    if ends_in_hyphen(line):
        return hyphens.ending(line, following)
    is_close = _CLOSE_END.search(line) or (_UNSPACED.match(line[-1]) and _UNSPACED.match(following))
    return line if is_close else f"{line} "
