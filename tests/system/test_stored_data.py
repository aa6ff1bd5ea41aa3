"""Data that any release stored opens in this one, through the migrations."""

import json
import shutil
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import docx
import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.urls import reverse

from apps.accounts import migrations, tokens
from apps.accounts.models import Project, User
from apps.campaigns.models import Assignment
from apps.campaigns.votes import copy_answers
from apps.core.errors import RefusedError
from apps.corpus import state
from apps.corpus.models import Summary
from apps.exchange.models import Upload
from apps.jobs import presence, queue
from apps.jobs.leases import Lease
from apps.jobs.models import Job, JobState, Lane
from apps.jobs.runner import Runner
from apps.operations.backup import archive, restoring, saving
from tests import stored
from tests.apps.conftest import Person
from tests.support import campaigns, texts
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db(transaction=True)

#: Models that hold nothing worth keeping. Every other one needs a row in the newest stored data.
TRANSIENT_APPS = {"auth", "axes", "contenttypes", "sessions"}
TRANSIENT_MODELS = {
    "jobs.Worker",
    "review.Presence",
    "account.EmailAddress",
    "account.EmailConfirmation",
    "socialaccount.SocialApp",
    "socialaccount.SocialToken",
}

MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("accounts", {after!r})]
    operations = [{operations}]
