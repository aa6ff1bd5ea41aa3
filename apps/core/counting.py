"""Figures that read every row, for pages that must not slow down as rows are added."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.core.exceptions import EmptyResultSet
from django.db.models import Max, QuerySet

Figure = TypeVar("Figure")

_ALWAYS_FRESH = 2_000
_REMEMBERED_SECONDS = 30


def lately(rows: QuerySet[Any], work_out: Callable[[QuerySet[Any]], Figure]) -> Figure:
    """Over many rows, the figure may be half a minute old, unless rows have been added since."""
    if not rows.order_by()[_ALWAYS_FRESH:].exists():
        return work_out(rows)
    if (figure := cache.get(name := _name(rows, work_out.__qualname__))) is None:
        cache.set(name, figure := work_out(rows), _REMEMBERED_SECONDS)
    return cast(Figure, figure)


def count_of(rows: QuerySet[Any]) -> int:
    """Like `lately`, but a count says by itself whether the rows are many."""
    try:
        name = _name(rows, "count")
    except EmptyResultSet:
        return 0
    if (remembered := cache.get(name)) is not None:
        return int(remembered)
    if (count := rows.count()) > _ALWAYS_FRESH:
        cache.set(name, count, _REMEMBERED_SECONDS)
    return count


def _name(rows: QuerySet[Any], figure: str) -> str:
    newest = rows.model._default_manager.aggregate(Max("pk"))
    return hashlib.sha256(f"{figure} {rows.query} {newest}".encode(errors="replace")).hexdigest()
