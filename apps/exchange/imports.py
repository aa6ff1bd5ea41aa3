"""The ways in: a file, a pasted pair, and the example."""

import os
import shutil
from importlib.resources import files
from typing import Any

from django.core.files import File
from django.db import transaction

from apps.accounts import audit
from apps.accounts.models import Project, User
from apps.core.errors import RefusedError
from apps.corpus import intake
from apps.corpus.models import Batch, Origin, Summary
from apps.exchange import tasks
from apps.exchange.models import Import
from apps.jobs import queue
from apps.jobs.models import Job, Priority
from apps.scoring import runs
from faithreview.engine.files import limits
from faithreview.engine.files.rows import Row
from faithreview.engine.text.canonical import canonical


def start(project: Project, file: "File[Any]", *, by: User | None, check: bool = True) -> Import:
    """Keep a copy of the file, and queue the job that reads it."""
    limits.check_file_size(file.size)
    batch = Batch(project=project, name=canonical(file.name or "") or "Upload", created_by=by)
    task = Import(batch=batch, checks=check)
    _store(file, task)
    with transaction.atomic():
        batch.save()
        task.save()
        queue.enqueue(
            tasks.read_file,
            [[task.pk]],
            project=project,
            group=batch.job_group,
            priority=Priority.SOON,
        )
        audit.record(project, "import.started", by=by, target=batch)
    return task


def start_example(project: Project, *, by: User) -> Import:
    with files("apps.exchange").joinpath("example.jsonl").open("rb") as example:
        return start(project, File(example, "Example"), by=by)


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
def paste(project: Project, row: Row, *, by: User) -> tuple[Summary, bool]:
    """Add one summary, to be checked ahead of any batch. Also say whether it is new."""
    batch = intake.standing_batch(project, Origin.PASTED)
    draft = intake.Draft.of(project, row)
    added = intake.add(batch, [draft], by=by)
    summary = project.summaries.get(fingerprint=draft.fingerprint)
    if summary.unchecked:
        runs.check_now(summary.current_revision())
    if added:
        audit.record(project, "summary.pasted", by=by, target=summary)
    return summary, bool(added)


def _store(file: "File[Any]", task: Import) -> None:
    try:
        task.batch.folder.mkdir(parents=True)
        with task.file.open("wb") as copy:
            copy.writelines(file.chunks())
            copy.flush()
            os.fsync(copy.fileno())
    except OSError as error:
        shutil.rmtree(task.batch.folder, ignore_errors=True)
        raise RefusedError(f"The file could not be stored: {error.strerror}.") from error
