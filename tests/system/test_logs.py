"""What the formatters make of records that would give something away."""

import json
import logging
import subprocess
import sys

import pytest
from django.urls import resolve

from faithreview.logs import JsonFormatter, TextFormatter

PRIVATE = "harbour"


def record(name, message, *arguments, error=None, **extra):
    info = error and (type(error), error, error.__traceback__)
    made = logging.LogRecord(name, logging.ERROR, "module.py", 7, message, arguments, info)
    vars(made).update(extra)
    return made


def entry_of(made):
    line = JsonFormatter().format(made)
    assert PRIVATE not in line + TextFormatter().format(made)
    return json.loads(line)


@pytest.mark.parametrize(
    ("made", "message"),
    [
        (record("apps.jobs", "%s failed", "import job 3"), "import job 3 failed"),
        (
            record("waitress", f"Exception while serving /join/{PRIVATE}/"),
            "Exception while serving …",
        ),
        (
            record("celery.worker", "Cannot connect to %s: %r.", f"redis://:{PRIVATE}@x", PRIVATE),
            "Cannot connect to …: ….",
        ),
        (record("celery.app", "Task %(name)s: %(exc)s", {"exc": PRIVATE}), "Task …: …"),
        (record("kombu", f"Lost redis://:{PRIVATE}@x/0"), "Lost …"),
        (record("axes", f"Locked out {PRIVATE}@example.com"), "See module.py, line 7"),
        (record("py.warnings", f"a.py:3: UserWarning: {PRIVATE}"), "a.py:3: UserWarning"),
    ],
)
def test_only_our_own_messages_keep_their_values(made, message):
    assert entry_of(made)["message"] == message


def test_a_request_is_named_by_its_route(rf):
    request = rf.get(f"/join/{PRIVATE}/")
    request.resolver_match = resolve(request.path)

    made = record("django.request", "%s", request.path, request=request, status_code=500)

    assert entry_of(made)["message"] == "Answered 500 at /join/<slug:token>/"


def test_an_exception_keeps_its_type_code_place_and_cause(tmp_path):
    def read():
        try:
            (tmp_path / PRIVATE).read_text()
        except OSError as cause:
            raise ValueError(PRIVATE) from cause

    with pytest.raises(ValueError, match=PRIVATE) as raised:
        read()

    error, cause = entry_of(record("apps", "Failed", error=raised.value))["errors"]

    assert (error["type"], cause["type"]) == ("ValueError", "FileNotFoundError")
    assert cause["code"] == "ENOENT"
    assert error["frames"][-1].endswith(" in read")


def test_warnings_and_crashes_go_through_the_log(site):
    script = f"""
import django, threading, warnings
from faithreview import logs
django.setup()
logs.capture_everything()
warnings.warn("{PRIVATE}")
thread = threading.Thread(target=int, args=["{PRIVATE}"])
thread.start()
thread.join()
int("{PRIVATE}")
"""
    environment = site.environment | {"DJANGO_SETTINGS_MODULE": "faithreview.settings"}

    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )

    assert PRIVATE not in done.stderr
    levels = [json.loads(line)["level"] for line in done.stderr.splitlines()]
    assert levels == ["warning", "error", "critical"]
