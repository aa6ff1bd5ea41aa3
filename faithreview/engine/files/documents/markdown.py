"""Reads Markdown by way of HTML, without losing words that only look like markup."""

import re
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from faithreview.engine.files import decoding
from faithreview.engine.files.documents import html, limits
from faithreview.engine.text.documents import Document
from faithreview.engine.text.lines import SPEAKER
from faithreview.engine.text.words import word_set

# Links and embedded pictures make a file longer than its text.
_ROOM_FOR_MARKUP = 5_000_000
_KNOWN_TAGS = html.BLOCKS | word_set(
    "a abbr b big br cite code col colgroup del em font i iframe img ins kbd mark picture q s samp "
    "script small source span strike strong style sub sup tt u var video wbr"
)
_TAG = re.compile(r"</?([A-Za-z][\w-]*)[^<>]*>")
# CommonMark would take a short footnote for the definition of a link, and hide it.
_FOOTNOTE = re.compile(r"^\[\^([^\]\s]+)\]:", re.MULTILINE)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"\s*:?-+:?\s*")
_FOOTNOTE_MARK = re.compile(r"\[\^([^\]\s]+)\]")


def read(path: Path, limit: int) -> Document:
    source = decoding.read_text(path, limit + _ROOM_FOR_MARKUP)
    # The parser drops what lies deeper than `maxNesting`, so that must be past our own limit.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 2})
    parser.enable(["table", "strikethrough"])
    tokens = parser.parse(_with_whole_rows(_FOOTNOTE.sub(r"\n\\[\1]", source)))
    for token in tokens:
        limits.check_depth(token.level)
        _keep_words(token)
    return Document.of(html.text_of(parser.renderer.render(tokens, parser.options, {})))


def _with_whole_rows(source: str) -> str:
    """Move a row's surplus cells into its last one, since the parser would drop them."""
    lines = source.splitlines()
    columns = 0
    for at, line in enumerate(lines):
        cells = _CELL_EDGE.split(line.strip().strip("|"))
        if "|" in line and all(map(_RULE.fullmatch, cells)):
            columns = len(cells)
        elif not line.strip():
            columns = 0
        elif 0 < columns < len(cells):
            surplus = r"\|".join(cells[columns - 1 :])
            lines[at] = "|".join(["", *cells[: columns - 1], surplus, ""])
    return "\n".join(lines)


def _keep_words(token: Token) -> None:
    children = token.children or []
    for child, following in zip(children, [*children[1:], None], strict=False):
        _keep_words(child)
        if child.type == "softbreak" and following and SPEAKER.match(following.content):
            child.type = "hardbreak"
    match token.type:
        case "image":
            token.type, token.content = "text", "".join(child.content for child in children)
        case "html_inline" | "html_block":
            token.content = _TAG.sub(_escaped_if_unknown, token.content)
        case "text":
            token.content = _FOOTNOTE_MARK.sub(r"[\1]", token.content)


def _escaped_if_unknown(tag: re.Match[str]) -> str:
    """Keep "List<String>" and "<your name>", which a browser would hide."""
    return tag[0] if tag[1].lower() in _KNOWN_TAGS else escape(tag[0])
