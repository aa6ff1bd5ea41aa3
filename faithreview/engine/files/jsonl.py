"""Reads JSON Lines."""

import json
from collections.abc import Iterator

from faithreview.engine.files import limits
from faithreview.engine.files.rows import BadRow, Record


def records(lines: Iterator[str]) -> Iterator[Record | BadRow]:
    for number, line in enumerate(lines, 1):
        # Files that were joined end to end have a byte order mark at each seam.
        if text := line.lstrip("\ufeff").strip():
            yield _record(number, text)


def _record(number: int, line: str) -> Record | BadRow:
    try:
        values = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        return BadRow(number, f"it is not valid JSON ({problem} at character {error.colno})")
    except ValueError:
        return BadRow(number, "it holds a number that is too long to read")
    except RecursionError:
        return BadRow(number, f"it is nested more than {limits.NESTING} deep")
    if not isinstance(values, dict):
        return BadRow(number, "it is not a JSON object; each line needs one, in braces")
    return Record(number, values)
