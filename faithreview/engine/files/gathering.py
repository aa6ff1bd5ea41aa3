"""Puts the rows of a table that has one for each sentence back together as summaries."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, groupby, islice

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits
from faithreview.engine.files.rows import BadRow, Record

Sentences = list[dict[str, object]]


def gathered(records: Iterable[Record | BadRow]) -> Iterator[tuple[Record | BadRow, Sentences]]:
    """Yield the first row of each summary, with the text and label of all of its sentences."""
    seen: set[int] = set()
    for summary, rows in groupby(records, _summary_of):
        first, sentences = _summary(rows)
        if hash(summary) in seen:
            raise InputError(
                f"{first.place} belongs with a summary further up. "
                "Sort the rows by summary_key, revision and position."
            )
        seen.add(hash(summary))
        yield first, sentences


def _summary(rows: Iterator[Record | BadRow]) -> tuple[Record | BadRow, Sentences]:
    first = next(rows)
    # One more than the limit, so that a summary which is past it is refused as such.
    own = (row.values for row in chain([first], islice(rows, limits.SENTENCES)))
    return first, [{"text": each.get("sentence"), "label": each.get("label")} for each in own]


def _summary_of(row: Record | BadRow) -> Hashable:
    if isinstance(row, BadRow) or not row.values.get("summary_key"):
        return row.number
    return tuple(repr(row.values.get(name)) for name in ("summary_key", "revision", "summary"))