"""
ADD_AND_DROP_A_COLUMN = (
    'migrations.AddField("token", "scope", models.TextField(null=True)), '
    'migrations.RemoveField("token", "scope")'
)


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    return settings.HOME


@pytest.fixture
def newest(tmp_path):
    return stored.packed(stored.RELEASES[-1], tmp_path)


def restore(path, **options):
    with archive.opened(path) as backup:
        restoring.restore(backup, lambda *_: None, **options)


def signed_in(name):
    client, email = Client(), f"{name}@example.com"
    response = client.post(reverse("sign-in"), {"username": email, "password": PASSWORD})
    assert response.status_code == 302
    return Person(User.objects.get(email=email), client, Project.objects.get(name=stored.PROJECT))


def read_by_api(summary):
    owner = User.objects.get(email="owner@example.com")
    headers = {"Authorization": f"Bearer {tokens.create(owner, 'test', by=owner)}"}
    return Client().get(reverse("api-summary", args=[summary.key]), headers=headers).json()


@pytest.mark.parametrize("release", stored.RELEASES, ids=lambda folder: folder.name)
def test_what_a_release_stored_is_still_there(release, tmp_path):
    restore(stored.packed(release, tmp_path), keep_tokens=True)
    owner = signed_in("owner")

    check_totals()
    check_verdicts(owner)
    check_desk_work(owner)
    check_omission(owner)
    check_campaign(owner)
    check_runs(owner)
    check_access(owner)
    check_unfinished_imports(owner)


def check_totals():
    """What the migrations counted is what the site would count."""

    def totals():
        return [list(each.objects.order_by("pk").values(*fields)) for each, fields in kept.items()]

    kept = {
        Summary: ("original_checked", "original_findings"),
        Assignment: ("answers", "active_ms"),
    }
    migrated = totals()
    for summary in Summary.objects.all():
        with state.changing(summary):
            pass
    for assignment in Assignment.objects.filter(progress="submitted"):
        copy_answers(assignment)
    assert totals() == migrated


def check_verdicts(owner):
    columns = ("summary_id", "revision", "sentence", "final_verdict", "decided_by")
    assert [tuple(row[name] for name in columns) for row in owner.export()] == [
        ("ferry", 2, texts.BACKED, "backed", "campaign"),
        ("ferry", 2, "The operator sold 620 tickets.", "backed", "checker"),
        ("ferry", 2, texts.ALSO_BACKED, "backed", "campaign"),
        ("tolls", 1, texts.BACKED, "backed", "campaign"),
        ("tolls", 1, texts.INVENTED, "not_backed", "campaign"),
        ("tolls", 1, texts.ALSO_BACKED, "backed", "campaign"),
    ]
    assert "Küste" in owner.export()[0].values()
    assert (owner.listed(q="fahre 620"), owner.listed(q="penguins")) == (["Fähre 🚲"], ["Tolls"])
    tolls = owner.project.summaries.get(external_id="tolls")
    flagged = read_by_api(tolls)["sentences"][1]
    assert (flagged["suggested_fix"], flagged["miscitation"]) == (None, None)
    assert "The source lacks this." in owner.get("proof", tolls).text


def check_desk_work(owner):
    ferry, tolls = owner.project.summaries.order_by("external_id")
    assert owner.listed(state="signed_off") == ["Fähre 🚲"]
    assert "Nowhere in the source." in owner.get("history", ferry).text
    assert "Ask the harbour master." in owner.get("review", tolls).text
    missed = [row for row in owner.export(table="chunks") if row["kind"] == "missed"]
    assert [row["matters"] for row in missed if texts.ALSO_INVENTED in row.values()] == [True]
    assert "signed off “Fähre 🚲”" in owner.get("audit-trail").text


def check_omission(owner):
    tolls = owner.project.summaries.get(external_id="tolls")
    [marked] = [row for row in owner.export(table="omissions") if row["status"] == "open"]
    reference = tolls.current_revision().reference.text
    assert reference[marked["start"] : marked["end"]] == marked["text"] == texts.ALSO_INVENTED
    assert (marked["against"], marked["marked_by"]) == ("reference", "editor@example.com")
    assert read_by_api(tolls)["open_omissions"] == 1


def check_campaign(owner):
    campaign = owner.project.campaigns.get(name="Study")
    item = campaign.items.get(summary__external_id="tolls")
    assert len(campaigns.export(owner, campaign, "judgments")) == 12
    assert "No volcano." in owner.get("dispute", campaign, item.key, 2).text
    assert campaign.invitations.get().places == 3


def check_runs(owner):
    run = owner.project.runs.get(name="By LLM")
    assert f"The budget of {run.budget_tokens:,} tokens is spent." in owner.get("run", run).text
    assert run.revisions.count() == 2
    assert 'value="0.55"' in owner.get("checker-settings").text


def check_access(owner):
    reply = Client().get("/api/v1/projects/", headers={"Authorization": f"Bearer {stored.TOKEN}"})
    assert reply.json()["results"][0]["name"] == stored.PROJECT
    roles = {str(each.user): each.role for each in owner.get("members").context["members"]}
    assert (roles["ann@example.com"], roles["editor@example.com"]) == ("annotator", "editor")


def check_unfinished_imports(owner):
    assert texts.BACKED in owner.get("preview", Upload.objects.get()).text
    queue.hurry(Job.objects.filter(kind="import"))
    Runner("test", Lane.WAITING).drain()
    assert "Late" in owner.listed()


@pytest.mark.parametrize("release", stored.RELEASES[1:], ids=lambda folder: folder.name)
def test_a_kept_original_still_takes_its_fixes(release, tmp_path):
    restore(stored.packed(release, tmp_path))
    summary = Project.objects.get(name="Briefs").summaries.get()

    file = signed_in("owner").get("download-summary", summary, form="docx").getvalue()

    [paragraph] = docx.Document(BytesIO(file)).paragraphs
    assert paragraph.text == f"{texts.BACKED} {texts.ALSO_BACKED}"


@pytest.mark.parametrize("release", stored.RELEASES[1:], ids=lambda folder: folder.name)
def test_a_verdict_still_has_its_claims_fix_and_miscitation(release, tmp_path):
    restore(stored.packed(release, tmp_path))
    summary = Project.objects.get(name="Answers").summaries.get()

    [found] = read_by_api(summary)["sentences"]

    assert [claim["score"] for claim in found["claims"]] == [0.9, 0.1]
    assert found["suggested_fix"] == "Dogs travel free, and the operator sold 620 tickets [1]."
    assert found["miscitation"] == "It cites [1], but [2] backs it."


@pytest.mark.parametrize("release", stored.RELEASES[1:], ids=lambda folder: folder.name)
def test_settled_omissions_are_still_settled(release, tmp_path):
    restore(stored.packed(release, tmp_path))
    owner = replace(signed_in("owner"), project=Project.objects.get(name="Omissions"))

    added, waived = owner.export(table="omissions")
    [marked] = campaigns.export(owner, owner.project.campaigns.get(), "omissions")

    assert (added["added_text"], waived["waiver_note"]) == ("Tolls rise in May.", "Old news.")
    assert (marked["passage"], marked["note"]) == (texts.TOLLS, "Prices")


def test_the_newest_stored_data_has_every_kind_of_record(newest):
    restore(newest)

    empty = [
        model._meta.label
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in TRANSIENT_APPS
        and model._meta.label not in TRANSIENT_MODELS
        and not model._base_manager.exists()
    ]

    assert empty == [], "Give each of these a row in tests/stored/make.py, and run it."


@pytest.fixture
def later_release(settings, tmp_path, monkeypatch):
    """Adds two migrations, as a later release would: one runs `sql`, and one alters a table."""

    def later_release(sql):
        package = tmp_path / f"migrations_{tmp_path.name}"
        shutil.copytree(Path(migrations.__file__).parent, package)
        latest = max(path.stem for path in package.glob("0*.py"))
        for name, after, operations in [
            ("9998_data", latest, f"migrations.RunSQL({sql!r})"),
            ("9999_schema", "9998_data", ADD_AND_DROP_A_COLUMN),
        ]:
            text = MIGRATION.format(after=after, operations=operations)
            (package / f"{name}.py").write_text(text)
        monkeypatch.syspath_prepend(tmp_path)
        settings.MIGRATION_MODULES = {"accounts": package.name}

    yield later_release
    MigrationRecorder(connection).migration_qs.filter(name__startswith="999").delete()


def test_rows_are_loaded_first_and_then_go_through_later_migrations(newest, later_release):
    later_release(
        "UPDATE accounts_token SET user_id = (SELECT id FROM accounts_user WHERE is_admin)"
    )

    restore(newest)

    assert User.objects.get(is_admin=True).tokens.get().name == "Nightly"


def test_a_restore_that_fails_after_loading_changes_nothing(newest, later_release, home):
    Project.objects.create(name="Before")
    later_release("UPDATE no_such_table SET name = ''")

    with pytest.raises(RefusedError, match=r"(?s)nothing was changed.*no_such_table"):
        restore(newest, replace=True)

    assert [each.name for each in Project.objects.all()] == ["Before"]
    assert list((home / "uploads").iterdir()) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest["migrations"]["jobs"].append("9999_next"), "jobs.9999_next"),
        (lambda manifest: manifest["tables"].pop(), "not those that its migrations make"),
    ],
)
def test_a_backup_of_another_schema_is_refused(change, message, tmp_path):
    copy = shutil.copytree(stored.RELEASES[-1], tmp_path / "copy")
    manifest = json.loads((copy / "manifest.json").read_text())
    change(manifest)
    (copy / "manifest.json").write_text(json.dumps(manifest))

    with pytest.raises(RefusedError, match=message):
        restore(stored.packed(copy, tmp_path))


def test_a_restore_waits_until_the_site_is_stopped(newest):
    presence.mark_alive("host:1", Lane.MODEL)

    with pytest.raises(RefusedError, match="The site is running"):
        restore(newest, replace=True)


def test_running_jobs_are_handed_back_and_the_replaced_datas_files_go(newest, tmp_path):
    restore(newest)
    job = Job.objects.get(kind="import", state=JobState.WAITING)
    Job.objects.exclude(pk=job.pk).delete()
    queue.hurry(Job.objects.all())
    Lease.claim(Lane.WAITING, "host:1")
    saving.back_up(tmp_path / "again.zip", lambda *_: None)
    later = signed_in("owner").send(texts.jsonl(texts.row())).context["upload"]

    restore(tmp_path / "again.zip", replace=True)

    job.refresh_from_db()
    assert (job.state, job.attempts) == (JobState.WAITING, 0)
    assert not later.file.parent.exists()
    assert Upload.objects.get().file.exists()
