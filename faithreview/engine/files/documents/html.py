"""Reads the text that a browser would show for an HTML file. Nothing is fetched or run."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from faithreview.engine.files import decoding
from faithreview.engine.files.documents import limits, prose
from faithreview.engine.text.documents import Document
from faithreview.engine.text.words import word_set

BLOCKS = word_set(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol option p pre section summary table tbody td textarea tfoot th thead tr ul"
)
UNSEEN = word_set(
    "annotation audio canvas datalist del desc head iframe metadata noembed noframes noscript rp "
    "rt script style template title video"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACE = re.compile(r"\s+")
_CONTAINER_TAG = re.compile(r"<(/?)(?:div|section|blockquote|ul|ol|dl|table)[\s>]", re.IGNORECASE)

_CHARSET = re.compile(
    rb"<(?:meta|\?xml)[^<>]*?(?:charset|encoding)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE
)
_CHARSET_REACH = 64 * 1024
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Browsers read these labels as a wider encoding, and pages rely on that. A page whose label can
# be read as ASCII is not in UTF-16, whatever it says.
_MEANT = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "utf-16": "utf-8",
}


def read(path: Path, _limit: int) -> Document:
    return Document.of(text_of(_decoded(path)))


def text_of(markup: str) -> str:
    _check_containers(markup)
    try:
        body = LexborHTMLParser(markup).body
    except SelectolaxError as error:
        # Any text at all is HTML of some kind, so only an allocation can fail.
        raise MemoryError from error
    if body is None:
        return ""
    limits.check_nesting(body, LexborNode.iter)
    # Some pages hide their whole body until a script has run.
    return prose.tidy(_contents(body))


def _decoded(path: Path) -> str:
    data = path.read_bytes()
    if not data.startswith(_MARKS) and (declared := _CHARSET.search(data, 0, _CHARSET_REACH)):
        with suppress(LookupError, UnicodeError):
            encoding = codecs.lookup(declared[1].decode()).name
            return data.decode(_MEANT.get(encoding, encoding))
    return decoding.read_text(path, len(data))


def _check_containers(markup: str) -> None:
    """Refuse absurd nesting before the parser, whose time grows with its square, is given it."""
    steps = (-1 if tag[1] else 1 for tag in _CONTAINER_TAG.finditer(markup))
    # A sloppy page leaves tags open that the parser would close, so this count runs high.
    limits.check_depth(max(accumulate(steps), default=0) // 20)


def _shown(node: LexborNode) -> Iterator[LexborNode]:
    for child in node.iter(include_text=True):
        if child.is_text_node or (child.is_element_node and not _is_hidden(child)):
            yield child


def _is_hidden(element: LexborNode) -> bool:
    attributes = element.attributes
    return (
        element.tag in UNSEEN
        or attributes.get("hidden", "until-found") != "until-found"
        or _HIDING_STYLE.search(attributes.get("style") or "") is not None
    )


def _contents(node: LexborNode, *, keep_lines: bool = False) -> str:
    return "".join([_text(child, keep_lines=keep_lines) for child in _shown(node)])


def _text(node: LexborNode, *, keep_lines: bool = False) -> str:
    if node.is_text_node:
        text = node.text_content or ""
        return text if keep_lines else _SPACE.sub(" ", text)
    match node.tag:
        case "br":
            return "\n"
        case "sup":
            return prose.raised(_contents(node))
        case "table":
            return prose.table(_rows(node))
        case "ol" | "ul":
            return prose.paragraph(prose.BREAK.join(_items(node)))
    text = _contents(node, keep_lines=keep_lines or node.tag == "pre")
    return prose.paragraph(text) if node.tag in BLOCKS else text


def _rows(node: LexborNode) -> Iterator[list[str]]:
    for child in _shown(node):
        if child.tag == "tr":
            yield [_contents(cell) for cell in _shown(child) if cell.is_element_node]
        elif child.tag in {"thead", "tbody", "tfoot"}:
            yield from _rows(child)
        else:
            yield [_text(child)]


def _items(listing: LexborNode) -> Iterator[str]:
    start = listing.attributes.get("start") or ""
    number = int(start) if re.fullmatch(r"\d{1,9}", start) else 1
    for child in _shown(listing):
        text = _text(child).strip()
        if child.tag == "li" and text:
            text = f"{number}. {text}" if listing.tag == "ol" else f"• {text}"
            number += 1
        yield text
