"""One row of a user's file, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from faithreview.engine.text.documents import Document
from faithreview.engine.text.languages import Language, language_in
from faithreview.engine.text.spans import Span

#: The column that a download of rejected rows adds. Reading passes over it.
REJECTED_BECAUSE = "rejected_because"


@dataclass(frozen=True, slots=True)
class Located:
    """Where something stands in its file."""

    #: A line of JSONL, an item of a JSON list, or a row as a spreadsheet numbers them.
    number: int
    #: Counts from 1 over all that is read from the file. Unlike `number`, it is unique.
    ordinal: int = field(default=1, kw_only=True)
    #: Set only where the file has several sheets, or the row several summaries.
    sheet: str = field(default="", kw_only=True)
    column: str = field(default="", kw_only=True)

    @property
    def place(self) -> str:
        row = f"Sheet “{self.sheet}”, row {self.number}" if self.sheet else f"Row {self.number}"
        return f"{row}, column “{self.column}”" if self.column else row

    def bad_row(self, cause: str, name: str, values: Mapping[str, object]) -> "BadRow":
        return BadRow(
            self.number,
            cause,
            name,
            values,
            ordinal=self.ordinal,
            sheet=self.sheet,
            column=self.column,
        )


@dataclass(frozen=True, slots=True)
class Record(Located):
    """A row as its file has it, under the file's own column names."""

    values: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Judgment:
    """What one person said of a sentence, according to an export."""

    position: int
    by: str
    #: Empty for someone who left only a note or quotes.
    verdict: str = ""
    error_type: str = ""
    #: Slices of the sentence, and of the source.
    spans: tuple[Span, ...] = ()
    quotes: tuple[Span, ...] = ()
    note: str = ""
    kept: bool = False
    at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Row(Located):
    """A usable row. Its texts are canonical, and it has a source, a reference or both."""

    #: Empty only in a file that is read with `sources_only`.
    summary: str
    sentences: tuple[Span, ...]
    source: Document | None = None
    reference: Document | None = None
    id: str = ""
    title: str = ""
    system: str = ""
    question: str = ""
    #: Known labels, True for faithful: the summary's, and one per sentence or none at all.
    label: bool | None = None
    sentence_labels: tuple[bool | None, ...] = ()
    #: The columns that mean nothing to us, carried through to exports.
    own_columns: Mapping[str, object] = field(default_factory=dict)
    #: From our own exports: the summary's key there, and its judgments in the order of making.
    key: str = ""
    judgments: tuple[Judgment, ...] = ()

    @property
    def context(self) -> Document:
        """What the summary is checked against: its source, else its reference."""
        context = self.source or self.reference
        if context is None:
            raise ValueError("A row needs a source or a reference.")
        return context

    @property
    def language(self) -> Language | None:
        return language_in(self.own_columns)

    @property
    def name(self) -> str:
        """What results call it: its id, else its number, with the sheet and column it may need."""
        own = self.id or (f"{self.sheet}!{self.number}" if self.sheet else str(self.number))
        return f"{own}/{self.system}" if self.column else own

    def rejected(self, cause: str) -> "BadRow":
        return self.bad_row(cause, self.id, {})


@dataclass(frozen=True, slots=True)
class BadRow(Located):
    cause: str
    id: str = ""
    #: The record under its file's own names, fit to store as JSON, to mend and to send again.
    values: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        name = f" (id {self.id})" if self.id else ""
        return f"{self.place}{name}: {self.cause}"
