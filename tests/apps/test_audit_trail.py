import ast
from pathlib import Path
from string import Formatter

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

import apps
import faithreview
from apps.accounts import audit, projects, tokens
from apps.accounts.models import Role
from apps.operations.audit_messages import MESSAGES
from tests.support import campaigns, texts


def messages(person, **query):
    return [line.message for line in person.get("audit-trail", **query).context["lines"]]


def recorded_in_the_source():
    """Yield each action that `audit.record` is called with, and the names of its details."""
    for package in (apps, faithreview):
        for path in Path(package.__file__).parent.rglob("*.py"):
            if "audit.record" not in (source := path.read_text()):
                continue
            nodes = list(ast.walk(ast.parse(source)))
            for call in nodes:
                if isinstance(call, ast.Call) and ast.unparse(call.func) == "audit.record":
                    actions = strings_for(call.args[1], nodes)
                    assert actions, f"{path}:{call.lineno} must spell out its action"
                    yield from ((each, {word.arg for word in call.keywords}) for each in actions)


def strings_for(argument, nodes):
    """The strings in an argument, or in what was assigned to it."""
    assigned = [
        node.value
        for node in nodes
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == ast.unparse(argument)
    ]
    parts = [part for value in (argument, *assigned) for part in ast.walk(value)]
    return [p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str)]


def test_every_recorded_action_has_words_that_its_details_can_fill():
    recorded = list(recorded_in_the_source())

    assert {action for action, _ in recorded} - MESSAGES.keys() == set()
    assert {"omission.unmarked", "campaign.ruled"} <= {action for action, _ in recorded}
    for action, details in recorded:
        fields = {name for _, name, _, _ in Formatter().parse(MESSAGES[action]) if name}
        assert None in details or fields <= details, action


def test_owners_read_who_did_what_newest_first(owner, editor, checked):
    summary = checked(title="<Ferry> {0}")
    editor.post("hold", summary, note="Ask the port.")
    owner.post("set-role", None, editor.user.memberships.get().key, role="owner")
    owner.post("checker-settings", threshold=0.4)
    projects.create("Elsewhere", by=owner.user)

    page = owner.get("audit-trail")

    assert [(line.entry.actor, line.message) for line in page.context["lines"]] == [
        (owner.user, "chose the local models as the checker, with the threshold at 0.4"),
        (owner.user, "gave editor@example.com the role owner"),
        (editor.user, "put “<Ferry> {0}” on hold"),
        (editor.user, "added “<Ferry> {0}”"),
    ]
    assert "Ask the port." in page.text
    assert "<Ferry>" not in page.text


def test_it_is_for_owners_alone(owner, editor, person):
    assert "Nothing has been recorded yet." in owner.get("audit-trail").text
    assert editor.get("audit-trail").status_code == 403
    assert person("outsider").get("audit-trail").status_code == 404


def test_pages_follow_each_other_in_a_fixed_number_of_queries(owner, summary):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            owner.get("audit-trail")
        return len(captured)

    # The first look also records that the owner has seen the summary.
    queries()
    few = queries()
    for number in range(60):
        audit.record(owner.project, "summary.revised", by=owner.user, target=summary, to=number)
    cursor = owner.get("audit-trail").context["page"].next

    both = messages(owner) + messages(owner, page=cursor)

    assert [int(each.split()[2]) for each in both[:-1]] == list(reversed(range(60)))
    assert queries() == few


def test_entries_outlive_their_targets_and_their_wording(owner, summary):
    owner.post("discard-campaign", campaigns.start(owner, [owner], reviews_per_summary=1))
    audit.record(owner.project, "retired.action", by=None, target=owner.project)

    assert messages(owner)[:3] == [
        "retired.action",
        "discarded a campaign",
        "set a discarded campaign to open",
    ]


def test_a_summary_that_the_viewer_has_yet_to_judge_stays_hidden(owner, editor, person, checked):
    summary, lead = checked(title="Owed"), person("lead", Role.OWNER)
    editor.post("hold", summary, note="The volcano is made up.")
    ann = person("ann", Role.ANNOTATOR)
    first = campaigns.start(lead, [ann], reviews_per_summary=1)
    [done] = campaigns.work_through(ann, first)
    lead.post("dispute", first, done.item.key, 2, value="not_backed")
    second = campaigns.start(lead, [owner], reviews_per_summary=1)
    checked(title="Free", summary=texts.BACKED)
    secrets = ("Owed", "volcano", "not backed")

    hidden = owner.get("audit-trail").text
    campaigns.work_through(owner, second)
    shown = owner.get("audit-trail").text

    assert [word for word in (*secrets, "Free") if word in hidden] == ["Free"]
    assert "1 summary that you have yet to judge" in hidden
    assert all(word in shown for word in secrets)


def test_admins_read_what_belongs_to_no_project(person, editor, summary):
    admin = person("admin", is_admin=True)
    tokens.create(editor.user, "Nightly", by=None)
    admin.post("issue-reset", editor.user)

    lines = admin.client.get(reverse("site-audit-trail")).context["lines"]

    assert [line.message for line in lines if "signed in" not in line.message] == [
        "made a password-reset link for editor@example.com",
        "made the API token “Nightly” for editor@example.com",
        "made the API token “test” for admin@example.com",
        "made the API token “test” for editor@example.com",
    ]
