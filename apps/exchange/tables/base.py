from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar

from django.db.models import (
    ExpressionWrapper,
    F,
    IntegerField,
    OuterRef,
    QuerySet,
    Subquery,
    Sum,
    TextField,
)
from django.db.models.functions import Cast, Coalesce, Length

from apps.accounts.models import Project
from apps.core.bundling import bundled
from apps.core.paging import id_chunks
from apps.corpus.access import record_seen
from apps.corpus.intake import NAMED_COLUMNS
from apps.corpus.models import Revision, Source, Summary
from apps.review.chains import Passage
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
#: The parts and pages of the texts of those names, so that an import can restore them.
STRUCTURES = ("source_structure", "reference_structure")

_CHARACTERS_AT_A_TIME = 8_000_000
#: About what a sentence's verdict takes, with its quotes, claims and links.
_CHARACTERS_PER_SENTENCE = 2_000
_OTHER_COLUMNS = "other_columns"


@dataclass(frozen=True)
class Table(ABC):
    """Reads a few summaries at a time, so that memory stays flat."""

    project: Project
    summaries: QuerySet[Summary]
    revision: str = "current"
    with_texts: bool = False
    #: Narrows the table to this run's revisions, and its scores to the run's own.
    run: Run | None = None
    #: The ids of the summaries that `records` has read, in rising order.
    shown: list[int] = field(default_factory=list, init=False)

    label: ClassVar[str]
    fields: ClassVar[tuple[str, ...]]
    passages: ClassVar[frozenset[str]] = frozenset()
    jsonl_only: ClassVar[frozenset[str]] = frozenset()

    @abstractmethod
    def records_of(self, revisions: QuerySet[Revision]) -> Iterator[Record]: ...

    @property
    def layout(self) -> Layout:
        others = [_OTHER_COLUMNS] if self._has_other_columns else []
        fields = (*self.our_fields, *self._own_columns.values(), *others)
        return Layout(fields, self.passages, self.jsonl_only)

    @property
    def our_fields(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*NAMES, *self.fields, "question"]))

    @property
    def summaries_at_a_time(self) -> int:
        """The most. Large ones are read fewer at a time."""
        return 200

    def records(self, on_progress: Callable[[int], None] = lambda _: None) -> Iterator[Record]:
        """`on_progress` is told how many summaries are done."""
        self.shown.clear()
        for some in id_chunks(self.summaries, self.summaries_at_a_time):
            sizes = _sizes_of(some)
            for ids in bundled(sizes, sizes.__getitem__, _CHARACTERS_AT_A_TIME):
                on_progress(len(self.shown))
                yield from self.records_of(self.revisions_of(ids))
                self.shown.extend(ids)
        record_seen(self.project, self.shown)

    def revisions_of(self, summary_ids: list[int]) -> QuerySet[Revision]:
        every = (self.run.revisions if self.run else Revision.objects).filter(
            summary__in=summary_ids
        )
        if self.revision == "original":
            return every.original()
        # A run has one revision of each summary, which stays its own after a fix.
        return every if self.run or self.revision == "all" else every.current()

    def about(self, summary: Summary) -> Record:
        named = self._own_columns
        return {
            **{name: summary.own_columns.get(column) for column, name in named.items()},
            _OTHER_COLUMNS: {k: v for k, v in summary.own_columns.items() if k not in named}
            or None,
            "summary_id": summary.external_id,
            "summary_key": summary.key,
            "system": summary.system or None,
            "question": summary.question or None,
        }

    @cached_property
    def _imported_columns(self) -> list[str]:
        batches = self.project.batches.filter(pk__in=self.summaries.values("batch")).order_by("pk")
        return list(dict.fromkeys(name for batch in batches for name in batch.columns))

    @property
    def _has_other_columns(self) -> bool:
        return len(self._imported_columns) > NAMED_COLUMNS

    @cached_property
    def _own_columns(self) -> dict[str, str]:
        """The user's imported columns, and the names that they get beside ours."""
        ours = {*Layout(self.our_fields, self.passages).columns, "summary", "source", "reference"}
        ours.add(_OTHER_COLUMNS)
        names: dict[str, str] = {}
        taken: set[str] = set()
        for column in self._imported_columns[:NAMED_COLUMNS]:
            names[column] = column
            # Readers, ours among them, take "Status" for "status".
            while names[column].strip().lower() in ours or names[column] in taken:
                names[column] = f"imported_{names[column]}"
            taken.add(names[column])
        return names


def _sizes_of(summary_ids: list[int]) -> dict[int, int]:
    """Roughly how many characters each summary brings with it, without loading any."""
    own = Revision.objects.filter(summary=OuterRef("pk")).values("summary")
    texts = Length("text") + Coalesce("source__length", 0) + Coalesce("reference__length", 0)
    sentences = F("sentence_count") * _CHARACTERS_PER_SENTENCE
    size = (
        Length(Cast("own_columns", TextField()))
        + sentences
        + Subquery(own.annotate(length=Sum(texts, output_field=IntegerField())).values("length"))
    )
    summaries = Summary.objects.filter(pk__in=summary_ids).order_by("pk")
    return dict(summaries.values_list("pk", ExpressionWrapper(size, IntegerField())))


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
        "source_structure": structure_of(revision.source),
        "reference_structure": structure_of(revision.reference),
    }


def structure_of(text: Source | None) -> Record | None:
    if not (text and (text.parts or text.pages)):
        return None
    return {"length": text.length, "parts": text.parts, "pages": text.pages}
