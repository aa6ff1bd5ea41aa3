"""Stores new summaries."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from django.db import transaction

from apps.accounts import projects
from apps.accounts.models import Project, User
from apps.core.inserting import insert
from apps.core.models import new_key
from apps.corpus.erasing import erase
from apps.corpus.models import Batch, Origin, Placement, Revision, Sentence, Source, Summary
from faithreview.engine.files.rows import Row
from faithreview.engine.text.sentences import split_sentences

_TITLE_LENGTH = 80
# An opening that is sure to be within the first sentence, which need not be found then.
_UNBROKEN = re.compile(rf"\w{{2}}(?:[\w,;’'-]| (?! )){{{_TITLE_LENGTH}}}")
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
def add(batch: Batch, drafts: Sequence[Draft], *, by: User | None) -> list[int]:
    """Store the drafts that the project does not have yet. Return their first revisions' ids."""
    projects.lock(batch.project)
    drafts = _new_among(batch.project, drafts)
    if not drafts:
        return []
    store_sources(batch.project, [text for d in drafts for text in (d.source, d.reference) if text])
    summary_ids = _store_summaries(batch, drafts)
    revision_ids = insert(
        Revision,
        ("summary_id", "text", "source_id", "reference_id"),
        (
            (pk, d.row.summary, d.source and d.source.pk, d.reference and d.reference.pk)
            for pk, d in zip(summary_ids, drafts, strict=True)
        ),
        created_by=by,
    )
    _store_sentences(zip(summary_ids, revision_ids, (d.row for d in drafts), strict=True))
    _note_columns(batch, drafts)
    return revision_ids


def store_sources(project: Project, sources: Sequence[Source]) -> None:
    """Give each source the id of its stored twin, storing those that have none."""
    stored = project.sources.filter(sha256__in=[source.sha256 for source in sources])
    ids = dict(stored.values_list("sha256", "pk"))
    missing = {source.sha256: source for source in sources if source.sha256 not in ids}
    names = ("sha256", "length", "parts", "pages", "text")
    new_ids = insert(Source, names, map(attrgetter(*names), missing.values()), project=project)
    ids |= dict(zip(missing, new_ids, strict=True))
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


def _store_summaries(batch: Batch, drafts: Sequence[Draft]) -> list[int]:
    rows = [
        {
            "key": new_key(),
            "external_id": draft.row.id or _made_up_id(draft.fingerprint),
            "title": draft.title,
            "system": draft.row.system,
            "label": draft.row.label,
            "extra": draft.row.extra,
            "fingerprint": draft.fingerprint,
            "sentence_count": len(draft.row.sentences),
            "unchecked": len(draft.row.sentences),
        }
        for draft in drafts
    ]
    values = [list(row.values()) for row in rows]
    return insert(Summary, list(rows[0]), values, project=batch.project, batch=batch)


def _store_sentences(originals: Iterable[tuple[int, int, Row]]) -> None:
    sentences, places = [], []
    for summary_id, revision_id, row in originals:
        for position, span in enumerate(row.sentences):
            label = row.sentence_labels[position] if row.sentence_labels else None
            sentences.append((summary_id, position + 1, span.text, label))
            places.append((revision_id, position, span.start))
    ids = insert(Sentence, ("summary_id", "serial", "text", "label"), sentences)
    rows = ((pk, *place) for pk, place in zip(ids, places, strict=True))
    insert(Placement, ("sentence_id", "revision_id", "position", "start"), rows)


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
    unbroken = _UNBROKEN.match(source)
    first = unbroken[0] if unbroken else split_sentences(source[: 2 * _TITLE_LENGTH])[0].text
    words = " ".join(first.split())
    return words if len(words) <= _TITLE_LENGTH else f"{words[:_TITLE_LENGTH].rsplit(' ', 1)[0]}…"
