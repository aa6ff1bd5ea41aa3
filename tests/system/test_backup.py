"""`backup` and `restore`, as real processes, on whichever database DATABASE_URL names."""

import json
import os
import shutil
import signal
import sqlite3
import stat
import sys
from contextlib import closing
from datetime import UTC, date, datetime
from uuid import UUID
from zipfile import ZipFile

import psycopg
import pytest
from django.apps import apps

from tests import stored
from tests.support.site import Site, eventually, installation

BACKED_UP, RESTORED = "site.backed_up", "site.restored"
LEFT_OUT = (
    *("auth_", "axes_", "django_", "jobs_worker", "review_presence"),
    *("account_email", "socialaccount_socialapp", "socialaccount_socialtoken"),
)
MODELS = [
    model
    for model in apps.get_models(include_auto_created=True)
    if not model._meta.db_table.startswith(LEFT_OUT)
]

# The real command, which stops after its first table to let a writer in.
WRITE_DURING_BACKUP = """
import shutil, subprocess, sys
from contextlib import contextmanager

@contextmanager
def progress():
    def report(label, done, total):
        if done == 1:
            subprocess.run([sys.executable, "-m", "faithreview", "token", "add",
                            "ann@example.com"], check=True)
            shutil.rmtree("home/uploads")
    yield report

import faithreview.cli
sys.modules["faithreview.cli.backup"].progress = progress
faithreview.cli.main()
"""


# The real command, which stands still after its first table.
PAUSE_DURING_BACKUP = """
import pathlib, sys, time
from contextlib import contextmanager

@contextmanager
def progress():
    yield lambda label, done, total: done and (pathlib.Path("paused").touch(), time.sleep(600))

import faithreview.cli
sys.modules["faithreview.cli.backup"].progress = progress
faithreview.cli.main()
"""


@pytest.fixture
def site(new_site):
    """A restore makes the tables itself."""
    return new_site


@pytest.fixture
def backup(tmp_path):
    return stored.packed(stored.RELEASES[-1], tmp_path)


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    with installation(tmp_path / "other") as site:
        yield site


def laptop_in(folder):
    folder.mkdir()
    laptop = Site(folder)
    laptop.environment.pop("DATABASE_URL", None)
    return laptop


def connect(site):
    if url := site.environment.get("DATABASE_URL"):
        return closing(psycopg.connect(url, autocommit=True))
    return closing(sqlite3.connect(site.folder / "home/faithreview.sqlite3", isolation_level=None))


def everything_in(site):
    """Every row and upload, read without the product, in a form that both databases share."""
    is_sqlite, found = "DATABASE_URL" not in site.environment, {}
    with connect(site) as database:
        for model in MODELS:
            fields = model._meta.local_fields
            columns = ", ".join(f'"{field.column}"' for field in fields)
            rows = database.execute(f"SELECT {columns} FROM {model._meta.db_table} ORDER BY id")
            found[model._meta.label] = [
                list(map(from_sqlite, fields, row) if is_sqlite else row) for row in rows
            ]
    # Each backup and each restore adds one of these.
    entries = found["accounts.AuditEntry"]
    found["accounts.AuditEntry"] = [r for r in entries if r[3] not in (BACKED_UP, RESTORED)]
    uploads = site.folder / "home/uploads"
    return found | {str(f.relative_to(uploads)): f.read_bytes() for f in uploads.glob("*/*")}


def from_sqlite(field, value):
    read = {
        "JSONField": json.loads,
        "UUIDField": UUID,
        "DateField": date.fromisoformat,
        "DateTimeField": lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC),
    }.get(field.get_internal_type())
    return read(value) if read and value is not None else value


def add_awkward_values(site):
    """Also uses up an id, by a row that is deleted again."""
    details = json.dumps({"é\u2028": [None, 0.1 + 0.2, 2**60, {"\\": "🚲\n"}], "": False})
    with connect(site) as database:
        for action, value in [("awkward", details), ("null", "null"), ("deleted", "{}")]:
            database.execute(
                "INSERT INTO accounts_auditentry (action, target, details, created_at) "
                f"VALUES ('{action}', 'ق\r\n', '{value}', '2001-02-03 04:05:06.000007')"
            )
        database.execute("DELETE FROM accounts_auditentry WHERE action = 'deleted'")


def move(origin, destination):
    origin.run("backup", origin.folder / "moved.zip")
    destination.run("restore", origin.folder / "moved.zip", "--keep-tokens")


def assert_next_id_is_new(site):
    [(last,)] = site.query("SELECT id FROM accounts_auditentry WHERE action = 'null'")
    following = site.query(f"SELECT min(id) FROM accounts_auditentry WHERE id > {last}")
    assert following == [(last + 2,)]


def test_a_backup_brings_back_every_row_and_file(site, other, backup):
    site.run("restore", backup)
    add_awkward_values(site)

    move(site, other)

    assert everything_in(other) == everything_in(site)
    assert all(everything_in(other).values())
    assert len(everything_in(other)) == len(MODELS) + 2
    assert stat.S_IMODE((site.folder / "moved.zip").stat().st_mode) == 0o600
    assert_next_id_is_new(other)


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="Needs PostgreSQL")
def test_a_laptops_data_moves_into_postgresql_and_back(site, backup, tmp_path):
    laptop, again = laptop_in(tmp_path / "laptop"), laptop_in(tmp_path / "again")
    laptop.run("restore", backup)
    add_awkward_values(laptop)

    move(laptop, site)
    move(site, again)

    assert everything_in(laptop) == everything_in(site) == everything_in(again)
    assert_next_id_is_new(site)
    assert_next_id_is_new(again)


