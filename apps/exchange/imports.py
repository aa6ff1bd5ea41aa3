"""The ways in: a file, and a pasted pair."""

import os
import shutil
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models.functions import Length

from apps.accounts import audit
from apps.accounts.models import Project, User
from apps.core.bundling import bundled
from apps.core.errors import RefusedError
from apps.core.paging import id_chunks
from apps.corpus import intake
from apps.corpus.models import Origin, Summary
from apps.exchange import copies, originals, tasks
from apps.exchange.merging import Merge
from apps.exchange.models import Import, Rejection, Upload
from apps.exchange.recalling import recall
from apps.jobs import queue
from apps.jobs.models import Job, Priority
from apps.jobs.progress import progress_of
from apps.scoring import runs
from faithreview.engine.errors import InputError
from faithreview.engine.files import limits
from faithreview.engine.files.documents import is_document
from faithreview.engine.files.options import DETECT, ReadOptions
from faithreview.engine.files.preview import preview
from faithreview.engine.files.rows import REJECTED_BECAUSE, Row
from faithreview.engine.files.writers import Layout
from faithreview.engine.text.canonical import canonical

_UPLOADS_KEPT_FOR = timedelta(days=1)
_REJECTIONS_AT_A_TIME = 200
_CHARACTERS_AT_A_TIME = 4_000_000


def receive(project: Project, file: "File[Any]", *, by: User | None) -> Upload:
    """Keep a copy of the file, until it is imported or discarded or its time is up."""
    limits.check_file_size(file.size)
    upload = Upload(project=project, name=canonical(file.name or "") or "Upload", created_by=by)
    with transaction.atomic():
        upload.save()
        # Queued first, so that not even a crash in the middle leaves the file behind.
        tasks.queue_erasing(tasks.erase_upload, upload, _UPLOADS_KEPT_FOR)
    try:
        _store(file, upload)
    except (InputError, RefusedError):
        discard(upload)
        raise
    return upload


def discard(upload: Upload) -> None:
    if Upload.objects.filter(pk=upload.pk).delete()[0]:
        shutil.rmtree(upload.batch.folder, ignore_errors=True)


@transaction.atomic
def start(
    upload: Upload, options: ReadOptions = DETECT, *, check: bool = True, notes: Sequence[str] = ()
) -> Import:
    """Queue the job that reads the file. Starting it twice gives the same import."""
    if not Upload.objects.filter(pk=upload.pk).delete()[0]:
        if started := Import.objects.filter(batch__key=upload.key).first():
            return started
        raise RefusedError("This file has been discarded. Upload it again.")
    batch = upload.batch
    batch.save()
    task = Import.objects.create(
        key=upload.key, batch=batch, options=options.as_dict(), checks=check, notes=list(notes)
    )
    queue.enqueue(
        tasks.read_file,
        [[task.pk]],
        project=batch.project,
        group=batch.job_group,
        priority=Priority.SOON,
    )
    audit.record(batch.project, "import.started", by=upload.created_by, target=batch)
    return task


def start_unasked(
    project: Project, file: "File[Any]", options: ReadOptions, *, check: bool, by: User | None
) -> Import:
    """For callers who cannot be shown a preview: its question, if it has one, is an InputError."""
    upload = receive(project, file, by=by)
    try:
        options, notes = settle(project, upload.file, options)
    except InputError:
        discard(upload)
        raise
    return start(upload, options, check=check, notes=notes)


def settle(
    project: Project | None, file: Path, given: ReadOptions
) -> tuple[ReadOptions, list[str]]:
    """Say how a file is read with nobody to ask, and what its sender should be told of that."""
    recalled = recall(project, file, given) if project else None
    if recalled and recalled.is_certain:
        return recalled.options, [recalled.note, *preview(file, recalled.options, rows=0).notes]
    return given, list(preview(file, given, rows=0, strict=True).notes)


def rejected_rows(task: Import) -> tuple[Layout, Iterator[dict[str, Any]]]:
    """The rows as their file had them, each with its cause, to be mended and sent again."""

    spellings: dict[str, str] = {}

    def records() -> Iterator[dict[str, Any]]:
        for each in _rejections(task):
            values, record = each.values, {}
            for name, value in values.items():
                # One sheet's "Story" and another's "story" share a column.
                first = spellings.setdefault(name.casefold(), name)
                record[name if first in values or first in record else first] = value
            yield record | {REJECTED_BECAUSE: f"{each.place}: {each.cause}"}

    names = dict.fromkeys(name for record in records() for name in record)
    names.pop(REJECTED_BECAUSE, None)
    return Layout([*names, REJECTED_BECAUSE]), records()


def _rejections(task: Import) -> Iterator[Rejection]:
    for some in id_chunks(task.rejections.all(), _REJECTIONS_AT_A_TIME):
        sizes = dict(task.rejections.filter(pk__in=some).values_list("pk", Length("content")))
        for ids in bundled(sizes, sizes.__getitem__, _CHARACTERS_AT_A_TIME):
            yield from task.rejections.filter(pk__in=ids)


@transaction.atomic
def cancel(task: Import, *, by: User) -> None:
    """Stop reading. The rows that are saved stay, and `resume` goes on after them."""
    queue.cancel(Job.objects.filter(group=task.batch.job_group))
    copies.remove_stale_upload(task)
    audit.record(task.batch.project, "import.cancelled", by=by, target=task.batch)


@transaction.atomic
def resume(task: Import, *, by: User) -> None:
    if not (task.file.exists() or progress_of(task.batch.job_group).done):
        raise RefusedError(
            "Its file was removed when one of its summaries was deleted. "
            "Upload it again to add the rest."
        )
    queue.retry(Job.objects.filter(group=task.batch.job_group))
    audit.record(task.batch.project, "import.resumed", by=by, target=task.batch)


@transaction.atomic
def paste(
    project: Project,
    row: Row,
    *,
    by: User,
    priority: Priority = Priority.URGENT,
    file: "UploadedFile[bytes] | None" = None,
) -> tuple[Summary, bool]:
    """Add one summary, to be checked ahead of any batch. Also say whether it is new.

    `file` is the one that the summary was read from.
    """
    batch = intake.batch_for_origin(project, Origin.PASTED)
    draft = intake.Draft.of(project, row)
    added = intake.add(batch, [draft], by=by)
    merge = Merge(batch, by)
    merge.apply([draft])
    summary = project.summaries.get(pk=draft.summary_id)
    if file:
        originals.keep(summary, file)
    queued = Job.objects.active().filter(group=summary.job_group)
    if merge.to_check or (summary.unchecked and not queued.exists()):
        runs.check_now(summary.current_revision(), priority)
    if added:
        audit.record(project, "summary.pasted", by=by, target=summary)
    return summary, bool(added)


def _store(file: "File[Any]", upload: Upload) -> None:
    try:
        upload.file.parent.mkdir(parents=True)
        with upload.file.open("wb") as copy:
            copy.writelines(file.chunks())
            copy.flush()
            os.fsync(copy.fileno())
    except OSError as error:
        raise RefusedError(f"The file could not be stored: {error.strerror}.") from error
    if is_document(upload.file, upload.name):
        raise InputError("It is a document, not a table. Give it as a source or a summary instead.")
