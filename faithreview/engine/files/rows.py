"""One row of a user's file, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from faithreview.engine.text.documents import Document
from faithreview.engine.text.spans import Span


@dataclass(frozen=True, slots=True)
class Record:
    """A row as its file has it, under the file's own column names."""

    number: int
    values: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Row:
    """A usable row. Its texts are canonical, and it has a source, a reference or both."""

    #: Where it stands in its file: a line of JSONL, or a row as a spreadsheet numbers them.
    number: int
    summary: str
    sentences: tuple[Span, ...]
    source: Document | None = None
    reference: Document | None = None
    id: str = ""
    title: str = ""
    system: str = ""
    #: Known labels, True for faithful: the summary's, and one per sentence or none at all.
    label: bool | None = None
    sentence_labels: tuple[bool | None, ...] = ()
    #: The columns that mean nothing to us, carried through to exports.
    extra: Mapping[str, object] = field(default_factory=dict)

    @property
    def context(self) -> Document:
        """What the summary is checked against: its source, else its reference."""
        context = self.source or self.reference
        if context is None:
            raise ValueError("A row needs a source or a reference.")
        return context


@dataclass(frozen=True, slots=True)
class BadRow:
    number: int
    cause: str
    id: str = ""

    def __str__(self) -> str:
        name = f" (id {self.id})" if self.id else ""
        return f"Row {self.number}{name}: {self.cause}"
