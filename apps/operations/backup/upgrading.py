"""The backup that comes before every migration, and that the earlier release can restore."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import OutputWrapper
from django.db.migrations import Migration

from apps.accounts import access_changes
from apps.core.errors import RefusedError
from apps.operations.backup import saving, schema


def delete_backups() -> None:
    """They hold whatever has been erased since."""
    for path in Path(settings.HOME, "backups").glob("before-*.zip"):
        path.unlink(missing_ok=True)


def back_up_first(plan: list[tuple[Migration, bool]], stdout: OutputWrapper, **_: Any) -> None:
    if not (plan and schema.has_data()):
        return
    # An earlier release may have changed people's access without noting it in the file.
    access_changes.save(access_changes.in_database())
    if not settings.BACKUP_BEFORE_MIGRATING:
        return
    # Named for the step ahead, so that a service that fails and restarts does not fill the disk.
    path = Path(settings.HOME, "backups", f"before-{plan[0][0]}.zip")
    stdout.write(f"Backing up to {path} first. Delete it once all is well.")
    try:
        path.parent.mkdir(exist_ok=True)
        saving.back_up(path, lambda *_: None, overwrite=True)
    except (OSError, RefusedError) as error:
        raise RefusedError(
            f"The database was not migrated, because its backup failed: {error}\n"
            "If you have a backup of your own, set FAITHREVIEW_BACKUP_BEFORE_MIGRATING=0."
        ) from error
