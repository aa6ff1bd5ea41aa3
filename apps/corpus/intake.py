"""Stores new summaries."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from apps.accounts import projects
from apps.accounts.models import Project, User
from apps.corpus.erasing import erase
from apps.corpus.models import Batch, Origin, Placement, Revision, Sentence, Source, Summary
from faithreview.engine.files.rows import Row
from faithreview.engine.text.sentences import split_sentences

_TITLE_LENGTH = 80
_EXPORTED_COLUMNS = 200


@dataclass(frozen=True)
class Draft:
    """A row with all the hashing done, so that storing it holds the database only briefly."""

    row: Row
    title: str
    fingerprint: str
    source: Source | None
    reference: Source | None

    @classmethod
    def of(cls, project: Project, row: Row) -> "Draft":
        source, reference = (
            Source.of(project, text) if text else None for text in (row.source, row.reference)
        )
        identity = [row.system, str(source), str(reference), row.summary]
        fingerprint = _hash("", *identity)
        # An id that we made up comes back with an export, and is then still no id.
        if row.id not in ("", _made_up_id(fingerprint)):
            fingerprint = _hash(row.id, *identity)
        return cls(row, row.title or _opening(row.context.text), fingerprint, source, reference)


def standing_batch(project: Project, origin: Origin) -> Batch:
    defaults = {"name": origin.label}
    return project.batches.get_or_create(origin=origin, deleted_at=None, defaults=defaults)[0]


@transaction.atomic
def add(batch: Batch, drafts: Sequence[Draft], *, by: User | None) -> list[Revision]:
    """Store the drafts that the project does not have yet, and return their first revisions."""
    projects.lock(batch.project)
    drafts = _new_among(batch.project, drafts)
    store_sources(batch.project, [text for d in drafts for text in (d.source, d.reference) if text])
    summaries = Summary.objects.bulk_create(_summary(batch, draft) for draft in drafts)
    revisions = Revision.objects.bulk_create(
        Revision(
            summary=summary,
            text=draft.row.summary,
            source=draft.source,
            reference=draft.reference,
            created_by=by,
        )
        for summary, draft in zip(summaries, drafts, strict=True)
    )
    _place_sentences(zip(revisions, (draft.row for draft in drafts), strict=True))
    _note_columns(batch, drafts)
    return revisions


def store_sources(project: Project, sources: Sequence[Source]) -> None:
    """Give each source the id of its stored twin, storing those that have none."""
    stored = project.sources.filter(sha256__in=[source.sha256 for source in sources])
    ids = dict(stored.values_list("sha256", "pk"))
    missing = {source.sha256: source for source in sources if source.sha256 not in ids}
    ids |= {source.sha256: source.pk for source in Source.objects.bulk_create(missing.values())}
    for source in sources:
        source.pk = ids[source.sha256]


def _new_among(project: Project, drafts: Sequence[Draft]) -> list[Draft]:
    unique: dict[str, Draft] = {}
    for draft in drafts:
        unique.setdefault(draft.fingerprint, draft)
    twins = project.summaries.filter(fingerprint__in=unique)
    # A twin that is waiting to be erased would take the row with it.
    if doomed := list(twins.exclude(batch__deleted_at=None).values_list("pk", flat=True)):
        erase(project, doomed)
    for fingerprint in twins.values_list("fingerprint", flat=True):
        del unique[fingerprint]
    return list(unique.values())


def _summary(batch: Batch, draft: Draft) -> Summary:
    row = draft.row
    return Summary(
        project=batch.project,
        batch=batch,
        external_id=row.id or _made_up_id(draft.fingerprint),
        title=draft.title,
        system=row.system,
        label=row.label,
        extra=row.extra,
        fingerprint=draft.fingerprint,
        sentence_count=len(row.sentences),
        unchecked=len(row.sentences),
    )


def _place_sentences(originals: Iterable[tuple[Revision, Row]]) -> None:
    placements = [
        Placement(
            revision=revision,
            position=position,
            start=span.start,
            sentence=Sentence(
                summary_id=revision.summary_id,
                serial=position + 1,
                text=span.text,
                label=row.sentence_labels[position] if row.sentence_labels else None,
            ),
        )
        for revision, row in originals
        for position, span in enumerate(row.sentences)
    ]
    Sentence.objects.bulk_create(placement.sentence for placement in placements)
    Placement.objects.bulk_create(placements)


def _note_columns(batch: Batch, drafts: Sequence[Draft]) -> None:
    names = [*batch.columns, *(name for draft in drafts for name in draft.row.extra)]
    if (columns := list(dict.fromkeys(names))[:_EXPORTED_COLUMNS]) != batch.columns:
        batch.columns = columns
        batch.save(update_fields=["columns"])


def _hash(*identity: str) -> str:
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]


def _made_up_id(fingerprint: str) -> str:
    return f"s{fingerprint[:8]}"


def _opening(source: str) -> str:
    """A title from the source. One from the summary would keep its errors after they are fixed."""
    words = " ".join(split_sentences(source[: 2 * _TITLE_LENGTH])[0].text.split())
    return words if len(words) <= _TITLE_LENGTH else f"{words[:_TITLE_LENGTH].rsplit(' ', 1)[0]}…"
