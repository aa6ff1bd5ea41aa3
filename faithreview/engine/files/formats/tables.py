"""What every format is read into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from faithreview.engine.files.rows import BadRow, Record

Records = Iterator[Record | BadRow]


@dataclass(frozen=True, slots=True)
class Table:
    #: Starts from the first record each time that it is called.
    records: Callable[[], Records]
    #: A sheet's name, or the path of a list within a JSON document.
    name: str = ""
    #: Empty where each record names its own values.
    header: Sequence[str] = ()
    #: A hidden sheet is read only when it is asked for.
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Contents:
    format: str
    #: At least one.
    tables: Sequence[Table]
    #: Whether the tables are other views of the same data, so that only one is to be read.
    alternatives: bool = False
