"""The one way in for every file of summaries."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from faithreview.engine.errors import InputError
from faithreview.engine.files import decoding, delimited, jsonl
from faithreview.engine.files.parsing import parse
from faithreview.engine.files.rows import BadRow, Record, Row
from faithreview.engine.text.canonical import canonical

_JSON_SUFFIXES = {".jsonl", ".ndjson"}


def read_rows(path: Path, *, after: int = 0) -> Iterator[Row | BadRow]:
    """Yield the rows whose number is above `after`, in flat memory.

    Raises InputError when the file as a whole cannot be read.
    """
    for record in _records(path):
        if record.number > after:
            yield record if isinstance(record, BadRow) else _row(record)


def count_rows(path: Path, on_row: Callable[[], None] = lambda: None) -> int:
    """Count the rows, good and bad. A file that passes this can be read to its end."""
    count = 0
    for _ in _records(path):
        count += 1
        on_row()
    if not count:
        raise InputError("The file has no rows.")
    return count


def _records(path: Path) -> Iterator[Record | BadRow]:
    with decoding.open_text(path) as file:
        lines = decoding.lines(file)
        head = _through_first_words(lines)
        first = head[-1].strip() if head else ""
        if first in ("[", "{") or first.startswith("[{"):
            raise InputError("The file is one JSON document. Save it as JSONL, one object a line.")
        is_json = first.startswith("{") or path.suffix.lower() in _JSON_SUFFIXES
        yield from (jsonl if is_json else delimited).records(chain(head, lines))


def _through_first_words(lines: Iterator[str]) -> list[str]:
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    return head


def _row(record: Record) -> Row | BadRow:
    try:
        return parse(record)
    except InputError as error:
        given = record.values.get("id")
        name = canonical(str(given))[:80] if isinstance(given, str | int) else ""
        return BadRow(record.number, str(error), name)
