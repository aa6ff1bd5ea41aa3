from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet

from apps.accounts.models import Project
from apps.core.paging import id_chunks
from apps.corpus.models import Revision, Summary
from apps.review.lines import Passage
from apps.scoring.models import Run
from faithreview.engine.files.writers import Layout

Record = dict[str, Any]

REVISIONS = {
    "current": "The current text, with editors' fixes",
    "original": "The text as it came in",
    "all": "Every revision",
}
#: Every table begins with these, and ends with the user's own columns.
NAMES = ("summary_id", "summary_key", "system")


@dataclass(frozen=True)
class Table(ABC):
    """Reads a few summaries at a time, so that memory stays flat."""

    project: Project
    summaries: QuerySet[Summary]
    revision: str = "current"
    with_texts: bool = False
    #: Narrows the table to this run's revisions, and its scores to the run's own.
    run: Run | None = None

    label: ClassVar[str]
    fields: ClassVar[tuple[str, ...]]
    passages: ClassVar[frozenset[str]] = frozenset()

    @abstractmethod
    def records_of(self, revisions: QuerySet[Revision]) -> Iterator[Record]: ...

    @property
    def layout(self) -> Layout:
        return Layout((*self.our_fields, *self._own_columns.values()), self.passages)

    @property
    def our_fields(self) -> tuple[str, ...]:
        return (*NAMES, *self.fields)

    @property
    def summaries_at_a_time(self) -> int:
        return 20

    def records(self, on_progress: Callable[[int], None] = lambda _: None) -> Iterator[Record]:
        """`on_progress` is told how many summaries are done."""
        done = 0
        for ids in id_chunks(self.summaries, self.summaries_at_a_time):
            on_progress(done)
            yield from self.records_of(self.revisions_of(ids))
            done += len(ids)

    def revisions_of(self, summary_ids: list[int]) -> QuerySet[Revision]:
        every = (self.run.revisions if self.run else Revision.objects).filter(
            summary__in=summary_ids
        )
        return {"current": every.current(), "original": every.original(), "all": every}[
            self.revision
        ]

    def about(self, summary: Summary) -> Record:
        return {
            **{name: summary.extra.get(column) for column, name in self._own_columns.items()},
            "summary_id": summary.external_id,
            "summary_key": summary.key,
            "system": summary.system or None,
        }

    @cached_property
    def _own_columns(self) -> dict[str, str]:
        """The user's imported columns, and the names that they get beside ours."""
        ours = {*Layout(self.our_fields, self.passages).columns, "summary", "source", "reference"}
        batches = self.project.batches.filter(pk__in=self.summaries.values("batch")).order_by("pk")
        names: dict[str, str] = {}
        taken: set[str] = set()
        for column in dict.fromkeys(name for batch in batches for name in batch.columns):
            names[column] = column
            # Readers, ours among them, take "Status" for "status".
            while names[column].strip().lower() in ours or names[column] in taken:
                names[column] = f"imported_{names[column]}"
            taken.add(names[column])
        return names


def places_of(quotes: list[Passage]) -> str | None:
    """The part and page of each quote, one to a line."""
    return "\n".join(quote.get("place", "") for quote in quotes).strip() or None


def as_label(label: bool | None) -> int | None:
    return None if label is None else int(label)


def as_time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None


def texts_of(revision: Revision) -> Record:
    """Under the names by which a file is imported again."""
    return {
        "summary": revision.text,
        "source": revision.source and revision.source.text,
        "reference": revision.reference and revision.reference.text,
    }
