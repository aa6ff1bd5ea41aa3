"""Long writes, in pieces small enough for people's saves to get through."""

import time
from collections.abc import Callable
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from apps.core.paging import id_chunks
from apps.jobs.leases import Lease, Step

_ROWS_AT_A_TIME = 25
_PAUSE_SECONDS = 0.02


def write_in_chunks(
    lease: Lease, label: str, rows: QuerySet[Any], write: Callable[[list[int]], None]
) -> None:
    """Call `write` with the ids of a few rows at a time, each in a transaction of its own."""
    total, done = rows.count(), 0
    for ids in id_chunks(rows, _ROWS_AT_A_TIME):
        lease.beat(Step(label, done, total))
        with lease.writing():
            write(ids)
        done += len(ids)
        # SQLite does not queue writers, so those that wait need a gap in which to find it free.
        if connection.vendor == "sqlite":
            time.sleep(_PAUSE_SECONDS)
