"""Logs that can be handed to anyone: they hold no user's text, address, token or secret.

No pattern can recognise a user's text, so whatever might quote some is left out: the messages of
exceptions, the paths of requests, and the values in other libraries' messages.
"""

import errno
import json
import logging
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

logger = logging.getLogger(__name__)

_OURS = ("apps", "faithreview")
#: Libraries whose messages are known to begin with fixed words.
_PREDICTABLE = ("celery", "kombu", "waitress")
_PLACEHOLDER = re.compile(r"%(\(\w+\))?[\d.]*[a-z]")
_FROM_THE_FIRST_VALUE = re.compile(r"\S*[/<(@].*", re.DOTALL)
_PLACE_OF_WARNING = re.compile(r"\S+:\d+: \w+")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        lines = ["{time} {level} {logger}: {message}".format_map(entry)]
        for error in entry.get("errors", ()):
            lines.append(f"  {error['type']} {error['code']}".rstrip())
            lines.extend(f"    {frame}" for frame in error["frames"])
        return "\n".join(lines)


def capture_everything() -> None:
    """Have warnings and uncaught exceptions logged, which Python would print in full."""
    logging.captureWarnings(True)
    # When a line cannot be written, logging would try to print its raw arguments.
    logging.raiseExceptions = False
    sys.excepthook = lambda _type, error, _trace: logger.critical("Crashed", exc_info=error)
    threading.excepthook = lambda event: logger.error("A thread crashed", exc_info=event.exc_value)


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "process": record.process,
        "message": _message(record),
    }
    if record.exc_info and (error := record.exc_info[1]):
        entry["errors"] = [_described(each) for each in _with_causes(error)]
    return entry


def _message(record: logging.LogRecord) -> str:
    library = record.name.partition(".")[0]
    if library in _OURS:
        return record.getMessage()
    if library in _PREDICTABLE and (words := _without_values(str(record.msg))).strip("… "):
        return words
    if (request := getattr(record, "request", None)) and hasattr(record, "status_code"):
        match = getattr(request, "resolver_match", None)
        return f"Answered {record.status_code}" + (f" at /{match.route}" if match else "")
    if record.name == "py.warnings" and (place := _PLACE_OF_WARNING.match(record.getMessage())):
        return place[0]
    return f"See {record.pathname}, line {record.lineno}"


def _without_values(template: str) -> str:
    words = _FROM_THE_FIRST_VALUE.sub("…", _PLACEHOLDER.sub("…", template))
    return " ".join(words.split())


def _with_causes(first: BaseException) -> Iterator[BaseException]:
    error: BaseException | None = first
    seen = set()
    while error is not None and id(error) not in seen:
        yield error
        seen.add(id(error))
        error = error.__cause__ or error.__context__


def _described(error: BaseException) -> dict[str, Any]:
    return {
        "type": f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins."),
        "code": _code(error),
        "frames": [
            f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ],
    }


def _code(error: BaseException) -> str:
    """What the system or the database calls it, such as ENOSPC, SQLITE_FULL or 53100."""
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0, "")
    return getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""
