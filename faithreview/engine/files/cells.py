"""Turns one cell of a file into a value that can be stored, or says why it cannot."""

import ast
import json
import math
from contextlib import suppress

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits
from faithreview.engine.text.canonical import canonical
from faithreview.engine.text.documents import Document

_LABELS = {
    **dict.fromkeys(["1", "true", "yes", "backed", "faithful", "consistent"], True),
    **dict.fromkeys(["0", "false", "no", "not_backed", "not backed"], False),
    **dict.fromkeys(["unfaithful", "inconsistent"], False),
}
_NO_LABEL = {"", "na", "n/a", "nan", "none", "null"}


def text(what: str, value: object, limit: int) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if not isinstance(value, str | int | float):
        raise InputError(f"the {what} is a list or an object, not text")
    limits.check_length(what, str(value), limit)
    return canonical(str(value))


def name(what: str, value: object) -> str:
    return text(what, value, limits.NAME_LENGTH)


def document(what: str, value: object) -> Document | None:
    """Read a text, or a list of texts as one document in parts. None when it is empty."""
    if isinstance(value, list):
        whole = Document.joined(
            (f"Part {at}", text(what, part, limits.SOURCE_LENGTH))
            for at, part in enumerate(value, 1)
        )
        limits.check_length(what, whole.text, limits.SOURCE_LENGTH)
    else:
        whole = Document(text(what, value, limits.SOURCE_LENGTH))
    return whole if whole.text else None


def label(value: object) -> bool | None:
    word = name("label", value).casefold()
    with suppress(ValueError):
        word = f"{float(word.replace(',', '.')):g}"
    if word not in _LABELS and word not in _NO_LABEL:
        raise InputError(f"the label “{word[:40]}” is neither 1 (faithful) nor 0 (not faithful)")
    return _LABELS.get(word)


def sequence(what: str, value: object) -> list[object]:
    """Read a list, which a table holds as JSON or, when pandas wrote it, as a Python literal."""
    if not isinstance(value, list):
        written = text(what, value, limits.SOURCE_LENGTH) if not isinstance(value, dict) else "{}"
        value = _literal(written) if written else []
    if not isinstance(value, list):
        raise InputError(f'the {what} are not a list such as ["First one.", "Second one."]')
    return value


def _literal(written: str) -> object:
    for parse in (json.loads, ast.literal_eval):
        try:
            return parse(written)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
    return None


def storable(value: object, depth: int = 0) -> object:
    """Return a copy of a JSON value that every database accepts."""
    if depth > limits.NESTING:
        raise InputError(f"it is nested more than {limits.NESTING} deep")
    match value:
        case str():
            return canonical(value)
        case float() if not math.isfinite(value):
            return None
        case list():
            return [storable(item, depth + 1) for item in value]
        case dict():
            return {canonical(key): storable(item, depth + 1) for key, item in value.items()}
        case _:
            return value
