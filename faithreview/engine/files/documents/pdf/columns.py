"""Puts columns in reading order. Most programs draw them so, but some draw across the page."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from faithreview.engine.files.documents.pdf.lines import Cell, Line

_FEWEST_ROWS = 3
_FEWEST_WORDS = 4


def in_order(page: list[Line]) -> Iterator[Line]:
    gutter = _gutter(page)
    if gutter is None:
        yield from page
        return
    for crosses, group in groupby(page, key=lambda line: _crosses(line, gutter)):
        lines = list(group)
        yield from lines if crosses else _column_by_column(lines, gutter)


def _gutter(page: list[Line]) -> float | None:
    """Find where a second column of prose begins, among lines that hold two or more."""
    split = [line.cells for line in page if len(line.cells) > 1]
    if len(split) < _FEWEST_ROWS:
        return None
    if not (_is_prose([row[0] for row in split]) and _is_prose([row[1] for row in split])):
        return None
    starts = sorted(row[1].left for row in split)
    return starts[len(starts) // 4] - 1


def _is_prose(cells: list[Cell]) -> bool:
    """Unlike a table's cells, a column's lines are long and run on into one another."""
    words = sum(len(cell.text.split()) for cell in cells)
    running_on = sum(
        cell.text[-1] not in ".!?" and below.text[0].islower() for cell, below in pairwise(cells)
    )
    return words >= _FEWEST_WORDS * len(cells) and running_on >= len(cells) / 3


def _crosses(line: Line, gutter: float) -> bool:
    return any(cell.left < gutter < cell.right for cell in line.cells)


def _column_by_column(lines: list[Line], gutter: float) -> Iterator[Line]:
    left: list[Line] = []
    right: list[Line] = []
    for line in lines:
        for is_left, cells in groupby(line.cells, key=lambda cell: cell.left < gutter):
            (left if is_left else right).append(replace(line, cells=tuple(cells)))
    yield from left
    # What lies to the right may be two columns again.
    yield from in_order(right) if left else right
