"""A deleted text must not live on in an export, an uploaded file or a rejected row."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.db.models import Q, QuerySet

from apps.accounts.models import Project
from apps.core.bundling import bundled
from apps.corpus.models import Revision, Source
from apps.exchange.models import Export, Import, RejectedText, Rejection
from apps.jobs.progress import progress_of
from faithreview.engine.files import cells
from faithreview.engine.text.canonical import canonical

_HASHES_AT_A_TIME = 500
_OPENING_WORDS = 12
#: A line that is no JSON, or one of CSV whose cells a quotation mark too many or too few mixed up.
_UNPARSED = Q(content__startswith='{"unreadable": ') | Q(cause__contains="quotation mark")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")


def remove_copies(project: Project, summary_ids: list[int]) -> None:
    """Runs just before the summaries are erased. An export in progress looks for itself."""
    for export in project.exports.exclude(size=None):
        if export.holds_any(summary_ids):
            withdraw(export)
    for task in Import.objects.filter(batch__summaries__in=summary_ids).distinct():
        if not progress_of(task.batch.job_group).active:
            _remove(task.batch.folder)
    revisions = Revision.objects.filter(summary__in=summary_ids)
    _empty_rows_with(project, revisions.values_list("text", flat=True).iterator(chunk_size=20))


def withdraw(export: Export) -> None:
    Export.objects.filter(pk=export.pk).update(size=None, withdrawn=True)
    _remove(export.folder)


def remove_copies_of_sources(project: Project, source_ids: list[int]) -> None:
    """Runs just before the sources are erased."""
    sources = Source.objects.filter(pk__in=source_ids).iterator(chunk_size=5)
    texts = (
        text
        for source in sources
        for text in {source.text, *(source.text[a:b] for a, b in source.document.stretches)}
    )
    _empty_rows_with(project, texts)


def remove_stale_upload(task: Import) -> None:
    """A stopped import keeps its file to go on with, unless a row of it has been deleted."""
    kept = task.batch.source_rows if task.is_of_sources else task.batch.summaries
    if kept.count() < Import.objects.get(pk=task.pk).added:
        _remove(task.batch.folder)


def remove_files(instance: Project, **_: object) -> None:
    for export in instance.exports.all():
        _remove(export.folder)
    for upload in instance.uploads.all():
        _remove(upload.batch.folder)


def hashes_in(values: object) -> set[str]:
    """By these a rejected row is found again, once its mended copy or its source is deleted."""
    return set(map(_hash, _texts_in(values)))


def _empty_rows_with(project: Project, texts: Iterable[str]) -> None:
    rows = Rejection.objects.filter(of__batch__project=project)
    if not rows.exists():
        return
    unparsed = rows.filter(_UNPARSED, of__batch__deleted_at=None)
    has_unparsed, hashes, openings = unparsed.exists(), set(), set()
    for text in texts:
        hashes.add(_hash(text))
        if has_unparsed:
            openings.add(_words(text)[:_OPENING_WORDS])
    rejected = RejectedText.objects.filter(rejection__of__batch__project=project)
    for some in bundled(hashes, lambda _: 1, _HASHES_AT_A_TIME):
        _empty(rejected.filter(sha256__in=some).values_list("rejection", flat=True))
    for ids in bundled(_holding_any(unparsed, openings), lambda _: 1, _HASHES_AT_A_TIME):
        _empty(ids)


def _empty(rejection_ids: Iterable[int]) -> None:
    Rejection.objects.filter(pk__in=rejection_ids).update(
        content="{}", external_id="", cause="it held a text that has since been deleted"
    )


def _holding_any(rows: QuerySet[Rejection], openings: set[tuple[str, ...]]) -> list[int]:
    """A broken line has no cell that equals a text, so look in it for the text's first words."""
    lengths = {len(each) for each in openings if each}

    def holds_one(row: Rejection) -> bool:
        words = _words(" ".join(map(str, row.values.values())))
        return any(words[at : at + n] in openings for n in lengths for at in range(len(words)))

    return [row.pk for row in rows.iterator(chunk_size=20) if holds_one(row)]


def _words(text: str) -> tuple[str, ...]:
    """The same with JSON's escapes, such as "caf\\u00e9", as without."""
    plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    return tuple(re.findall(r"\w+", canonical(plain)))


def _texts_in(value: object) -> Iterator[str]:
    value = cells.unpacked(cells.decoded(value))
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)
    elif isinstance(value, str) and not (value.isascii() and " " not in value):
        yield value.strip()


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
