"""Walks every route as every kind of visitor. A new route fails here until it has a rule."""

from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from apps.accounts.models import Role
from tests.support.routes import route_names

ANYONE = (
    "health sign-in setup reset join join-campaign api-schema api-docs api-unknown forgot-password "
    "account_login openid_connect_login openid_connect_callback mfa_authenticate"
)
#: These answer 403 or 404 until there is a second factor. `test_second_factor.py` uses them.
WITH_A_SECOND_FACTOR = (
    "mfa_reauthenticate mfa_deactivate_totp mfa_view_recovery_codes mfa_download_recovery_codes"
)
#: For each of the others, who is the least that gets in, by what its first argument names.
RULES = {
    "signed in": {
        None: "home projects password sign-out tokens api-projects inbox set-mail api-me api-inbox "
        "api-mark-read account_reauthenticate mfa_index mfa_activate_totp "
        "mfa_generate_recovery_codes open-example"
    },
    Role.ANNOTATOR: {"project": "project campaigns api-project api-campaigns"},
    Role.VIEWER: {
        "project": "activity charts export runs summaries head-to-head trends error-rates "
        "api-summaries api-verdicts api-project-judgments api-exports api-runs api-comparison "
        "api-flag-rates api-error-rates api-members api-batches",
        "sample": "error-rate api-error-rate",
        "summary": "history poll proof review diff diff-rows scores source-claims side-by-side "
        "download-summary threads api-summary-file api-omissions api-summary api-judgments "
        "api-traces api-history api-diff api-summary-scores api-threads",
        "run": "run run-progress run-systems run-compare run-accuracy api-run api-scores",
        "run_metric": "metric-summaries api-metric-systems api-metric-accuracy",
        "job": "api-job",
    },
    Role.EDITOR: {
        "project": "add queue start-run new-run self-tests generation new-generation "
        "assign-filtered my-work api-bulk api-documents api-queue api-imports api-check "
        "api-sources api-source-imports api-systems api-generations api-generation-estimate "
        "api-assign api-checks api-self-tests",
        "sample": "next-draw api-next-draw",
        "summary": "claim fix hold judge merge recheck release replace-source restore sign-off "
        "split add-sentence decide-omission search-omissions assign start-thread api-sentences "
        "api-fix api-sign-off api-hold api-merge api-split api-claim api-source api-restore "
        "api-recheck api-assignee",
        "thread": "reply resolve-thread api-thread api-replies",
        "comment": "delete-comment api-comment",
        "import": "import cancel-import resume-import rejected-rows api-import api-rejections "
        "api-resume-import api-cancel-import",
        "run": "cancel-run retry-run go-on api-cancel-run api-retry-run",
        "run_metric": "set-threshold api-threshold",
    },
    Role.OWNER: {
        "project": "checker-settings delete-batch delete-project members project-settings "
        "remove-member revoke-invitation set-role new-campaign audit-trail set-budget "
        "start-recheck own-checker go-back set-rules retention webhooks api-improvements "
        "api-go-back api-settings api-checker api-budget api-audit-trail api-project-invitations "
        "api-webhooks",
        "improvement": "adopt-improvement cancel-improvement api-improvement "
        "api-adopt-improvement api-cancel-improvement",
        "campaign": "campaign campaign-results campaign-settings extend-campaign data-card "
        "set-campaign-state discard-campaign campaign-people add-participant "
        "set-participant-status disputes dispute campaign-export campaign-omissions api-campaign "
        "api-campaign-state api-participants api-invitations api-assignments api-agreement "
        "api-marked-passages api-omission-results api-extend-campaign api-disputes api-rulings "
        "api-campaign-results api-data-card",
        "summary": "delete-summary",
        "sample": "delete-sample",
        "member": "api-member",
        "invitation": "api-invitation",
        "batch": "api-batch",
        "webhook": "webhook delete-webhook api-webhook api-deliveries",
    },
    "admin": {
        None: "site-status accounts site-audit-trail api-status api-retry-jobs "
        "api-site-audit-trail api-accounts",
        "user": "deactivate reactivate issue-reset erase-account remove-second-factor api-account "
        "api-erase-account api-reset-link api-second-factor",
        "job row": "retry-jobs",
    },
    "only its own person": {
        "campaign": "own-work next-assignment api-own-work api-next-assignment",
        "assignment": "assignment assignment-poll assignment-diff assignment-diff-rows "
        "assignment-judge submit skip api-assignment api-answers api-submit api-skip "
        "assignment-omissions api-own-omissions",
        "draw": "draw api-draw",
        "upload": "preview discard-upload",
        "export": "export-report download api-export api-export-file",
        "token": "revoke-token resume-token",
        "notification": "open-notification",
    },
}
#: Of a viewer's routes, only these may be posted to by one.
EXPORTING = ("export", "api-exports")
#: Where one method needs more than the route's others.
STRICTER = {
    ("projects", "POST"): Role.OWNER,
    ("open-example", "POST"): Role.OWNER,
    ("api-projects", "POST"): Role.OWNER,
    ("api-campaigns", "POST"): Role.OWNER,
    ("api-project", "DELETE"): Role.OWNER,
    ("api-summary", "DELETE"): Role.OWNER,
    ("api-error-rate", "DELETE"): Role.OWNER,
}
#: The rules that each visitor passes.
PASSES = {
    "anonymous": [],
    "outsider": ["signed in"],
    "annotator": ["signed in", Role.ANNOTATOR],
    "viewer": ["signed in", Role.ANNOTATOR, Role.VIEWER],
    "editor": ["signed in", Role.ANNOTATOR, Role.VIEWER, Role.EDITOR],
    "their maker": ["signed in", Role.ANNOTATOR, Role.VIEWER, Role.EDITOR, "only its own person"],
    "owner": ["signed in", *Role],
    "admin": ["signed in", *Role, "admin"],
}
GUARDED = [
    (route, rule, about)
    for rule, groups in RULES.items()
    for about, routes in groups.items()
    for route in routes.split()
]


