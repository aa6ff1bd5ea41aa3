"""Reads the body of a Word document as it stands with all tracked changes accepted.

python-docx is not used, because it passes over insertions, text boxes, content controls and notes.
"""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from faithreview.engine.errors import InputError
from faithreview.engine.files.documents import archive, prose
from faithreview.engine.text.documents import Document

# A fallback repeats its neighbour for older programs, and "rt" is a pronunciation guide.
_SKIPPED = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = frozenset({"0", "false", "off"})


def read(path: Path, _limit: int) -> Document:
    with archive.opened(path) as parts:
        main = next(iter(parts.linked("", "officeDocument").values()), "word/document.xml")
        notes = {
            (note.tag, note.get("id")): note
            for kind in ("footnotes", "endnotes")
            for name in parts.linked(main, kind).values()
            for note in parts.xml(name)
        }
        root = parts.xml(main)
    return Document.of(prose.tidy(_Writer(notes).whole(root)))


class _Writer:
    """Writes elements as text, holding back what would interrupt a sentence."""

    def __init__(self, notes: dict[tuple[str, str | None], Element]) -> None:
        self._notes = notes
        self._cited: list[Element] = []
        self._boxes: list[Element] = []

    def whole(self, root: Element) -> str:
        texts = [self._contents(root)]
        texts += (self._contents(note) for note in self._cited)
        return prose.BREAK.join(texts)

    def _contents(self, element: Element) -> str:
        return "".join([self._text(child) for child in element if child.tag not in _SKIPPED])

    def _text(self, element: Element) -> str:
        match element.tag:
            case "t":
                return element.text or ""
            case "r":
                return self._run(element)
            case "p":
                return self._paragraph(element)
            case "tbl":
                return prose.table(self._rows(element))
            case "f":
                return "/".join(filter(None, map(self._contents, element)))
            case "txbxContent" | "footnoteReference" | "endnoteReference":
                self._hold_back(element)
                return ""
            case "altChunk":
                raise InputError(
                    "The DOCX file holds text in another format. Open it in Word and save it again."
                )
        return _CHARACTERS.get(element.tag) or self._contents(element)

    def _hold_back(self, element: Element) -> None:
        key = (element.tag.removesuffix("Reference"), element.get("id"))
        if element.tag == "txbxContent":
            self._boxes.append(element)
        elif key in self._notes:
            self._cited.append(self._notes.pop(key))

    def _run(self, run: Element) -> str:
        hidden = run.find("rPr/vanish")
        if hidden is not None and hidden.get("val") not in _OFF:
            return ""
        text = self._contents(run)
        is_raised = run.find("rPr/vertAlign[@val='superscript']") is not None
        return prose.raised(text) if is_raised else text

    def _paragraph(self, paragraph: Element) -> str:
        text = self._contents(paragraph)
        boxes, self._boxes = self._boxes, []
        # Deleting the mark that ends a paragraph joins it to the next.
        if paragraph.find("pPr/rPr/del") is not None and not boxes:
            return text
        return prose.BREAK.join([text, *map(self._contents, boxes), ""])

    def _rows(self, table: Element) -> Iterator[list[str]]:
        for row in _nearest(table, "tr"):
            if row.find("trPr/del") is None:
                yield [self._contents(cell) for cell in _nearest(row, "tc")]


def _nearest(element: Element, tag: str) -> Iterator[Element]:
    """Find rows or cells, also inside content controls, but not those of a nested table."""
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _nearest(child, tag)
