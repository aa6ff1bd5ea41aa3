"""Finds the header in rows of cells, for every format that has rows of cells."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat

from faithreview.engine.files import limits, names
from faithreview.engine.text.canonical import canonical

#: A row's number, and its cells.
Line = tuple[int, Sequence[object]]

_ROWS_SEARCHED = 30
_LONGEST_NAME = 300
_FEWEST_KNOWN = 2
_LONGEST_UNKNOWN_NAME = 80


@dataclass(frozen=True, slots=True)
class Header:
    #: The records start after this row.
    number: int
    names: tuple[str, ...]
    #: Higher for the likelier reading of one text: known names, rows as wide, and the width.
    fit: tuple[int, int, int] = (0, 0, 0)

    def values(self, cells: Sequence[object]) -> dict[str, object]:
        values = dict(zip(self.names, chain(cells, repeat("")), strict=False))
        for at in range(len(self.names), len(cells)):
            if is_filled(cells[at]):
                values.setdefault(f"column {at + 1}", cells[at])
        return values

    def is_above(self, line: Line) -> bool:
        """Whether `line` is a record. Files that were joined end to end repeat their header."""
        number, cells = line
        repeats = len(self.names) > 1 and all(
            isinstance(cell, str) and cell.strip(" \ufeff") == name
            for cell, name in zip(chain(cells, repeat(None)), self.names, strict=False)
        )
        return number > self.number and any(map(is_filled, cells)) and not repeats


def is_filled(cell: object) -> bool:
    return bool(cell and not cell.isspace()) if isinstance(cell, str) else cell is not None


def find_header(lines: Iterable[Line], chosen: Collection[str]) -> Header:
    """Take the row with the most known names, or else the first that is as wide as the table."""
    trimmed = ((number, _as_names(cells)) for number, cells in lines)
    head = dict(islice(((number, cells) for number, cells in trimmed if cells), _ROWS_SEARCHED))
    if not head:
        return Header(0, ())
    known = {number: names.count_known(cells, chosen) for number, cells in head.items()}
    widths = Counter(map(len, head.values()))
    # Notes above a table may say "Source" and "Title" too, but they name no summary.
    number = max(head, key=lambda at: (known[at] > 1 and _has_summary(head[at]), known[at]))
    if known[number] < _FEWEST_KNOWN:
        usual = max(widths, key=lambda width: (width > 1, widths[width], width))
        number = next(number for number, cells in head.items() if len(cells) >= usual)
    cells = head[number]
    fit = (known[number], widths[len(cells)] * (len(cells) > 1), len(cells))
    if not known[number] and any(map(_is_prose, cells)):
        return Header(number - 1, named([""] * len(cells)), fit)
    return Header(number, named(cells), fit)


def named(cells: Sequence[str]) -> tuple[str, ...]:
    """Give each column a name of its own, by its position where it has none or shares one."""
    given = [cell or f"column {at}" for at, cell in enumerate(cells, 1)]
    uses = Counter(given)
    return tuple(f"{name} ({at})" if uses[name] > 1 else name for at, name in enumerate(given, 1))


def _as_names(cells: Sequence[object]) -> list[str]:
    found = [
        canonical(str(cell)[:_LONGEST_NAME]) if is_filled(cell) else ""
        for cell in cells[: limits.COLUMNS + 1]
    ]
    while found and not found[-1]:
        found.pop()
    return found


def _has_summary(cells: Sequence[str]) -> bool:
    return "summary" in map(names.field_of, cells)


def _is_prose(cell: str) -> bool:
    return len(cell) > _LONGEST_UNKNOWN_NAME or (cell.endswith(".") and cell.count(" ") > 1)
