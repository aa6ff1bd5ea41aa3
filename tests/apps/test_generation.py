"""Importing sources alone, and having a system write and score their summaries."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from apps.accounts.models import Role
from apps.corpus.models import Source, Summary
from apps.exchange.models import Import, Rejection
from apps.generation.models import SourceRow, System
from apps.jobs.models import Job, Lane
from apps.jobs.progress import progress_of
from apps.operations.backup.tables import kept_in
from apps.scoring.models import CheckerChoice, LlmReply, ProjectBudget, Run
from tests.support import campaigns, texts
from tests.support.llm import Response, honestly
from tests.support.texts import jsonl

SMALL = "google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"
API = ["sources", "source-imports", "systems", "generations", "generation-estimate"]
FERRY = {
    "id": "007",
    "source": texts.SOURCE,
    "question": "When?",
    "reference": "Back.",
    "desk": "A",
}
BOATS = [{"id": f"b{n}", "source": f"Boat {n} sank. Nobody was hurt."} for n in range(6)]


@pytest.fixture
def add(editor, work):
    def add(*rows):
        task = editor.upload(jsonl(*rows), sources_only="on")
        work()
        task.refresh_from_db()
        return task

    return add


def start(person, query=None, **fields):
    url = reverse("new-generation", args=[person.project.key], query=query)
    return person.client.post(url, {"system": "short", "model": "local"} | fields)


@pytest.fixture
def write(llm, editor, work):
    def write(**fields):
        run = Run.objects.get(key=start(editor, **fields).url.split("/")[-2])
        work()
        run.refresh_from_db()
        return run

    return write


def estimate(person, **body):
    body = {"system": "short", "model": "local"} | body
    return person.call("POST", "generation-estimate", body=body).json()


def test_sources_come_in_alone_once_and_a_bad_row_is_named(editor, add):
    upload = editor.send(jsonl(FERRY)).context["upload"]
    assert "import the sources alone" in editor.get("preview", upload).text

    first = add(FERRY, {"id": "x", "source": " "}, *BOATS[:2])
    again = add(FERRY | {"desk": "B"}, *BOATS[:3])

    assert first.outcome == "3 added, 0 already here, 1 rejected"
    assert str(first.rejections.get()) == "Row 2 (id x): the source is empty"
    assert again.outcome == "1 added, 3 already here (1 updated), 0 rejected"
    assert SourceRow.objects.get(external_id="007").own_columns["desk"] == "B"
    assert (Summary.objects.count(), Run.objects.count()) == (0, 0)
    assert "Write their summaries" in editor.get("import", first).text


def test_a_stopped_import_of_sources_keeps_its_file(editor, work):
    task = editor.upload(jsonl(*BOATS), sources_only="on")
    editor.post("cancel-import", task)
    editor.post("resume-import", task)
    work()

    assert SourceRow.objects.count() == 6


def test_one_step_writes_ordinary_summaries_and_scores_them(llm, editor, owner, add, write):
    add(FERRY, BOATS[0])

    run = write(prompt="One sentence.", temperature="0.3", metrics=["grounding"])

    summary = Summary.objects.get(external_id="007")
    revision = summary.current_revision()
    assert (summary.system, summary.question, summary.own_columns["desk"]) == (
        "short",
        "When?",
        "A",
    )
    assert (revision.text, revision.reference.text) == (texts.BACKED, "Back.")
    assert (revision.source, summary.state) == (SourceRow.objects.first().source, "ready")
    results = editor.call("GET", "run", run).json()["results"]
    assert {each["metric"]: each["passes"] for each in results} == {"grounding": 2, "fidelity": 2}
    assert run.usage.tokens == llm.tokens_charged == ProjectBudget.of(run.project).usage.tokens
    assert "2 of 2 summaries written" in editor.get("run", run).text
    shown = editor.get("generation").text
    assert all(each in shown for each in ("One sentence.", "openai/judge", "Temperature 0.3"))
    assert "set up the system “short”" in owner.get("audit-trail").text
    assert not LlmReply.objects.exists()


def test_two_systems_share_ids_and_sources_and_neither_writes_twice(llm, editor, add, write):
    add({"source": texts.SOURCE}, FERRY)
    write(system="a")
    write(system="b", prompt="Be brief.")
    pairs = [
        set(Summary.objects.filter(system=name).values_list("external_id", "revisions__source"))
        for name in "ab"
    ]
    assert pairs[0] == pairs[1]
    assert len(pairs[0]) == 2

    assert "each of these sources already" in start(editor, system="a", budget_tokens=9999).text
    add(BOATS[0])
    assert (write(system="a").revisions.count(), len(llm.requests)) == (1, 5)


def test_the_sources_of_stored_summaries_are_written_for_once_each(editor, work, write):
    rows = [texts.row(id="t1", system=name, desk="A", label=0) for name in "ab"]
    only_reference = {"summary": texts.BACKED, "reference": texts.SOURCE, "source": ""}
    editor.upload(
        jsonl(*rows, texts.row(id="t2", system="c", source="Boats sank."), only_reference)
    )
    work()

    write(query={"system": "c"})
    assert [each.external_id for each in Summary.objects.filter(system="short")] == ["t2"]
    write(sources="summaries")

    written = Summary.objects.filter(system="short").exclude(external_id="t2").get()
    assert (written.external_id, written.own_columns, written.label) == ("t1", {"desk": "A"}, None)


def test_nothing_is_written_from_a_summary_that_is_hidden(llm, owner, editor, summary):
    campaigns.start(owner, [editor], mode="blind", reviews_per_summary=1)

    assert [estimate(each)["to_write"] for each in (editor, owner)] == [0, 1]


def test_the_estimate_covers_writing_and_scoring_and_saves_nothing(llm, editor, add, monkeypatch):
    monkeypatch.setenv("FAITHREVIEW_LLM_LOCAL_PRICE", "2,10")
    add(*BOATS)

    writing, both = estimate(editor), estimate(editor, metrics=[{"name": "fidelity-llm"}])

    assert (writing["to_write"], writing["problems"]) == (6, [])
    assert writing["destinations"] == [f"the server at 127.0.0.1:{llm.server_port}"]
    assert 0 < writing["cost"]["dollars"] < both["cost"]["dollars"]
    assert (System.objects.count(), Run.objects.count(), llm.requests) == (0, 0, [])


def test_a_budget_stops_it_and_going_on_pays_for_nothing_twice(llm, editor, work, add, write):
    add(*BOATS)

    run = write(budget_tokens=4500)
    assert run.stop_cause == "budget"
    assert 0 < Summary.objects.count() == len(llm.requests) < 6
    assert "the whole run takes about 6,000 tokens" in editor.get("go-on", run).text
    assert start(editor, budget_tokens=4500).url == run.get_absolute_url()

    editor.post("go-on", run, budget_tokens=20_000)
    work()
    assert Summary.objects.filter(state="ready").count() == len(llm.requests) == 6


def test_an_llm_that_is_the_checker_stops_at_the_runs_budget_too(project, editor, work, add, write):
    CheckerChoice.objects.create(project=project, llm="local")
    add(BOATS[0])

    run = write(budget_tokens=1500, metrics=["fidelity-llm"])
    assert (run.stop_cause, progress_of(run.job_group).active) == ("budget", False)

    editor.post("go-on", run, budget_tokens=9000)
    work()
    assert (Summary.objects.get().state, run.metrics.count()) == ("ready", 1)


def test_a_cancelled_run_is_resumed(llm, editor, work, add):
    add(*BOATS)
    start(editor)
    editor.post("cancel-run", run := Run.objects.get())
    work()
    assert (llm.requests, "6 cancelled" in editor.get("run", run).text) == ([], True)

    editor.post("retry-run", run)
    work()
    assert Summary.objects.count() == 6


def test_a_source_that_gets_no_summary_fails_alone_and_can_be_retried(
    llm, editor, work, add, write
):
    add(*BOATS[:3])
    blocked = Response(finish_reason="content_filter")
    llm.always = lambda asked: blocked if "Boat 1" in asked.data["source"] else honestly(asked)

    run = write()
    assert "b1: No summary was written: the provider&#x27;s content" in editor.get("run", run).text
    assert Summary.objects.count() == 2

    llm.always = honestly
    editor.post("retry-run", run)
    work()
    assert (Summary.objects.count(), progress_of(run.job_group).failed) == (3, 0)


def test_two_people_who_start_the_same_system_get_one_summary_each(
    llm, editor, colleague, work, add
):
    add(*BOATS)
    start(editor)
    start(colleague)
    work()

    assert (Run.objects.count(), Summary.objects.count(), len(llm.requests)) == (2, 6, 6)


def test_a_system_never_writes_with_another_model(llm, editor, work, add, monkeypatch):
    add(*BOATS)
    start(editor)
    monkeypatch.setenv("FAITHREVIEW_LLM_LOCAL_MODEL", "openai/newer")
    work()

    run = Run.objects.get()
    assert (run.stop_cause, llm.requests) == ("setup", [])
    assert "writes with openai/judge, but the LLM local is now openai/newer" in run.stop_reason


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"model": "someone/any-model"}, "does not offer the model someone/any-model"),
        ({"model": "facebook/bart-large-cnn", "temperature": 1}, "Only an LLM takes one"),
        ({"prompt": "Summarise {source}"}, "Leave {source} out of the prompt"),
        ({"system": "taken"}, "Imported summaries have this system"),
        ({"system": "short", "prompt": "Another."}, "another model, prompt or temperature"),
        ({"sources": "k0000"}, "valid choice"),
        ({"budget_dollars": 1}, "price is unknown"),
    ],
)
def test_bad_choices_are_named_on_the_page_and_in_the_api(
    editor, work, add, write, fields, message
):
    editor.upload(jsonl(texts.row(system="taken")))
    add(FERRY)
    write()
    body = {"system": "new", "model": "local"} | fields

    assert message in start(editor, **body).text
    assert message in editor.call("POST", "generations", body=body).json()["error"]["message"]
    assert System.objects.count() == 1


def test_the_form_says_when_the_site_has_no_model(settings, editor):
    assert "no model that writes" not in editor.get("new-generation").text

    settings.SUMMARISERS = []
    assert "no model that writes" in editor.get("new-generation").text


def test_the_api_does_the_whole_job(llm, editor, work):
    editor.call("POST", "sources", body={"sources": [FERRY]})
    file = SimpleUploadedFile("boats.csv", b"story\nBoat 1 sank. Nobody was hurt.\n")
    url = reverse("api-source-imports", args=[editor.project.key])
    task = editor.client.post(url, {"file": file, "map": "source=story"}).json()
    work()
    assert len(editor.call("GET", "sources").json()["results"]) == 2

    body = {"system": "short", "model": "local", "prompt": "Brief.", "sources": task["key"]}
    run = editor.call("POST", "generations", body=body).json()
    work()
    assert editor.call("GET", "job", run["job"]["id"]).json()["state"] == "done"
    assert Summary.objects.get().current_revision().text == "Boat 1 sank."

    assert editor.call("POST", "generations", body={"system": "short"}).status_code == 202
    work()
    [system] = editor.call("GET", "systems").json()["results"]
    assert (system["llm"], system["model"], system["prompt"]) == ("local", "openai/judge", "Brief.")
    assert Summary.objects.count() == 2


def test_a_source_stays_until_its_row_and_its_summaries_are_all_gone(owner, work, add, write):
    task = add(FERRY, BOATS[0], {"id": "x" * 600, "source": BOATS[0]["source"]})
    write()
    owner.post("delete-summary", Summary.objects.get(external_id="b0"))
    assert Source.objects.count() == 3
    assert "Boat" in Rejection.objects.get().content

    other = add({"id": "y" * 600, "source": BOATS[0]["source"]})
    owner.post("delete-batch", None, task.batch.key)
    work()
    assert (SourceRow.objects.count(), Source.objects.count()) == (0, 2)
    assert other.rejections.get().content == "{}"

    owner.post("delete-batch", None, System.objects.get().batch.key)
    work()
    assert [each.objects.count() for each in (Source, System, Summary, Run)] == [0] * 4


def test_sources_that_come_again_while_theirs_are_being_erased_are_kept(owner, editor, work, add):
    batch = add(FERRY).batch
    editor.upload(jsonl(FERRY), sources_only="on")
    owner.post("delete-batch", None, batch.key)
    work()

    assert SourceRow.objects.get().source.text == texts.SOURCE


@pytest.mark.parametrize("whose", ["sources", "system"])
def test_nothing_is_sent_for_what_was_deleted_meanwhile(llm, owner, editor, work, add, whose):
    task = add(*BOATS)
    start(editor)
    owner.post(
        "delete-batch", None, (task if whose == "sources" else System.objects.get()).batch.key
    )
    work()

    assert (llm.requests, Summary.objects.count()) == ([], 0)
    assert not Job.objects.filter(kind="write_by_llm").exclude(state="done").exists()


def test_all_of_it_is_backed_up_and_goes_with_its_project(project, owner, work, add, write):
    add(FERRY)
    write()
    assert {SourceRow, System} <= set(kept_in(System._meta.apps).values())

    owner.post("delete-project", name=project.name)
    work()

    assert [each.objects.count() for each in (Source, SourceRow, System, Import)] == [0] * 4


@pytest.mark.parametrize("route", ["generation", "new-generation", *(f"api-{n}" for n in API)])
def test_only_editors_and_owners_get_in(project, person, route):
    url = reverse(route, args=[project.key])
    clients = {role: person(str(role), role).client for role in (None, *Role)}

    def statuses(client):
        return {client.get(url).status_code, client.generic("POST", url).status_code} - {405}

    assert statuses(Client()) <= {302, 401}
    assert (statuses(clients[None]), statuses(clients[Role.ANNOTATOR])) == ({404}, {403})
    assert statuses(clients[Role.EDITOR]) == statuses(clients[Role.OWNER]) <= {200, 400}


@pytest.mark.models
def test_a_local_summariser_writes_in_the_model_lane_and_its_commit_is_kept(
    settings, editor, work, add
):
    settings.SUMMARISERS = [SMALL]
    add({"source": f"{texts.BACKED} {texts.TICKETS}"})
    start(editor, model=SMALL)

    work(Lane.MODEL)

    assert progress_of(Run.objects.get().job_group).errors == ()
    assert "ferry" in Summary.objects.get().current_revision().text.lower()
    assert System.objects.get().revision == SMALL.partition("@")[2]
