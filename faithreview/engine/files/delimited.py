"""Reads CSV and its relatives."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice

from faithreview.engine.errors import InputError
from faithreview.engine.files import columns, limits
from faithreview.engine.files.rows import BadRow, Record

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_LINES_ABOVE_HEADER = 20


def records(lines: Iterator[str]) -> Iterator[Record | BadRow]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_LENGTH))
    head = list(islice(lines, _LINES_ABOVE_HEADER))
    hint = _EXCEL_HINT.fullmatch(head[0]) if head else None
    if hint:
        del head[0]
    at, delimiter = _find_header(head, hint[1] if hint else _DELIMITERS)
    names = _header(_cells(head[at], delimiter))
    for number, cells in enumerate(_rows(chain(head[at + 1 :], lines), delimiter), at + 2):
        if cells is None:
            yield BadRow(number, "a quotation mark is not closed, or not doubled inside a cell")
        elif any(cell.strip() for cell in cells[len(names) :]):
            cause = f"it has {len(cells)} cells under {len(names)} headers"
            yield BadRow(number, f"{cause}; a cell that holds “{delimiter}” needs quotation marks")
        elif any(cell.strip() for cell in cells):
            padded = chain(cells, [""] * len(names))
            yield Record(number, dict(zip(names, padded, strict=False)))


def _find_header(head: list[str], delimiters: str) -> tuple[int, str]:
    """Return the line and delimiter that give the most known names. Sniffing fails on prose."""
    choices = [
        (at, delimiter) for at, line in enumerate(head) if line.strip() for delimiter in delimiters
    ]
    if not choices:
        raise InputError("The file is empty.")

    def fit(choice: tuple[int, str]) -> tuple[int, int, int]:
        cells = _cells(head[choice[0]], choice[1])
        return columns.count_known(cells), -choice[0], len(cells)

    return max(choices, key=fit)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _header(cells: list[str]) -> tuple[str, ...]:
    names = [cell.strip() or f"column {at}" for at, cell in enumerate(cells, 1)]
    try:
        columns.match(tuple(names))
    except InputError as error:
        raise InputError(f"The header cannot be used: {error}.") from error
    repeated = {name for name, count in Counter(names).items() if count > 1}
    return tuple(f"{name} ({at})" if name in repeated else name for at, name in enumerate(names, 1))


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str] | None]:
    """Yield each row's cells, or None for a row whose quotation marks are broken.

    An unclosed quotation mark swallows the lines after it, so those are read a second time.
    """
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                taken.clear()
                yield cells
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            yield None
        else:
            return
