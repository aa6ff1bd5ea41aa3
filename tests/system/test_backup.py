"""`backup` and `restore`, as real processes, on whichever database DATABASE_URL names."""

import json
import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from datetime import UTC, datetime
from uuid import UUID
from zipfile import ZipFile

import psycopg
import pytest
from django.apps import apps

from tests import stored
from tests.support.site import Site, installation

LEFT_OUT = ("auth_", "axes_", "django_", "jobs_worker", "review_presence")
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
    uploads = site.folder / "home/uploads"
    return found | {str(f.relative_to(uploads)): f.read_bytes() for f in uploads.glob("*/*")}


def from_sqlite(field, value):
    read = {
        "JSONField": json.loads,
        "UUIDField": UUID,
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
    destination.run("restore", origin.folder / "moved.zip")


def assert_next_id_is_new(site):
    [(last,)] = site.query("SELECT max(id) FROM accounts_auditentry")
    site.run("token", "add", "ann@example.com")
    assert site.query("SELECT max(id) FROM accounts_auditentry") == [(last + 2,)]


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
    file = site.file("backup.zip", b"precious")

    assert "--overwrite" in site.run("backup", file, status=2).stderr
    assert "could not be written" in site.run("backup", "nowhere/backup.zip", status=2).stderr
    assert file.read_bytes() == b"precious"

    site.run("backup", file, "--overwrite")
    assert "manifest.json" in ZipFile(file).namelist()
    assert list(site.folder.glob("*.partial")) == []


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
