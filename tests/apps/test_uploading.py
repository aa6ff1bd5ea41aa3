import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from apps.corpus.models import Batch, Summary
from apps.jobs.models import Job
from tests.support import documents, texts
from tests.support.site import read_csv
from tests.support.texts import jsonl, row

MEMOS = b"ref;memo;gist;retelling\n007;Dogs bark.;Dogs bark.;Cats bark.\n"


def change(editor, upload, **choices):
    url = reverse("preview", args=[upload.key])
    return editor.client.post(url, choices, headers={"HX-Request": "true"}).context["form"].found


def test_the_preview_shows_rows_and_mapping_and_saves_nothing(editor):
    page = editor.send(
        b"Report\n\n ARTICLE ,Summary,desk\nDogs bark.,Dogs bark.,north\nx,,\n", "a.csv"
    )

    uses = {each["name"]: each["use"] for each in page.context["form"].columns()}
    assert uses == {"ARTICLE": "source", "Summary": "summary", "desk": ""}
    assert "It will be rejected: the summary is empty" in page.text
    assert not Batch.objects.exists()


def test_unclear_columns_are_asked_about_and_can_be_mapped(editor, work):
    upload = editor.send(MEMOS, "memos.csv").context["upload"]
    choices = {"use-0": "id", "use-1": "source", "use-2": "summary", "use-3": "summary"}

    assert "There is no “summary”" in editor.post("preview", upload, system="").text
    assert "Only one column" in change(editor, upload, **choices | {"use-1": "id"}).question
    assert len(change(editor, upload, **choices).rows) == 2
    assert not Batch.objects.exists()

    editor.post("preview", upload, **choices)
    work()
    found = [(line["summary_id"], line["system"], line["verdict"]) for line in editor.export()]
    assert found == [("007", "gist", "backed"), ("007", "retelling", "not_backed")]


def test_a_detected_column_can_be_set_aside_and_the_system_named(editor, work):
    choices = {"use-0": "source", "use-1": "summary", "use-2": "", "system": "gpt"}

    editor.upload(b"source,summary,label\nDogs bark.,Dogs bark.,sport\n", "a.csv", **choices)
    work()

    [line] = editor.export()
    assert (line["system"], line["summary_label"], line["imported_label"]) == ("gpt", None, "sport")


def test_pressing_import_twice_imports_once(editor):
    upload = editor.send(jsonl(row())).context["upload"]

    first, again = (editor.post("preview", upload, system="") for _ in range(2))

    assert first.url == again.url
    assert Batch.objects.count() == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [(documents.pdf(["A report."]), "It is a document"), (b"\x89PNG\r\n", "picture")],
)
def test_a_file_that_is_no_table_is_refused_and_not_kept(editor, settings, content, cause):
    before = set(settings.HOME.glob("uploads/*"))

    assert cause in editor.send(content, "file").text
    assert set(settings.HOME.glob("uploads/*")) == before


def test_an_upload_that_nobody_imports_is_gone_after_a_day(editor, work):
    forgotten, stopped = editor.send(jsonl(row())).context["upload"], editor.upload(jsonl(row()))
    editor.post("cancel-import", stopped)

    Job.objects.update(available_at=timezone.now())
    work()

    assert (forgotten.file.exists(), stopped.file.exists()) == (False, True)
    assert editor.get("preview", forgotten).status_code == 404


def test_rejected_rows_can_be_downloaded_mended_and_sent_again(editor, work):
    task = editor.upload(b"id,source,summary,desk\n1,Dogs bark.,Dogs bark.,a\n007,,=Dogs bark.,b\n")
    work()

    content = editor.get("rejected-rows", task, "csv").getvalue()
    [rejected] = read_csv(content)
    assert list(rejected) == ["id", "source", "summary", "desk", "rejected_because"]
    assert rejected["rejected_because"] == "Row 3: the source is empty"

    editor.upload(content.replace(b'"007",""', b'"007","Dogs bark."'), "mended.csv")
    work()
    mended = Summary.objects.get(external_id="007")
    assert (mended.current_revision().text, mended.own_columns) == ("=Dogs bark.", {"desk": "b"})


def test_documents_are_a_source_in_parts_whose_quotes_name_their_page(editor, work):
    files = [
        SimpleUploadedFile("notes.docx", documents.docx([texts.ALSO_BACKED])),
        SimpleUploadedFile("report.pdf", documents.pdf(["Cats pay full fare.", texts.BACKED])),
    ]
    draft = SimpleUploadedFile("draft.md", f"**{texts.BACKED}** {texts.ALSO_BACKED}".encode())

    editor.post("add", source="", summary="", source_files=files, summary_file=draft)
    work()
    summary = Summary.objects.get()
    start = summary.current_revision().source.text.index("Cats")
    editor.judge(summary, 2, "backed", quotes=f"[[{start}, {start + 4}]]")

    first, second = editor.export()
    assert (first["sentence"], first["quote_places"]) == (
        f"**{texts.BACKED}**",
        "report.pdf, page 2",
    )
    assert second["quote_places"] == "notes.docx"
    assert second["judgment_quote_places"] == "report.pdf, page 1"
    assert "<cite>report.pdf, page 2</cite>" in editor.get("review", summary).text


@pytest.mark.parametrize(
    ("source", "content", "cause"),
    [("", b"%PDF-1.4 broken", "report.pdf: "), ("Dogs bark.", b"Dogs bark.", "Keep one")],
)
def test_a_document_that_cannot_be_used_is_named(editor, source, content, cause):
    file = SimpleUploadedFile("report.pdf" if not source else "report.txt", content)

    page = editor.post("add", source=source, summary="My draft.", source_files=file).text

    assert cause in page
    assert "My draft." in page


def test_a_source_can_be_replaced_by_a_document(editor, summary):
    file = SimpleUploadedFile("new.html", b"<p>A <b>volcano</b> erupted.</p>")

    editor.post("replace-source", summary, source=texts.SOURCE, documents=file)

    summary.refresh_from_db()
    assert summary.current_revision().source.text == "A **volcano** erupted."


def test_the_preview_shows_labels_references_and_questions(editor):
    page = editor.send(jsonl(row(label=0, reference="The gold text.", question="What ran?"))).text

    table = page.partition("The first rows")[2].partition("</table>")[0]
    assert all(each in table for each in ("not faithful", "The gold text.", "What ran?"))


def test_no_page_speaks_of_a_commands_options(editor):
    page = editor.send(jsonl(row(), {"doc": "a", "article": "b", "output": "c"}, {"x": "y"})).text

    assert "It will be rejected" in page
    assert "--map" not in page + editor.send(MEMOS).text
