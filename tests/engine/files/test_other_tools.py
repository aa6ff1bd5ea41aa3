"""Each fixture has the names and the nesting that its tool writes, around texts of our own."""

import json

import pytest

from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.preview import preview
from faithreview.engine.files.writers import FORMATS, Layout
from tests.engine.files.support import (
    REFERENCE,
    SECOND,
    SOURCE,
    SUMMARY,
    brief,
    csv_of,
    csv_of_records,
    json_of,
    jsonl_of,
    parts,
)

ASKED = "When does the ferry run?"
TWO = [SOURCE, SECOND]
TRACE = {"id": "t1", "timestamp": "2026-05-01T09:00:00Z", "name": "digest", "sessionId": None}
PROMPTFOO = {
    "id": "4f1c",
    "provider": {"id": "openai:gpt", "label": ""},
    "prompt": {"raw": f"Sum up: {SOURCE}", "label": "Sum up: {{article}}"},
    "testCase": {"description": "Ferry", "vars": {"article": SOURCE}},
    "vars": {"article": SOURCE},
    "response": {"output": SUMMARY, "tokenUsage": {"total": 9}},
    "gradingResult": {"pass": True, "componentResults": [{"pass": True}]},
}
GOLDEN = {"input": ASKED, "actual_output": SUMMARY, "expected_output": REFERENCE, "context": None}

# The tool, a record, and what the row should have besides SUMMARY and a source of SOURCE.
RECORDS = [
    (
        "RAGAS",
        {
            "user_input": ASKED,
            "retrieved_contexts": TWO,
            "reference_contexts": [ASKED],
            "response": SUMMARY,
            "reference": REFERENCE,
            "faithfulness": float("nan"),
        },
        {"source": TWO, "reference": REFERENCE},
    ),
    (
        "RAGAS",
        {"question": ASKED, "contexts": TWO, "answer": SUMMARY, "ground_truth": REFERENCE},
        {"source": TWO, "reference": REFERENCE},
    ),
    ("DeepEval", GOLDEN | {"retrieval_context": TWO}, {"source": TWO, "reference": REFERENCE}),
    (
        "DeepEval",
        GOLDEN | {"retrieval_context": "|".join(TWO), "context": ASKED},
        {"source": TWO, "reference": REFERENCE},
    ),
    ("DeepEval", GOLDEN | {"input": SOURCE, "retrieval_context": None}, {"reference": REFERENCE}),
    ("DeepEval", {"input": ASKED, "actualOutput": SUMMARY, "retrievalContext": [SOURCE]}, {}),
    (
        "nexa-gauge",
        {
            "case_id": "c1",
            "question": ASKED,
            "generation": SUMMARY,
            "context": TWO,
            "reference": REFERENCE,
        },
        {"id": "c1", "source": TWO, "reference": REFERENCE},
    ),
    (
        "nexa-gauge",
        {"case_id": "c1", "input": ASKED, "output": SUMMARY, "reference": REFERENCE},
        {"id": "c1", "source": None, "reference": REFERENCE},
    ),
    ("promptfoo", PROMPTFOO, {"id": "4f1c", "system": "openai:gpt"}),
    (
        "promptfoo",
        PROMPTFOO
        | {"vars": {"query": ASKED, "context": TWO}, "provider": {"id": "x", "label": "Small"}},
        {"id": "4f1c", "source": TWO, "system": "Small"},
    ),
    (
        "Langfuse",
        TRACE | {"input": SOURCE, "output": SUMMARY, "metadata": {"source": "web app"}},
        {"id": "t1"},
    ),
    (
        "Langfuse",
        TRACE | {"input": {"question": ASKED, "context": TWO}, "output": {"answer": SUMMARY}},
        {"id": "t1", "source": TWO},
    ),
    (
        "Langfuse",
        TRACE | {"input": {"args": [], "kwargs": {"document": SOURCE}}, "output": SUMMARY},
        {"id": "t1"},
    ),
    (
        "Langfuse",
        {
            "id": "o1",
            "traceId": "t1",
            "type": "GENERATION",
            "model": "gpt",
            "input": [
                {"role": "system", "content": SOURCE},
                {"role": "assistant", "content": "Ready."},
                {"role": "user", "content": [{"type": "text", "text": SECOND}]},
            ],
            "output": {"role": "assistant", "content": SUMMARY},
        },
        {"id": "o1", "source": TWO, "system": "gpt"},
    ),
    (
        "Langfuse",
        {"id": "i1", "input": {"text": SOURCE}, "expectedOutput": SUMMARY, "sourceTraceId": None},
        {"id": "i1"},
    ),
    (
        "Label Studio",
        {
            "id": 3,
            "data": {"text": SOURCE, "summary": SUMMARY, "label": 0},
            "annotations": [{"id": 1, "result": []}],
            "predictions": [],
        },
        {"id": "3", "label": False},
    ),
    (
        "Label Studio",
        {
            "text": SOURCE,
            "summary": SUMMARY,
            "id": 3,
            "label": [{"start": 0, "end": 3, "labels": ["Error"]}],
            "annotator": 1,
            "annotation_id": 5,
            "lead_time": 4.2,
        },
        {"id": "3"},
    ),
    ("", {"id": 3, "data": {"text": SOURCE, "summary": SUMMARY}}, {"id": "3"}),
    ("", {"dataset": "X", "doc": SOURCE, "claim": SUMMARY, "label": 1}, {"label": True}),
    (
        "",
        {"id": 9, "doc": SOURCE, "summ": SUMMARY, "model_name": "bart"},
        {"id": "9", "system": "bart"},
    ),
    (
        "SummEdits",
        {
            "doc": SOURCE,
            "summary": SUMMARY,
            "label": 0,
            "original_summary": REFERENCE,
            "edit_types": ["negation"],
        },
        {"label": False, "reference": REFERENCE},
    ),
]


