import subprocess
import sys
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.accounts import invitations, resets, tokens, users
from apps.accounts.models import AuditEntry, Role
from apps.corpus.models import State
from apps.jobs import presence
from apps.jobs.models import Job, Lane, Worker
from faithreview.cli import main
from faithreview.engine.errors import ModelUnavailableError
from tests.support import campaigns, texts
from tests.support.llm import KEY
from tests.support.site import PASSWORD

NEW_PASSWORD = "another long password"


@pytest.fixture
def admin(person):
    return person("admin", is_admin=True)


def status(admin):
    return admin.client.get(reverse("site-status"))


def sign_in(user, password=PASSWORD):
    return Client().post(reverse("sign-in"), {"username": user.email, "password": password})


def link_for(admin, user):
    return admin.client.get(admin.post("issue-reset", user).url).context["link"]


def opens(link):
    return Client().get(link, follow=True).status_code == 200


def use(link, password=NEW_PASSWORD):
    client = Client()
    return client.post(client.get(link).url, {"new_password1": password, "new_password2": password})


def actions_on(user):
    entries = AuditEntry.objects.filter(target=user.key).exclude(action__startswith="user.sign")
    return list(entries.order_by("pk").values_list("action", "actor"))


def test_only_admins_get_in(owner, editor):
    pages = [reverse(route) for route in ("site-status", "accounts", "site-audit-trail")]
    replies = [owner.client.get(page) for page in pages]
    replies += [owner.post(r, editor.user) for r in ("deactivate", "reactivate", "issue-reset")]
    replies += [owner.client.post(reverse("retry-jobs", args=[1]))]

    assert {reply.status_code for reply in replies} == {403}
    assert "Administration" not in owner.get("members").text


def test_the_status_says_which_lanes_have_no_living_worker(admin):
    assert "No worker is running." in status(admin).text

    presence.mark_alive("quay:1", Lane.WAITING)
    assert "No worker is running for model tasks." in status(admin).text

    presence.mark_alive("quay:2", Lane.MODEL)
    assert "No worker is running" not in status(admin).text

    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    assert "No worker is running." in status(admin).text
    assert "quay:2" in status(admin).text


def test_clean_up_that_is_not_due_is_no_backlog(admin, editor):
    editor.send(texts.jsonl(texts.row()))
    editor.paste()

    queues = status(admin).context["queues"]

    assert [(each.lane, each.due, each.scheduled) for each in queues] == [
        (Lane.MODEL, 1, 0),
        (Lane.WAITING, 0, 1),
    ]


def test_work_that_is_blocked_says_by_what(admin, checked, checker):
    def unreachable(_):
        raise ModelUnavailableError("The hub is away.")

    checker.before_load = unreachable
    checked()

    assert "<b>Work is blocked.</b> The hub is away." in status(admin).text


def test_jobs_that_failed_alike_are_shown_and_retried_together(admin, checked, checker, work):
    checker.before_check = lambda _: 1 / 0
    summaries = [checked(title="One"), checked(summary=texts.INVENTED)]
    page = status(admin)
    [failure] = page.context["failures"]
    assert all(words in page.text for words in ("ZeroDivisionError", "Coast desk", "2 jobs"))

    checker.before_check = lambda _: None
    for _ in range(2):
        admin.client.post(reverse("retry-jobs", args=[failure.job.pk]))
    work()

    assert admin.project.summaries.count_states() == {State.FLAGGED: len(summaries)}
    assert "No job has failed." in status(admin).text
    assert admin.get("audit-trail").text.count("retried failed check jobs") == 1


def test_a_failed_job_of_no_project_is_shown_and_retried(admin, editor):
    editor.send(texts.jsonl(texts.row()))
    Job.objects.update(state="failed", error="The disk is gone.")
    assert "The disk is gone." in status(admin).text

    admin.client.post(reverse("retry-jobs", args=[Job.objects.get().pk]))

    assert Job.objects.get().state == "waiting"


def test_models_and_llms_are_listed_without_their_keys(admin, llm, monkeypatch, tmp_path):
    monkeypatch.setenv("FAITHREVIEW_MODEL", str(tmp_path))
    monkeypatch.setenv("FAITHREVIEW_MODEL_NLI", "not a/model/name")

    page = status(admin)

    downloaded = {each.name: each.is_downloaded for each in page.context["models"]}
    assert (downloaded[str(tmp_path)], downloaded["not a/model/name"]) == (True, False)
    assert "openai/judge" in page.text
    assert KEY not in page.text
    assert page.context["database"].size > 100_000


