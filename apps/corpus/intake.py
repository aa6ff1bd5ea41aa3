"""Stores new summaries."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts import projects
from apps.accounts.models import Project, User
from apps.corpus import search
from apps.corpus.erasing import erase
from apps.corpus.models import Batch, Origin, Placement, Revision, Sentence, Source, Summary
from faithreview.engine.files import limits
from faithreview.engine.files.dates import days_of
from faithreview.engine.files.rows import Row
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import prose_of

_TITLE_LENGTH = 80
_OPENING_LENGTH = 600
# 80 characters with no full stop make a title, without splitting the source into sentences.
_UNBROKEN = re.compile(rf"\w{{2}}(?:[\w,;’'-]| (?! )){{{_TITLE_LENGTH}}}")
#: A batch names this many of the user's own columns. With ours, an export can still be read back.
NAMED_COLUMNS = limits.COLUMNS - 100


@dataclass
class Draft:
    """A row with all the hashing done, so that storing it holds the database only briefly."""

    row: Row
    id: str
    title: str
    fingerprint: str
    source: Source | None
    reference: Source | None
    #: Set by `add`: the summary that it became or repeats, and the number of that revision.
    summary_id: int = 0
    revision: int = 1
    is_new: bool = False

    @classmethod
    def of(cls, project: Project, row: Row) -> "Draft":
        source, reference = (
            Source.of(project, text) if text else None for text in (row.source, row.reference)
        )
        identity = [row.system, str(source), str(reference), row.summary]
        fingerprint = _hash("", *identity)
        # An export holds the id that we made up. Imported again, the row must count as having none.
        if row.id not in ("", _made_up_id(fingerprint)):
            fingerprint = _hash(row.id, *identity)
        title = row.title or _opening(row.context.text)
        return cls(row, row.id or _made_up_id(fingerprint), title, fingerprint, source, reference)


def batch_for_origin(project: Project, origin: Origin) -> Batch:
    defaults = {"name": origin.label}
    return project.batches.get_or_create(origin=origin, deleted_at=None, defaults=defaults)[0]


@transaction.atomic
def add(batch: Batch, drafts: Sequence[Draft], *, by: User | None) -> list[int]:
    """Store the drafts that the project does not have yet. Return their first revisions' ids."""
    projects.lock(batch.project)
    _recognise_exported(batch.project, drafts)
    _tell_questions_apart(batch.project, drafts)
    stored = dict(_duplicates(batch.project, drafts).values_list("fingerprint", "pk"))
    new = {d.fingerprint: d for d in reversed(drafts) if d.fingerprint not in stored}
    for draft in drafts:
        draft.is_new = new.get(draft.fingerprint) is draft
    revision_ids = _store(batch, [draft for draft in drafts if draft.is_new], by) if new else []
    for draft in drafts:
        draft.summary_id = stored.get(draft.fingerprint) or new[draft.fingerprint].summary_id
    return revision_ids


def _store(batch: Batch, drafts: Sequence[Draft], by: User | None) -> list[int]:
    store_sources(batch.project, [text for d in drafts for text in (d.source, d.reference) if text])
    for draft, summary in zip(drafts, _store_summaries(batch, drafts), strict=True):
        draft.summary_id = summary.pk
    revisions = Revision.objects.bulk_create(
        Revision(
            summary_id=draft.summary_id,
            text=draft.row.summary,
            source=draft.source,
            reference=draft.reference,
            created_by=by,
        )
        for draft in drafts
    )
    search.add_summaries((d.summary_id, d.id, d.title, d.row.summary) for d in drafts)
    _store_sentences(zip(revisions, (draft.row for draft in drafts), strict=True))
    note_columns(batch, [draft.row for draft in drafts])
    return [revision.pk for revision in revisions]


def store_sources(project: Project, sources: Sequence[Source]) -> None:
    """Give each source the id of its stored duplicate, storing those that have none."""
    stored = project.sources.filter(sha256__in=[source.sha256 for source in sources])
    ids = dict(stored.values_list("sha256", "pk"))
    missing = {source.sha256: source for source in sources if source.sha256 not in ids}
    ids |= {each.sha256: each.pk for each in Source.objects.bulk_create(missing.values())}
    for source in sources:
        source.pk = ids[source.sha256]
    search.add_sources(missing.values())


