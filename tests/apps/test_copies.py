"""What is deleted is also gone from exports, uploaded files and rejected rows."""

import pytest

from apps.corpus import deletion, intake
from apps.corpus.models import Summary
from apps.exchange import tasks
from apps.exchange.models import Export, Import, Rejection
from apps.exchange.tables.verdicts import Verdicts
from apps.jobs.models import Lane
from tests.support import texts
from tests.support.texts import jsonl, row

SECRET = "Ames is ill."


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path
    return tmp_path


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).decode()


def exported(editor, **body):
    return Export.objects.get(key=editor.call("POST", "exports", body=body).json()["key"])


def test_only_the_exports_that_held_a_deleted_summary_are_withdrawn(
    editor, owner, checked, work, home
):
    checked(title="First")
    secret = checked(summary=SECRET)
    checked(title="First again", summary=texts.BACKED)
    whole, others = exported(editor), exported(editor, filter={"q": "First"})
    work()
    assert SECRET in on_disk(home)

    deletion.delete_summary(secret, by=owner.user)

    assert SECRET not in on_disk(home)
    assert "has since been deleted" in editor.get("export-report", whole).text
    assert "Export again" in editor.call("GET", "export-file", whole).json()["error"]["message"]
    assert editor.get("download", others).status_code == 200


def test_an_export_is_out_of_reach_as_soon_as_its_batch_is_deleted(
    editor, owner, checked, work, home
):
    batch, export = checked(summary=SECRET).batch, exported(editor)
    work()

    deletion.delete_batch(batch, by=owner.user)

    assert editor.get("download", export).status_code == 404
    work()
    assert SECRET not in on_disk(home)


def test_an_export_starts_again_if_a_summary_is_deleted_meanwhile(
    editor, owner, summary, checked, work, home, monkeypatch
):
    doomed, records_of = [checked(summary=SECRET)], Verdicts.records_of

    def read_then_delete(*arguments):
        yield from records_of(*arguments)
        while doomed:
            deletion.delete_summary(doomed.pop(), by=owner.user)

    monkeypatch.setattr(Verdicts, "records_of", read_then_delete)
    export = exported(editor)
    work()

    assert texts.INVENTED in editor.get("download", export).getvalue().decode()
    assert SECRET not in on_disk(home)


def test_a_deleted_project_leaves_no_file(editor, owner, summary, work, home):
    exported(editor)
    editor.send(jsonl(row()))
    work()

    deletion.delete_project(editor.project, editor.project.name, by=owner.user)
    work()

    assert not [*home.glob("exports/*"), *home.glob("uploads/*")]


@pytest.mark.parametrize("delete_first", [False, True])
def test_a_stopped_imports_file_goes_with_one_of_its_summaries(
    editor, owner, work, home, monkeypatch, delete_first
):
    add = intake.add

    def add_one_then_break(*arguments, **options):
        if Import.objects.get().added:
            raise OSError("the disk hiccuped")
        return add(*arguments, **options)

    def delete():
        deletion.delete_summary(Summary.objects.get(), by=owner.user)

    monkeypatch.setattr(intake, "add", add_one_then_break)
    monkeypatch.setattr(tasks.reading, "_SENTENCES_PER_CHUNK", 1)
    task = editor.upload(jsonl(row(summary=SECRET), row()))
    work(Lane.WAITING)
    assert SECRET in on_disk(home)
    editor.post("resume-import", task)

    steps = [delete, lambda: editor.post("cancel-import", task)]
    for step in steps if delete_first else reversed(steps):
        step()

    assert SECRET not in on_disk(home)
    assert "Upload it again" in editor.call("POST", "resume-import", task).text


def test_a_rejected_row_is_emptied_when_a_text_of_it_is_deleted(editor, owner, work):
    both = f"source,summary_a,summary_b\nHe is away.,{SECRET},\nHe is away.,,He is out.\n"
    unmended = [row(source=[SECRET, "He is at home."], summary=""), row(summary="")]
    task = editor.upload(both.encode(), "both.csv")
    editor.upload(jsonl(*unmended, row(id="stays")))
    editor.upload(jsonl(unmended[0] | {"summary": "He rests.", "id": "mended"}))
    work()

    for summary in Summary.objects.exclude(external_id="stays").exclude(system="b"):
        deletion.delete_summary(summary, by=owner.user)

    kept = [bool(each.values) for each in Rejection.objects.order_by("pk")]
    assert kept == [False, True, False, True]
    assert SECRET not in editor.get("rejected-rows", task, "csv").getvalue().decode()
