from datetime import date

import pytest

from apps.accounts.models import Role
from tests.support import texts
from tests.support.campaigns import rows


@pytest.fixture
def three(editor, work):
    """The last is the riskiest."""
    risky = texts.row(id="risky", summary=f"{texts.INVENTED} {texts.ALSO_INVENTED}", system="beta")
    editor.upload(texts.jsonl(*rows(2, system="alpha"), risky))
    work()
    return list(editor.project.summaries.order_by("pk"))


def next_for(person, **query):
    reply = person.call("POST", "queue", **query)
    return reply.json()["id"] if reply.status_code == 200 else None


def mine(person):
    return [each.external_id for each in person.get("my-work").context["page"]]


def test_the_queue_serves_ones_own_first_and_the_soonest_due_of_those(three, editor, colleague):
    editor.post("assign", three[0], assignee=colleague.user.key)
    editor.post("assign", three[1], assignee=colleague.user.key, due="2031-05-04")

    assert mine(colleague) == ["row-1", "row-0"]
    assert next_for(colleague) == "row-1"
    assert "due 4 May 2031" in colleague.get("review", three[1]).text


def test_a_colleagues_summary_comes_only_to_someone_who_asks_for_it(three, editor, colleague):
    editor.post("assign", three[2], assignee=colleague.user.key)

    assert next_for(editor) == "row-0"
    assert next_for(editor, assignee=colleague.user.key) == "risky"


def test_a_filter_is_assigned_with_one_notification_however_often_it_is_sent(
    three, editor, colleague
):
    body = {"assignee": "colleague@example.com", "due": "2020-01-01", "filter": {"system": "alpha"}}

    replies = [editor.call("POST", "assign", body=body).json() for _ in range(2)]

    assert replies == [{"changed": 2}, {"changed": 0}]
    assert colleague.inbox() == ["editor@example.com assigned you 2 summaries"]
    assert "overdue since 1 Jan 2020" in colleague.get("my-work").text
    assert len(editor.listed(assignee=colleague.user.key)) == 2


def test_a_filter_is_assigned_and_taken_back_on_the_page(three, editor, colleague):
    url = f"{editor.get('assign-filtered').wsgi_request.path}?system=beta"

    editor.client.post(url, {"assignee": colleague.user.key, "due": "2031-05-04"})
    assert (mine(colleague), editor.project.summaries.get(system="beta").due) == (
        ["risky"],
        date(2031, 5, 4),
    )

    editor.client.post(url, {"assignee": ""})
    assert (mine(colleague), editor.project.summaries.get(system="beta").due) == ([], None)


@pytest.mark.parametrize("role", [None, Role.ANNOTATOR, Role.VIEWER])
def test_only_an_editor_can_be_given_a_summary(summary, editor, person, role):
    person("other", role)

    reply = editor.call("PUT", "assignee", summary, body={"assignee": "other@example.com"})

    assert "other@example.com is not an editor of this project" in reply.json()["error"]["message"]


@pytest.mark.parametrize(("method", "body"), [("DELETE", None), ("PUT", {"role": "viewer"})])
def test_work_goes_back_to_the_queue_when_its_editor_is_one_no_longer(
    summary, owner, editor, method, body
):
    owner.post("assign", summary, assignee=editor.user.key)
    assert next_for(owner) is None

    owner.call(method, "member", editor.user.memberships.get(), body=body)

    assert next_for(owner) == summary.external_id


def test_what_is_signed_off_leaves_my_work(summary, editor, colleague):
    editor.post("assign", summary, assignee=colleague.user.key)
    colleague.judge(summary, 2, "backed")
    colleague.sign_off(summary)

    assert mine(colleague) == []
    assert "is signed off" in editor.post("assign", summary, assignee=editor.user.key).text


def test_someone_who_works_alone_sees_none_of_it_until_there_is_a_second_member(
    owner, person, work
):
    summary = owner.paste()
    owner.upload(texts.jsonl(texts.row(id="other")))
    work()
    words = [
        "Inbox",
        "My work",
        "Assign",
        "Comment",
        "Webhooks",
        "Retention",
        "Rules for",
        "Second factor",
    ]

    def shown():
        pages = [
            owner.get("review", summary),
            owner.get("summaries"),
            owner.get("project-settings"),
        ]
        return [each for each in words if any(each in page.text for page in pages)]

    assert (shown(), owner.inbox()) == ([], [])
    person("second", Role.EDITOR)
    assert shown() == words
