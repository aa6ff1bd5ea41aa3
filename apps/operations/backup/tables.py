"""Which tables a backup holds, and their rows as JSON lines."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BinaryField, Field, Model

from apps.core.bundling import bundled

#: Django fills the first two itself. The others hold sign-ins and lockouts.
APPS_LEFT_OUT = frozenset({"auth", "contenttypes", "sessions", "axes"})
MODELS_LEFT_OUT = frozenset(
    {
        # Which workers and editors are present, which would be untrue after a restore.
        *("jobs.worker", "review.presence"),
        # The parts of django-allauth that are not used, and so stay empty.
        *("account.emailaddress", "account.emailconfirmation"),
        *("socialaccount.socialapp", "socialaccount.socialtoken"),
    }
)

# Few, because one row may hold a whole book.
_ROWS_READ_AT_A_TIME = 100
_FILES_READ_AT_A_TIME = 2
_BYTES_WRITTEN_AT_A_TIME = 256 * 1024


def _as_text(value: object) -> str:
    """Return what the field's `to_python` reads back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode


def kept_in(registry: Apps) -> dict[str, type[Model]]:
    """The models that are backed up, by label, with those of many-to-many fields."""
    models = {m._meta.label_lower: m for m in registry.get_models(include_auto_created=True)}
    return {
        label: model
        for label, model in sorted(models.items())
        if model._meta.app_label not in APPS_LEFT_OUT and label not in MODELS_LEFT_OUT
    }


def fields_of(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.local_fields}


def dump(model: type[Model]) -> Iterator[bytes]:
    """Django's serializers are not used, because they cut times to milliseconds and are slow."""
    fields = fields_of(model)
    holds_files = any(isinstance(field, BinaryField) for field in fields.values())
    rows = model._base_manager.order_by("pk").values_list(*fields)
    for row in rows.iterator(_FILES_READ_AT_A_TIME if holds_files else _ROWS_READ_AT_A_TIME):
        # UTF-8 has no room for a lone surrogate, and this writes it as JSON's own escape.
        yield f"{_encode(row)}\n".encode(errors="backslashreplace")


def load(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> Iterator[int]:
    """Insert the rows exactly as they are, and yield how many went in with each step."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [fields_of(model)[name] for name in columns]

    def prepared(field: "Field[Any, Any]", value: object) -> object:
        if value is None and field.null:
            return None
        return field.get_db_prep_value(field.to_python(value), connection)

    with connection.cursor() as cursor:
        for bundle in bundled(lines, len, _BYTES_WRITTEN_AT_A_TIME):
            rows = [list(map(prepared, fields, json.loads(line))) for line in bundle]
            cursor.executemany(_insertion(model, fields), rows)  # type: ignore[arg-type]
            yield len(rows)


def _insertion(model: type[Model], fields: list["Field[Any, Any]"]) -> str:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    values = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({values})"  # noqa: S608
