import pytest
from django.test import Client
from django.urls import reverse

from apps.accounts.models import AuditEntry
from tests.apps.test_routes import WITH_A_SECOND_FACTOR
from tests.support.identity import code_for
from tests.support.site import PASSWORD


@pytest.fixture
def key(editor, django_capture_on_commit_callbacks):
    activate = reverse("mfa_activate_totp")
    editor.client.post(editor.client.get(activate).url, {"password": PASSWORD})
    key = editor.client.get(activate).context["form"].secret
    with django_capture_on_commit_callbacks(execute=True):
        assert editor.client.post(activate, {"code": code_for(key)}).status_code == 302
    return key


def after_password():
    client = Client()
    client.post(reverse("sign-in"), {"username": "editor@example.com", "password": PASSWORD})
    return client


def is_in(client, code=None):
    if code:
        client.post(reverse("mfa_authenticate"), {"code": code})
    return client.get(reverse("projects")).status_code == 200


def test_the_password_alone_no_longer_signs_in(key):
    client = after_password()

    assert not is_in(client)
    assert not is_in(client, "12345")
    assert is_in(client, code := code_for(key))
    assert not is_in(after_password(), code)


def test_a_recovery_code_works_once(key, editor):
    [code, *_] = editor.client.get(reverse("mfa_view_recovery_codes")).context["unused_codes"]

    assert is_in(after_password(), code)
    assert not is_in(after_password(), code)


def test_guessing_codes_is_stopped(key):
    client = after_password()
    for guess in range(10):
        is_in(client, f"guess{guess}")

    assert not is_in(client, code_for(key))


def test_an_admin_removes_the_second_factor_of_someone_who_lost_it(key, editor, person):
    person("admin", is_admin=True).post("remove-second-factor", editor.user)

    assert is_in(after_password())


@pytest.mark.parametrize("route", WITH_A_SECOND_FACTOR.split())
def test_its_pages_are_only_for_someone_who_is_signed_in(key, editor, route):
    assert editor.client.get(reverse(route)).status_code == 200
    assert after_password().get(reverse(route)).url.startswith(reverse("sign-in"))


def test_sign_ins_and_failed_ones_are_in_the_audit_trail_without_what_was_typed(key, person):
    admin = person("admin", is_admin=True)
    for name in ("editor@example.com", "my-secret@example.com"):
        Client().post(reverse("sign-in"), {"username": name, "password": "a guess"})
    client = after_password()
    is_in(client, "12345")
    is_in(client, code_for(key))

    lines = admin.client.get(reverse("site-audit-trail")).context["lines"]

    assert [line.message for line in lines[3::-1]] == [
        "refused a sign-in as editor@example.com from 127.0.0.1 (password)",
        "refused a sign-in as an unknown account from 127.0.0.1 (password)",
        "refused a sign-in as editor@example.com from 127.0.0.1 (second factor)",
        "signed in from 127.0.0.1 (password and second factor)",
    ]
    assert "secret" not in str(list(AuditEntry.objects.values()))
