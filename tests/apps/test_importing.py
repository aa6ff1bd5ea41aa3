import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.corpus import intake
from apps.corpus.models import Source, Summary
from apps.exchange import tasks
from apps.jobs.models import Lane
from tests.support import texts
from tests.support.texts import jsonl, row


@pytest.fixture
def report(editor, work):
    def report(content, name="rows.jsonl"):
        task = editor.upload(content, name)
        work()
        return " ".join(editor.get("import", task).text.split())

    return report


def test_a_bad_row_is_named_and_the_others_are_saved(report):
    page = report(jsonl(row(id="a"), row(id="b", summary=" "), row(id="c")) + b"{broken\n")

    assert "2 added, 0 already here, 2 rejected" in page
    assert '<td>Row 2</td><td dir="auto">b</td><td>The summary is empty</td>' in page
    assert "It is not valid JSON" in page
    assert sorted(Summary.objects.values_list("external_id", flat=True)) == ["a", "c"]


def test_rows_that_are_here_already_are_not_doubled(report):
    fifty = [row(id=str(n)) for n in range(50)]
    report(jsonl(*fifty))

    page = report(jsonl(*fifty, row(id="0", summary=texts.BACKED), row(id="0", system="other")))

    assert "2 added, 50 already here" in page
    assert Source.objects.count() == 1


def test_rows_without_an_id_get_one_and_are_still_recognised(report):
    assert "1 added, 1 already here" in report(jsonl(row(), row()))
    assert Summary.objects.get().external_id


def test_a_file_that_turns_out_unusable_saves_nothing_and_says_why(report):
    page = report(b"[" + b",".join([jsonl(row())] * 150) + b", oops]", "rows.json")

    assert "Nothing was saved." in page
    assert not Summary.objects.exists()


def test_an_empty_upload_is_refused_at_once(editor):
    assert "file is empty" in editor.post("add", file=SimpleUploadedFile("a.csv", b"")).text


def test_a_long_file_name_and_a_nul_in_any_cell_are_imported(editor, report):
    report(b"id,source,summary,remark\na\0,Dogs\0 bark.,Dogs bark\0.,x\0y\n", "n" * 200 + ".csv")

    [line] = editor.export()
    assert (line["summary_id"], line["sentence"], line["remark"]) == ("a", "Dogs bark.", "xy")


def test_given_sentences_are_the_split_and_keep_their_labels(editor, report):
    given = [{"text": "Dogs travel", "label": 1}, {"text": "free. Cats pay.", "label": 0}]

    report(jsonl(row(summary="Dogs travel free. Cats pay.", sentences=given, label=0)))

    found = [(line["sentence"], line["label"], line["summary_label"]) for line in editor.export()]
    assert found == [("Dogs travel", 1, 0), ("free. Cats pay.", 0, 0)]


def test_a_row_with_only_a_reference_is_checked_against_it_and_says_so(editor, report):
    report(jsonl({"reference": texts.SOURCE, "summary": texts.BACKED}))

    [line] = editor.export()
    assert (line["against"], line["verdict"]) == ("reference", "backed")
    assert "Reference (there is no source)" in editor.get("review", Summary.objects.get()).text


def test_an_import_that_breaks_off_goes_on_where_it_stopped(report, monkeypatch):
    add, calls = intake.add, []

    def add_or_break(*arguments, **options):
        added = add(*arguments, **options)
        calls.append(added)
        if len(calls) == 2:
            raise OSError("the disk hiccuped")
        return added

    monkeypatch.setattr(intake, "add", add_or_break)
    monkeypatch.setattr(tasks.reading, "_SENTENCES_PER_CHUNK", 8)

    page = report(jsonl(*(row(id=str(n)) for n in range(6)), row(source="")))

    assert "6 added, 0 already here, 1 rejected" in page
    assert "6 of 6 summaries checked" in page


def test_a_stopped_import_can_go_on_and_then_leaves_no_copy_of_the_file(editor, work):
    task = editor.upload(jsonl(row()))
    editor.post("cancel-import", task)
    work()
    assert not Summary.objects.exists()

    editor.post("resume-import", task)
    work(Lane.WAITING)

    assert Summary.objects.count() == 1
    assert not task.batch.folder.exists()


def test_pasted_text_is_stored_in_canonical_form(editor):
    summary = editor.paste(source="Cafe\u0301 open.\r\nNow\0.", summary=" Café open.\r\n")

    revision = summary.current_revision()
    assert (revision.source.text, revision.text) == ("Café open.\nNow.", "Café open.")


def test_pasting_twice_opens_the_same_summary(editor):
    assert editor.paste() == editor.paste()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"source": " \n "}, "The source is empty."),
        ({"summary": "\0"}, "The summary is empty."),
        ({"summary": "x" * 100_001}, "the limit is 100,000"),
    ],
)
def test_a_refused_paste_names_the_cause_and_keeps_what_was_typed(editor, fields, message):
    page = editor.post("add", **row(title="My title", **fields)).text

    assert message in page
    assert 'value="My title"' in page
    assert not Summary.objects.exists()


def test_a_paste_sent_while_signed_out_is_handed_back_as_text(editor):
    editor.client.logout()

    page = editor.post("add", source="Dogs <b>bark</b>.", summary="Dogs bark.", title="Dogs")

    assert page.status_code == 401
    assert "Dogs &lt;b&gt;bark&lt;/b&gt;.</textarea>" in page.text
    assert '<input type="hidden" name="title" value="Dogs">' in page.text
    assert not Summary.objects.exists()


def test_a_password_sent_while_signed_out_is_not_handed_back(client):
    reply = client.post(reverse("password"), {"old_password": "my old secret"})

    assert reply.url.startswith(reverse("sign-in"))


def test_a_file_sent_while_signed_out_is_asked_for_again(editor):
    editor.client.logout()

    assert "choose the files again" in editor.send(jsonl(row())).text


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("# The **ferry** returns\n\nIt left at nine.", "The ferry returns"),
        ("WEBVTT\n\n1\n00:01.000 --> 00:03.000\n<v Tom>We sail at nine.\n", "We sail at nine."),
        ('{"name": "Corner Noodle Bar"}', "Corner Noodle Bar"),
    ],
)
def test_a_title_comes_from_the_source_as_it_is_read(report, source, title):
    report(jsonl(row(source=source)))

    assert Summary.objects.get().title.rstrip(".").endswith(title.rstrip("."))
    assert not {*"#*{<"} & {*Summary.objects.get().title}