def essence(row):
    return {
        "id": row.id,
        "source": row.source and parts(row.source),
        "summary": row.summary,
        "reference": row.reference and row.reference.text,
        "system": row.system,
        "label": row.label,
    }


USUAL = {
    "id": "",
    "source": [SOURCE],
    "summary": SUMMARY,
    "reference": None,
    "system": "",
    "label": None,
}


@pytest.mark.parametrize("write", [json_of, jsonl_of, csv_of_records])
@pytest.mark.parametrize(("tool", "record", "expected"), RECORDS, ids=[r[0] for r in RECORDS])
def test_another_tools_file_is_read_unchanged(saved, write, tool, record, expected):
    path = saved(write(record, record))

    shown = preview(path)

    assert (shown.layout, shown.question) == (tool, "")
    assert list(map(essence, shown.rows)) == [USUAL | expected] * 2
    assert preview(path, ReadOptions(shown.mapping)).rows == shown.rows


@pytest.mark.parametrize(
    "document",
    [
        {
            "evalId": "e1",
            "results": {
                "version": 3,
                "prompts": [{"raw": "Sum up", "label": "Sum up", "provider": "x"}],
                "results": [PROMPTFOO],
            },
            "config": {"tests": [{"vars": {"article": SOURCE}}]},
        },
        {"data": [TRACE | {"input": SOURCE, "output": SUMMARY}], "meta": {"page": 1}},
        {"testCases": [{"input": SOURCE, "actualOutput": SUMMARY}], "conversationalTestCases": []},
        {"question": [ASKED], "answer": [SUMMARY], "contexts": [[SOURCE]]},
    ],
    ids=["promptfoo", "Langfuse", "DeepEval", "RAGAS"],
)
def test_the_rows_are_found_within_a_tools_whole_report(read, document):
    [row] = read(json.dumps(document, indent=2))

    assert (row.source.text, row.summary, row.place) == (SOURCE, SUMMARY, "Row 1")


def test_promptfoos_table_gives_a_row_for_each_provider(read):
    grading = ["Status", "Score", "Named Scores", "Grader Reason", "Comment"]
    graded = ["PASS", "1.00", "", "All assertions passed", ""]
    prompt = "Sum this up.\n\n{{article}}"

    rows = read(
        csv_of(
            ["Description", "article", f"[a:gpt] {prompt}", *grading, f"[b:t5] {prompt}", *grading],
            ["Ferry", SOURCE, "It runs.", *graded, "It sank.", *graded],
        )
    )

    assert [(row.title, row.system, row.source.text, row.summary) for row in rows] == [
        ("Ferry", "a:gpt", SOURCE, "It runs."),
        ("Ferry", "b:t5", SOURCE, "It sank."),
    ]


