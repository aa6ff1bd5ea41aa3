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
from apps.exchange.orders import Order
from apps.jobs import queue
from apps.jobs.models import Priority
from faithreview.engine.files.writers import FORMATS

#: Up to this many summaries, a page waits for its file. More become a job.
AT_ONCE = 2_000
KEPT_FOR = timedelta(days=1)


def is_small(project: Project, order: Order) -> bool:
    return order.table_in(project).summaries.count() <= AT_ONCE


def write_now(project: Project, order: Order, *, by: User) -> IO[bytes]:
    """Return a temporary file, which is gone once it is closed."""
    table = order.table_in(project)
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        file.writelines(FORMATS[order.format].write(table.layout, table.records()))
        file.seek(0)
    except OSError as error:
        raise RefusedError(f"The export could not be written: {error.strerror}.") from error
    _record(project, order, by)
    return file


@transaction.atomic
def start(project: Project, order: Order, *, by: User) -> Export:
    order.table_in(project)
    export = project.exports.create(
        order=asdict(order), name=name_of(project, order), created_by=by
    )
    queue.enqueue(
        tasks.write_file,
        [[export.pk]],
        project=project,
        group=export.job_group,
        priority=Priority.SOON,
    )
    # It belongs to no project, so that the file goes even if the project has gone first.
    queue.enqueue(
        tasks.erase_export,
        [[export.pk]],
        project=None,
        group="deletion",
        subject=export.key,
        delay=KEPT_FOR,
    )
    _record(project, order, by)
    return export


def name_of(project: Project, order: Order) -> str:
    return order.file_name(project.campaigns.filter(key=order.campaign).first() or project)


def _record(project: Project, order: Order, by: User) -> None:
    details = {"table": order.table_name, "format": order.format}
    if order.campaign:
        details["campaign"] = order.campaign
    audit.record(project, "export.made", by=by, target=project, **details)
