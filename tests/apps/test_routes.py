"""Walks every route as every kind of visitor. A new route fails here until it has a rule."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from apps.accounts import invitations
from apps.accounts.models import Role
from apps.exchange import exports
from apps.exchange.orders import Order
from tests.support import campaigns, texts
from tests.support.routes import route_names

ANYONE = {"health", "sign-in", "setup", "join", "join-campaign"}
SIGNED_IN = {"home", "projects", "password", "sign-out"}
#: For each role, the routes that it is the least role for, by what their first argument names.
RULES = {
    Role.ANNOTATOR: {"project": "project campaigns"},
    Role.EDITOR: {
        "project": "activity add charts export load-example queue runs start-run "
        "summaries new-run self-tests",
        "summary": "claim fix history hold judge merge poll proof recheck release replace-source "
        "restore review sign-off split diff diff-rows mark-omission scores source-claims",
        "import": "import cancel-import resume-import",
        "run": "run run-progress cancel-run retry-run go-on run-systems run-compare run-accuracy",
        "series": "series-summaries set-threshold",
    },
    Role.OWNER: {
        "project": "checker-settings delete-batch delete-project members project-settings "
        "remove-member revoke-invitation set-role new-campaign",
        "campaign": "campaign campaign-results campaign-settings extend-campaign data-card "
        "set-campaign-state discard-campaign campaign-people add-participant set-standing "
        "disputes dispute campaign-export",
        "summary": "delete-summary",
    },
}
#: The routes that admit one person only, by what their first argument names.
PERSONAL = {
    "campaign": "own-work next-assignment",
    "assignment": "assignment assignment-poll assignment-diff assignment-diff-rows "
    "assignment-judge submit skip",
    "export": "export-report download",
}
OWN = [(route, about) for about, routes in PERSONAL.items() for route in routes.split()]
GUARDED = [
    (route, role, about)
    for role, groups in RULES.items()
    for about, routes in groups.items()
    for route in routes.split()
]


def statuses(client, url):
    found = set()
    for send in (client.get, client.post):
        with transaction.atomic():
            found.add(send(url).status_code)
            transaction.set_rollback(True)
    return found - {405}


@pytest.fixture
def url_of(project, owner, editor, summary, work):
    """The personal records are the editor's."""
    export = exports.start(project, Order(), by=editor.user)
    campaign = campaigns.start(owner, [editor], mode="assisted", reviews_per_summary=1)
    assignment = campaigns.complete(editor, campaigns.take(editor, campaign))
    task = editor.upload(texts.jsonl(texts.row(id="1")))
    work()
    task.refresh_from_db()
    invitations.create(project, Role.EDITOR, by=owner.user)
    member = project.memberships.get(user=editor.user).key
    series = task.run.series.get()
    missed = [{"reference_text": "Dogs", "reference_start": 0}]
    summary.current_revision().traces.create(
        configuration=series.configuration, missed_reference_chunks=missed
    )
    first = {
        "project": project,
        "summary": summary,
        "import": task,
        "run": task.run,
        "series": series,
        "campaign": campaign,
        "assignment": assignment,
        "export": export,
    }
    second = {
        **dict.fromkeys(["claim", "fix", "judge", "merge", "split", "restore"], (1,)),
        **dict.fromkeys(["remove-member", "set-role"], (member,)),
        "assignment-judge": [1],
        "set-standing": [assignment.participant.key],
        "dispute": [assignment.item.key, 1],
        "delete-batch": [task.batch.key],
        "revoke-invitation": [project.invitations.get().key],
        "mark-omission": [1, series.configuration.key, 0],
    }
    return lambda route, about: reverse(route, args=[first[about].key, *second.get(route, [])])


def test_every_route_has_a_rule():
    ruled = ANYONE | SIGNED_IN | {route for route, *_ in GUARDED + OWN}

    assert set(route_names(get_resolver().url_patterns)) == ruled


@pytest.mark.parametrize("route", sorted(SIGNED_IN))
def test_a_visitor_is_sent_to_sign_in(client, route):
    assert client.post(reverse(route)).url.startswith(reverse("sign-in"))


@pytest.mark.parametrize(("route", "needs", "about"), GUARDED)
def test_each_route_admits_exactly_its_roles(url_of, person, route, needs, about):
    url = url_of(route, about)

    assert Client().get(url).url.startswith(reverse("sign-in"))
    assert statuses(person("outsider").client, url) == {404}
    assert not statuses(person("admin", is_admin=True).client, url) & {403, 404}
    for role in Role:
        found = statuses(person(f"some-{role}", role).client, url)
        assert found <= ({200, 302, 422} if role.covers(needs) else {403, 404}), role


@pytest.mark.parametrize(("route", "about"), OWN)
def test_each_personal_route_admits_one_person(url_of, person, editor, route, about):
    url = url_of(route, about)
    others = [person("admin", is_admin=True), *(person(f"a-{r}", r) for r in (*Role, None))]

    assert Client().get(url).url.startswith(reverse("sign-in"))
    assert statuses(editor.client, url) <= {200, 302, 422}
    assert [statuses(other.client, url) for other in others] == [{404}] * len(others)


def test_health_needs_no_sign_in(client):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_pages_allow_no_inline_script_and_no_other_host(editor, summary):
    policy = editor.get("review", summary).headers["Content-Security-Policy"]

    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy
