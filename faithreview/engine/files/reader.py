"""The one way in for every file of summaries.

Everything here streams in flat memory, and raises InputError when the file as a whole cannot be
read, or when it is unclear which columns or sheets are meant.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from faithreview.engine.errors import InputError
from faithreview.engine.files import cells, formats, parsing, paths, sheets
from faithreview.engine.files.gathering import Sentences, gathered
from faithreview.engine.files.options import DETECT, ReadOptions
from faithreview.engine.files.parsing import Entry
from faithreview.engine.files.rows import BadRow, Located, Record, Row
from faithreview.engine.files.sheets import Selection, Sheet
from faithreview.engine.text.canonical import canonical


def read_rows(
    path: Path, options: ReadOptions = DETECT, *, after: int = 0
) -> Iterator[Row | BadRow]:
    """Yield the rows whose ordinal is above `after`."""
    with formats.opened(path, options.named) as contents:
        yield from rows_of(sheets.select(contents, options), options, after=after)


def count_rows(
    path: Path, options: ReadOptions = DETECT, on_row: Callable[[], None] = lambda: None
) -> int:
    """Count the rows, good and bad. A file that passes this can be read to its end."""
    count = 0
    with formats.opened(path, options.named) as contents:
        for _ in _entries(sheets.select(contents, options), options):
            count += 1
            on_row()
    return count


def read_records(path: Path) -> Iterator[Record | BadRow]:
    """Yield the records under the file's own names, whether or not any is a summary."""
    with formats.opened(path) as contents:
        selection = sheets.select(contents, DETECT)
        records = ((sheet, record) for sheet in selection.sheets for record in sheet.records())
        for ordinal, (sheet, record) in enumerate(records, 1):
            placed = replace(record, ordinal=ordinal, sheet=selection.label(sheet))
            yield _storable(placed) if isinstance(placed, BadRow) else placed


def rows_of(
    selection: Selection, options: ReadOptions, *, after: int = 0
) -> Iterator[Row | BadRow]:
    numbered = enumerate(_entries(selection, options), 1)
    for ordinal, (sheet, number, entry) in islice(numbered, after, None):
        if isinstance(entry, BadRow):
            yield _storable(replace(entry, ordinal=ordinal, sheet=sheet))
            continue
        at = Located(number, ordinal=ordinal, sheet=sheet, column=entry.column)
        try:
            yield entry.parse(at, options.system)
        except InputError as error:
            yield _storable(at.bad_row(str(error), entry.id, entry.values))


def _entries(
    selection: Selection, options: ReadOptions
) -> Iterator[tuple[str, int, Entry | BadRow]]:
    """Yield the sheet, the number and the makings of each row."""
    if selection.question:
        raise InputError(parsing.as_sentence(selection.question))
    for sheet in selection.sheets:
        label, named = selection.label(sheet), options.named
        for record, sentences in _summaries_in(sheet):
            if isinstance(record, BadRow):
                yield label, record.number, record
            else:
                flat = paths.flattened(record.values, named)
                for entry in parsing.entries(record.values, flat, sheet.plan_for(flat), sentences):
                    yield label, record.number, entry


def _summaries_in(sheet: Sheet) -> Iterator[tuple[Record | BadRow, Sentences | None]]:
    if sheet.usual_plan.layout.by_sentence:
        return gathered(sheet.records())
    return ((record, None) for record in sheet.records())


def _storable(row: BadRow) -> BadRow:
    return replace(row, cause=canonical(row.cause), values=cells.salvaged(row.values))