def test_listing_the_models_loads_no_torch():
    script = (
        "import django, sys; django.setup(); from apps.operations import resources; "
        "assert resources.local_models(); assert 'torch' not in sys.modules"
    )

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_accounts_can_be_searched(admin, editor, owner):
    def found(text):
        return admin.client.get(reverse("accounts"), {"q": text}).context["page"].rows

    assert found("") == [admin.user, editor.user, owner.user]
    assert (found("EDIT"), found("nobody\0")) == ([editor.user], [])


def test_a_placeholder_is_no_account_to_manage(admin):
    placeholder = users.placeholder("b@example.com")

    assert admin.client.get(reverse("accounts")).context["page"].rows == [admin.user]
    assert admin.post("reactivate", placeholder).status_code == 404


def test_deactivating_ends_sessions_tokens_and_links_for_good(admin, owner, editor):
    secret = tokens.create(owner.user, "Script", by=owner.user)
    _, invitation = invitations.create(owner.project, Role.OWNER, by=owner.user)
    reset = link_for(admin, owner.user)

    for _ in range(2):
        admin.post("deactivate", owner.user)
    assert sign_in(owner.user).status_code == 200
    assert admin.post("issue-reset", owner.user).status_code == 302
    admin.post("reactivate", owner.user)

    assert owner.get("members").status_code == 302
    assert (tokens.use(secret), opens(invitation), opens(reset)) == (None, False, False)
    assert editor.get("summaries").status_code == 200
    assert sign_in(owner.user).status_code == 302
    assert actions_on(owner.user)[1:] == [
        ("user.deactivated", admin.user.pk),
        ("user.reactivated", admin.user.pk),
    ]


@pytest.mark.parametrize("standing", [{"role": Role.ANNOTATOR}, {"is_admin": True}])
def test_deactivating_frees_a_campaign_lease(admin, owner, person, summary, standing):
    leaver, stayer = person("leaver", **standing), person("stayer", Role.ANNOTATOR)
    campaign = campaigns.start(owner, [stayer], reviews_per_summary=1)
    campaign.participants.create(user=leaver.user, number=2)
    assert campaigns.take(leaver, campaign)
    assert not campaigns.take(stayer, campaign)

    admin.post("deactivate", leaver.user)

    assert campaigns.take(stayer, campaign).item.summary == summary


def test_the_last_active_admin_stays(admin, person):
    admin.post("deactivate", person("second", is_admin=True).user)

    admin.post("deactivate", admin.user)

    assert "The site needs an admin." in status(admin).text


def test_a_reset_link_works_once_and_ends_sessions_and_a_lockout(admin, editor):
    for _ in range(5):
        sign_in(editor.user, "wrong")
    assert sign_in(editor.user).status_code == 429
    link = link_for(admin, editor.user)

    assert "too short" in use(link, "short").text
    assert use(link).url == reverse("sign-in")

    assert not opens(link)
    assert editor.get("summaries").status_code == 302
    assert sign_in(editor.user, NEW_PASSWORD).status_code == 302
    assert actions_on(editor.user) == [
        ("user.reset_issued", admin.user.pk),
        ("user.password_reset", editor.user.pk),
    ]


def test_a_reset_link_ends_with_a_newer_one_or_with_time(admin, editor, monkeypatch, settings):
    first, second = link_for(admin, editor.user), link_for(admin, editor.user)
    assert (opens(first), opens(second)) == (False, True)
    assert not opens(second.replace(editor.user.key, admin.user.key))

    later = datetime.now() + timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT + 5)  # noqa: DTZ005
    monkeypatch.setattr(resets.generator, "_now", lambda: later)

    assert not opens(second)


def test_the_command_prints_a_reset_link(editor, monkeypatch):
    monkeypatch.setattr("faithreview.cli.users.open_existing_database", lambda: None)

    printed = CliRunner().invoke(main, ["user", "reset", "Editor@example.com"])

    assert opens(printed.stdout.strip())
    assert actions_on(editor.user) == [("user.reset_issued", None)]
