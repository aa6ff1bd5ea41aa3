"""This release's commands on the database of the first, as real processes."""

import json
import os
import sys
import time
import zipfile

import pytest

from tests import stored
from tests.support.site import eventually

FIRST = stored.RELEASES[0]
MANIFEST = json.loads((FIRST / "manifest.json").read_text())

# Makes the tables of the first release and fills them, without going on to later migrations.
INSTALL = """
import json, os, pathlib, shutil, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "faithreview.settings"
django.setup()
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from apps.operations.backup import dialects, tables

folder = pathlib.Path(sys.argv[1])
manifest = json.loads((folder / "manifest.json").read_text())
targets = [(app, max(names)) for app, names in manifest["migrations"].items()]
models = tables.kept_in(MigrationExecutor(connection).migrate(targets).apps)
with transaction.atomic():
    for table in manifest["tables"]:
        with (folder / f"tables/{table['model']}.jsonl").open("rb") as lines:
            list(tables.load(models[table["model"]], table["columns"], lines))
        dialects.set_last_id(models[table["model"]], table["last_id"])
shutil.copytree(folder / "uploads", "home/uploads")
"""


@pytest.fixture
def old(new_site):
    command, new_site.command = new_site.command, (sys.executable, "-c", INSTALL)
    new_site.run(FIRST)
    new_site.command = command
    return new_site


def migrations_of(site):
    return site.query("SELECT app, name FROM django_migrations ORDER BY id")


def contents_of(backup):
    """All but the time at which it was made, and the order of the columns."""
    manifest = json.loads((backup / "manifest.json").read_text()) | {"made_at": None}
    for table in manifest["tables"]:
        columns = table.pop("columns")
        lines = (backup / f"tables/{table['model']}.jsonl").read_bytes().splitlines()
        table["content"] = [dict(zip(columns, json.loads(line), strict=True)) for line in lines]
    return manifest, [(backup / name).read_bytes() for name in manifest["uploads"]]


def assert_is_as_the_first_release_wrote_it(path):
    with zipfile.ZipFile(path) as backup:
        assert contents_of(zipfile.Path(backup)) == contents_of(FIRST)


def test_a_backup_leaves_older_tables_as_they_are(old):
    before = migrations_of(old)

    old.run("backup", "old.zip")

    assert migrations_of(old) == before
    assert_is_as_the_first_release_wrote_it(old.folder / "old.zip")


def test_a_migration_follows_a_backup_or_does_not_happen(old):
    before, obstruction = migrations_of(old), old.file("home/backups", b"not a folder")
    command = ("token", "list", "editor@example.com")

    assert "was not migrated" in old.run(*command, status=2).stderr
    assert migrations_of(old) == before

    obstruction.unlink()
    printed = old.run(*command).stderr

    [backup] = obstruction.iterdir()
    assert str(backup) in printed
    assert_is_as_the_first_release_wrote_it(backup)
    assert migrations_of(old) != before
    assert old.run(*command).stderr == ""


def test_that_backup_can_be_left_out(old):
    old.run("token", "list", "editor@example.com", FAITHREVIEW_BACKUP_BEFORE_MIGRATING="0")

    assert not (old.folder / "home/backups").exists()


def test_a_restore_over_older_tables_keeps_the_password_that_they_have(old):
    old.execute("UPDATE accounts_user SET password = 'newer' WHERE email = 'ann@example.com'")

    done = old.run("restore", stored.packed(FIRST, old.folder), "--replace")

    assert "still hold: 1 new password." in done.stderr
    assert old.query("SELECT email FROM accounts_user WHERE password = 'newer'") == [
        ("ann@example.com",)
    ]
    assert "suspended" not in old.run("token", "list", "editor@example.com").stdout


def test_a_newer_releases_tables_are_not_backed_up_in_part(old):
    old.execute(
        "INSERT INTO django_migrations (app, name, applied) "
        "VALUES ('jobs', '9999_next', '2030-01-01 00:00:00')"
    )

    assert "jobs.9999_next" in old.run("backup", "new.zip", status=2).stderr


def test_the_backup_before_a_migration_expires(new_site):
    (folder := new_site.folder / "home/backups").mkdir(parents=True)
    for name, days in (("before-old.zip", 31), ("before-new.zip", 29), ("my-own.zip", 90)):
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * 86_400,) * 2)

    new_site.serve("--no-worker")

    eventually(lambda: not (folder / "before-old.zip").exists())
    assert sorted(each.name for each in folder.iterdir()) == ["before-new.zip", "my-own.zip"]
