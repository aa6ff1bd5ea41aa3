"""How structure is written as plain text, so that the sentence splitter respects it."""

import re
from collections.abc import Iterable, Sequence

BREAK = "\n\n"

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ufffe\uffff]")
_BLANK_LINES = re.compile(r"\n{3,}")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_EXPONENT = re.compile(r"[-−]?[0-9]+")
# Past this, a cell of several paragraphs is a column of a page's layout rather than a value.
_LONGEST_CELL = 500


def tidy(text: str) -> str:
    """Leave one space between words, at most one blank line, and nothing invisible."""
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", text).split("\n"))
    return _BLANK_LINES.sub(BREAK, "\n".join(lines)).strip()


def paragraph(text: str) -> str:
    return BREAK + text + BREAK


def raised(text: str) -> str:
    """Write a superscript number as one, or 10 to the 6th would read as 106."""
    return text.translate(_RAISED) if _EXPONENT.fullmatch(text.strip()) else text


def table(rows: Iterable[Iterable[str]]) -> str:
    return paragraph("\n".join(filter(None, (row(list(map(tidy, cells))) for cells in rows))))


def row(cells: Sequence[str]) -> str:
    if not any(cells):
        return ""
    if len(cells) == 1 or any(len(cell) > _LONGEST_CELL and BREAK in cell for cell in cells):
        return paragraph(BREAK.join(cells))
    return f"| {' | '.join(map(_on_one_line, cells))} |"


def _on_one_line(cell: str) -> str:
    lines = [line for raw in cell.split("\n") if (line := raw.strip("| "))]
    closed = [line if line[-1] in ".!?:;," else f"{line};" for line in lines[:-1]]
    return " ".join(closed + lines[-1:])
