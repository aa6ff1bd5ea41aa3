"""The ways out. A file is offered only once it is whole."""

import tempfile
from dataclasses import asdict
from datetime import timedelta
from typing import IO

from django.db import transaction

from apps.accounts import audit
from apps.accounts.models import Project, User
from apps.core.errors import RefusedError
from apps.exchange import tasks
from apps.exchange.models import Export
from apps.exchange.specs import ExportSpec
from apps.jobs import queue
from apps.jobs.models import Priority
from apps.jobs.progress import progress_of
from faithreview.engine.files.writers import FORMATS, Layout, Records

#: Up to this many summaries, a page waits for its file. More become a job.
AT_ONCE = 2_000
KEPT_FOR = timedelta(days=1)


def is_small(project: Project, spec: ExportSpec) -> bool:
    return spec.table_in(project).summaries.count() <= AT_ONCE


def write_now(project: Project, spec: ExportSpec, *, by: User) -> IO[bytes]:
    table = spec.table_in(project)
    file = spooled(spec.format, table.layout, table.records())
    _record(project, spec, by)
    return file


def spooled(format_: str, layout: Layout, records: Records) -> IO[bytes]:
    """Return a temporary file, which is gone once it is closed."""
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
        file.writelines(FORMATS[format_].write(layout, records))
        file.seek(0)
    except OSError as error:
        raise RefusedError(f"The file could not be written: {error.strerror}.") from error
    return file


@transaction.atomic
def start(project: Project, spec: ExportSpec, *, by: User) -> Export:
    """Asking again while the file is being written gives the same export."""
    spec.table_in(project)
    for existing in project.exports.filter(created_by=by, spec=asdict(spec), size=None):
        if progress_of(existing.job_group).active:
            return existing
    export = project.exports.create(spec=asdict(spec), name=name_of(project, spec), created_by=by)
    queue.enqueue(
        tasks.write_file,
        [[export.pk]],
        project=project,
        group=export.job_group,
        priority=Priority.SOON,
    )
    tasks.queue_erasing(tasks.erase_export, export, KEPT_FOR)
    _record(project, spec, by)
    return export


def name_of(project: Project, spec: ExportSpec) -> str:
    return spec.file_name(project.campaigns.filter(key=spec.campaign).first() or project)


def _record(project: Project, spec: ExportSpec, by: User) -> None:
    details = {"table": spec.table_name, "format": spec.format}
    if spec.campaign:
        details["campaign"] = spec.campaign
    audit.record(project, "export.made", by=by, target=project, **details)