def test_a_backup_is_one_moment_and_keeps_no_writer_waiting(site, backup):
    site.run("restore", backup)
    before, command = everything_in(site), site.command

    site.command = (sys.executable, "-c", WRITE_DURING_BACKUP)
    site.run("backup", "busy.zip")
    site.command = command

    assert site.query("SELECT count(*) FROM accounts_token") == [(2,)]
    assert "--replace" in site.run("restore", "busy.zip", status=2).stderr
    assert site.query("SELECT count(*) FROM accounts_token") == [(2,)]
    site.run("restore", "busy.zip", "--replace")
    assert everything_in(site) == before


def test_a_file_is_overwritten_only_on_request_and_only_by_a_whole_backup(site):
    site.add_admin("lead@example.com")
    file = site.file("backup.zip", b"precious")

    assert "--overwrite" in site.run("backup", file, status=2).stderr
    assert "could not be written" in site.run("backup", "nowhere/backup.zip", status=2).stderr
    assert file.read_bytes() == b"precious"

    site.run("backup", file, "--overwrite")
    assert "manifest.json" in ZipFile(file).namelist()
    assert list(site.folder.glob("*.partial")) == []


@pytest.mark.parametrize(
    "command",
    [
        "backup nightly.zip --overwrite",
        "token add lead@example.com",
        "token revoke k0",
        "user reset lead@example.com",
    ],
)
def test_a_mistyped_data_folder_is_named_and_not_made(site, command):
    file = site.file("nightly.zip", b"precious")

    done = site.run(*command.split(), status=2, FAITHREVIEW_HOME=str(site.folder / "hmoe"))

    assert "hmoe" in done.stderr
    assert list(site.folder.iterdir()) == [file]
    assert file.read_bytes() == b"precious"


def test_an_empty_database_replaces_no_backup(site):
    file = site.file("nightly.zip", b"precious")
    (site.folder / "home").mkdir()
    assert "DATABASE_URL" in site.run("backup", file, "--overwrite", status=2).stderr

    refused = site.run("user", "add", "lead@example.com", "--password-stdin", status=2)

    assert "for a new site" in refused.stderr
    assert "is empty" in site.run("backup", file, "--overwrite", status=2).stderr
    assert file.read_bytes() == b"precious"


def test_a_backup_that_is_stopped_leaves_no_partial_file(site):
    site.add_admin("lead@example.com")
    file, command = site.file("nightly.zip", b"precious"), site.command

    def drafts_after(sign):
        site.command = (sys.executable, "-c", PAUSE_DURING_BACKUP)
        process = site.start("backup", file, "--overwrite")
        eventually((site.folder / "paused").exists)
        (site.folder / "paused").unlink()
        process.send_signal(sign)
        assert process.wait() != 0
        return list(site.folder.glob("*.partial"))

    assert drafts_after(signal.SIGTERM) == []
    [abandoned] = drafts_after(signal.SIGKILL)
    assert file.read_bytes() == b"precious"

    os.utime(abandoned, (0, 0))
    site.command = command
    site.run("backup", file, "--overwrite")
    assert not abandoned.exists()


def test_a_restore_notices_any_idle_web_server_with_no_worker(site, backup):
    site.run("restore", backup)
    first, second = site.serve("--no-worker"), site.serve("--no-worker")

    for server in (first, second):
        assert "site is running" in site.run("restore", backup, "--replace", status=2).stderr
        server.kill()
        server.wait()

    site.run("restore", backup, "--replace")


def test_a_new_machine_is_told_what_the_restore_could_not_know(site, backup):
    printed = site.run("restore", backup).stderr
    assert "Suspended 1 API token" in printed
    assert "no record of 6 accounts" in printed
    [(key,)] = site.query("SELECT key FROM accounts_token WHERE is_suspended")

    site.run("token", "resume", key)
    site.run("user", "deactivate", "ann@example.com")

    assert site.query("SELECT key FROM accounts_token WHERE NOT is_suspended") == [(key,)]
    assert site.query("SELECT email FROM accounts_user WHERE NOT is_active") == [
        ("ann@example.com",)
    ]


def cut_short(backup):
    backup.write_bytes(backup.read_bytes()[:-200])


def with_a_wrong_byte(backup):
    content = bytearray(backup.read_bytes())
    content[ZipFile(backup).getinfo("tables/corpus.sentence.jsonl").header_offset + 150] ^= 1
    backup.write_bytes(content)


def with_manifest(**fields):
    def change(backup):
        copy = backup.with_name("copy")
        shutil.unpack_archive(backup, copy)
        manifest = copy / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | fields))
        stored.packed(copy, backup.parent).replace(backup)

    return change


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (cut_short, "damaged"),
        (with_a_wrong_byte, "damaged"),
        (with_manifest(uploads=["uploads/k0/missing"]), "damaged"),
        (with_manifest(uploads=["manifest.json"]), "is not an upload"),
        (with_manifest(format=1000), "newer faithreview"),
        (with_manifest(release="1000.0.0"), "newer faithreview (1000.0.0)"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_touched(site, backup, spoil, message):
    spoil(backup)

    assert message in site.run("restore", backup, "--replace", status=2).stderr
    assert not (site.folder / "home").exists()
