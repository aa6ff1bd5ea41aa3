from typing import Any

from django.conf import settings
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from apps.core.paging import PAGE_SIZE, is_cursor, page_of

_ORDER = "id"
_LARGEST_PAGE = 500


class _Query(serializers.Serializer[Any]):
    cursor = serializers.CharField(default="", allow_blank=True)
    limit = serializers.IntegerField(min_value=1, max_value=_LARGEST_PAGE, default=PAGE_SIZE)

    def validate_cursor(self, cursor: str) -> str:
        if cursor and not is_cursor(cursor, _ORDER):
            raise serializers.ValidationError("Use the link that an earlier page gave.")
        return cursor


class CursorPaging(BasePagination):
    """Oldest first, so that rows which are added meanwhile are neither missed nor repeated."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = _Query(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        self._page = page_of(queryset, _ORDER, query.data["cursor"], query.data["limit"])
        self._url = settings.SITE_URL + request.get_full_path()
        return self._page.rows

    def get_paginated_response(self, data: Any) -> Response:
        links = {
            name: replace_query_param(self._url, "cursor", cursor) if cursor else None
            for name, cursor in (("next", self._page.next), ("previous", self._page.previous))
        }
        return Response({**links, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        properties = {"next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        limit = {"type": "integer", "minimum": 1, "maximum": _LARGEST_PAGE, "default": PAGE_SIZE}
        return [
            {"name": "cursor", "in": "query", "required": False, "schema": {"type": "string"}},
            {"name": "limit", "in": "query", "required": False, "schema": limit},
        ]
