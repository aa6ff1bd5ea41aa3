import io
import re
import tracemalloc
from importlib import import_module
from pathlib import Path

import openpyxl
import pandas
import pytest
from django.apps import apps
from django.db.migrations.state import ProjectState
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apps.accounts.access import admit_operator
from apps.exchange import exports
from apps.exchange.models import Export, RejectedText
from apps.exchange.specs import ExportSpec
from apps.exchange.tables import base, verdicts
from apps.exchange.tables.verdicts import Verdicts
from apps.jobs.models import Job, Lane
from faithreview.engine.files.writers import FORMATS
from faithreview.engine.metrics import METRICS
from faithreview.engine.metrics.base import Metric
from tests.support import texts
from tests.support.site import read_csv
from tests.support.texts import jsonl, row


def test_every_sentence_has_a_row_with_the_verdict_and_the_judgment(editor, summary):
    editor.judge(summary, 2, "backed", note="It is in the photo.")

    response = editor.download()

    assert response.streaming
    columns = ("sentence", "verdict", "judgment", "final_verdict", "decided_by", "note")
    assert [tuple(map(line.get, columns)) for line in read_csv(response.getvalue())] == [
        (texts.BACKED, "backed", "", "backed", "checker", ""),
        (texts.INVENTED, "not_backed", "backed", "backed", "person", "It is in the photo."),
        (texts.ALSO_BACKED, "backed", "", "backed", "checker", ""),
    ]


def test_the_columns_are_the_documented_ones(editor):
    manual = Path(__file__).parents[2].joinpath("docs/exports.md").read_text()
    table = manual.partition("## Verdicts")[2].partition("\n## ")[0]
    documented = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE)))

    header = editor.download(with_texts="on").getvalue().decode("utf-8-sig")

    assert re.findall(r"\w+", header) == documented


def test_unchecked_sentences_are_exported_as_pending(editor, work):
    editor.upload(jsonl(row()))
    work(Lane.WAITING)

    found = {(line["status"], line["verdict"], line["final_verdict"]) for line in editor.export()}

    assert found == {("pending", None, None)}


def test_offsets_slice_the_exported_texts_also_after_a_fix(editor, checked, work):
    summary = checked(source=f"Two  spaces.\r\n{texts.SOURCE}", summary=f"🚲 {texts.SUMMARY}")
    editor.judge(summary, 2, "not_backed", spans="[[2, 9]]", quotes="[[102, 109]]")
    editor.post("fix", summary, 1, text="The ferry returned.")
    work()

    lines = editor.export(with_texts="on", revision="all")

    for line in lines:
        assert line["summary"][line["start"] : line["end"]] == line["sentence"]
        for field, whole in [("quotes", "source"), ("spans", "summary")]:
            for passage in line[field] + line[f"judgment_{field}"]:
                assert line[whole][passage["start"] : passage["end"]] == passage["text"]
    assert [each["text"] for each in lines[4]["judgment_spans"]] == ["volcano"]
    assert [each["text"] for each in lines[4]["judgment_quotes"]] == ["4 euros"]


@pytest.mark.parametrize(
    ("revision", "expected"), [("current", [2, 2]), ("original", [1] * 3), ("all", [1, 1, 1, 2, 2])]
)
def test_the_revision_can_be_chosen(editor, summary, revision, expected):
    editor.post("fix", summary, 2, text="")

    assert [line["revision"] for line in editor.export(revision=revision)] == expected


def test_users_text_stays_text_in_a_spreadsheet_and_exact_in_jsonl(editor, work):
    editor.upload(
        jsonl(
            row(id="007", isbn=10**18 + 1, summary="- Sales fell 5%", sentences=["- Sales fell 5%"])
        )
    )
    work()
    editor.judge(editor.project.summaries.get(), 1, "backed", note="=2+3")

    [in_csv] = read_csv(editor.download().getvalue())
    sheet = openpyxl.load_workbook(io.BytesIO(editor.download(format="xlsx").getvalue()))
    in_xlsx = {name.value: cell for name, cell in zip(*sheet.active.rows, strict=True)}
    [in_jsonl] = editor.export()

    assert (in_csv["sentence"], in_csv["note"]) == ("'- Sales fell 5%", "'=2+3")
    assert (in_xlsx["note"].value, in_xlsx["note"].data_type) == ("=2+3", "s")
    assert (in_xlsx["summary_id"].value, in_xlsx["isbn"].value) == ("007", str(10**18 + 1))
    assert (in_jsonl["sentence"], in_jsonl["note"]) == ("- Sales fell 5%", "=2+3")


