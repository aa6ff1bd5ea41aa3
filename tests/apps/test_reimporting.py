"""A file that comes a second time: resent, corrected, or exported from here."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.accounts.models import Project, Role, User
from apps.corpus.models import Summary
from apps.exchange.models import Import
from apps.jobs.models import Lane
from tests.engine.files.support import csv_of, workbook_of
from tests.support import documents, texts
from tests.support.site import read_csv
from tests.support.texts import jsonl, row

MEMOS = [["No", "Story", "Draft"], ["1", "Dogs bark.", "Dogs bark."], ["2", "", "Cats purr."]]
MAPPING = {"use-0": "id", "use-1": "source", "use-2": "summary"}
FORMATS = ["csv", "xlsx", "jsonl"]


@pytest.fixture
def finished(work):
    def finished(task):
        work(Lane.WAITING)
        return Import.objects.get(pk=task.pk)

    return finished


@pytest.fixture
def accept(editor, finished):
    """Uploads a file, and imports it with whatever its preview offers."""

    def accept(content):
        page = editor.send(content, "again").context
        form = page["form"]
        shown = {f"use-{at}": column["use"] for at, column in enumerate(form.columns())}
        shown |= {"system": form["system"].value() or "", "shown_sheet": form.options.sheet}
        editor.post("preview", page["upload"], sheet=form.options.sheet, **shown)
        return finished(Import.objects.get(key=page["upload"].key))

    return accept


@pytest.fixture
def elsewhere(person):
    """An editor of another project."""
    stranger = person("stranger")
    stranger.project = Project.objects.create(name="Inland desk")
    stranger.project.memberships.create(user=stranger.user, role=Role.EDITOR)
    return stranger


def memos(*rows):
    return csv_of(*rows).encode()


def test_a_mended_file_is_read_with_the_mapping_and_the_system_it_had(editor, finished, accept):
    finished(editor.upload(memos(*MEMOS), "memos.csv", system="gpt", **MAPPING))
    mended = memos(*MEMOS[:2], ["2", "Cats purr.", "Cats purr."])

    assert "It repeats rows of “memos.csv”" in editor.send(mended).text
    assert accept(mended).outcome == "1 added, 1 already here, 0 rejected"
    assert set(Summary.objects.values_list("system", flat=True)) == {"gpt"}


def test_the_api_recalls_them_too_and_says_so(editor, finished):
    finished(editor.upload(memos(*MEMOS), "memos.csv", system="gpt", **MAPPING))

    reply = editor.post("api-imports", file=SimpleUploadedFile("a.csv", memos(*MEMOS))).json()

    assert "with the system “gpt”" in reply["notes"][0]
    assert finished(Import.objects.get(key=reply["key"])).added == 0


def test_other_rows_in_the_same_columns_get_the_mapping_but_not_the_system(
    editor, finished, accept
):
    finished(editor.upload(memos(*MEMOS), "memos.csv", system="gpt", **MAPPING))
    others = memos(MEMOS[0], ["1", "Dogs bark.", "Dogs howl."])

    assert editor.post("api-imports", file=SimpleUploadedFile("a", others)).status_code == 400
    assert accept(others).batch.summaries.get().system == ""


@pytest.mark.parametrize("format_", ["csv", "jsonl"])
def test_rejected_rows_of_several_sheets_come_back_in_one_table(editor, finished, accept, format_):
    book = workbook_of(
        March=[["No", "Story", "Draft", "Desk"], [1, "Dogs bark.", None, "a"]],
        April=[["no", "STORY", "Draft v2", "desk"], [2, "Cats purr.", None, "b"]],
    )
    task = finished(editor.upload(book, "a.xlsx", system="gpt", **MAPPING, **{"use-4": "summary"}))

    content = editor.get("rejected-rows", task, format_).getvalue()
    again = accept(content.replace(b'""', b'"It does."'))

    found = again.batch.summaries.values_list("external_id", "system", "own_columns")
    assert sorted(found) == [("1", "gpt", {"Desk": "a"}), ("2", "gpt", {"Desk": "b"})]


def test_a_sheet_with_a_renamed_column_is_asked_about_and_others_are_named(editor, finished):
    april = [["No", "Story", "Draft v2"], ["3", "Hens lay.", "Hens lay."]]
    book = workbook_of(March=MEMOS[:2], April=april, Notes=[["Read me"]])
    upload = editor.send(book, "a.xlsx").context["upload"]

    asked = editor.post("preview", upload, **MAPPING).text
    editor.post("preview", upload, **MAPPING, **{"use-3": "summary"})
    task = finished(Import.objects.get())

    assert "In “April”, there is no column “Draft”" in asked
    assert "--map" not in asked
    assert "--sheet" not in asked
    assert task.added == 2
    assert "Sheets that are not read: “Notes”." in editor.get("import", task).text


def test_corrected_labels_and_columns_are_applied_and_empty_cells_clear_nothing(editor, finished):
    def labelled(label, **others):
        sentences = [{"text": texts.BACKED, "label": label}]
        return row(id="a", summary=texts.BACKED, label=label, sentences=sentences, **others)

    finished(editor.upload(jsonl(labelled(1, desk="coast", day="Mon"), row(id="b", label=1))))

    task = finished(editor.upload(jsonl(labelled(0, desk="hills", by="Ann"), row(id="b"))))

    assert task.outcome == "0 added, 2 already here (1 updated), 0 rejected"
    first, *_, last = editor.export()
    names = ("summary_label", "label", "desk", "day", "by")
    assert [first[name] for name in names] == [0, 0, "hills", "Mon", "Ann"]
    assert last["summary_label"] == 1
    assert editor.project.audit_trail.filter(action="summary.updated").count() == 1


def test_the_api_applies_a_corrected_label_to_one_summary(editor):
    replies = [editor.call("POST", "summaries", body=row(label=label)) for label in (1, 0)]

    assert [reply.json()["label"] for reply in replies] == [1, 0]
    assert Summary.objects.count() == 1


def test_labels_that_cannot_be_applied_are_named(editor, finished):
    halves = [{"text": "Dogs", "label": 0}]
    rows = [
        row(summary="Dogs bark.", label=1),
        row(summary="Dogs bark.", label=0, sentences=halves),
    ]

    repeated, split = finished(editor.upload(jsonl(*rows))).notes

    assert repeated.startswith("Row 2 repeats a row with another label")
    assert split.startswith("Row 2 is here already, split into other sentences")


def test_one_answer_to_two_questions_is_two_rows_each_time(editor, finished):
    content = jsonl(*(row(summary="Yes.", question=asked) for asked in ("Dogs?", "Cats?")))

    first, again = finished(editor.upload(content)), finished(editor.upload(content))
    exported = finished(editor.upload(editor.download(table="summaries").getvalue()))

    assert (first.added, again.added, exported.added, again.updated) == (2, 0, 0, 0)
    lines = editor.export()
    assert [line["question"] for line in lines] == ["Dogs?", "Cats?"]
    assert "imported_question" not in lines[0]
    assert editor.call("GET", "summary", lines[0]["summary_key"]).json()["question"] == "Dogs?"


@pytest.fixture
def judged(editor, colleague, work):
    """A summary with a source in parts and pages, on which two editors have worked."""
    files = [
        SimpleUploadedFile("notes.txt", texts.ALSO_BACKED.encode()),
        SimpleUploadedFile("report.pdf", documents.pdf(["Cats pay full fare.", texts.BACKED])),
    ]
    editor.post("add", source="", summary=texts.SUMMARY, source_files=files)
    work()
    summary = Summary.objects.get()
    editor.judge(summary, 1, "no_claim")
    editor.judge(summary, 2, "backed", note="Looks fine.")
    fault = {"error_type": "extra", "spans": "[[2, 9]]", "quotes": "[[0, 4], [19, 23]]"}
    colleague.judge(summary, 2, "not_backed", note="=No volcano.", kept="on", **fault)
    editor.judge(summary, 3, "cleared", note="Ask the port.")
    return summary


@pytest.mark.parametrize("format_", FORMATS)
def test_an_export_brings_its_parts_and_judgments_to_another_project(
    editor, elsewhere, judged, work, format_
):
    content = editor.download(format=format_, with_texts="on").getvalue()

    for _ in range(2):
        elsewhere.upload(content, f"export.{format_}")
        work()

    def essence(lines, name=lambda each: each):
        local = ("summary_key", "batch")
        return [{k: name(v) for k, v in line.items() if k not in local} for line in lines]

    def as_imported(value):
        if isinstance(value, list):
            return [
                each | {"by": as_imported(each["by"])} if "by" in each else each for each in value
            ]
        return value.replace(".com", ".com (imported)") if isinstance(value, str) else value

    before = editor.export(with_texts="on")
    assert before[1]["judgment_quote_places"] == "notes.txt\nreport.pdf, page 1"
    assert essence(elsewhere.export(with_texts="on")) == essence(before, as_imported)
    assert len(elsewhere.export(table="judgments")) == 4
    assert (
        "colleague@example.com (imported)" in elsewhere.get("review", Summary.objects.last()).text
    )
    assert not User.objects.filter(email__endswith="(imported)", is_active=True).exists()


@pytest.mark.parametrize("table", ["verdicts", "summaries"])
def test_an_export_changes_nothing_in_its_own_project_even_after_a_fix(
    editor, judged, finished, work, table
):
    editor.post("fix", judged, 1, text="The ferry returned.")
    work()
    before = editor.export(revision="all")

    content = editor.download(table=table, with_texts="on", revision="all").getvalue()
    task = finished(editor.upload(content, "export.csv"))

    assert (task.outcome, task.notes) == ("0 added, 2 already here, 0 rejected", [])
    assert editor.export(revision="all") == before


def test_a_file_puts_no_words_in_an_accounts_mouth(editor, summary, finished):
    editor.judge(summary, 2, "not_backed")
    lines = editor.export(with_texts="on")
    forged = {"judgment": "backed", "judged_by": editor.user.email}

    task = finished(editor.upload(jsonl(*(line | forged for line in lines))))

    assert [(line["judgment"], line["judged_by"]) for line in editor.export()][:2] == [
        ("backed", "editor@example.com (imported)"),
        ("not_backed", "editor@example.com"),
    ]
    assert task.notes == ["Row 1, sentence 2 has been judged here, so the file's is not taken."]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"source": "Dogs pay."}, "“source_structure” does not fit the text"),
        ({"source_structure": '{"length": 1}'}, "“source_structure” does not fit the text"),
        ({"judgment_quotes_at": "1..5 19..23"}, "the judgment of sentence 1 does not fit"),
        ({"judgment": "perhaps"}, "is neither 1"),
        ({"other_answers": "[7]"}, "the judgment of sentence 1 does not fit"),
    ],
)
def test_an_export_that_was_edited_out_of_shape_is_rejected(
    editor, elsewhere, judged, finished, edit, cause
):
    lines = [line | edit for line in read_csv(editor.download(with_texts="on").getvalue())]

    task = finished(elsewhere.upload(memos(lines[0], *(line.values() for line in lines))))

    assert task.added == 0
    assert cause in task.rejections.get().cause


def test_an_export_without_its_texts_says_what_it_lacks(editor, summary):
    assert "It lacks the texts" in editor.send(editor.download().getvalue()).text
