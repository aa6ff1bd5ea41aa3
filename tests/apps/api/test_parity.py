"""What the pages do for owners and admins, the API does too."""

from apps.operations.backup.archive import this_release
from tests.support import campaigns, texts


def test_members_and_invitations(owner, editor):
    listed = {each["email"]: each for each in owner.call("GET", "members").json()["results"]}
    made = owner.call("POST", "project-invitations", body={"role": "editor"}).json()

    assert (
        owner.call(
            "PUT", "member", listed["editor@example.com"]["key"], body={"role": "viewer"}
        ).json()["role"]
        == "viewer"
    )
    assert (
        "needs an active owner"
        in owner.call("DELETE", "member", listed["owner@example.com"]["key"]).text
    )
    owner.call("DELETE", "invitation", made["key"])
    assert editor.client.get(made["link"]).status_code == 404


def test_a_patch_of_the_settings_changes_only_what_it_names(owner, summary, work):
    owner.call("PATCH", "settings", body={"name": "Inland", "needs_second_person": True})
    owner.call("PATCH", "checker", body={"language": "de", "fast": True})

    assert owner.call("PATCH", "settings", body={"retention_days": 90}).json() == {
        "name": "Inland",
        "needs_second_person": True,
        "only_owners_export": False,
        "retention_days": 90,
    }
    assert owner.call("PATCH", "checker", body={"threshold": 0.3}).json() == {
        "llm": "",
        "second_opinion": "",
        "threshold": 0.3,
        "language": "de",
        "fast": True,
    }
    budget = owner.call("PATCH", "budget", body={"budget_dollars": None}).json()
    assert (budget["budget_tokens"], budget["budget_dollars"]) == (5_000_000, None)
    assert owner.call("PATCH", "checker", body={"llm": "nobody's"}).status_code == 400
    assert "a rule that a second person signs off" in owner.call("GET", "audit-trail").text


def test_deleting_a_project_needs_its_name(owner):
    assert owner.call("DELETE", "project", name="Another").status_code == 409
    assert owner.call("DELETE", "project", name="Coast desk").status_code == 204
    assert owner.call("GET", "project").status_code == 404


def test_adjudication(owner, editor, colleague, summary):
    campaign = campaigns.start(owner, [editor, colleague], mode="judge_first")
    campaigns.work_through(editor, campaign, note="No volcano.")
    campaigns.work_through(colleague, campaign, campaigns.CARELESS)

    [dispute] = owner.call("GET", "disputes", campaign).json()["results"]
    ruling = {"item": dispute["item"], "serial": 2, "value": "not_backed", "error_type": "extra"}
    ruled = owner.call("PUT", "rulings", campaign, body=ruling).json()

    assert (dispute["sentence"], dispute["label"]) == (texts.INVENTED, None)
    assert {(v["value"], v["note"]) for v in dispute["votes"]} == {
        ("backed", None),
        ("not_backed", "No volcano."),
    }
    assert (ruled["label"], ruled["decided_by"], ruled["is_settled"]) == (
        "not_backed",
        "adjudicator",
        True,
    )
    results = owner.call("GET", "campaign-results", campaign).json()
    assert (results["unfaithful"][0]["sentences"]["hits"], results["sentences"]["adjudicator"]) == (
        1,
        1,
    )
    assert [each["agreement"] for each in owner.call("GET", "participants", campaign).json()] == [
        {"hits": 2, "of": 3}
    ] * 2
    assert (
        owner.call("PUT", "rulings", campaign, body=ruling | {"value": None}).json()["label"]
        is None
    )
    assert (
        owner.call("PATCH", "campaign", campaign, body={"reviews_per_summary": 3}).json()[
            "progress"
        ]["reviews"]
        == 3
    )


def test_editing(editor, summary, work):
    def sentences(method, route, *serial, **body):
        return [
            each["text"]
            for each in editor.call(method, route, summary, *serial, body=body).json()["sentences"]
        ]

    assert [each["kind"] for each in editor.call("GET", "diff", summary).json()] == [
        "matched",
        "extra",
        "matched",
    ]
    assert sentences("POST", "merge", 1) == [f"{texts.BACKED} {texts.INVENTED}", texts.ALSO_BACKED]
    assert sentences("POST", "split", 3, offset=4)[1:] == ["Dogs", "travel free."]
    assert sentences("POST", "restore", restore=1, revision=3) == [
        texts.BACKED,
        texts.INVENTED,
        texts.ALSO_BACKED,
    ]
    assert (
        editor.call("PUT", "source", summary, body={"source": texts.SUMMARY}).json()["source"]
        == texts.SUMMARY
    )
    assert [each["revision"] for each in editor.call("GET", "history", summary).json()] == [
        5,
        4,
        3,
        2,
        1,
    ]


def test_a_runs_systems_accuracy_and_threshold(editor, work):
    rows = [texts.row(system="a", label=0), texts.row(system="b", label=1, summary=texts.BACKED)]
    task = editor.upload(texts.jsonl(*rows))
    work()
    task.refresh_from_db()
    metric = editor.call("GET", "run", task.run).json()["results"][0]["key"]

    systems = editor.call("GET", "metric-systems", metric).json()["systems"]
    assert [(each["system"], each["pass_rate"]["value"]) for each in systems] == [
        ("b", 1),
        ("a", 0),
    ]
    assert editor.call("GET", "metric-accuracy", metric).json()["balanced_accuracy"]["value"] == 1
    assert editor.call("PUT", "threshold", metric, body={"threshold": 0}).json()["passes"] == 2


def test_an_admin_reads_the_status_and_manages_accounts(person, editor):
    admin = person("admin", is_admin=True)

    status = admin.call_site("GET", "status").json()
    assert (status["version"], status["last_backup"]) == (this_release(), None)
    assert not admin.call("PUT", "account", editor.user, body={"is_active": False}).json()[
        "is_active"
    ]
    assert (
        admin.call(
            "POST", "erase-account", editor.user, body={"email": "other@example.com"}
        ).status_code
        == 409
    )
    assert (
        "needs an admin"
        in admin.call("POST", "erase-account", admin.user, body={"email": "admin@example.com"}).text
    )
    admin.call("POST", "erase-account", editor.user, body={"email": "editor@example.com"})
    assert [each["email"] for each in admin.call_site("GET", "accounts").json()["results"]] == [
        "admin@example.com"
    ]
