"""The commands as an operator meets them, in real processes."""

import os
import socket
import stat
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.support import texts
from tests.support.site import PASSWORD, eventually, workers_of
from tests.support.texts import jsonl, row

CHECKOUT = Path(__file__).parents[2]


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def test_the_first_start_needs_nothing_and_keeps_its_secret(new_site):
    new_site.serve()

    assert new_site.url.startswith("http://127.0.0.1:")
    assert urllib.request.urlopen(f"{new_site.url}healthz").status == 200
    assert b"Create the first account" in urllib.request.urlopen(new_site.setup_link).read()
    assert stat.S_IMODE((new_site.folder / "home/secret-key").stat().st_mode) == 0o600


def test_the_pages_load_no_heavy_library(new_site):
    new_site.command = (sys.executable, "-c")
    code = "import sys, faithreview.wsgi, faithreview.urls; print(*sys.modules)"

    loaded = new_site.run(code).stdout.split()

    assert {"torch", "transformers", "scipy", "litellm", "onnxruntime"} & {*loaded} == set()


def test_workers_exit_with_a_server_that_is_killed(site):
    server = site.serve()
    workers = workers_of(server)
    assert len(workers) == 2

    server.kill()

    eventually(lambda: not any(map(is_alive, workers)), seconds=30)


def test_a_port_that_is_taken_stops_the_start_with_a_hint(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = site.run("serve", "--port", taken.getsockname()[1], status=2)

    assert "Choose another with --port" in done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://somewhere/db"),
        ("REDIS_URL", "localhost:6379"),
        ("FAITHREVIEW_URL", "review.example.com"),
        ("FAITHREVIEW_URL", "https://review.example.com:port"),
        ("REDIS_URL", "redis://localhost:6379/first"),
        ("FAITHREVIEW_SECRET_KEY", "change me"),
        ("FAITHREVIEW_THREADS", "all"),
        ("FAITHREVIEW_HOME", f"{os.devnull}/home"),
    ],
)
def test_bad_configuration_stops_the_start_with_a_hint(new_site, name, value):
    done = new_site.run("sweeper", status=2, **{name: value})

    assert name in done.stderr
    assert "Traceback" not in done.stderr


def test_debug_pages_are_refused_on_a_public_site(new_site):
    public = {"FAITHREVIEW_DEBUG": "1", "FAITHREVIEW_URL": "https://review.example.com"}

    assert "FAITHREVIEW_DEBUG" in new_site.run("sweeper", status=2, **public).stderr


def test_commands_that_start_together_migrate_once(new_site):
    file = new_site.file("rows.jsonl", texts.jsonl(texts.row()))
    started = [new_site.start("import", file, "--project", "x" * 101) for _ in range(3)]

    assert [process.wait() for process in started] == [2, 2, 2]
    printed = "".join(process.log.read_text() for process in started)
    assert printed.count("Preparing the database") == 1
    assert printed.count("That name cannot be used") == 3


def test_an_admin_made_on_the_command_line_closes_the_setup_link(site):
    add = ("user", "add", "lead@example.com", "--admin", "--password-stdin")
    assert "too short" in site.run(*add, stdin="x\n", status=2).stderr
    site.run(*add, stdin=f"{PASSWORD}\n")
    assert "already an account" in site.run(*add, stdin=f"{PASSWORD}\n", status=2).stderr

    site.serve("--no-worker")

    assert site.setup_link is None


def test_import_without_a_check_reports_each_row_and_leaves_sentences_pending(site):
    file = site.file("rows.jsonl", jsonl(row(id="a"), row(id="b", source="")))

    done = site.run("import", file, "--project", "Coast", "--no-check", status=2)

    assert done.stdout == "1 added, 0 already here, 1 rejected\n"
    assert "Row 2 (id b): the source is empty" in done.stderr
    assert [line["status"] for line in site.export("Coast")] == ["pending"] * 3


@pytest.mark.models
def test_import_works_the_jobs_itself_when_no_worker_is_alive(site):
    site.run("import", site.file("rows.jsonl", texts.jsonl(texts.row())), "--project", "Coast")

    lines = site.export("Coast")

    assert [line["verdict"] for line in lines] == ["backed", "not_backed", "backed"]
    assert lines[0]["quotes"][0]["text"] == texts.BACKED


def test_the_wheel_holds_the_pages_and_serves_them(new_site, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=CHECKOUT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        assert "apps/exchange/example/results.json" in wheel.namelist()
    (tmp_path / "installed/faithreview/static/probe.txt").write_text("from the wheel")

    new_site.serve("--no-worker", PYTHONPATH=str(tmp_path / "installed"))

    assert urllib.request.urlopen(f"{new_site.url}static/probe.txt").read() == b"from the wheel"
    assert urllib.request.urlopen(f"{new_site.url}static/js/site.js").status == 200
    assert b"Create the first account" in urllib.request.urlopen(new_site.setup_link).read()


def test_import_works_an_llm_checkers_jobs_too(site, llm):
    site.environment |= llm.environment
    site.run("import", site.file("a.jsonl", jsonl(row(id=1))), "--project", "Coast", "--no-check")
    site.query(
        "INSERT INTO scoring_checkerchoice (project_id, llm, fast, second_opinion) "
        "SELECT id, 'local', false, '' FROM accounts_project RETURNING id"
    )

    site.run("import", site.file("b.jsonl", jsonl(row(id=2))), "--project", "Coast")

    assert [line["model"] for line in site.export("Coast")[3:]] == ["openai/judge"] * 3
