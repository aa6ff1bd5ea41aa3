"""Decides which changes to the file's paragraphs and rows make each fix."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, zip_longest

from faithreview.engine.editing import letters, units, word_xml
from faithreview.engine.editing.changes import Changes, Neighbour, NoPlaceError
from faithreview.engine.editing.runs import Piece
from faithreview.engine.editing.units import Pair, Unit
from faithreview.engine.editing.word_xml import Element
from faithreview.engine.files.documents import markdown
from faithreview.engine.files.documents.blocks import Block, Cell, Paragraph, Run, Style


def place(pairs: list[Pair], changes: Changes) -> None:
    placer = _Placer(pairs, changes)
    for at, pair in enumerate(pairs):
        try:
            placer.place(at)
        except NoPlaceError as error:
            raise units.unplaced(pair, str(error)) from error


class _Placer:
    def __init__(self, pairs: list[Pair], changes: Changes) -> None:
        self._pairs, self._changes = pairs, changes
        self._fixed = _fixed_paragraphs(pairs)
        self._within = {unit for parts in self._fixed.values() for _, unit in parts}
        #: The paragraph or row that the next new one follows.
        self._last: Element | None = None
        #: What each cell reads as in the last row that it was seen in.
        self._cells: dict[Cell, str] = {}

    def place(self, at: int) -> None:
        before, after = self._pairs[at]
        if before and (after or self._last is None):
            self._last = self._origin(before)
        if before and before.paragraph:
            if before.paragraph in self._fixed:
                self._paragraph(before.paragraph, self._fixed.pop(before.paragraph))
        elif before:
            self._row(before, after)
        elif after and after not in self._within:
            self._last = self._add(at, after)

    def _paragraph(self, paragraph: Paragraph, parts: list[Pair]) -> None:
        old, new = (
            markdown.BREAK.join(unit.words(paragraph) for unit in side if unit)
            for side in zip(*parts, strict=True)
        )
        reword([paragraph], old, new, self._changes)

    def _row(self, before: Unit, after: Unit | None) -> None:
        rows = [self._changes.elements[line.row.origin] for line in before.lines]
        if after is None:
            self._changes.delete_rows(rows)
            return
        width = len(before.lines[0].cells)
        if any(after.cells[width:]):
            raise NoPlaceError("its row has more cells than the table")
        texts = list(zip_longest(before.cells, after.cells, fillvalue=""))[:width]
        for column, (old, new) in enumerate(texts):
            cells = list(dict.fromkeys(line.cells[column] for line in before.lines))
            if column and cells[-1] is before.lines[-1].cells[column - 1]:
                if len(before.lines) == 1 and new != texts[column - 1][1]:
                    raise NoPlaceError("it gives two texts to one merged cell")
                continue
            elements = [self._changes.elements[origin] for origin in cells[-1].origins]
            own = next(
                (element for element in elements if rows[-1] in element.iterancestors()), None
            )
            if len(cells) > 1 or len(before.lines) > 1 or own is None or own is elements[0]:
                fresh = [cell for cell in cells if self._cells.get(cell, old) == old]
                reword(
                    [p for cell in fresh for p in _paragraphs(cell.blocks)], old, new, self._changes
                )
            elif self._cells.get(cells[0]) != new:
                # The row above is deleted, or no longer says the same, so the merge starts anew.
                self._changes.unmerge(own, letters.of(new))
            self._cells |= dict.fromkeys(cells, new)

    def _add(self, at: int, unit: Unit) -> Element:
        old = [(abs(n - at + 0.5), each) for n, (each, _) in enumerate(self._pairs) if each]
        nearest = [each for _, each in sorted(old, key=lambda pair: pair[0])]
        anchor = self._origin(nearest[0]) if self._last is None else self._last
        alike = (each for each in nearest if each.kind == unit.kind)
        tree = anchor.getroottree().getroot()
        model = next((u for u in alike if self._origin(u).getroottree().getroot() is tree), None)
        if unit.is_row:
            cells = [letters.of(cell) for cell in unit.cells]
            return self._changes.add_row(anchor, cells)
        like = model.paragraph if model else None
        level = len(unit.kind) if unit.kind.startswith("#") else 0
        return self._changes.add_paragraph(
            anchor,
            letters.of(unit.words(like or Paragraph([], heading=level))),
            like=self._origin(model) if model else None,
            heading=level,
            is_first=self._last is None,
        )

    def _origin(self, unit: Unit) -> Element:
        return self._changes.elements[(unit.paragraph or unit.lines[-1].row).origin]


def _fixed_paragraphs(pairs: list[Pair]) -> dict[Paragraph, list[Pair]]:
    """Gather each paragraph's parts, with the new units that stand within it or continue it."""
    parts: dict[Paragraph, list[Pair]] = {}
    last, added = None, list[Pair]()
    for before, after in [*pairs, (Unit(""), None)]:
        if before is None:
            added.append((None, after))
            continue
        if last and last.paragraph:
            is_within = before.paragraph is last.paragraph
            kept = parts[last.paragraph][-1][1]
            for pair in added:
                if not (is_within or (kept and pair[1] and _is_rest(pair[1], last, kept))):
                    break
                parts[last.paragraph].append(pair)
        if before.paragraph:
            parts.setdefault(before.paragraph, []).append((before, after))
        last, added = before, []
    return parts


