import errno
import json
import uuid

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.accounts.models import Role
from apps.review.models import Judgment
from tests.support import documents, texts
from tests.support.campaigns import rows


def job(person, reply):
    return person.client.get(reply.headers["Location"]).json()


def post_files(person, route, **fields):
    return person.client.post(reverse(f"api-{route}", args=[person.project.key]), fields)


def test_creating_a_project_twice_gives_one(owner):
    first, again = (
        owner.client.post(reverse("api-projects"), {"name": "Fresh"}, "application/json")
        for _ in range(2)
    )

    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json()


def test_a_summary_is_accepted_checked_and_not_doubled_by_a_resend(editor, work):
    row = {"retrieved_contexts": ["Cats pay.", texts.SOURCE], "response": texts.SUMMARY, "desk": 7}

    first, again = (editor.call("POST", "summaries", body=row) for _ in range(2))
    assert (first.status_code, again.json()["key"]) == (202, first.json()["key"])
    assert job(editor, first)["waiting_for"] == "No worker is running."
    work()

    assert (job(editor, first)["state"], job(editor, first)["total"]) == ("done", 1)
    found = editor.call("GET", "summary", first.json()["key"]).json()
    backed, flagged, _ = found["sentences"]
    assert (flagged["verdict"], flagged["reason"]) == ("not_backed", "The source lacks this.")
    [span], [quote] = flagged["spans"], backed["quotes"]
    assert found["summary"][span["start"] : span["end"]] == span["text"] == "volcano"
    assert found["source"][quote["start"] : quote["end"]] == quote["text"]
    assert (quote["place"], found["extra"]) == ("Part 2", {"desk": 7})
    assert editor.call("POST", "summaries", body=row).status_code == 200


def test_a_summary_with_no_source_is_refused_with_the_cause(editor):
    reply = editor.call("POST", "summaries", body=texts.row(source=" "))

    assert (reply.status_code, reply.json()["error"]["message"]) == (400, "The source is empty.")


def test_bulk_saves_the_good_rows_and_its_job_waits_for_the_checks(editor, work):
    body = {"summaries": [*rows(2), texts.row(id="bad", summary="")], "system": "gpt"}

    reply = editor.call("POST", "bulk", body=body)
    work("waiting")
    assert job(editor, reply)["state"] == "waiting"
    work()

    key = reply.json()["key"]
    done = editor.call("GET", "import", key).json()
    assert (done["added"], done["rejected"], done["job"]["state"]) == (2, 1, "done")
    [rejected] = editor.call("GET", "rejections", key).json()["results"]
    assert (rejected["id"], rejected["cause"]) == ("bad", "the summary is empty")
    flags = editor.call("GET", "verdicts", verdict="not_backed", system="gpt", batch=key).json()
    assert [each["text"] for each in flags["results"]] == [texts.INVENTED] * 2


def test_an_import_asks_about_unclear_columns_and_takes_a_mapping(editor, work):
    def send(**fields):
        file = SimpleUploadedFile("a.csv", b"memo;gist\nDogs bark.;Dogs bark.\n")
        return post_files(editor, "imports", file=file, **fields)

    assert "there is no “summary”" in send().json()["error"]["message"].lower()
    assert not editor.project.uploads.exists()

    assert send(map=["source=memo", "summary=gist"]).status_code == 202
    work()
    assert [line["verdict"] for line in editor.export()] == ["backed"]


