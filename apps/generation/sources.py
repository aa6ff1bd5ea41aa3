"""Stores and erases sources that come without a summary."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts import projects
from apps.accounts.models import Project
from apps.core.hashing import digest
from apps.corpus import intake
from apps.corpus.erasing import erase_unused
from apps.corpus.intake import Draft
from apps.corpus.models import Batch
from apps.generation.models import SourceRow


@transaction.atomic
def add(batch: Batch, drafts: Sequence[Draft]) -> tuple[int, int]:
    """Return how many were new, and how many of the others changed a title or a column."""
    project = batch.project
    projects.lock(project)
    fingerprints = [digest(draft.fingerprint, draft.row.question) for draft in drafts]
    # If the stored duplicate is in a deleted batch, erase it now, or the new row is lost too.
    erase(
        project,
        list(doomed_in(project).filter(fingerprint__in=fingerprints).values_list("pk", flat=True)),
    )
    intake.store_sources(
        project, [text for d in drafts for text in (d.source, d.reference) if text]
    )
    stored = {
        row.fingerprint: row for row in project.source_rows.filter(fingerprint__in=fingerprints)
    }
    new: dict[str, SourceRow] = {}
    updated = 0
    for fingerprint, draft in zip(fingerprints, drafts, strict=True):
        if row := stored.get(fingerprint) or new.get(fingerprint):
            updated += _correct(row, draft)
        else:
            new[fingerprint] = _row_of(batch, draft, fingerprint)
    SourceRow.objects.bulk_create(new.values())
    return len(new), updated


def doomed_in(project: Project) -> QuerySet[SourceRow]:
    return project.source_rows.filter(Q(batch=None) | Q(batch__deleted_at__isnull=False))


def erase(project: Project, ids: list[int]) -> None:
    """Their texts stay for as long as a summary uses them. Call it in a transaction."""
    projects.lock(project)
    rows = project.source_rows.filter(pk__in=ids)
    source_ids = {pk for pair in rows.values_list("source", "reference") for pk in pair if pk}
    rows.delete()
    erase_unused(project, source_ids)


def _row_of(batch: Batch, draft: Draft, fingerprint: str) -> SourceRow:
    return SourceRow(
        project=batch.project,
        batch=batch,
        source_id=draft.source.pk if draft.source else None,
        reference_id=draft.reference.pk if draft.reference else None,
        external_id=draft.id,
        title=draft.title,
        question=draft.row.question,
        own_columns=draft.row.own_columns,
        fingerprint=fingerprint,
    )


def _correct(row: SourceRow, draft: Draft) -> bool:
    """An empty cell clears nothing, since a file need not have every column."""
    filled = {
        name: value for name, value in draft.row.own_columns.items() if value not in ("", None)
    }
    corrected = (draft.row.title or row.title, row.own_columns | filled)
    if corrected == (row.title, row.own_columns):
        return False
    row.title, row.own_columns = corrected
    if row.pk:
        row.save(update_fields=["title", "own_columns"])
    return True
