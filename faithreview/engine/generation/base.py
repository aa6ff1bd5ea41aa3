"""What every writer does with a row."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace

from faithreview.engine.errors import InputError
from faithreview.engine.files import parsing
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.llm.budgets import Usage
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload

#: The column that says in how many parts a source was summarised, if it did not fit whole.
PARTS_COLUMN = "written_in_parts"


class Writer(ABC):
    def __init__(self, system: str) -> None:
        #: The name under which it writes.
        self.system = system

    def load(self, on_download: OnDownload | None = None) -> None:  # noqa: B027
        """Get any local model ready. Raises ModelUnavailableError."""

    def estimate(self, rows: Sequence[Row]) -> Usage | None:
        """None for a writer that asks no LLM."""
        return None

    @abstractmethod
    def write(self, rows: Sequence[Row], on_progress: OnProgress) -> Iterator[Row | BadRow]:
        """Yield each row with its summary, or with the cause of its having none.

        When an LLM stops, the rows that are finished come before its ModelUnavailableError.
        """

    def _finished(self, row: Row, parts: Sequence[str]) -> Row | BadRow:
        """`parts` are the summaries of the source's parts, in their order."""
        own_columns = {
            name: value for name, value in row.own_columns.items() if name != PARTS_COLUMN
        }
        if len(parts) > 1:
            own_columns[PARTS_COLUMN] = len(parts)
        row = replace(row, system=self.system, own_columns=own_columns)
        try:
            if not all(part.strip() for part in parts):
                raise InputError("the model wrote nothing")
            return parsing.with_summary(row, "\n\n".join(part.strip() for part in parts))
        except InputError as error:
            return self._failed(row, str(error))

    def _failed(self, row: Row, cause: str) -> BadRow:
        return row.rejected(f"No summary was written: {cause.rstrip('.')}.")