def test_the_users_own_columns_come_through_without_hiding_ours(editor, work):
    editor.upload(jsonl(row(summary=texts.BACKED, desk="coast", verdict="theirs")))
    work()

    [line] = editor.export()

    assert (line["desk"], line["imported_verdict"], line["verdict"]) == (
        "coast",
        "theirs",
        "backed",
    )


def test_an_export_takes_the_filter_and_refuses_a_broken_one(editor, checked):
    checked(title="Flagged")
    checked(title="Clean", summary=texts.BACKED)

    assert {line["title"] for line in editor.export(state="ready")} == {"Clean"}
    assert "does not have" in editor.download(batch="gone").text


def test_no_summary_is_lost_or_doubled_between_chunks(editor, work, monkeypatch):
    monkeypatch.setattr(verdicts, "_SUMMARIES_AT_A_TIME", 4)
    editor.upload(jsonl(*(row(id=str(n), summary=texts.BACKED) for n in range(9))))
    work()

    assert [line["summary_id"] for line in editor.export()] == list("012345678")


def test_corrected_summaries_and_every_judgment_come_with_the_users_columns(editor, work):
    editor.upload(texts.jsonl(texts.row(id="007", desk="coast")))
    work()
    summary = editor.project.summaries.get()
    editor.judge(summary, 2, "backed")
    editor.judge(summary, 2, "not_backed", note="No volcano")
    editor.post("fix", summary, 2, text="Tolls rise.")

    [corrected], judgments = editor.export(table="summaries"), editor.export(table="judgments")

    assert corrected["summary"] == texts.SUMMARY.replace(texts.INVENTED, "Tolls rise.")
    assert (corrected["text_as_imported"], corrected["source"]) == (texts.SUMMARY, texts.SOURCE)
    assert [(each["judgment"], each["is_current"], each["sentence"]) for each in judgments] == [
        ("backed", False, texts.INVENTED),
        ("not_backed", True, texts.INVENTED),
    ]
    scores = editor.export(table="scores", revision="original")
    assert {row["desk"] for row in [corrected, *judgments, *scores]} == {"coast"}


def test_a_large_export_is_a_job_whose_partial_file_is_never_offered(
    editor, summary, work, monkeypatch
):
    whole = editor.download().getvalue()
    monkeypatch.setattr(exports, "AT_ONCE", 0)

    def break_off(*_):
        yield {"summary_id": "half"}
        raise OSError("the disk is full")

    with monkeypatch.context() as broken:
        broken.setattr(Verdicts, "records_of", break_off)
        report = editor.download().url
        work()
    failed = Export.objects.get()
    assert "the disk is full" in editor.client.get(report).text
    assert editor.get("download", failed).status_code == 404
    assert not failed.folder.exists()

    editor.download()
    work()
    export = Export.objects.latest("pk")
    assert editor.get("download", export).getvalue() == whole

    Job.objects.update(available_at=timezone.now())
    work()
    assert not export.folder.exists()


TEXT = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from("\n\t=\"',;")
)
WORDS = TEXT.map(lambda text: f"{text} word".strip())


@pytest.mark.slow
@pytest.mark.parametrize("table", ["verdicts", "summaries"])
@pytest.mark.parametrize("format_", ["csv", "xlsx", "jsonl"])
@settings(max_examples=5, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(TEXT, WORDS, WORDS, st.none() | WORDS), min_size=3, max_size=5))
def test_an_export_imports_again_as_what_is_already_here(editor, work, table, format_, fields):
    names = ("id", "source", "summary", "reference")
    editor.upload(texts.jsonl(*(dict(zip(names, each, strict=True)) for each in fields)))
    work(Lane.WAITING)

    content = editor.download(table=table, format=format_, with_texts="on").getvalue()
    again = editor.upload(content, f"again.{format_}")
    work(Lane.WAITING)

    again.refresh_from_db()
    assert (again.added, again.rejected) == (0, 0)
    assert again.duplicates == editor.project.summaries.count()


def test_the_csv_loads_in_pandas(editor, summary):
    table = pandas.read_csv(io.BytesIO(editor.download().getvalue()))

    assert list(table.columns[:1]) == ["summary_id"]
    assert list(table["verdict"]) == ["backed", "not_backed", "backed"]
    assert table["score"].dtype == float


