"""Inserts plain rows several times as fast as `bulk_create`, which builds a model for each."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models

from apps.core.bundling import bundled

# Old builds of SQLite allow no more in one statement.
_PARAMETERS = 999


def insert(
    model: type[models.Model],
    names: Sequence[str],
    rows: Iterable[Sequence[object]],
    **shared: object,
) -> list[int]:
    """Store rows of values for the fields in `names`, and return their ids in the same order.

    Those values must be text, numbers, booleans, None or JSON. Every other field has the same
    value in all rows: the one in `shared`, or else its default.
    """
    by_name = {
        field.attname: field for field in model._meta.concrete_fields if not field.primary_key
    }
    own = [by_name.pop(name) for name in names]
    template = model(**shared)
    fixed = [f.get_db_prep_save(getattr(template, f.attname), connection) for f in by_name.values()]
    fields = [*own, *by_name.values()]
    as_json = [(at, field) for at, field in enumerate(own) if isinstance(field, models.JSONField)]
    ids: list[int] = []
    with connection.cursor() as cursor:
        for bundle in bundled(rows, lambda _: 1, _PARAMETERS // len(fields)):
            values: list[Any] = [value for row in bundle for value in (*row, *fixed)]
            for at, field in as_json:
                column = values[at :: len(fields)]
                values[at :: len(fields)] = _prepared(field, column)
            cursor.execute(_statement(model, fields, len(bundle)), values)
            # Ids are given out in the order of the rows, but may come back in any.
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids


def _prepared(field: Any, column: list[object]) -> list[object]:
    """Most JSON values are empty, and each kind of empty one is encoded once."""
    empty = {type(value): value for value in column if not value}
    once = {kind: field.get_db_prep_save(value, connection) for kind, value in empty.items()}
    return [field.get_db_prep_save(v, connection) if v else once[type(v)] for v in column]


def _statement(model: type[models.Model], fields: Sequence[Any], rows: int) -> str:
    quote = connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    values = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * rows)
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES {values} RETURNING id"  # noqa: S608
