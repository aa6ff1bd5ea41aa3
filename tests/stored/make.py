"""Makes this release's stored data, by using the product: `pytest tests/stored/make.py`.

pytest runs it, for the stand-in checker and the scripted LLM, but only when it is named.
Once a version is released, its folder must never be made again.
"""

# ruff: noqa: F811 - the imported fixtures are used as arguments
import shutil
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from allauth.mfa.totp.internal.auth import TOTP
from allauth.socialaccount.models import SocialAccount
from django.conf import global_settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.accounts import hashing, invitations, projects, users
from apps.accounts.access import admit
from apps.accounts.models import Role, Token, User
from apps.exchange import exports
from apps.exchange.specs import ExportSpec
from apps.operations.backup import saving
from apps.operations.backup.archive import this_release
from apps.scoring import selftests
from apps.webhooks import hooks
from faithreview.engine.metrics.similarity import EmbeddingMetric
from tests import stored
from tests.apps.conftest import checker, person, work  # noqa: F401 - fixtures
from tests.support import campaigns, documents, teams, texts
from tests.support.llm import honestly
from tests.support.receivers import webhook_receiver
from tests.support.site import PASSWORD

REFERENCE = f"{texts.BACKED} {texts.ALSO_INVENTED} {texts.ALSO_BACKED}"


class SameTextEmbedder:
    """Stands in for the embedding model: a text is like itself, and like nothing else."""

    def embed(self, chunks, on_progress):
        return np.eye(len(chunks))[[chunks.index(each) for each in chunks]]


@pytest.fixture(autouse=True)
def as_in_use(settings, tmp_path, monkeypatch):
    settings.HOME = tmp_path
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    monkeypatch.setattr(EmbeddingMetric, "load", lambda *_: None)
    monkeypatch.setattr(EmbeddingMetric, "embedder", SameTextEmbedder(), raising=False)


@pytest.fixture
def project():
    users.create("admin@example.com", PASSWORD, is_admin=True, claims_site=True)
    return projects.create(stored.PROJECT, by=None)


@pytest.mark.django_db(transaction=True)
def test_make(person, work, llm, tmp_path, monkeypatch):
    owner, editor = person("owner", Role.OWNER), person("editor", Role.EDITOR)
    annotators = [person(name, Role.ANNOTATOR) for name in ("ann", "bob")]
    import_rows(owner, work)
    run_campaign(owner, annotators, work)
    review_at_the_desk(editor, work)
    measure(owner, work, llm, monkeypatch)
    invitations.accept(
        invitations.create(owner.project, Role.EDITOR, by=owner.user)[0], editor.user
    )
    upload_a_brief(owner, work)
    add_an_answer(owner, work)
    settle_omissions(owner, work)
    adopt_a_checker(owner, work)
    write_and_sample(owner, work, llm)
    work_as_a_team(owner, editor, work)
    with monkeypatch.context() as patch:
        patch.setattr(hashing, "new_secret", lambda: stored.TOKEN.removeprefix("frv_"))
        editor.client.post(reverse("tokens"), {"name": "Nightly"})
    leave_unfinished(owner)
    Token.objects.exclude(name="Nightly").delete()  # Those of the `person` fixture.

    manifest = saving.back_up(tmp_path / "backup.zip", lambda *_: None)

    assert [table.model for table in manifest.tables if not table.rows] == []
    shutil.rmtree(stored.FOLDER / this_release(), ignore_errors=True)
    with ZipFile(tmp_path / "backup.zip") as backup:
        backup.extractall(stored.FOLDER / this_release())


def import_rows(owner, work):
    rows = [
        campaigns.labelled(id="ferry", title="Fähre 🚲", system="alpha", desk="Küste"),
        texts.row(id="tolls", title="Tolls", system="beta", reference=REFERENCE),
        texts.row(id="empty", summary=""),
    ]
    owner.post("checker-settings", threshold=0.55)
    owner.upload(texts.jsonl(*rows), "harbour.jsonl")
    work()


def run_campaign(owner, annotators, work):
    campaign = campaigns.start(owner, annotators, name="Study", guidelines="Read *twice*.")
    owner.post("campaign-people", campaign, places=3)
    campaigns.work_through(annotators[0], campaign, campaigns.RIGHT, error_type="extra")
    campaigns.work_through(annotators[1], campaign, campaigns.CARELESS)
    item = campaign.items.get(summary__external_id="tolls")
    owner.post("dispute", campaign, item.key, 2, value="not_backed", note="No volcano.")
    owner.post("set-campaign-state", campaign, state="closed")
    work()


