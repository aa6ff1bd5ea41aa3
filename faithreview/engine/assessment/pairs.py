"""Builds a test of reference-based metrics from summaries that are labelled against a source."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from faithreview.engine.files.rows import Row


@dataclass(frozen=True, slots=True)
class _Labelled:
    id: str
    system: str
    summary: str
    faithful: bool


def pairs_of(rows: Iterable[Row]) -> Iterator[dict[str, object]]:
    """Set each summary beside the first faithful one of its source, as `output` and `reference`."""
    by_source: dict[str, dict[str, _Labelled]] = defaultdict(dict)
    for row in rows:
        if row.label is not None and row.source:
            source_id = hashlib.sha256(row.source.text.encode()).hexdigest()[:12]
            labelled = _Labelled(row.name, row.system, row.summary, row.label)
            by_source[source_id].setdefault(row.summary, labelled)
    for source_id, summaries in by_source.items():
        if reference := next((each for each in summaries.values() if each.faithful), None):
            yield from (
                {
                    "id": f"{each.id}-vs-{reference.id}",
                    "source_id": source_id,
                    "system": each.system,
                    "output": each.summary,
                    "reference": reference.summary,
                    "label": int(each.faithful),
                }
                for each in summaries.values()
                if each is not reference
            )