@pytest.mark.parametrize("write", [json_of, csv_of_records])
def test_traces_of_different_shapes_share_a_file(read, write):
    rows = read(
        write(
            TRACE | {"input": SOURCE, "output": SUMMARY},
            TRACE | {"input": {"context": SECOND}, "output": {"answer": "It is cheap."}},
            TRACE | {"input": SOURCE, "output": None},
        )
    )

    assert brief(rows) == [
        ("t1", SOURCE, SUMMARY),
        ("t1", SECOND, "It is cheap."),
        f"{rows[2].place} (id t1): the summary is empty",
    ]


@pytest.mark.parametrize("format_", FORMATS)
def test_our_own_export_is_read_as_the_summaries_that_it_came_from(read, format_):
    first = {
        "summary_id": "007",
        "summary_key": "k",
        "system": "gpt",
        "sentence": "- Sales fell 5%",
        "model": "the checker",
        "label": 1,
        "summary_label": 0,
        "against": "source",
        "summary": "- Sales fell 5%\n- Fees rose",
        "source": "=2+3",
        "desk": "north",
    }
    other = {"summary_key": "k2", "against": "reference", "system": None}
    records = [first, first | {"sentence": "- Fees rose", "label": 0}, first | other]

    rows = read(b"".join(FORMATS[format_].write(Layout(list(first)), records)))

    same = USUAL | {"id": "007", "summary": first["summary"], "label": False}
    assert list(map(essence, rows)) == [
        same | {"source": ["=2+3"], "system": "gpt"},
        same | {"source": None, "reference": "=2+3"},
    ]
    assert (rows[0].own_columns, rows[0].sentence_labels) == ({"desk": "north"}, (True, False))


def text_part(text):
    return {"type": "text", "text": text}


def langchain(kind, content):
    return {"lc": 1, "id": ["langchain", "schema", kind], "kwargs": {"content": content}}


@pytest.mark.parametrize("write", [json_of, csv_of_records])
@pytest.mark.parametrize(
    "output",
    [
        [SUMMARY],
        [text_part(SUMMARY)],
        [text_part("The ferry will "), text_part("run at night"), text_part(".")],
        [{"type": "thinking", "thinking": "Hm."}, text_part(SUMMARY), {"type": "tool_use"}],
        {"role": "assistant", "content": [text_part(SUMMARY)]},
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": SUMMARY}]},
        [{"role": "assistant", "parts": [{"type": "text", "content": SUMMARY}]}],
        [{"type": "message", "role": "assistant", "content": [text_part(SUMMARY)]}],
        {"choices": [{"message": {"role": "assistant", "content": SUMMARY}}]},
        {"messages": [{"type": t, "content": c} for t, c in [("human", ASKED), ("ai", SUMMARY)]]},
        langchain("AIMessage", SUMMARY),
        json.dumps(SUMMARY),
        json.dumps(json.dumps([text_part(SUMMARY)])),
        json.dumps(json.dumps({"answer": SUMMARY})),
    ],
)
def test_an_output_is_read_as_its_text(read, write, output):
    [row] = read(write(TRACE | {"input": SOURCE, "output": output}))

    assert row.summary == SUMMARY


@pytest.mark.parametrize("write", [json_of, csv_of_records])
@pytest.mark.parametrize("output", [[{"name": "search", "args": {}}], [{"type": "tool_use"}]])
def test_an_output_without_words_is_rejected_and_not_checked_as_json(read, write, output):
    [bad] = read(write(TRACE | {"input": SOURCE, "output": output}))

    assert bad.cause.startswith("the summary is")


