"""Times faithreview on the review workload, with `serve` running."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks import workload
from benchmarks.workload import PAGES, STEPS, Caller, peak_megabytes
from faithreview.engine.checker.findings import ErrorType
from tests.support.site import PASSWORD, Site, eventually, installation, workers_of

LEAD = "lead@example.com"


@dataclass
class Desk:
    site: Site
    server: subprocess.Popen[bytes]
    call: Caller
    megabytes: dict[str, int] = field(default_factory=dict)
    project: str = ""

    def import_rows(self, count: int) -> None:
        with (file := self.site.folder / "rows.jsonl").open("w") as lines:
            lines.writelines(f"{json.dumps(row)}\n" for row in workload.rows(count))
        self._command("import", file, "--no-check")
        self.megabytes["import"] = max(map(peak_megabytes, workers_of(self.server, "waiting")))
        self.project = self.call("projects/")["results"][0]["key"]

    def seed(self, *arguments: str) -> str:
        command = [sys.executable, "-m", "benchmarks.seeding", *arguments]
        return subprocess.check_output(command, env=self.site.environment, text=True)

    def export(self) -> None:
        self.megabytes["export"] = self._command("export", "--format", "csv")

    def step_by_api(self) -> None:
        call = self.call
        summary = call(f"projects/{self.project}/queue/next/?state=pending", {}, "next")
        for sentence in summary["sentences"]:
            answer = {"serial": sentence["serial"], "value": "backed"}
            call(f"summaries/{summary['key']}/judgments/", answer, "save")

    def list_by_api(self) -> None:
        page = {"next": f"projects/{self.project}/summaries/"}
        for _ in range(PAGES):
            page = self.call(page["next"], timed_as="list")

    def use_the_pages(self) -> None:
        """As a browser does. The time of "next" includes the redirect to the screen."""
        visit, project = signed_in(self.site.url), f"projects/{self.project}"
        queue = f"{project}/queue/?state=pending"
        for _ in range(STEPS):
            url, page = self.call.timed("next page", lambda: visit(queue))
            for serial in re.findall(r'data-serial="(\d+)"', page.decode()):
                answer = {"key": uuid.uuid4().hex, "value": "backed"}
                address = f"{url.partition('?')[0]}sentences/{serial}/judge/"
                self.call.timed("save page", lambda a=address, b=answer: visit(a, b))
        for _ in range(PAGES):
            self.call.timed("list page", lambda: visit(f"{project}/summaries/"))

    def look_things_up(self) -> None:
        """No search or filter comes twice, so that nothing is answered from the cache."""
        visit, project = signed_in(self.site.url), f"projects/{self.project}"
        words = next(workload.rows(1))["source"].replace(".", "").split()
        asked = {
            "search": [{"q": word} for word in words if len(word) > 5][:PAGES],
            "search, with an accent": [{"q": f"café{n}"} for n in range(PAGES)],
            "error-type filter": [{"error_type": each} for each in ErrorType],
            "people filter": [{"people": each} for each in ("disagree", "upheld", "overruled")],
        }
        for name, queries in asked.items():
            for query in map(urllib.parse.urlencode, queries):
                self.call.timed(name, partial(visit, f"{project}/summaries/?{query}"))
        for _ in range(PAGES):
            self.call.timed("charts", partial(visit, f"{project}/charts/"))

    def _command(self, name: str, *arguments: object) -> int:
        """Time a whole command, start-up included, and return its peak megabytes."""

        def run() -> int:
            process = self.site.start(name, *arguments, "--project", "Bench")
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, process.log.read_text()[-2000:]
            return usage.ru_maxrss // 1024

        return self.call.timed(name, run)


@contextmanager
def opened(*serve_options: str) -> Iterator[Desk]:
    with tempfile.TemporaryDirectory() as folder, installation(Path(folder)) as site:
        site.add_admin(LEAD)
        token = site.run("token", "add", LEAD).stdout.strip()
        server = site.serve(*serve_options, FAITHREVIEW_API_RATE="100000")
        started = site.query("SELECT name, seen_at FROM jobs_worker")
        # A worker that has reported by itself has finished starting.
        eventually(
            lambda: not set(started) & set(site.query("SELECT name, seen_at FROM jobs_worker"))
        )
        yield Desk(site, server, Caller(f"{site.url}api/v1/", token))


def measure(count: int) -> tuple[dict[str, float], dict[str, int]]:
    """Return the median seconds of each step, and the peak megabytes of import and export."""
    with opened() as desk:
        desk.import_rows(count)
        desk.seed("judgments")
        for _ in range(STEPS):
            desk.step_by_api()
        desk.list_by_api()
        desk.use_the_pages()
        desk.export()
        desk.seed("verdicts")
        desk.look_things_up()
        return desk.call.medians, desk.megabytes


def signed_in(site_url: str):
    opener = urllib.request.build_opener(cookies := urllib.request.HTTPCookieProcessor())

    def visit(address: str, form: dict[str, str] | None = None) -> tuple[str, bytes]:
        token = next((each.value for each in cookies.cookiejar if "csrf" in each.name), "")
        data = form and urllib.parse.urlencode(form | {"csrfmiddlewaretoken": token}).encode()
        with opener.open(urllib.parse.urljoin(site_url, address), data) as reply:
            return reply.url, reply.read()

    visit("sign-in/")
    visit("sign-in/", {"username": LEAD, "password": PASSWORD})
    return visit
