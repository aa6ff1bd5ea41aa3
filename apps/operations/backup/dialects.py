"""What SQLite and PostgreSQL each do in their own way."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import Model


@contextmanager
def snapshot() -> Iterator[None]:
    """Within this, every query sees the same moment, and no writer has to wait."""
    # Not `atomic`, which on SQLite takes the write lock.
    _run("BEGIN DEFERRED" if _is_sqlite() else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    try:
        # The snapshot is taken at the first read, not at BEGIN.
        _run("SELECT 1 FROM django_migrations")
        yield
    finally:
        _run("ROLLBACK")


def last_id(model: type[Model]) -> int:
    if _is_sqlite():
        query = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
    [(value,)] = _run(query, model._meta.db_table)
    return value or 0


def set_last_id(model: type[Model], value: int) -> None:
    table = model._meta.db_table
    if _is_sqlite():
        _run("DELETE FROM sqlite_sequence WHERE name = %s", table)
        _run("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, value)
    elif value:
        _run("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", table, value)


def drop(table: str) -> None:
    _run(f"DROP TABLE {connection.ops.quote_name(table)}{'' if _is_sqlite() else ' CASCADE'}")


def settle_constraints() -> None:
    """Do what a commit would. PostgreSQL alters no table whose foreign keys await their check."""
    if not _is_sqlite():
        _run("SET CONSTRAINTS ALL IMMEDIATE")
        _run("SET CONSTRAINTS ALL DEFERRED")


def refresh_statistics() -> None:
    """Until it has looked at newly filled tables, PostgreSQL plans as if they were empty."""
    if not _is_sqlite():
        _run("ANALYZE")


def _is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def _run(sql: str, *parameters: str | int) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else []
