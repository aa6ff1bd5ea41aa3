"""Mail through a real SMTP server, and invitations that are bound to an address."""

import pytest
from django.test import Client
from django.urls import reverse

from apps.accounts import resets
from apps.accounts.models import User
from apps.jobs.models import Job
from tests.support import texts
from tests.support.site import PASSWORD

ACCOUNT = {"password": PASSWORD, "password_again": PASSWORD}


def invite(owner, only_for, **fields):
    body = {"role": "viewer", "only_for": only_for} | fields
    return owner.call("POST", "project-invitations", body=body).json()


def members(project):
    return sorted(project.memberships.filter(role="viewer").values_list("user__email", flat=True))


def test_a_mention_is_mailed_with_a_link_and_no_text(checked, editor, colleague, mail_server, work):
    editor.post("start-thread", checked(title="Secret merger"), text="@colleague a secret doubt")
    work()

    [message] = mail_server.messages
    assert (message["To"], message["Subject"]) == (
        "colleague@example.com",
        "editor@example.com mentioned you",
    )
    assert "secret" not in message.as_string().lower()
    assert (
        "Secret merger" in colleague.client.get(mail_server.link_for("colleague"), follow=True).text
    )


def test_an_import_and_its_checks_are_each_announced_once(editor, colleague, mail_server, work):
    editor.upload(texts.jsonl(texts.row(id="1"), texts.row(summary="")))
    work()
    work()

    expected = ["Your import has ended with work undone", "Your run has finished"]
    assert editor.inbox()[::-1] == [each["Subject"] for each in mail_server.messages] == expected


def test_mail_can_be_turned_off(summary, editor, colleague, mail_server, work):
    colleague.client.post(reverse("set-mail"))

    editor.post("assign", summary, assignee=colleague.user.key)
    work()

    assert (len(colleague.inbox()), mail_server.messages) == (1, [])


def test_mail_waits_for_a_server_that_is_down(summary, editor, colleague, mail_server, work):
    mail_server.is_down = True
    editor.post("assign", summary, assignee=colleague.user.key)
    work()
    waiting = Job.objects.get(group="mail")
    assert (waiting.state, waiting.error) == (
        "waiting",
        "The mail server did not take the message (451).",
    )

    mail_server.is_down = False
    Job.objects.filter(group="mail").update(available_at=waiting.created_at)
    work()
    assert len(mail_server.to("colleague")) == 1


def test_with_no_mail_server_the_inbox_still_works(summary, editor, colleague):
    editor.post("assign", summary, assignee=colleague.user.key)

    assert (len(colleague.inbox()), Job.objects.filter(group="mail").count()) == (1, 0)
    assert Client().get(reverse("forgot-password")).url == reverse("sign-in")


def test_a_forgotten_password_is_set_by_mail(editor, mail_server, work):
    visitor, new = Client(), "quite another password"
    replies = [
        visitor.post(reverse("forgot-password"), {"email": email}, follow=True).context["messages"]
        for email in ("Editor@example.com", "editor@example.com", "nobody@example.com")
    ]
    work()
    assert len({str(message) for reply in replies for message in reply}) == 1
    assert len(mail_server.messages) == 1

    form = visitor.get(mail_server.link_for("editor")).url
    visitor.post(form, {"new_password1": new, "new_password2": new})

    assert User.objects.get(pk=editor.user.pk).check_password(new)
    assert Client().get(mail_server.link_for("editor"), follow=True).status_code == 404


def test_a_stranger_cannot_end_the_link_that_an_admin_made(editor, mail_server):
    editor.user.refresh_from_db()
    link = resets.issue_link(editor.user, by=None)

    Client().post(reverse("forgot-password"), {"email": "editor@example.com"})
    Client().post(reverse("sign-in"), {"username": "editor@example.com", "password": "a guess"})

    assert Client().get(link, follow=True).status_code == 200


def test_an_account_of_the_identity_provider_gets_no_password_by_mail(editor, mail_server, work):
    User.objects.filter(pk=editor.user.pk).update(password="!")

    Client().post(reverse("forgot-password"), {"email": "editor@example.com"})
    work()

    assert mail_server.messages == []


def test_an_invitation_for_an_address_is_mailed_and_makes_only_that_account(
    owner, person, mail_server
):
    made = invite(owner, "Rosa@Example.org", places=5)
    other = person("other")

    assert (made["is_mailed"], made["places"], mail_server.link_for("rosa")) == (
        True,
        1,
        made["link"],
    )
    assert "for another address" in other.client.post(made["link"]).text
    Client().post(made["link"], ACCOUNT | {"email": "mallory@example.org"})
    assert members(owner.project) == ["rosa@example.org"]


def test_an_invitation_that_cannot_be_mailed_is_still_shown(owner, mail_server):
    mail_server.is_down = True

    made = owner.post("members", role="editor", places=1, only_for="rosa@example.org")
    page = owner.client.get(made.url)

    assert "Send the link yourself" in page.text
    assert "/join/" in page.context["link"]


@pytest.mark.parametrize(
    "email", ["a@example.org.evil.test", "a@evilexample.org", "a@x.example.org"]
)
def test_an_invitation_for_a_domain_refuses_lookalikes(owner, email):
    link = invite(owner, "@example.org", places=5)["link"]

    assert "for addresses at example.org" in Client().post(link, ACCOUNT | {"email": email}).text
    Client().post(link, ACCOUNT | {"email": "Rosa@EXAMPLE.org"})

    assert members(owner.project) == ["rosa@example.org"]
    assert not User.objects.filter(email=email).exists()


def test_with_mail_an_address_in_the_domain_has_to_be_proved(owner, person, mail_server):
    link, typed = invite(owner, "example.com", places=5)["link"], person("typed")

    Client().post(link, ACCOUNT | {"email": "rosa@example.com"})
    typed.client.post(link)
    Client().post(f"{link}?proof=boss@example.com:forged", ACCOUNT)
    assert members(owner.project) == []

    Client().post(mail_server.link_for("rosa"), ACCOUNT | {"email": "boss@example.com"})
    typed.client.post(mail_server.link_for("typed"))
    assert members(owner.project) == ["rosa@example.com", "typed@example.com"]


def test_a_mistyped_binding_is_refused(owner):
    assert "or a domain such as" in invite(owner, "rosa at example")["error"]["message"]
