"""`faithreview backup` and `faithreview restore`."""

from pathlib import Path

import click

from apps.core.wording import counted
from faithreview.cli.database import open_database
from faithreview.cli.terminal import progress, say


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, overwrite: bool) -> None:
    """Save all data to one file. The site may keep running."""
    open_database()

    from apps.operations.backup import saving

    with progress() as report:
        manifest = saving.back_up(file, report, overwrite=overwrite)
    rows, uploads = counted(manifest.rows, "row"), counted(len(manifest.uploads), "uploaded file")
    say(f"Saved {rows} and {uploads} to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Erase the data that the database has now.")
def restore(file: Path, replace: bool) -> None:
    """Load a backup, into SQLite or PostgreSQL. Stop the site first."""
    from apps.operations.backup.archive import opened

    with opened(file) as archive:
        open_database()

        from apps.operations.backup import restoring

        with progress() as report:
            restoring.restore(archive, report, replace=replace)
    rows, made_at = counted(archive.manifest.rows, "row"), archive.manifest.made_at
    say(f"Restored {rows}, as they were at {made_at}. Everyone has to sign in again.")
