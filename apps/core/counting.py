"""A count for pages that must not slow down as rows are added."""

import hashlib
from typing import Any

from django.core.cache import cache
from django.core.exceptions import EmptyResultSet
from django.db.models import Max, QuerySet

_ALWAYS_FRESH = 2_000
_REMEMBERED_SECONDS = 30


def count_of(rows: QuerySet[Any]) -> int:
    """A large count may be half a minute old, unless rows have been added since."""
    newest = rows.model._default_manager.aggregate(Max("pk"))
    try:
        name = hashlib.sha256(f"{rows.query} {newest}".encode(errors="replace")).hexdigest()
    except EmptyResultSet:
        return 0
    if (remembered := cache.get(name)) is not None:
        return int(remembered)
    if (count := rows.count()) > _ALWAYS_FRESH:
        cache.set(name, count, _REMEMBERED_SECONDS)
    return count