@pytest.fixture
def run(editor, summary, work, monkeypatch):
    """A run of a metric other than the checker."""

    class Halves(Metric):
        name, description, default_model, default_threshold = "nli", "Always a half.", ".", 0.5

        def measure(self, cases, on_progress):
            return [self.measured(0.5) for _ in cases]

    monkeypatch.setitem(METRICS, "nli", Halves)
    reply = editor.call("POST", "runs", body={"metrics": [{"name": "nli"}]})
    work()
    return editor.project.runs.get(key=reply.json()["key"])


def test_a_fixed_summary_keeps_each_metrics_latest_score(editor, summary, run, work):
    editor.post("fix", summary, 2, text="Tolls rise.")
    work()

    def scores(**query):
        lines = editor.export(table="scores", **query)
        return [(line["metric"], line["revision"], line["is_current"]) for line in lines]

    assert scores() == [("nli", 1, False), ("fidelity", 2, True)]
    assert scores(run=run.key) == [("nli", 1, False)]


def test_a_score_that_is_missing_has_neither_passed_nor_failed(editor, summary):
    summary.current_revision().scores.update(value=None, error="No reply.")

    [line] = editor.export(table="scores")

    assert (line["score"], line["passed"], line["error"]) == (None, None, "No reply.")


def test_a_runs_export_holds_nothing_from_outside_the_run(editor, summary, checked, run):
    later = checked(summary=texts.BACKED)
    editor.judge(later, 1, "backed")
    editor.judge(summary, 2, "backed")
    revision = summary.current_revision()
    extra = [{"output_text": "A volcano", "best_similarity": 0}]
    revision.traces.create(
        configuration=revision.scores.first().configuration, extra_output_chunks=extra
    )

    def count(**query):
        return [len(editor.export(table=t, **query)) for t in ("judgments", "traces", "chunks")]

    assert (count(), count(run=run.key)) == ([2, 1, 1], [1, 0, 0])
    assert "1 summary of the run" in editor.get("export", run=run.key).text


def test_no_column_is_dropped_however_many_the_rows_have_between_them(editor, work):
    wide = [{f"{letter}{n}": n for n in range(1200)} for letter in "ab"]
    editor.upload(jsonl(*(row(id=str(n), **own) for n, own in enumerate(wide))))
    work(Lane.WAITING)

    first, second = editor.export(table="summaries")

    assert wide[0].items() <= first.items()
    assert wide[1].items() <= (second | second["other_columns"]).items()
    assert editor.send(editor.download(with_texts="on").getvalue()).context["form"].found.rows


@pytest.mark.parametrize(
    ("format_", "rows", "query"),
    [
        ("jsonl", [row(id=str(n), summary=texts.BACKED, log="x" * 200_000) for n in range(60)], {}),
        ("csv", [row(source="word " * 40_000, summary="It ran. " * 60)], {"with_texts": True}),
    ],
    ids=["wide rows", "long texts"],
)
def test_an_export_holds_only_a_little_at_a_time(editor, work, monkeypatch, format_, rows, query):
    monkeypatch.setattr(base, "_CHARACTERS_AT_A_TIME", 400_000)
    editor.upload(jsonl(*rows))
    work(Lane.WAITING)
    table = ExportSpec(**query).table_in(admit_operator(editor.project))

    tracemalloc.start()
    try:
        written = sum(map(len, FORMATS[format_].write(table.layout, table.records())))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak < written / 2


def test_the_columns_and_questions_that_0_1_0_stored_are_exported(editor, work):
    wide = {f"c{n}": n for n in range(250)}
    editor.upload(jsonl(row(question="What ran?", **wide), row(summary="")))
    work(Lane.WAITING)
    editor.project.batches.update(columns=["question", *wide][:200])
    editor.project.summaries.update(question="")
    hashes = set(RejectedText.objects.values_list("sha256", flat=True))
    RejectedText.objects.all().delete()

    migration = import_module("apps.exchange.migrations.0003_fill_in_earlier_imports").Migration
    as_then = ProjectState.from_apps(apps)
    as_then.rename_field("corpus", "summary", "own_columns", "extra")
    as_then.models["corpus", "summary"].fields["extra"].db_column = "own_columns"
    for operation in migration.operations:
        operation.code(as_then.apps, None)

    [line] = editor.export(table="summaries")
    assert (wide | {"question": "What ran?"}).items() <= line.items()
    assert "imported_question" not in line
    assert set(RejectedText.objects.values_list("sha256", flat=True)) == hashes != set()