def review_at_the_desk(editor, work):
    ferry, tolls = editor.project.summaries.order_by("external_id")
    editor.judge(ferry, 2, "backed")
    editor.judge(ferry, 2, "not_backed", note="Nowhere in the source.")
    editor.post("fix", ferry, 2, text="The operator sold 620 tickets.")
    editor.call("POST", "traces", tolls)
    work()
    editor.sign_off(ferry)
    editor.decide(tolls, "mark", texts.ALSO_INVENTED, "reference")
    editor.post("hold", tolls, note="Ask the harbour master.")


def measure(owner, work, llm, monkeypatch):
    """The budget stops the first run half way, which leaves a reply that was paid for."""
    selftests.start(selftests.checkers_of(owner.project)[0], by=owner.user)
    owner.post("new-run", metrics="grounding", name="By LLM", budget_tokens=1800)
    exports.start(admit(owner.user, owner.project, Role.EDITOR), ExportSpec(), by=owner.user)
    work()
    # A request that timed out stays reserved.
    monkeypatch.setenv("FAITHREVIEW_LLM_LOCAL_TIMEOUT", "0.2")
    llm.always = llm.hang
    owner.post("new-run", metrics="fidelity-llm", name="Hung")
    work()


def upload_a_brief(owner, work):
    """In a project of its own, so that the first one holds the same in every release."""
    owner = replace(owner, project=projects.create("Briefs", by=owner.user))
    file = SimpleUploadedFile("brief.docx", documents.docx([texts.SUMMARY]))
    owner.post("add", source=texts.SOURCE, summary="", summary_file=file)
    owner.post("fix", owner.project.summaries.get(), 2, text="")
    work()


def add_an_answer(owner, work):
    """It has a question, two claims, a suggested fix and a miscitation."""
    owner = replace(owner, project=projects.create("Answers", by=owner.user))
    summary = texts.MISCOUNTED.replace("tickets", "tickets [1]")
    row = {"source": ["Cats pay.", texts.SOURCE], "summary": summary, "question": "Who pays?"}
    owner.call("POST", "summaries", body=row)
    work()


def write_and_sample(owner, work, llm):
    """A system writes the summary of a source that came alone, and a sample of it is judged."""
    owner = replace(owner, project=projects.create("Prompts", by=owner.user))
    llm.always = honestly
    source = {"source": texts.SOURCE, "date": "2026-04-03"}
    owner.upload(texts.jsonl(source), sources_only="on")
    work()
    owner.call(
        "POST", "generations", body={"system": "short", "model": "local", "prompt": "Be brief."}
    )
    work()
    sample = owner.call("POST", "error-rates").json()["key"]
    draw = owner.call("POST", "next-draw", sample).json()["key"]
    owner.call("PUT", "draw", draw, body={"judgment": "backed"})


def settle_omissions(owner, work):
    """An annotator marks one, and at the desk one is added and one is waived."""
    owner = replace(owner, project=projects.create("Omissions", by=owner.user))
    summary = owner.paste()
    work()
    campaign = campaigns.start(owner, [owner], reviews_per_summary=1, asks_omissions="on")
    assignment = campaigns.take(owner, campaign)
    marked = {"passages": [texts.place_of(texts.TOLLS) | {"note": "Prices"}]}
    owner.call("POST", "own-omissions", assignment, body=marked)
    campaigns.complete(owner, assignment)
    owner.decide(summary, "mark", texts.TICKETS)
    owner.decide(summary, "waive", texts.TICKETS, note="Old news.")
    owner.add(summary, "Tolls rise in May.", after=3, **texts.place_of(texts.TOLLS))
    work()


def adopt_a_checker(owner, work):
    owner = replace(owner, project=projects.create("Learning", by=owner.user))
    teams.review(owner, work, teams.rows(15))
    owner.post("own-checker")
    work()
    owner.post("adopt-improvement", owner.project.improvements.get(outcome="better"))


def work_as_a_team(owner, editor, work):
    project = projects.create("Team", by=owner.user)
    project.memberships.create(user=editor.user, role=Role.EDITOR)
    owner, editor = (replace(each, project=project) for each in (owner, editor))
    owner.call("PATCH", "settings", body={"needs_second_person": True, "only_owners_export": True})
    with webhook_receiver() as receiver:
        admin = User.objects.get(is_admin=True)
        hooks.create(project, receiver.url, ["check.finished"], may_be_private=True, by=admin)
        summary = owner.paste()
        work()
    owner.post("start-thread", summary, serial=2, text="@editor, is this so?")
    owner.post("assign", summary, assignee=editor.user.key, due="2027-01-15")
    owner.judge(summary, 2, "backed")
    owner.sign_off(summary)
    careful = users.create("careful@example.com", PASSWORD)
    TOTP.activate(careful, "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP")
    SocialAccount.objects.create(user=careful, provider="oidc", uid="1")


def leave_unfinished(owner):
    owner.send(texts.jsonl(texts.row(id="previewed")), "previewed.jsonl")
    owner.upload(texts.jsonl(texts.row(id="late", title="Late")), "late.jsonl")