def note_columns(batch: Batch, rows: Sequence[Row]) -> None:
    """Add the names of the rows' own columns. Call it with the project locked."""
    # Exports have a `question` of their own.
    names = dict.fromkeys(
        name
        for row in rows
        for name, value in row.own_columns.items()
        if (name.lower(), value) != ("question", row.question)
    )
    if names:
        batch.refresh_from_db(fields=["columns"])
        # One name past the limit tells the export that it needs `other_columns`.
        columns = list(dict.fromkeys([*batch.columns, *names]))[: NAMED_COLUMNS + 1]
        if columns != batch.columns:
            batch.columns = columns
            batch.save(update_fields=["columns"])


def _duplicates(project: Project, drafts: Sequence[Draft]) -> QuerySet[Summary]:
    duplicates = project.summaries.filter(fingerprint__in={draft.fingerprint for draft in drafts})
    # If the stored duplicate is in a deleted batch, erase it now, or the new row is lost too.
    if to_erase := list(duplicates.exclude(batch__deleted_at=None).values_list("pk", flat=True)):
        erase(project, to_erase)
    return duplicates


def _recognise_exported(project: Project, drafts: Sequence[Draft]) -> None:
    """A summary that was fixed and exported has a new text, and is here already all the same."""
    living = project.summaries.filter(batch__deleted_at=None)
    named = living.filter(key__in={d.row.key for d in drafts if d.row.key}).defer("own_columns")
    by_key = {summary.key: summary for summary in named}
    for draft in drafts:
        row, summary = draft.row, by_key.get(draft.row.key)
        if not summary or summary.fingerprint == draft.fingerprint:
            continue
        alike = summary.revisions.filter(
            text=row.summary,
            source__text=row.source and row.source.text,
            reference__text=row.reference and row.reference.text,
        )
        number = alike.order_by("number").values_list("number", flat=True).last()
        if number and (row.id, row.system) == (summary.external_id, summary.system):
            draft.fingerprint, draft.revision = summary.fingerprint, number


def _tell_questions_apart(project: Project, drafts: Sequence[Draft]) -> None:
    """One source may get the answer "Yes." to two questions. Those are two rows."""
    if asking := [draft for draft in drafts if draft.row.question]:
        first = dict(
            _duplicates(project, asking).exclude(question="").values_list("fingerprint", "question")
        )
        for draft in asking:
            if first.setdefault(draft.fingerprint, draft.row.question) != draft.row.question:
                draft.fingerprint = _hash(draft.fingerprint, draft.row.question)


def _store_summaries(batch: Batch, drafts: Sequence[Draft]) -> list[Summary]:
    days = days_of([draft.row.own_columns for draft in drafts], default=timezone.now().date())
    return Summary.objects.bulk_create(
        Summary(
            project_id=batch.project_id,
            batch_id=batch.pk,
            external_id=draft.id,
            title=draft.title,
            system=draft.row.system,
            question=draft.row.question,
            label=draft.row.label,
            date=day,
            own_columns=draft.row.own_columns,
            fingerprint=draft.fingerprint,
            sentence_count=len(draft.row.sentences),
            unchecked=len(draft.row.sentences),
        )
        for draft, day in zip(drafts, days, strict=True)
    )


def _store_sentences(originals: Iterable[tuple[Revision, Row]]) -> None:
    placements = []
    for revision, row in originals:
        for at, span in enumerate(row.sentences):
            label = row.sentence_labels[at] if row.sentence_labels else None
            sentence = Sentence(
                summary_id=revision.summary_id, serial=at + 1, text=span.text, label=label
            )
            placements.append(
                Placement(revision_id=revision.pk, sentence=sentence, position=at, start=span.start)
            )
    Sentence.objects.bulk_create(each.sentence for each in placements)
    Placement.objects.bulk_create(placements)


def _hash(*identity: str) -> str:
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]


def _made_up_id(fingerprint: str) -> str:
    return f"s{fingerprint[:8]}"


def _opening(source: str) -> str:
    """A title from the source. One from the summary would keep its errors after they are fixed."""
    if unbroken := _UNBROKEN.match(source):
        first = unbroken[0]
    else:
        # A JSON record can be read only whole.
        opening = source if source.startswith(("{", "[")) else source[:_OPENING_LENGTH]
        first = next((each.text for each in prose_of(Document(opening))), source[:_OPENING_LENGTH])
    words = " ".join(first.split())
    return words if len(words) <= _TITLE_LENGTH else f"{words[:_TITLE_LENGTH].rsplit(' ', 1)[0]}…"
