"""Figures that read every row, for pages that must not slow down as rows are added."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.db.models import Max, QuerySet

Figure = TypeVar("Figure")

_ALWAYS_FRESH = 2_000
_REMEMBERED_SECONDS = 30


def lately(rows: QuerySet[Any], work_out: Callable[[QuerySet[Any]], Figure]) -> Figure:
    """Over many rows, the figure may be half a minute old, unless rows have been added since."""
    if not rows.order_by()[_ALWAYS_FRESH:].exists():
        return work_out(rows)
    newest = rows.model._default_manager.aggregate(Max("pk"))
    identity = f"{work_out.__qualname__} {rows.query} {newest}"
    name = hashlib.sha256(identity.encode(errors="replace")).hexdigest()
    if (figure := cache.get(name)) is None:
        cache.set(name, figure := work_out(rows), _REMEMBERED_SECONDS)
    return cast(Figure, figure)


def count_of(rows: QuerySet[Any]) -> int:
    return lately(rows, QuerySet.count)
