from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from django.db.models import QuerySet

from apps.accounts.models import Project
from apps.core.paging import id_chunks
from apps.corpus.models import Revision, Summary
from apps.scoring.models import Run
from faithreview.engine.files.writers import Layout

Record = dict[str, Any]

REVISIONS = {
    "current": "The current text, with editors' fixes",
    "original": "The text as it came in",
    "all": "Every revision",
}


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

    @property
    @abstractmethod
    def layout(self) -> Layout: ...

    @abstractmethod
    def records_of(self, revisions: QuerySet[Revision]) -> Iterator[Record]: ...

    @property
    def summaries_at_a_time(self) -> int:
        return 20

    def records(self, on_progress: Callable[[int], None] = lambda _: None) -> Iterator[Record]:
        """`on_progress` is told how many summaries are done."""
        done = 0
        for ids in id_chunks(self.summaries, self.summaries_at_a_time):
            on_progress(done)
            every = (self.run.revisions if self.run else Revision.objects).filter(summary__in=ids)
            chosen = {"current": every.current(), "original": every.original(), "all": every}
            yield from self.records_of(chosen[self.revision])
            done += len(ids)