def url_of(route, about, records):
    member = records["project"].memberships.get(user=records["token"].user).key
    assignment = records["assignment"]
    further = {
        **dict.fromkeys(["claim", "fix", "judge", "merge", "split", "restore"], (1,)),
        **dict.fromkeys(
            ["assignment-judge", "api-fix", "api-merge", "api-split", "api-claim"], (1,)
        ),
        **dict.fromkeys(["remove-member", "set-role"], (member,)),
        "set-participant-status": [assignment.participant.key],
        "dispute": [assignment.item.key, 1],
        "side-by-side": [records["summary"].key],
        "rejected-rows": ["csv"],
        "delete-batch": [records["import"].batch.key],
        "revoke-invitation": [records["invitation"].key],
    }
    return reverse(route, args=[records[about].key, *further.get(route, [])] if about else [])


def outcomes(client, url):
    """Whether each method that the route has lets the visitor in."""
    cookies = deepcopy(client.cookies)
    for method in ("GET", "POST", "PUT", "PATCH", "DELETE")[: 5 if "/api/" in url else 2]:
        with transaction.atomic():
            reply = client.generic(method, url)
            transaction.set_rollback(True)
        client.cookies = deepcopy(cookies)
        assert reply.status_code < 500, (method, url)
        if reply.status_code != 405:
            to_sign_in = reply.headers.get("Location", "").startswith(f"{reverse('sign-in')}?")
            yield (
                method,
                reply.status_code,
                not to_sign_in and reply.status_code not in (401, 403, 404),
            )


def test_every_route_has_a_rule():
    ruled = [*ANYONE.split(), *WITH_A_SECOND_FACTOR.split(), *(route for route, _, _ in GUARDED)]

    assert sorted(route_names(get_resolver().url_patterns)) == sorted(ruled)


@pytest.mark.parametrize("visitor", PASSES)
def test_each_route_admits_exactly_those_whom_its_rule_names(records, person, editor, visitor):
    role = visitor if visitor in Role.values else None
    client = person("visitor", role, is_admin=visitor == "admin").client
    client = {"anonymous": Client(), "their maker": editor.client}.get(visitor, client)
    wrong = []

    for route, rule, about in GUARDED:
        found = list(outcomes(client, url_of(route, about, records)))
        assert found, route
        for method, status, got_in in found:
            # An outsider must not even learn that the thing exists.
            is_telling = visitor == "outsider" and about and rule != "admin" and status != 404
            is_writing = rule is Role.VIEWER and method != "GET" and route not in EXPORTING
            least = STRICTER.get((route, method), Role.EDITOR if is_writing else rule)
            if got_in != (least in PASSES[visitor]) or is_telling:
                wrong.append((route, method, status))

    assert wrong == []


def test_health_needs_no_sign_in(client):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_pages_allow_no_inline_script_and_no_other_host(editor, summary):
    policy = editor.get("review", summary).headers["Content-Security-Policy"]

    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy
