"""Lists that do not slow down as rows are added: pages by key, and their counts."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core import signing
from django.core.cache import cache
from django.core.exceptions import EmptyResultSet
from django.db.models import Max, Model, Q, QuerySet

_ALWAYS_FRESH = 2_000
_REMEMBERED_SECONDS = 30

Row = TypeVar("Row", bound=Model)

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    #: Cursors of the neighbouring pages, or "" where there is none.
    previous: str
    next: str


def page_of(rows: QuerySet[Row], order: str, cursor: str, size: int = PAGE_SIZE) -> Page[Row]:
    """Return a page of `rows` sorted by one field, such as "-risk", with ties oldest first."""
    field = order.removeprefix("-")
    forwards, anchor = _read_cursor(cursor, order)
    falling = order.startswith("-") == forwards
    rows = rows.order_by(f"-{field}" if falling else field, "pk" if forwards else "-pk")
    if anchor:
        value, pk = anchor
        beyond = Q((f"{field}__{'lt' if falling else 'gt'}", value))
        tied = Q((field, value), ("pk__gt" if forwards else "pk__lt", pk))
        rows = rows.filter(beyond | tied)
    found = list(rows[: size + 1])
    more, found = len(found) > size, found[:size] if forwards else found[:size][::-1]
    has_previous, has_next = (bool(anchor), more) if forwards else (more, True)

    def cursor_at(row: Row, forwards: bool) -> str:
        return signing.Signer(salt=order).sign_object([forwards, [getattr(row, field), row.pk]])

    return Page(
        rows=found,
        previous=cursor_at(found[0], False) if found and has_previous else "",
        next=cursor_at(found[-1], True) if found and has_next else "",
    )


def is_cursor(cursor: str, order: str) -> bool:
    return _read_cursor(cursor, order)[1] is not None


def _read_cursor(cursor: str, order: str) -> tuple[bool, Any]:
    try:
        forwards, anchor = signing.Signer(salt=order).unsign_object(cursor)
    except signing.BadSignature:
        return True, None
    return forwards, anchor


def id_chunks(rows: QuerySet[Any], size: int) -> Iterator[list[int]]:
    """Yield the ids of `rows`, a few at a time, holding no transaction open in between."""
    ids = rows.order_by("pk").values_list("pk", flat=True)
    last = 0
    while chunk := list(ids.filter(pk__gt=last)[:size]):
        yield chunk
        last = chunk[-1]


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