def test_a_file_that_meets_a_full_disk_is_to_be_sent_again_later(editor, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", no_room)

    reply = post_files(editor, "imports", file=SimpleUploadedFile("a.csv", b"source,summary\na,b"))

    assert reply.status_code == 503
    assert "No space left" in reply.json()["error"]["message"]
    assert not editor.project.uploads.exists()


def test_a_quote_from_a_document_names_its_page(editor, work):
    source = SimpleUploadedFile("report.pdf", documents.pdf(["Cats pay full fare.", texts.BACKED]))

    key = post_files(editor, "documents", source_files=source, summary=texts.BACKED).json()["key"]
    work()

    [quote] = editor.call("GET", "summary", key).json()["sentences"][0]["quotes"]
    assert (quote["text"], quote["page"]) == (texts.BACKED, 2)


def test_a_judgment_can_be_resent_and_a_stale_one_is_refused(editor, summary):
    first = {"serial": 2, "value": "not_backed", "key": str(uuid.uuid4()), "spans": [[2, 9]]}

    def judge(**body):
        return editor.call("POST", "judgments", summary, body=body)

    assert judge(**first).json() == judge(**first).json()
    assert judge(serial=2, value="backed").json()["error"]["code"] == "stale"
    assert judge(serial=1, value="backed", quotes=[[0, 9999]]).status_code == 400
    assert judge(serial=2, value="backed", replaces=first["key"]).status_code == 200

    listed = editor.call("GET", "judgments", summary).json()["results"]
    assert [(each["value"], each["replaces"]) for each in listed] == [
        ("not_backed", None),
        ("backed", first["key"]),
    ]
    assert Judgment.objects.count() == 2


def test_the_queue_can_be_worked_to_its_end(editor, summary, work):
    taken = editor.call("POST", "queue").json()
    assert editor.call("PUT", "hold", summary, body={"note": "Ask"}).json()["state"] == "held"
    assert editor.call("POST", "queue").status_code == 204
    editor.call("DELETE", "hold", summary)

    fixed = editor.call("POST", "fix", taken["key"], 2, body={"text": "Tolls rise."}).json()
    work()
    signed = editor.call("POST", "sign-off", summary, body={"revision": fixed["revision"]}).json()

    assert (signed["state"], signed["sentences"][1]["text"]) == ("signed_off", "Tolls rise.")
    assert editor.call("POST", "queue").status_code == 204


def test_a_run_is_started_once_unless_the_summaries_have_changed(editor, summary, checked, work):
    body = {"metrics": [{"name": "fidelity", "threshold": 0.01}]}

    first, again = (editor.call("POST", "runs", body=body).json()["key"] for _ in range(2))
    work()
    checked(title="Another", summary=texts.BACKED)

    assert first == again != editor.call("POST", "runs", body=body).json()["key"]
    [result] = editor.call("GET", "run", first).json()["results"]
    [score] = editor.call("GET", "scores", first).json()["results"]
    assert (result["pass_rate"], score["passed"], score["summary_key"]) == (1, True, summary.key)


def test_an_export_is_offered_only_once_it_is_whole(editor, summary, work):
    body = {"format": "jsonl", "filter": {"state": "flagged"}}
    first, again = (editor.call("POST", "exports", body=body).json() for _ in range(2))
    assert first["key"] == again["key"]
    assert editor.client.get(first["url"]).status_code == 409

    work()

    lines = editor.client.get(first["url"], headers={"Accept": "application/jsonl"}).getvalue()
    assert list(map(json.loads, lines.splitlines())) == editor.export()


def test_a_campaign_runs_from_its_start_to_its_agreement(owner, editor, person, summary, work):
    ann, bob = (person(name, Role.ANNOTATOR) for name in ("ann", "bob"))
    body = {"name": "Study", "reviews_per_summary": 2, "people": ["Ann@example.com"]}
    key = owner.call("POST", "campaigns", body=body).json()["key"]
    assert owner.call("POST", "campaigns", body=body).status_code == 409
    assert bob.call("GET", "campaigns").json()["results"] == []
    owner.call("POST", "participants", key, body={"email": "bob@example.com"})

    for annotator, second in ((ann, "backed"), (bob, "not_backed")):
        own = annotator.call("POST", "next-assignment", key).json()["assignment"]
        assert [(each["judgment"], each["checker"]) for each in own["sentences"]] == [
            (None, None)
        ] * 3
        assert annotator.call("POST", "submit", own["key"]).status_code == 409
        for serial, value in enumerate(["backed", second, "backed"], 1):
            annotator.call("POST", "answers", own["key"], body={"serial": serial, "value": value})
        annotator.call("POST", "submit", own["key"])

    assert ann.call("POST", "next-assignment", key).json() == {
        "outlook": "finished",
        "assignment": None,
    }
    assert round(owner.call("GET", "agreement", key).json()["raw_agreement"], 2) == 0.67
    assigned = owner.call("GET", "assignments", key).json()["results"]
    assert [each["status"] for each in assigned] == ["counted"] * 2
    assert editor.call("POST", "exports", body={"campaign": key}).status_code == 403
    closed = owner.call("PUT", "campaign-state", key, body={"state": "closed"}).json()
    assert (closed["state"], closed["progress"]["complete"]) == ("closed", 1)
