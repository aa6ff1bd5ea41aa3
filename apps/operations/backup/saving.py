"""Making a backup while the site runs."""

import json
import shutil
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import DatabaseError, connection
from django.db.models import Model
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import AuditEntry
from apps.core.drafts import drafting
from apps.core.errors import RefusedError
from apps.operations.backup import dialects, schema, tables, uploads
from apps.operations.backup.archive import FIRST_RELEASE, MANIFEST, Manifest, Table, this_release

#: Takes a label, how much is done, and how much there is.
OnProgress = Callable[[str, int, int], None]


def back_up(path: Path, on_progress: OnProgress, *, overwrite: bool = False) -> Manifest:
    _require_free(path, overwrite)
    try:
        with drafting(path) as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zip_:
                manifest = _write_snapshot(zip_, on_progress)
                zip_.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1) + "\n")
            # Another backup may have taken the name meanwhile.
            _require_free(path, overwrite)
    except OSError as error:
        raise RefusedError(f"{path} could not be written: {error.strerror}.") from error
    except DatabaseError as error:
        raise RefusedError(f"The database could not be read: {str(error).strip()}") from error
    return manifest


def note(manifest: Manifest) -> None:
    """For the status page. The backup is good even where the database takes no writes."""
    with suppress(DatabaseError):
        audit.record(None, "site.backed_up", by=None, target=None, rows=manifest.rows)


def last_made_at() -> datetime | None:
    noted = AuditEntry.objects.filter(project=None, actor=None, action="site.backed_up")
    return noted.values_list("created_at", flat=True).order_by("pk").last()


def _require_free(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise RefusedError(f"{path} exists. Choose another name, or give --overwrite.")


def _write_snapshot(zip_: ZipFile, on_progress: OnProgress) -> Manifest:
    migrations = schema.applied()
    _require_something_to_save(migrations)
    registry = schema.models_after(migrations)
    # With older tables, it is for going back to the release that made them.
    release = this_release() if schema.is_current(migrations) else FIRST_RELEASE
    with ExitStack() as stack:
        # Before as well as after, for an import that ends just as the snapshot begins.
        held = uploads.hold(registry, stack)
        with dialects.snapshot():
            if schema.applied() != migrations:
                raise RefusedError("The database is being migrated. Try again afterwards.")
            held |= uploads.hold(registry, stack)
            needed = uploads.folders_needed(registry)
            made_at = timezone.now().isoformat(timespec="seconds")
            written = _write_tables(zip_, tables.kept_in(registry), on_progress)
        files = {uploads.name_of(path): held[path] for path in held if path.parent in needed}
        for name, file in files.items():
            with _member(zip_, name) as member:
                shutil.copyfileobj(file, member)
    return Manifest(made_at, migrations, written, sorted(files), release=release)


def _require_something_to_save(migrations: schema.Migrations) -> None:
    if unknown := schema.unknown_among(migrations):
        raise RefusedError(
            f"This database is from a newer faithreview, which has the migration {unknown[0]}. "
            "Back it up with that release."
        )
    if not schema.has_data():
        raise RefusedError(
            f"The database {connection.settings_dict['NAME']} is empty, so nothing was written. "
            "Check DATABASE_URL, or FAITHREVIEW_HOME when that is not set."
        )


def _write_tables(
    zip_: ZipFile, models: dict[str, type[Model]], on_progress: OnProgress
) -> list[Table]:
    written: list[Table] = []
    for label, model in models.items():
        on_progress("Saving tables", len(written), len(models))
        written.append(_write_table(zip_, label, model))
    return written


def _write_table(zip_: ZipFile, label: str, model: type[Model]) -> Table:
    rows = 0
    with _member(zip_, Table.member_for(label)) as member:
        for line in tables.dump(model):
            member.write(line)
            rows += 1
    return Table(label, list(tables.fields_of(model)), rows, dialects.last_id(model))


def _member(zip_: ZipFile, name: str) -> IO[bytes]:
    # Its size is not known beforehand, and may be over 2 GB.
    return zip_.open(name, "w", force_zip64=True)
