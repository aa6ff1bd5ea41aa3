"""Reads an uploaded file into its batch."""

import json
import shutil

from apps.core.bundling import bundled
from apps.corpus import intake
from apps.corpus.intake import Draft
from apps.exchange import copies
from apps.exchange.merging import Merge
from apps.exchange.models import Import, RejectedText, Rejection
from apps.generation import sources
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease, Step
from apps.jobs.models import Job, JobState, Lane
from apps.scoring import runs
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.reader import count_rows, read_rows
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.text.canonical import canonical

# A chunk is about 50 ms of writing, so that judgments get through on SQLite.
_SENTENCES_PER_CHUNK = 1000
_SOURCE_LENGTH_PER_SENTENCE = 10_000
_SENTENCES_PER_JUDGMENT = 50


def _give_up(job: Job) -> None:
    for task in Import.objects.filter(pk__in=job.items):
        copies.remove_stale_upload(task)


@kind("import", Lane.WAITING, on_failure=_give_up)
def read_file(lease: Lease) -> None:
    task = Import.objects.select_related("batch__project").get(pk=lease.job.items[0])
    options = ReadOptions.from_dict(task.options)
    if task.total is None:
        # Reading it all first means that a file which is unusable as a whole saves nothing.
        task.total = count_rows(task.file, options, lease.beat)
        with lease.writing():
            task.save(update_fields=["total"])
    rows = read_rows(task.file, options, after=task.handled)
    for chunk in bundled(rows, _weight, _SENTENCES_PER_CHUNK):
        drafts = [Draft.of(task.batch.project, row) for row in chunk if isinstance(row, Row)]
        with lease.writing():
            _reject(task, [row for row in chunk if isinstance(row, BadRow)])
            (_add_sources if options.sources_only else _add)(task, drafts)
            task.save()
        lease.beat(Step(f"Importing {task}", task.handled, task.total))
    lease.end(JobState.DONE)
    shutil.rmtree(task.batch.folder, ignore_errors=True)


def _weight(row: Row | BadRow) -> float:
    if isinstance(row, BadRow):
        return 1 + len(str(row.values)) / _SOURCE_LENGTH_PER_SENTENCE
    length = sum(len(each.text) for each in (row.source, row.reference) if each)
    length += len(row.summary) + len(str(row.own_columns))
    work = 1 + len(row.sentences) + _SENTENCES_PER_JUDGMENT * len(row.judgments)
    return work + length / _SOURCE_LENGTH_PER_SENTENCE


def _reject(task: Import, rows: list[BadRow]) -> None:
    task.rejected += len(rows)
    stored = Rejection.objects.bulk_create(
        Rejection(
            of=task,
            ordinal=row.ordinal,
            place=canonical(row.place),
            external_id=row.id,
            cause=row.cause,
            content=json.dumps(row.values),
        )
        for row in rows
    )
    RejectedText.objects.bulk_create(
        RejectedText(rejection=rejection, sha256=sha256)
        for rejection, row in zip(stored, rows, strict=True)
        for sha256 in copies.hashes_in(row.values)
    )


def _add_sources(task: Import, drafts: list[Draft]) -> None:
    added, updated = sources.add(task.batch, drafts)
    task.added += added
    task.duplicates += len(drafts) - added
    task.updated += updated


def _add(task: Import, drafts: list[Draft]) -> None:
    batch = task.batch
    added = intake.add(batch, drafts, by=batch.created_by)
    task.added += len(added)
    task.duplicates += len(drafts) - len(added)
    merge = Merge(batch, batch.created_by)
    merge.apply(drafts)
    task.updated += merge.updated
    task.note(merge.notes)
    if task.checks and (to_check := added + merge.to_check):
        task.run = task.run or runs.create(
            batch.project, batch.name, by=batch.created_by, batch=batch
        )
        runs.extend(task.run, to_check)
