"""Follows a plan: takes the value of each field out of a record."""

from collections.abc import Mapping
from itertools import dropwhile

from faithreview.engine.files import cells, paths
from faithreview.engine.files.columns import Plan
from faithreview.engine.files.names import plain


def fields_of(flat: Mapping[str, object], plan: Plan, summary: str) -> dict[str, object]:
    """Return the fields of the row that the column `summary` makes."""
    given = {field: flat.get(columns[0]) for field, columns in plan.columns.items()}
    given["summary"] = flat.get(summary)
    if summary in plan.systems and not given.get("system"):
        given["system"] = plan.systems[summary]
    for field in given.keys() & {"source", "reference"}:
        given[field] = _text_in(flat, plan, field)
    if plan.layout.against and flat.get(plan.layout.against) == "reference":
        given["reference"] = given.pop("source", None)
    return given


def others_of(values: Mapping[str, object], plan: Plan) -> dict[str, object]:
    """Return what no field uses, to be carried through to exports."""
    if (first := plan.layout.carried_from) and first in values:
        values = dict(dropwhile(lambda item: item[0] != first, values.items()))
    return paths.without(values, plan.used)


def _text_in(flat: Mapping[str, object], plan: Plan, field: str) -> object:
    texts = {column: _split(flat.get(column), column, plan) for column in plan.columns[field]}
    if len(texts) == 1:
        return texts.popitem()[1]
    parts: list[tuple[str, object]] = []
    for column, text in texts.items():
        if isinstance(text, list):
            parts += [(f"{column} {at}", part) for at, part in enumerate(text, 1)]
        else:
            parts.append((column, text))
    return cells.joined(field, parts)


def _split(value: object, column: str, plan: Plan) -> object:
    value = cells.unpacked(value)
    if isinstance(value, str) and plain(column) in map(plain, plan.layout.joined.split()):
        return value.split("|")
    return value
