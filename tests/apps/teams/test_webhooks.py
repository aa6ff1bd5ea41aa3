import base64
import hashlib
import hmac
from datetime import timedelta

import pytest
from django.utils import timezone

from apps.jobs import endings
from apps.jobs.models import Job
from apps.webhooks import sending
from apps.webhooks.models import Delivery, Webhook
from tests.support import texts
from tests.support.receivers import webhook_receiver


@pytest.fixture
def receiver():
    with webhook_receiver() as receiver:
        yield receiver


@pytest.fixture
def admin(person):
    return person("admin", is_admin=True)


@pytest.fixture
def hook(admin, receiver):
    return admin.call("POST", "webhooks", body={"url": receiver.url, "may_be_private": True}).json()


def test_a_check_a_run_and_a_sign_off_each_arrive_once_with_no_text(
    hook, receiver, editor, checked, work
):
    summary = checked(title="Secret title")
    editor.upload(texts.jsonl(texts.row(id="a"), texts.row(id="b")))
    work()
    editor.judge(summary, 2, "backed", note="A secret note")
    editor.sign_off(summary)
    work()
    endings.announce_missed()
    work()

    check, run, sign_off = receiver.events
    assert [each["type"] for each in receiver.events] == [
        "check.finished",
        "run.finished",
        "summary.signed_off",
    ]
    assert (check["data"]["summary"], check["data"]["open_flags"]) == (summary.key, 1)
    assert [run["data"][name] for name in ("done", "checked_sentences", "flagged_sentences")] == [
        2,
        6,
        2,
    ]
    assert (sign_off["data"]["signed_off_by"], sign_off["data"]["open_flags"]) == (
        editor.user.key,
        0,
    )
    assert [
        w for w in ("secret", "ferry", "volcano", "@") if w in str(receiver.events).lower()
    ] == []


def test_a_request_is_signed_as_standard_webhooks_says(hook, receiver, admin, work):
    admin.call("POST", "deliveries", hook["key"])
    work()

    [(headers, body)] = receiver.requests
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    key = base64.b64decode(hook["secret"].removeprefix("whsec_"))
    expected = base64.b64encode(hmac.new(key, signed, hashlib.sha256).digest()).decode()
    assert headers["webhook-signature"] == f"v1,{expected}"
    assert headers["Host"] == f"localhost:{receiver.server_port}"
    assert hook["secret"] not in admin.call("GET", "webhooks").text + admin.get("webhooks").text


def test_a_failure_is_tried_again_under_the_same_id_and_no_redirect_is_followed(
    hook, receiver, admin, work
):
    receiver.statuses += [500, 307]
    admin.call("POST", "deliveries", hook["key"])
    work()

    [logged] = admin.call("GET", "deliveries", hook["key"]).json()["results"]
    assert (logged["state"], logged["attempts"], logged["outcome"]) == ("delivered", 3, "HTTP 204")
    assert [headers["webhook-id"] for headers, _ in receiver.requests] == [logged["key"]] * 3


def test_a_delivery_that_was_given_up_can_be_sent_again(hook, receiver, admin, work):
    receiver.statuses += [503] * 7
    admin.call("POST", "deliveries", hook["key"])
    for _ in range(4):
        Job.objects.update(available_at=timezone.now() - timedelta(seconds=1))
        work()
    delivery = Delivery.objects.get()
    assert (delivery.state, delivery.attempts) == ("failed", 7)
    assert "HTTP 503" in admin.get("webhook", delivery.webhook).text

    admin.post("webhook", delivery.webhook, again=delivery.key)
    work()
    assert Delivery.objects.get().state == "delivered"


def test_only_the_chosen_events_are_sent(hook, receiver, checked):
    Webhook.objects.update(events=["summary.signed_off"])

    checked()

    assert receiver.requests == []


def test_only_an_admin_can_allow_a_private_address(owner, receiver):
    assert "only an admin" in owner.call("POST", "webhooks", body={"url": receiver.url}).text
    assert (
        "only an admin"
        in owner.post("webhooks", url=receiver.url, events="run.finished", may_be_private="on").text
    )
    assert (
        owner.call(
            "POST", "webhooks", body={"url": receiver.url, "may_be_private": True}
        ).status_code
        == 403
    )
    assert not Webhook.objects.exists()


def test_a_name_that_has_come_to_mean_a_private_address_gets_nothing(hook, receiver, admin, work):
    Webhook.objects.update(may_be_private=False)

    admin.call("POST", "deliveries", hook["key"])
    work()

    assert (receiver.requests, "private address" in Delivery.objects.get().outcome) == ([], True)


@pytest.mark.parametrize(
    "url", ["ftp://localhost/", "file:///tmp/x", "http://me:pw@localhost/", "localhost", "http://["]
)
def test_what_is_no_web_address_is_refused(admin, url):
    assert (
        admin.call("POST", "webhooks", body={"url": url, "may_be_private": True}).status_code == 400
    )


def test_addresses_are_told_apart_without_connecting():
    private = "127.0.0.2 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1"
    private += " ::1 :: fd00::1 fe80::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"

    assert [each for each in private.split() if sending.is_public(each)] == []
    assert all(
        map(sending.is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
    )


def test_an_end_that_its_worker_did_not_live_to_announce_is_announced_later(
    hook, receiver, checked, work, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(endings, "announce", lambda group: None)
        checked()
    assert receiver.requests == []

    endings.announce_missed()
    work()

    assert [each["type"] for each in receiver.events] == ["check.finished"]
