"""A file in the data folder that is touched when there is work, so idle workers need not query."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import transaction


def touch_on_commit() -> None:
    transaction.on_commit(_touch)


def last_touched() -> int:
    try:
        return _path().stat().st_mtime_ns
    except OSError:
        return 0


def _touch() -> None:
    # Workers also look at every sweep, so a failure only delays the job by seconds.
    with suppress(OSError):
        _path().touch()


def _path() -> Path:
    return Path(settings.HOME, "jobs-added")