@pytest.mark.parametrize("spell", [list, json.dumps, repr], ids=["list", "JSON", "Python"])
@pytest.mark.parametrize(
    "turn",
    [
        {"role": "assistant", "content": [text_part(SUMMARY)]},
        {"role": "ai", "content": SUMMARY},
        {"type": "ai", "content": SUMMARY},
        {"type": "ai", "data": {"content": SUMMARY}},
        {"role": "model", "parts": [{"text": SUMMARY}]},
        langchain("AIMessage", SUMMARY),
        ["ai", SUMMARY],
    ],
)
def test_an_assistants_turn_never_becomes_the_source(read, spell, turn):
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    asked = {"role": "user", "content": [text_part(SOURCE), picture]}

    both, alone = read(
        jsonl_of(*({"source": spell(turns), "summary": "b"} for turns in ([asked, turn], [turn])))
    )

    assert (both.source.text, alone.cause) == (SOURCE, "the source is empty")


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        ([json.dumps("Café\nopens."), "It opens."], ["Café\nopens.", "It opens."]),
        ([json.dumps(SOURCE), json.dumps(SUMMARY)], [SOURCE, SUMMARY]),
        ([SOURCE, '"We sail at nine."'], [SOURCE, '"We sail at nine."']),
    ],
    ids=["escapes", "both", "a quotation"],
)
def test_a_cell_that_holds_a_json_string_is_decoded(read, cells, texts):
    [row] = read(csv_of(["source", "summary"], cells))

    assert [row.source.text, row.summary] == texts


@pytest.mark.parametrize("write", [json_of, csv_of_records])
def test_promptfoos_errors_are_rejected_but_its_failed_assertions_are_not(read, write):
    failed = PROMPTFOO | {"failureReason": 1, "error": "Expected output to contain “pier”"}
    broken = PROMPTFOO | {"response": None, "failureReason": 2, "error": "API error: 429"}

    good, bad = read(write(failed, broken))
    [alone] = read(write(broken))

    assert good.summary == SUMMARY
    assert bad.cause == alone.cause == "promptfoo got an error: API error: 429"


@pytest.mark.parametrize(
    ("grading", "failed", "broken"),
    [
        (["Status", "Score", "Grader Reason"], [SUMMARY, "FAIL", 0, "No"], ["429", "ERROR", 0, ""]),
        ([], [f"[FAIL] Expected “pier”\n---\n{SUMMARY}"], ["[ERROR] 429"]),
    ],
    ids=["now", "earlier"],
)
def test_an_error_in_promptfoos_table_is_not_read_as_an_output(read, grading, failed, broken):
    header = ["article", "[a] Sum up", *grading, "[b] Sum up", *grading]

    good, bad = read(csv_of(header, [SOURCE, *failed, *broken]))

    assert (good.summary, bad.cause) == (SUMMARY, "promptfoo got an error: 429")


def test_promptfoos_prompts_stay_separate_systems(read):
    labels = ["Brief", "Sum up. " * 20 + "Be brief.", "Sum up. " * 20 + "Be full."]
    named = PROMPTFOO | {"provider": {"id": "t5", "label": "Small"}, "prompt": {"label": "Brief"}}

    rows = read(jsonl_of(*(PROMPTFOO | {"prompt": {"label": each}} for each in labels), named))

    assert len({row.system for row in rows}) == 4
    assert (rows[0].system, rows[-1].system) == ("[openai:gpt] Brief", "[Small] Brief")


@pytest.mark.parametrize("write", [json_of, csv_of_records])
@pytest.mark.parametrize("others", [{}, {"retrieved_contexts": None}])
def test_ragas_reference_contexts_are_the_source_where_none_were_retrieved(read, write, others):
    [row] = read(write({"reference_contexts": TWO, "response": SUMMARY} | others))

    assert parts(row.source) == TWO


@pytest.mark.parametrize(
    ("record", "question"),
    [
        ({"source": SOURCE, "summary": SUMMARY, "Question": ASKED}, ASKED),
        ({"source": SOURCE, "summary": SUMMARY, "question": {"odd": 1}}, ""),
        ({"user_input": ASKED, "retrieved_contexts": TWO, "response": SUMMARY}, ASKED),
        (GOLDEN | {"retrieval_context": TWO}, ASKED),
        (GOLDEN | {"input": SOURCE}, ""),
        ({"case_id": 1, "input": ASKED, "output": SUMMARY, "context": SOURCE}, ASKED),
        (PROMPTFOO | {"vars": {"query": ASKED, "context": TWO}}, ASKED),
        (TRACE | {"input": {"question": ASKED, "context": TWO}, "output": SUMMARY}, ASKED),
    ],
)
def test_a_rows_question_is_read(read, record, question):
    [row] = read(jsonl_of(record))

    assert row.question == question
