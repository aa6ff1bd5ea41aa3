"""What a system writes from: sources that were imported alone, or those of stored summaries."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from django.db.models import BigIntegerField, Exists, F, Min, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from apps.corpus.models import Revision, Summary
from apps.generation.models import SourceRow, System
from faithreview.engine.files.rows import Row


class Origin(StrEnum):
    """Stored as the subject of jobs, whose items are the ids of source rows or of revisions."""

    IMPORTED = "imported"
    SUMMARIES = "summaries"


@dataclass(frozen=True)
class Inputs:
    origin: Origin
    #: Source rows or revisions, which both have a `source` and a `reference`.
    records: QuerySet[Any]

    @classmethod
    def of_summaries(cls, summaries: QuerySet[Summary]) -> Self:
        """Several summaries of one source and question count once, as the first of them."""
        current = Revision.objects.current().filter(summary__in=summaries).exclude(source=None)
        firsts = current.values("source", "summary__question").annotate(first=Min("pk"))
        return cls(Origin.SUMMARIES, Revision.objects.filter(pk__in=firsts.values("first")))

    @classmethod
    def with_ids(cls, origin: Origin, ids: Iterable[int]) -> Self:
        """Leaves out those that have been deleted."""
        if origin is Origin.IMPORTED:
            rows = SourceRow.objects.filter(batch__isnull=False, batch__deleted_at=None)
            return cls(origin, rows.filter(pk__in=ids))
        return cls(origin, Revision.objects.filter(pk__in=ids, summary__batch__deleted_at=None))

    def new_to(self, system: System) -> "Inputs":
        """Those of which the system has no summary yet."""
        written = Revision.objects.original().filter(
            summary__project=system.project_id,
            summary__system=system.name,
            summary__batch__deleted_at=None,
            source=OuterRef("source"),
        )
        if self.origin is Origin.SUMMARIES:
            same = written.filter(summary__question=OuterRef("summary__question"))
            return Inputs(self.origin, self.records.filter(~Exists(same)))
        # NULL equals nothing in SQL, so two rows without a reference would not match.
        reference = Coalesce(F("reference"), 0, output_field=BigIntegerField())
        same = written.alias(reference_or_0=reference).filter(
            summary__question=OuterRef("question"),
            summary__external_id=OuterRef("external_id"),
            reference_or_0=OuterRef("own_reference"),
        )
        return Inputs(
            self.origin, self.records.annotate(own_reference=reference).filter(~Exists(same))
        )

    def ids(self) -> list[int]:
        return list(self.records.order_by("pk").values_list("pk", flat=True))

    def rows(self) -> list[Row]:
        """Load the texts. A row's number is its record's id."""
        related = ["source", "reference"] + ["summary"] * (self.origin is Origin.SUMMARIES)
        return [_row_of(each) for each in self.records.select_related(*related).order_by("pk")]


def _row_of(record: SourceRow | Revision) -> Row:
    described = record.summary if isinstance(record, Revision) else record
    return Row(
        number=record.pk,
        summary="",
        sentences=(),
        source=record.source.document if record.source else None,
        reference=record.reference.document if record.reference else None,
        id=described.external_id,
        title=described.title,
        question=described.question,
        own_columns=described.own_columns,
    )
