"""The backup that comes before every migration, and that the earlier release can restore."""

import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import OutputWrapper
from django.db.migrations import Migration

from apps.accounts import access_changes
from apps.core.errors import RefusedError
from apps.operations.backup import saving, schema

KEPT_FOR = timedelta(days=30)


def delete_backups(older_than: timedelta = timedelta()) -> None:
    """They hold whatever has been deleted since."""
    for path in Path(settings.HOME, "backups").glob("before-*.zip"):
        with suppress(FileNotFoundError):
            if not older_than or time.time() - path.stat().st_mtime > older_than.total_seconds():
                path.unlink()


def back_up_first(plan: list[tuple[Migration, bool]], stdout: OutputWrapper, **_: Any) -> None:
    if not (plan and schema.has_data()):
        return
    # An earlier release may have changed people's access without noting it in the file.
    access_changes.save(access_changes.in_database())
    if not settings.BACKUP_BEFORE_MIGRATING:
        return
    # Named for the step ahead, so that a service that fails and restarts does not fill the disk.
    path = Path(settings.HOME, "backups", f"before-{plan[0][0]}.zip")
    stdout.write(f"Backing up to {path} first. It is kept for {KEPT_FOR.days} days.")
    try:
        path.parent.mkdir(exist_ok=True)
        saving.back_up(path, lambda *_: None, overwrite=True)
    except (OSError, RefusedError) as error:
        raise RefusedError(
            f"The database was not migrated, because its backup failed: {error}\n"
            "If you have a backup of your own, set FAITHREVIEW_BACKUP_BEFORE_MIGRATING=0."
        ) from error
