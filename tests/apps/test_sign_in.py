from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from django.urls import reverse

from apps.accounts import users
from apps.accounts.models import User
from tests.support.site import PASSWORD

ACCOUNT = {"email": "Lead@Example.com", "password": PASSWORD, "password_again": PASSWORD}


def sign_in(client, email, password=PASSWORD, **extra):
    return client.post(reverse("sign-in"), {"username": email, "password": password}, **extra)


def test_the_setup_link_makes_one_admin_and_then_dies(client):
    link = users.setup_link()

    assert client.post(link, ACCOUNT, follow=True).context["user"].is_admin
    assert Client().post(link, ACCOUNT | {"email": "late@example.com"}).status_code == 404
    assert list(User.objects.values_list("email", flat=True)) == ["lead@example.com"]
    assert users.setup_link() is None


def test_nobody_can_claim_the_site_without_the_link(client):
    assert client.post(reverse("setup", args=["0" * 40]), ACCOUNT).status_code == 404
    assert users.setup_link().split("/")[-2] not in client.get("/", follow=True).text
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"password": "short", "password_again": "short"}, "too short"),
        ({"password_again": "something else entirely"}, "The two passwords differ."),
        ({"email": "nobody"}, "valid email"),
    ],
)
def test_a_bad_first_account_is_refused_with_the_cause(client, change, message):
    assert message in client.post(users.setup_link(), ACCOUNT | change).text
    assert not User.objects.exists()


def test_email_may_be_typed_in_any_letter_case(client, editor):
    assert sign_in(client, "EDITOR@example.com").status_code == 302


def test_guessing_locks_one_account_at_one_address_for_a_while(client, editor, colleague):
    for spelling in ("editor", "Editor", "eDitor", "edItor", "ediTor"):
        sign_in(client, f"{spelling}@example.com", "a guess")

    assert sign_in(client, "editor@example.com").status_code == 429
    assert sign_in(Client(), "colleague@example.com").status_code == 302
    assert sign_in(Client(), "editor@example.com", REMOTE_ADDR="127.0.0.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=11))
    assert sign_in(client, "editor@example.com").status_code == 302


def test_a_changed_password_signs_other_devices_out(client, editor):
    sign_in(client, "editor@example.com")
    new = "quite another password"
    fields = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}

    editor.client.post(reverse("password"), fields)

    assert editor.get("summaries").status_code == 200
    assert client.get(reverse("projects")).status_code == 302
    assert sign_in(Client(), "editor@example.com", new).status_code == 302


def test_htmx_is_never_sent_to_the_sign_in_page(client, summary):
    response = client.get(reverse("poll", args=[summary.key]), headers={"HX-Request": "true"})

    assert (response.status_code, response.content) == (401, b"")
