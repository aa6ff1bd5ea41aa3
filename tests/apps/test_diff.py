import pytest

from apps.jobs.models import Job
from apps.scoring.models import Trace
from tests.support import texts
from tests.support.site import read_csv
from tests.support.texts import jsonl, row

pytestmark = pytest.mark.models

REFERENCE = f"The harbour ferry returned on Sunday. {texts.ALSO_INVENTED} {texts.ALSO_BACKED}"


@pytest.fixture
def summary(editor, work):
    editor.upload(jsonl(row(reference=REFERENCE)))
    work()
    return editor.project.summaries.get()


@pytest.fixture
def trace(editor, summary, work):
    editor.get("diff-rows", summary)
    work()
    return Trace.objects.get()


def test_a_trace_is_made_once_when_first_wanted_and_asks_no_llm(editor, summary, work, llm):
    for _ in range(2):
        assert "Aligning the two texts" in editor.get("diff-rows", summary).text
    assert Job.objects.filter(kind="trace").count() == 1
    work()

    page = editor.get("diff-rows", summary).text

    assert "Against the reference" in page
    assert [part.partition("<")[0] for part in page.split('similarity."><b>')[1:]] == [
        "changed", "extra", "matched", "missed",
    ]  # fmt: skip
    assert "<mark>Sunday</mark>" in page
    assert llm.requests == []


def test_against_the_source_missed_chunks_are_folded_away(editor, summary, work):
    editor.get("diff-rows", summary, against="source")
    work()

    page = editor.get("diff-rows", summary, against="source").text

    assert "on precision" in page
    assert "<details>" in page


def test_a_diff_that_fails_says_why_and_can_be_tried_again(editor, summary, work, checker):
    checker.before_check = lambda _: 1 / 0
    editor.get("diff-rows", summary)
    work()
    assert "could not be made: ZeroDivisionError" in editor.get("diff-rows", summary).text

    checker.before_check = lambda _: None
    editor.post("diff-rows", summary)
    work()

    assert "Precision" in editor.get("diff-rows", summary).text


def test_an_omission_that_matters_survives_a_fix_and_is_exported(editor, summary, trace, work):
    for _ in range(2):
        editor.post("mark-omission", summary, 1, trace.configuration.key, 0, matters="true")
    editor.post("fix", summary, 2, text="")
    editor.get("diff-rows", summary)
    work()

    chunks = read_csv(editor.download(table="chunks").getvalue())

    assert [(each["kind"], each["matters"]) for each in chunks] == [
        ("changed", ""),
        ("matched", ""),
        ("missed", "True"),
    ]
    assert editor.get("history", summary).text.count("marked an omission") == 1


def test_traces_are_exported_under_refaligns_names(editor, trace):
    [line] = editor.export(table="traces")

    assert line["matched_pairs"][1].keys() >= {"output_text", "reference_text", "similarity"}
    assert line["missed_reference_chunks"][0].keys() >= {"reference_text", "best_similarity"}
    assert line["extra_output_chunks"][0]["output_text"] == texts.INVENTED


def test_the_sources_own_claims_are_listed_beside_it(editor, summary):
    assert "The operator sold 620 tickets." in editor.get("source-claims", summary).text
