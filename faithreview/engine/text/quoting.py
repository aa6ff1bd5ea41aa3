"""Finds words that someone claims to have copied from a text."""

import re

from faithreview.engine.text.documents import Document
from faithreview.engine.text.spans import Span

_ALIKE = ("'‘’", '"“”', "-‐‑–—")
_PATTERN_OF = {mark: f"[{marks}]" for marks in _ALIKE for mark in marks}
_WRAPPING = ' \n"“”…'
# "rose 5" is no quote of "rose 50", nor "fair" of "unfair". Other scripts have no such edges.
_WORD_START = r"(?<![a-z0-9])(?<!\d[.,](?=\d))"
_WORD_END = r"(?![a-z0-9]|(?<=\d)[.,]\d)"


def locate(words: str, document: Document) -> Span | None:
    """Return the exact slice that `words` copies, or None when they are not in one of its parts.

    White space, letter case and the style of quotation marks and dashes may differ.
    """
    wanted = words.strip(_WRAPPING).removesuffix("...").split()
    if not any(map(str.isalnum, "".join(wanted))):
        return None
    body = r"\s+".join("".join(_PATTERN_OF.get(c) or re.escape(c) for c in word) for word in wanted)
    pattern = re.compile(_WORD_START + body + _WORD_END, re.IGNORECASE)
    matches = (pattern.search(document.text, *stretch) for stretch in document.stretches)
    return next((Span(found[0], *found.span()) for found in matches if found), None)


def locate_within(words: str, span: Span) -> Span | None:
    found = locate(words, Document(span.text))
    return found.shifted(span.start) if found else None
