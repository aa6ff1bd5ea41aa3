"""A second person for sign-off, exports for owners, and the role that only reads."""

import re

import pytest
from django.urls import resolve

from apps.review.models import Presence
from tests.support import texts


@pytest.fixture
def two_needed(owner):
    owner.post("set-rules", needs_second_person="on")


def state_of(summary):
    summary.refresh_from_db()
    return summary.state


def test_whoever_judged_cannot_sign_off_alone(two_needed, summary, editor, colleague):
    editor.post("assign", summary, assignee=editor.user.key)
    editor.judge(summary, 2, "backed")

    editor.sign_off(summary)
    editor.sign_off(summary)

    assert state_of(summary) == "ready"
    assert editor.call("POST", "queue").status_code == 204
    Presence.objects.all().delete()
    assert colleague.call("POST", "queue").json()["first_signed_by"] == "editor@example.com"
    colleague.sign_off(summary)
    assert "by editor@example.com and colleague@example.com" in editor.get("proof", summary).text


def test_a_colleague_who_did_none_of_the_work_is_the_second_person(
    two_needed, summary, editor, colleague
):
    editor.post("fix", summary, 2, text="")

    colleague.sign_off(summary)

    assert state_of(summary) == "signed_off"


def test_a_summary_that_nobody_touched_needs_two_signatures(two_needed, checked, editor, colleague):
    summary = checked(summary=texts.BACKED)

    editor.sign_off(summary)
    assert state_of(summary) == "ready"
    colleague.sign_off(summary)
    assert state_of(summary) == "signed_off"


def test_a_change_after_the_first_signature_needs_another_pair_of_eyes(
    two_needed, summary, editor, colleague
):
    editor.judge(summary, 2, "backed")
    editor.sign_off(summary)

    colleague.post("fix", summary, 2, text="")
    colleague.sign_off(summary)
    assert state_of(summary) == "ready"

    editor.sign_off(summary)
    assert state_of(summary) == "signed_off"


def test_exports_can_be_kept_to_owners(owner, editor, colleague, summary, work):
    earlier = editor.call("POST", "exports").json()["key"]
    task = editor.upload(texts.jsonl(texts.row(id="1"), texts.row(summary="")))
    work()
    task.refresh_from_db()

    owner.call("PATCH", "settings", body={"only_owners_export": True})

    refused = [
        editor.download(format="csv"),
        editor.call("POST", "exports"),
        editor.call("GET", "export-file", earlier),
        editor.call("GET", "verdicts"),
        editor.call("GET", "project-judgments"),
        editor.call("GET", "scores", task.run),
        colleague.get("rejected-rows", task, "csv"),
        colleague.call("GET", "rejections", task),
    ]
    assert {each.status_code for each in refused} == {403}
    assert editor.get("rejected-rows", task, "csv").status_code == 200
    assert "Export" not in editor.get("summaries").text
    assert len(owner.export()) == 6


def test_a_viewer_is_offered_nothing_that_they_would_be_refused(records, viewer):
    seen, waiting = set(), [records["project"].get_absolute_url()]
    while waiting:
        page = viewer.client.get(url := waiting.pop(), follow=True)
        assert page.status_code == 200, url
        for link in re.findall(
            r'(?:href|hx-get)="(/(?!static|api/)[^"#]*)', page.getvalue().decode(errors="ignore")
        ):
            route = resolve(link.partition("?")[0]).url_name
            if route not in seen:
                seen.add(route)
                waiting.append(link.replace("&amp;", "&"))

    assert {"review", "history", "run-accuracy", "trends", "export"} <= seen


def test_a_viewer_takes_no_summary_out_of_the_queue(summary, viewer, editor):
    viewer.get("review", summary)
    viewer.get("poll", summary)

    assert editor.call("POST", "queue").json()["key"] == summary.key
