"""The columns that users' own rows brought with them."""

from typing import Any

from django.db.models import F, Func, TextField, Value

from apps.accounts.models import Project
from apps.corpus.access import batches_of

_OFFERED = 200


class ColumnText(Func):
    """A row's value in one of its own columns, as text, and "" where it has none.

    Django's own key lookup takes a column named "2026" for a place in a list, and tells 7 from "7".
    """

    output_field = TextField()

    def __init__(self, name: str, field: str = "own_columns") -> None:
        super().__init__(F(field), Value(name))

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        template = "COALESCE(%(expressions)s::text, '')"
        return self.as_sql(compiler, connection, template=template, arg_joiner=" ->> ")

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        template = (
            "COALESCE((SELECT CASE WHEN type IN ('true', 'false') THEN type "
            "ELSE CAST(value AS TEXT) END FROM json_each(%(expressions)s), '')"
        )
        return self.as_sql(compiler, connection, template=template, arg_joiner=") WHERE key = ")


def columns_of(project: Project) -> list[str]:
    by_batch = batches_of(project).values_list("columns", flat=True)
    return list(dict.fromkeys(name for names in by_batch for name in names))[:_OFFERED]
