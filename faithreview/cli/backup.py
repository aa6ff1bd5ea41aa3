"""`faithreview backup` and `faithreview restore`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from apps.core.wording import counted
from faithreview.cli.database import open_database, open_existing_database
from faithreview.cli.terminal import progress, say, tidying_up_when_stopped

if TYPE_CHECKING:
    from apps.operations.backup.access import Outcome


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, overwrite: bool) -> None:
    """Save all data to one file. The site may keep running."""
    open_existing_database(migrate=False)

    from apps.operations.backup import saving

    with tidying_up_when_stopped(), progress() as report:
        manifest = saving.back_up(file, report, overwrite=overwrite)
    saving.note(manifest)
    rows, uploads = counted(manifest.rows, "row"), counted(len(manifest.uploads), "uploaded file")
    say(f"Saved {rows} and {uploads} to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Erase the data that the database has now.")
@click.option(
    "--keep-tokens",
    is_flag=True,
    help="On a new machine, let the backup's API tokens work: none has been revoked since.",
)
def restore(file: Path, replace: bool, keep_tokens: bool) -> None:
    """Load a backup, into SQLite or PostgreSQL. Stop the site first."""
    from apps.operations.backup.archive import opened

    with opened(file) as archive:
        open_database(migrate=False)

        from apps.operations.backup import restoring

        with tidying_up_when_stopped(), progress() as report:
            outcome = restoring.restore(archive, report, replace=replace, keep_tokens=keep_tokens)
    rows, made_at = counted(archive.manifest.rows, "row"), archive.manifest.made_at
    say(f"Restored {rows}, as they were at {made_at}. Everyone has to sign in again.")
    for line in _about_access(outcome):
        say(line)


def _about_access(outcome: "Outcome") -> Iterator[str]:
    since = {
        "revoked token": outcome.revoked_tokens,
        "new password": outcome.kept_passwords,
        "deactivated account": outcome.deactivated_accounts,
        "erased account": outcome.erased_accounts,
        "removed or demoted member": outcome.ended_roles,
    }
    if kept := [counted(count, what) for what, count in since.items() if count]:
        yield f"These changes since the backup still hold: {', '.join(kept)}."
    if outcome.ended_links:
        yield f"Ended {counted(outcome.ended_links, 'invitation link')}. Owners can make new ones."
    if outcome.suspended_tokens:
        yield (
            f"Suspended {counted(outcome.suspended_tokens, 'API token')}, since this machine "
            "cannot tell which were revoked after the backup. Each one's owner can resume it under "
            "“API tokens”, or you can with `faithreview token resume`."
        )
    if outcome.unknown_accounts:
        yield (
            f"This machine has no record of {counted(outcome.unknown_accounts, 'account')}, whose "
            "passwords and roles so are those of the backup. If any has changed or was "
            "deactivated since, then before you start the site copy access-changes.json here from "
            "the old data folder and restore again, or use `faithreview user deactivate`."
        )
    if outcome.lost_every_admin:
        yield "No admin is active. Make one with `faithreview user add --admin`."
