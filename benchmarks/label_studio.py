"""Times Label Studio, on a server of its own with a scratch SQLite database and no telemetry."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks import workload
from benchmarks.workload import LEFT_TO_JUDGE, PAGES, STEPS, Caller
from tests.support.site import eventually

_TOKEN = "a" * 40
_FORM = """<View><Text name="source" value="$source"/><Text name="summary" value="$summary"/>
<Choices name="verdict" toName="summary"><Choice value="backed"/><Choice value="not backed"/>
</Choices></View>"""
_BACKED = [
    {
        "from_name": "verdict",
        "to_name": "summary",
        "type": "choices",
        "value": {"choices": ["backed"]},
    }
]


def measure(program: str, count: int) -> dict[str, float]:
    bare = [{"data": row} for row in workload.rows(count)]
    judged = [task | {"annotations": [{"result": _BACKED}]} for task in bare[:-LEFT_TO_JUDGE]]
    with _server(program) as call:
        project = call("/api/projects", {"title": "judged", "label_config": _FORM})["id"]
        call(
            f"/api/projects/{project}/import",
            judged + bare[-LEFT_TO_JUDGE:],
            "import with judgments",
        )
        for _ in range(STEPS):
            task = call(f"/api/projects/{project}/next", timed_as="next")
            call(f"/api/tasks/{task['id']}/annotations", {"result": _BACKED}, "save")
        for page in range(1, PAGES + 1):
            call(f"/api/tasks?project={project}&page={page}&page_size=50", timed_as="list")
        call(f"/api/projects/{project}/export?exportType=CSV", timed_as="export")
        other = call("/api/projects", {"title": "bare", "label_config": _FORM})["id"]
        call(f"/api/projects/{other}/import", bare, "import")
        return call.medians


@contextmanager
def _server(program: str) -> Iterator[Caller]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {
        "COLLECT_ANALYTICS": "0",
        "LATEST_VERSION_CHECK": "0",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
    }
    options = (
        f"--no-browser --internal-host 127.0.0.1 -p {port} --username lead@example.com "
        f"--password long-password-1 --user-token {_TOKEN} --enable-legacy-api-token "
        "--agree-fix-sqlite"
    )
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            [program, "start", "--data-dir", home, *options.split()],
            env=os.environ | quiet | {"HOME": home},
            cwd=home,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as server,
    ):
        try:
            call = Caller(f"http://127.0.0.1:{port}", _TOKEN)
            eventually(lambda: _answers(call), seconds=600)
            yield call
        finally:
            server.terminate()


def _answers(call: Caller) -> bool:
    try:
        call("/health")
    except OSError:
        return False
    return True
