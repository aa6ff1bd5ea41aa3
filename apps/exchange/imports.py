"""The ways in: a file, a pasted pair, and the example."""

import os
import shutil
from collections.abc import Iterator
from datetime import timedelta
from importlib.resources import files
from typing import Any

from django.core.files import File
from django.db import transaction

from apps.accounts import audit
from apps.accounts.models import Project, User
from apps.core.errors import RefusedError
from apps.core.paging import id_chunks
from apps.corpus import intake
from apps.corpus.models import Origin, Summary
from apps.exchange import tasks
from apps.exchange.models import Import, Upload
from apps.jobs import queue
from apps.jobs.models import Job, Priority
from apps.scoring import runs
from faithreview.engine.errors import InputError
from faithreview.engine.files import limits
from faithreview.engine.files.documents import is_document
from faithreview.engine.files.options import DETECT, ReadOptions
from faithreview.engine.files.preview import require_plain
from faithreview.engine.files.rows import REJECTED_BECAUSE, Row
from faithreview.engine.files.writers import Layout
from faithreview.engine.text.canonical import canonical

_UPLOADS_KEPT_FOR = timedelta(days=1)
_REJECTIONS_AT_A_TIME = 20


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
def start(upload: Upload, options: ReadOptions = DETECT, *, check: bool = True) -> Import:
    """Queue the job that reads the file. Starting it twice gives the same import."""
    if not Upload.objects.filter(pk=upload.pk).delete()[0]:
        if started := Import.objects.filter(batch__key=upload.key).first():
            return started
        raise RefusedError("This file has been discarded. Upload it again.")
    batch = upload.batch
    batch.save()
    task = Import.objects.create(
        key=upload.key, batch=batch, options=options.as_dict(), checks=check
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
        require_plain(upload.file, options)
    except InputError:
        discard(upload)
        raise
    return start(upload, options, check=check)


def start_example(project: Project, *, by: User) -> Import:
    with files("apps.exchange").joinpath("example.jsonl").open("rb") as example:
        return start(receive(project, File(example, "Example"), by=by))


def rejected_rows(task: Import) -> tuple[Layout, Iterator[dict[str, Any]]]:
    """The rows as their file had them, each with its cause, to be mended and sent again."""

    def records() -> Iterator[dict[str, Any]]:
        for ids in id_chunks(task.rejections.all(), _REJECTIONS_AT_A_TIME):
            for each in task.rejections.filter(pk__in=ids):
                yield each.values | {REJECTED_BECAUSE: f"{each.place}: {each.cause}"}

    names = dict.fromkeys(name for record in records() for name in record)
    names.pop(REJECTED_BECAUSE, None)
    return Layout([*names, REJECTED_BECAUSE]), records()


@transaction.atomic
def cancel(task: Import, *, by: User) -> None:
    """Stop reading. The rows that are saved stay, and `resume` goes on after them."""
    queue.cancel(Job.objects.filter(group=task.batch.job_group))
    audit.record(task.batch.project, "import.cancelled", by=by, target=task.batch)


@transaction.atomic
def resume(task: Import, *, by: User) -> None:
    queue.retry(Job.objects.filter(group=task.batch.job_group))
    audit.record(task.batch.project, "import.resumed", by=by, target=task.batch)


@transaction.atomic
def paste(
    project: Project, row: Row, *, by: User, priority: Priority = Priority.URGENT
) -> tuple[Summary, bool]:
    """Add one summary, to be checked ahead of any batch. Also say whether it is new."""
    batch = intake.standing_batch(project, Origin.PASTED)
    draft = intake.Draft.of(project, row)
    added = intake.add(batch, [draft], by=by)
    summary = project.summaries.get(fingerprint=draft.fingerprint)
    if summary.unchecked and not Job.objects.active().filter(group=summary.job_group).exists():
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
