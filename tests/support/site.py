"""The real program, in processes of its own."""

import atexit
import csv
import io
import json
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psycopg
import pytest

PASSWORD = "a long test password"


def eventually(condition, seconds=240, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(pause)
    return result


def wait_until_started(process):
    eventually(lambda: "Ctrl-C" in process.log.read_text() or process.poll() is not None)
    printed = process.log.read_text()
    assert process.poll() is None, printed
    return printed


class Site:
    """One installation: a data folder, and a database of its own if DATABASE_URL is set."""

    def __init__(self, folder, command=(sys.executable, "-m", "faithreview")):
        self.folder = folder
        self.command = command
        self.processes = []
        self.environment = {
            name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"
        } | {"FAITHREVIEW_HOME": str(folder / "home")}

    def use_word_checker(self):
        """For tests in which the verdict is beside the point. Other metrics stay real."""
        here = Path(__file__).parent
        folders = [here / "stand_in", here.parent.parent]
        self.environment["PYTHONPATH"] = os.pathsep.join(map(str, folders))

    def run(self, *arguments, stdin="", status=0, **environment):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env=self.environment | environment,
            timeout=600,
        )
        assert done.returncode == status, done.stderr
        return done

    def start(self, *arguments, folder=None, **environment):
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                stdout=output,
                stderr=output,
                cwd=folder or self.folder,
                env=self.environment | environment,
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments, **environment):
        server = self.start("serve", "--port", 0, "--no-browser", *arguments, **environment)
        printed = wait_until_started(server)
        self.url, *link = re.findall(r"https?://\S+", printed)
        self.setup_link = link[0] if link else None
        return server

    def file(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def add_tables(self):
        """Copy those of an empty site, since migrating takes ten seconds. It must have none yet."""
        empty = _empty_site()
        if url := self.environment.get("DATABASE_URL"):
            own, model = (
                urlsplit(each).path[1:] for each in (url, empty.environment["DATABASE_URL"])
            )
            with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
                server.execute(f"DROP DATABASE {own}")
                server.execute(f"CREATE DATABASE {own} TEMPLATE {model}")
        else:
            (self.folder / "home").mkdir(0o700, exist_ok=True)
            shutil.copy(empty.folder / "home/faithreview.sqlite3", self.folder / "home")

    def add_admin(self, email):
        self.run("user", "add", email, "--admin", "--password-stdin", stdin=f"{PASSWORD}\n")

    def token_for_admin(self, email):
        self.add_admin(email)
        return self.run("token", "add", email).stdout.strip()

    def export(self, project, *arguments):
        output = self.run("export", "--project", project, "--format", "jsonl", *arguments).stdout
        return [json.loads(line) for line in output.splitlines()]

    def query(self, sql):
        """Look into the database, which is quick enough to catch work in the middle."""
        with closing(self._connect()) as connection, connection:
            return connection.execute(sql).fetchall()

    def execute(self, sql):
        with closing(self._connect()) as connection, connection:
            connection.execute(sql)

    def _connect(self):
        if url := self.environment.get("DATABASE_URL"):
            return psycopg.connect(url)
        return sqlite3.connect(self.folder / "home/faithreview.sqlite3")

    def stop(self):
        for process in self.processes:
            process.terminate()
            process.wait()


@contextmanager
def installation(folder, **options):
    site = Site(folder, **options)
    with _own_database(site):
        try:
            yield site
        finally:
            site.stop()


@cache
def _empty_site():
    stack = ExitStack()
    atexit.register(stack.close)
    site = stack.enter_context(installation(Path(stack.enter_context(TemporaryDirectory()))))
    code = "from faithreview.cli.database import open_database; open_database()"
    subprocess.run([sys.executable, "-c", code], env=site.environment, check=True)
    return site


@contextmanager
def _own_database(site):
    if not (url := os.environ.get("DATABASE_URL")):
        yield
        return
    name = f"faithreview_test_{uuid.uuid4().hex}"
    site.environment["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def workers_of(process, lane=""):
    found = subprocess.run(
        ["pgrep", "-P", str(process.pid), "-f", f"faithreview.celery {lane}"], capture_output=True
    )
    return [int(pid) for pid in found.stdout.split()]


def kill_with_workers(process):
    """As in a power cut: nobody gets the chance to tidy up."""
    pids = [*workers_of(process), process.pid]
    for sign in (signal.SIGSTOP, signal.SIGKILL):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, sign)
    process.wait()


@contextmanager
def full_disk(*pids, room):
    """These processes can write no file beyond `room` bytes. The real disk is left alone."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit a running process.")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
