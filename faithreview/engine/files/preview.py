"""Shows how a file would be read, before anything is saved."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from faithreview.engine.errors import InputError
from faithreview.engine.files import formats, names, parsing, reader, shapes, sheets
from faithreview.engine.files.options import DETECT, ReadOptions
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.files.sheets import Sheet
from faithreview.engine.text.canonical import canonical

_SAMPLE_LENGTH = 200
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _SAMPLE_LENGTH


@dataclass(frozen=True, slots=True)
class Preview:
    #: A label such as "CSV".
    format: str
    #: The tool that wrote the file, or "".
    layout: str
    #: What `ReadOptions.sheet` may name: sheets, or the lists of a JSON document with several.
    sheets: tuple[str, ...]
    #: The names and paths to choose from.
    columns: tuple[str, ...]
    #: The columns in effect for every field; an empty tuple where it has none.
    mapping: Mapping[str, tuple[str, ...]]
    #: The start of each column's first value.
    samples: Mapping[str, str]
    #: Empty while there is a question.
    rows: tuple[Row | BadRow, ...]
    #: A sentence that names what is ambiguous or missing, or "".
    question: str


def preview(path: Path, options: ReadOptions = DETECT, rows: int = 5) -> Preview:
    """Read the head of the file. Raises InputError only when it is no table at all."""
    with formats.opened(path, options.named, whole=False) as contents:
        selection = sheets.select(contents, options)
        sheet = selection.sheets[0]
        first = () if selection.question else islice(reader.rows_of(selection, options), rows)
        samples = _samples(sheet)
        return Preview(
            format=contents.format,
            layout=sheet.usual_plan.layout.name,
            sheets=selection.names,
            columns=tuple(samples),
            mapping={
                field: tuple(map(canonical, sheet.usual_plan.columns.get(field, ())))
                for field in names.FIELDS
            },
            samples=samples,
            rows=tuple(first),
            question=parsing.as_sentence(selection.question),
        )


def require_plain(path: Path, options: ReadOptions) -> None:
    """Raise the preview's question, if it has one, as an InputError."""
    if question := preview(path, options, rows=0).question:
        raise InputError(question)


def _samples(sheet: Sheet) -> dict[str, str]:
    samples = dict.fromkeys(sheet.shape, "")
    for flat in sheet.head():
        for column, value in flat.items():
            if samples.get(column) == "" and not shapes.is_empty(value):
                samples[column] = names.brief(_opening(value))
    # An object is reached through the paths within it.
    parents = {column.rpartition(".")[0] for column in samples} - sheet.usual_plan.used
    return {
        canonical(column): sample
        for column, sample in samples.items()
        if not (column in parents and sheet.shape[column] is shapes.Kind.OBJECT)
    }


def _opening(value: object) -> str:
    return value[:_SAMPLE_LENGTH] if isinstance(value, str) else _BRIEF.repr(value)