def _is_rest(added: Unit, old: Unit, kept: Unit) -> bool:
    """Whether the new unit has the end of the old one, which a fix has divided in two."""
    ending = old.text[-20:]
    return added.kind == old.kind and added.text.endswith(ending) and not kept.text.endswith(ending)


def _paragraphs(blocks: list[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        else:
            yield from (p for row in block.rows for c in row.cells for p in _paragraphs(c.blocks))


def reword(paragraphs: list[Paragraph], old: str, new: str, changes: Changes) -> None:
    """Make the paragraphs that read as the Markdown `old` read as `new`."""
    if old == new:
        return
    if not paragraphs:
        raise NoPlaceError("the table has no such cell")
    text = _Text(paragraphs, old, changes)
    # From the end, so that cutting a run leaves the earlier offsets in it true.
    for start, end, added in reversed(letters.edits(text.shown, letters.of(new))):
        if gone := text.pieces(start, end):
            if any(map(_is_part_of_one_thing, gone)):
                raise NoPlaceError("it changes part of a formula or of a form's field")
            changes.replace(gone, added, text.nearest(range(start, end))[1])
        elif added:
            before = text.nearest(range(start - 1, -1, -1))
            after = text.nearest(range(end, len(text.shown)))
            changes.insert(added, before, after, changes.elements[paragraphs[0].origin])
    for paragraph in paragraphs:
        if paragraph.text:
            changes.delete_if_empty(changes.elements[paragraph.origin])


class _Text:
    """The letters that paragraphs show, and the elements that hold them."""

    def __init__(self, paragraphs: list[Paragraph], text: str, changes: Changes) -> None:
        self.shown = letters.of(text)
        self._elements = changes.elements
        self._runs = [run for each in paragraphs for run in [*each.runs, Run(" ")]][:-1]
        self._starts = list(accumulate((len(run.text) for run in self._runs), initial=0))
        self._places = letters.places(self.shown, "".join(run.text for run in self._runs))

    def pieces(self, start: int, end: int) -> list[Piece]:
        spans = [self._places[at] for at in range(start, end) if at in self._places]
        return list(self._between(spans[0][0], spans[-1][1])) if spans else []

    def nearest(self, offsets: range) -> Neighbour:
        found = ((each, self.shown[at].style) for at in offsets for each in self.pieces(at, at + 1))
        return next(found, (None, Style.PLAIN))

    def _between(self, start: int, end: int) -> Iterator[Piece]:
        for at in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            run, offset = self._runs[at], self._starts[at]
            if run.origin is not None:
                within = max(start - offset, 0), min(end - offset, len(run.text))
                yield Piece(self._elements[run.origin], *within, run.text, run.style)


def _is_part_of_one_thing(piece: Piece) -> bool:
    outside = piece.text[: piece.start] + piece.text[piece.end :]
    return word_xml.name(piece.leaf) != "t" and bool(markdown.tidy(outside))
