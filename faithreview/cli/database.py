"""Gets a command ready to use the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from faithreview.cli import readiness
from faithreview.cli.terminal import CommandError, say

_POSTGRESQL_LOCK = 0x66616974

project_option = click.option("--project", "name", required=True, metavar="NAME")


def open_database(*, wait: bool = False) -> None:
    """Set Django up, check the configuration and bring the database up to date."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    os.environ["DJANGO_SETTINGS_MODULE"] = "faithreview.settings"
    try:
        django.setup()
        if wait:
            readiness.wait_for_postgresql()
        _migrate()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error
    except DatabaseError as error:
        raise CommandError(
            f"The database cannot be opened: {str(error).strip()}\n"
            "Check DATABASE_URL, or FAITHREVIEW_HOME when that is not set."
        ) from error


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    with _migration_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            say("Preparing the database…")
            call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _migration_lock() -> Iterator[None]:
    from django.conf import settings
    from django.db import connection
    from filelock import FileLock

    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    # Other hosts may share this database, so the lock has to live in it.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_POSTGRESQL_LOCK])
    try:
        yield
    finally:
        connection.close()
