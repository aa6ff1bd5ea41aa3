"""Makes tracked changes in a Word document. A clean file is one in which these are accepted."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import deepcopy
from itertools import groupby
from typing import Any

from faithreview.engine.editing import looks, runs
from faithreview.engine.editing import word_xml as xml
from faithreview.engine.editing.accepting import accept
from faithreview.engine.editing.letters import Letter
from faithreview.engine.editing.runs import Piece
from faithreview.engine.editing.word_xml import Element
from faithreview.engine.files.documents.blocks import SHIFTED, Style

_OWN_PARAGRAPH = "\n\n"
_STAYS_SHIFTED = re.compile(r"[⁰¹²³⁴-₎,]+|[^\W\d⁰¹²³⁴-₎]+")
# A paragraph whose words are deleted stays for the sake of these.
_WORTH_KEEPING = ("drawing", "pict", "object", "sectPr", "footnoteReference", "endnoteReference")
_WRITTEN = ("t", "sym", "oMath")


class NoPlaceError(Exception):
    """Says why a change cannot be made."""


#: The nearest letter on one side, if there is one, and how it is emphasised.
Neighbour = tuple[Piece | None, Style]


class Changes:
    def __init__(self, elements: Mapping[Any, Element], author: str, date: str) -> None:
        #: For each element that the reader saw, the one to change.
        self.elements = elements
        self._signature = {"author": author, "date": date}
        self._roots = [each for each in elements.values() if each.getparent() is None]
        ids = (
            str(value)
            for each in elements.values()
            for key, value in each.items()
            if key[-3:] == "}id"
        )
        self._last_id = max((int(each) for each in ids if each.isdecimal()), default=0)
        self._marks: list[Element] = []
        self._deleted_notes: list[Element] = []

    def replace(self, gone: list[Piece], added: list[Letter], shown: Style) -> None:
        cut = [runs.isolated(piece) for piece in reversed(gone)][::-1]
        if added:
            shift = _STAYS_SHIFTED.match("".join(letter.text for letter in added))
            count = shift.end() if shift and all(piece.style & SHIFTED for piece in gone) else 0
            # Words that replace a link's first word and the next belong to no link.
            is_inside = runs.link_of(cut[0]) is runs.link_of(cut[-1])
            place = cut[-1] if is_inside else runs.outermost(cut[-1], forward=True)
            look = looks.of(cut[0], gone[0], leaves_link=not is_inside)
            if added[count:]:
                self._insert(place, added[count:], look, shown)
            if count:
                level = [Letter(unicodedata.normalize("NFKC", c), s) for c, s in added[:count]]
                self._insert(
                    place, level, looks.of(cut[0], gone[0]._replace(style=Style.PLAIN)), shown
                )
        for run in cut:
            self._delete(run)

    def insert(
        self, added: list[Letter], before: Neighbour, after: Neighbour, empty: Element
    ) -> None:
        """Add letters between two others, or else to the paragraph that is `empty`."""
        piece, shown = before if before[0] else after
        if piece is None:
            empty.append(self._inserted(empty, added, looks.usual_in(empty), Style.PLAIN))
            return
        forward = piece is before[0]
        run = runs.isolated(piece if forward else piece._replace(start=0))
        place = runs.outermost(run, forward=forward)
        look = looks.of(run, piece, leaves_link=runs.link_of(place) is not runs.link_of(run))
        self._insert(place, added, look, shown, forward=forward)

    def add_paragraph(
        self,
        anchor: Element,
        added: list[Letter],
        like: Element | None,
        heading: int,
        *,
        is_first: bool,
    ) -> Element:
        paragraph = self._paragraph(anchor, added, like)
        if heading and like is None:
            xml.properties(paragraph).append(xml.make(anchor, "outlineLvl", val=str(heading - 1)))
        table = xml.around(anchor, "tbl") if xml.name(anchor) == "tr" else None
        beside = anchor if table is None else table
        (beside.addprevious if is_first else beside.addnext)(paragraph)
        self._mark_end(paragraph, "ins")
        return paragraph

    def add_row(self, anchor: Element, texts: list[list[Letter]]) -> Element:
        cells = xml.find(anchor, "tc")
        if not cells or any(texts[len(cells) :]):
            raise NoPlaceError("it is not a row of the table above it")
        row = xml.make(anchor, "tr")
        anchor.addnext(row)
        row.extend(xml.formatting_of(anchor))
        for like, added in zip(cells, [*texts, *[[]] * len(cells)], strict=False):
            row.append(cell := xml.make(anchor, "tc"))
            paragraph = self._paragraph(anchor, added, next(xml.within(like, "p"), None))
            cell.extend([*xml.formatting_of(like), paragraph])
            self._mark_end(paragraph, "ins")
        xml.properties(row).append(self._mark(anchor, "ins"))
        return row

    def delete_rows(self, rows: Iterable[Element]) -> None:
        for row in rows:
            settings = xml.properties(row)
            settings.insert(
                len(settings) - len(xml.find(settings, "trPrChange")), self._mark(row, "del")
            )
            for paragraph in list(xml.within(row, "p")):
                self._delete_contents(paragraph)
                self._mark_end(paragraph, "del")

    def unmerge(self, cell: Element, added: list[Letter]) -> None:
        """Make a cell that continues the one above begin anew, with text of its own."""
        settings = xml.properties(cell)
        if not xml.find(settings, "tcPrChange"):
            change = self._mark(cell, "tcPrChange")
            change.append(deepcopy(settings))
            settings.append(change)
        xml.set_property(settings, xml.make(cell, "vMerge", val="restart"))
        self.insert(added, (None, Style.PLAIN), (None, Style.PLAIN), next(xml.within(cell, "p")))

    def delete_if_empty(self, paragraph: Element) -> None:
        """Delete a paragraph that has lost its last word, unless a cell or a picture needs it."""
        self._delete_empty_fields(paragraph)
        if runs.has(paragraph, *_WRITTEN, "checkBox", "ddList", *_WORTH_KEEPING) or any(
            xml.attribute(each, "type") == "page" for each in xml.within(paragraph, "br")
        ):
            return
        holder = xml.parent(paragraph)
        if xml.name(holder) in {"footnote", "endnote"} and not runs.has(holder, *_WRITTEN):
            self._delete_note(holder)
        following, earlier = (
            _block_beside(paragraph, forward=True),
            _block_beside(paragraph, forward=False),
        )
        if "p" in (following, earlier) or following == "tbl" != earlier:
            self._delete_contents(paragraph)
            self._mark_end(paragraph, "del")

    def finish(self, *, keep_tracked: bool) -> None:
        boxes = {xml.around(mark, "txbxContent") for mark in self._marks}
        if not keep_tracked:
            for mark in self._marks:
                accept(mark)
            xml.remove(*self._deleted_notes)
        # A text box is stored twice, the second time for older programs.
        for box in boxes:
            if box is not None and (both := xml.around(box, "AlternateContent")) is not None:
                copies = list(xml.within(both, "txbxContent"))
                if (fallback := copies.index(box) + len(copies) // 2) < len(copies):
                    copies[fallback][:] = list(deepcopy(box))
        self._renumber_copies()

    def _mark(self, beside: Element, kind: str) -> Element:
        self._last_id += 1
        self._marks.append(xml.make(beside, kind, None, id=str(self._last_id), **self._signature))
        return self._marks[-1]

    def _mark_end(self, paragraph: Element, kind: str) -> None:
        settings = xml.properties(xml.properties(paragraph))
        if not xml.find(settings, kind):
            xml.set_property(settings, self._mark(paragraph, kind))

    def _renumber_copies(self) -> None:
        """Cutting someone's insertion in two has given both halves its id."""
        seen: Counter[str | None] = Counter()
        for root in self._roots:
            for each in xml.within(root, *xml.INSERTED, *xml.DELETED, "rPrChange"):
                seen[number := xml.attribute(each, "id")] += 1
                if seen[number] > 1 and number is not None:
                    self._last_id += 1
                    each.set(xml.qualified(each, "id"), str(self._last_id))

    def _paragraph(self, beside: Element, added: list[Letter], like: Element | None) -> Element:
        paragraph = xml.make(beside, "p")
        paragraph.extend([] if like is None else xml.formatting_of(like))
        if added:
            look = [] if like is None else looks.usual_in(like)
            paragraph.append(self._inserted(beside, added, look, Style.PLAIN))
        return paragraph

    def _insert(
        self,
        place: Element,
        added: list[Letter],
        look: list[Element],
        shown: Style,
        *,
        forward: bool = True,
    ) -> None:
        text = "".join(letter.text for letter in added)
        head, is_divided, _ = text.partition(_OWN_PARAGRAPH)
        # Someone else's insertion may yet be rejected, so it must not hold ours.
        holder = xml.parent(place)
        while xml.name(holder) in xml.INSERTED or (is_divided and xml.name(holder) != "p"):
            if (edge := place.getnext() if forward else place) is not None:
                rest = xml.cut_before(edge)
                holder = holder if forward else rest
            place, holder = holder, xml.parent(holder)
        inserted = self._inserted(place, added[: len(head)], look, shown)
        (place.addnext if forward else place.addprevious)(inserted)
        if is_divided:
            if rest_added := added[len(head) + len(_OWN_PARAGRAPH) :]:
                self._insert(inserted, rest_added, look, shown)
            self._divide(inserted)

    def _divide(self, last: Element) -> None:
        """End a paragraph after `last`. As in Word, the second half keeps the old end."""
        paragraph = xml.parent(last)
        first = xml.make(last, "p")
        paragraph.addprevious(first)
        moved = [
            each for each in list(paragraph)[: paragraph.index(last) + 1] if xml.name(each) != "pPr"
        ]
        first.extend([*xml.formatting_of(paragraph), *moved])
        self._mark_end(first, "ins")

    def _inserted(
        self, beside: Element, added: list[Letter], look: list[Element], shown: Style
    ) -> Element:
        """Make runs that look like another, whose emphasis is `shown`, but for their own."""
        inserted = self._mark(beside, "ins")
        for style, alike in groupby(added, lambda letter: letter.style):
            inserted.append(run := xml.make(beside, "r"))
            run.append(looks.emphasised(xml.make(beside, "rPr"), look, shown, style))
            for text in filter(None, re.split("(\n)", "".join(letter.text for letter in alike))):
                run.append(xml.make(beside, "br") if text == "\n" else xml.make(beside, "t", text))
        return inserted

    def _delete(self, element: Element) -> None:
        """Delete a run, a formula or a control. The run that ends a field takes the field along."""
        if xml.name(element) == "sdt":
            self._delete_contents(element)
            return
        for each in filter(runs.is_live, runs.field_ending_at(element) or [element]):
            each.addprevious(mark := self._mark(each, "del"))
            mark.append(each)
            for old, new in (("t", "delText"), ("instrText", "delInstrText")):
                for text in xml.find(each, old):
                    text.tag = xml.qualified(text, new)

    def _delete_contents(self, holder: Element) -> None:
        for each in list(xml.within(holder, "oMath", "r")):
            if not xml.find(each, "commentReference") and not xml.find(each, "fldChar"):
                self._delete(each)
        self._delete_empty_fields(holder)

    def _delete_empty_fields(self, holder: Element) -> None:
        """Word would fill them again, and a link would keep its address."""
        for field in runs.fields_in(holder):
            was_written = any(xml.find(run, "delText") for run in field)
            if was_written and not any(runs.live(run, *_WRITTEN) for run in field):
                self._delete(field[-1])

    def _delete_note(self, note: Element) -> None:
        for root in self._roots:
            for mark in list(xml.within(root, f"{xml.name(note)}Reference")):
                if xml.attribute(mark, "id") == xml.attribute(note, "id"):
                    self._delete(runs.isolated(Piece(mark)))
        self._delete_contents(note)
        self._deleted_notes.append(note)


def _block_beside(paragraph: Element, *, forward: bool) -> str:
    """Name the nearest block that is not deleted."""
    blocks = paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt", preceding=not forward)
    return next((xml.name(each) for each in blocks if not xml.find(each, "pPr/rPr/del")), "")
