"""Writes a large export to a file."""

import os
import shutil

from apps.exchange.models import Export
from apps.exchange.orders import Order
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease, Step
from apps.jobs.models import Job, Lane
from faithreview.engine.files.writers import FORMATS


def _tidy_up(job: Job) -> None:
    for export in Export.objects.filter(pk__in=job.items):
        shutil.rmtree(export.folder, ignore_errors=True)


@kind("export", Lane.WAITING, on_failure=_tidy_up)
def write_file(lease: Lease) -> None:
    export = Export.objects.select_related("project", "created_by").get(pk=lease.job.items[0])
    export.project.viewer, order = export.created_by, Order(**export.order)
    table = order.table_in(export.project)
    total = table.summaries.count()
    records = table.records(lambda done: lease.beat(Step("Exporting", done, total)))
    _tidy_up(lease.job)
    export.folder.mkdir(parents=True, exist_ok=True)
    # Named for this attempt, since a worker that has lost the job may still be writing its own.
    draft = export.folder / f"draft-{lease.job.token}"
    with draft.open("wb") as file:
        file.writelines(FORMATS[order.format].write(table.layout, records))
        file.flush()
        os.fsync(file.fileno())
    with lease.finishing():
        export.size = draft.replace(export.file).stat().st_size
        export.save(update_fields=["size"])
