"""How the OpenAPI schema is made."""

import re
from http import HTTPStatus
from typing import Any

from drf_spectacular.openapi import AutoSchema

from apps.api.errors import CODES

_ERROR = {
    "type": "object",
    "required": ["code", "message", "fields"],
    "properties": {
        "code": {"type": "string", "enum": [*CODES.values(), "stale"]},
        "message": {"type": "string", "description": "Names the cause, for a person."},
        "fields": {
            "type": "object",
            "additionalProperties": {"type": "array", "items": {"type": "string"}},
        },
    },
}


class Schema(AutoSchema):
    """Takes an operation's name from its view and its tag from the view's module."""

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_operation_id(self) -> str:
        words = re.sub(r"(?<!^)(?=[A-Z])", "_", type(self.view).__name__).lower()
        return f"{self.method.lower()}_{words}"


def add_errors(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """Any operation can fail in any of these ways."""
    shape = {"type": "object", "required": ["error"], "properties": {"error": _ERROR}}
    result["components"]["schemas"]["Error"] = shape
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    result["components"]["responses"] = {"Error": {"description": "A failure", "content": content}}
    failures = {
        str(status.value): {"$ref": "#/components/responses/Error"}
        for status in CODES
        if status < HTTPStatus.INTERNAL_SERVER_ERROR
    }
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"] |= failures
    return result
