import json

import pytest

from faithreview.engine.errors import InputError
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.parsing import pair, parse_values
from faithreview.engine.files.preview import preview
from faithreview.engine.text.documents import Document
from tests.engine.files.support import SECOND, SOURCE, SUMMARY, brief, csv_of, jsonl_of, parts


def mapped(*maps, **others):
    return ReadOptions.parse(maps, **others)


@pytest.mark.parametrize(
    ("headers", "systems"),
    [
        (["summary_gpt", "summary_t5"], ["gpt", "t5"]),
        (["GPT-4 Summary", "Summary (B)"], ["GPT-4", "B"]),
        (["bartSummary", "summary2"], ["bart", "2"]),
    ],
)
def test_each_summary_column_makes_a_row_named_for_its_system(read, headers, systems):
    header = ["id", "article", *headers, "summary_length", "summary notes", "label"]

    rows = read(csv_of(header, ["7", SOURCE, "It runs.", "It sank.", "12", "Too short", "1"]))

    assert brief(rows) == [("7", SOURCE, "It runs."), ("7", SOURCE, "It sank.")]
    assert [row.system for row in rows] == systems
    assert [row.place for row in rows] == [f"Row 2, column “{name}”" for name in headers]
    assert [row.label for row in rows] == [None, None]
    assert rows[0].own_columns == {
        "summary_length": "12",
        "summary notes": "Too short",
        "label": "1",
    }


def test_one_missing_summary_does_not_take_its_neighbour_with_it(read):
    rows = read("source,summary_a,summary_b\nx,One a,One b\ny,,Two b\n")

    assert brief(rows[2:]) == [
        "Row 3, column “summary_a”: the summary is empty",
        ("", "y", "Two b"),
    ]


@pytest.mark.parametrize(
    ("header", "cells", "question"),
    [
        ("source,gpt,claude", [SOURCE, SUMMARY, SUMMARY], "no “summary” among “source”, “gpt”"),
        ("source,summary,gpt_summary", [SOURCE, SUMMARY, SUMMARY], "each be the summary"),
        ("source,summary,summary", [SOURCE, SUMMARY, SUMMARY], "each be the summary"),
        ("source,output,claim", [SOURCE, SUMMARY, SUMMARY], "“output”, “claim” could each"),
        ("source,response,human_summary", [SOURCE, SUMMARY, SUMMARY], "each be the summary"),
        ("source,article,summary", ["Daily Post", SOURCE, SUMMARY], "each be the source"),
    ],
)
def test_unclear_columns_raise_a_question_that_says_how_to_answer(read, header, cells, question):
    with pytest.raises(InputError, match=f"{question}.*--map s\\w+=COLUMN"):
        read(csv_of(header.split(","), cells))


def test_chosen_columns_make_rows_and_parts(read):
    content = csv_of(["Memo", "Annex", "gpt", "t5"], [SOURCE, SECOND, "It runs.", "It sank."])

    rows = read(content, mapped("source=memo", "source=Annex", "summary=gpt", "summary=t5"))

    assert [(row.system, row.summary) for row in rows] == [("gpt", "It runs."), ("t5", "It sank.")]
    assert parts(rows[0].source) == [SOURCE, SECOND]
    assert [part.name for part in rows[0].source.parts] == ["Memo", "Annex"]


def test_a_choice_overrides_detection_for_its_own_field_only(read):
    [row] = read("id,doc,summary,fixed,label\n7,a,b,c,sports\n", mapped("summary=fixed", "label="))

    assert brief([row]) == [("7", "a", "c")]
    assert row.own_columns == {"summary": "b", "label": "sports"}


def test_a_chosen_column_that_is_absent_is_refused_with_those_that_exist(read):
    with pytest.raises(InputError, match="no column “gist” among “source”, “summary”"):
        read("source,summary\na,b\n", mapped("summary=gist"))


def test_the_given_system_is_for_rows_that_name_none(read):
    rows = read("source,summary,system\na,b,t5\nc,d,\n", mapped(system="gpt"))

    assert [row.system for row in rows] == ["t5", "gpt"]


def test_a_path_reaches_into_objects_and_lists(read):
    record = {"in": {"body": "a", "lang": "en"}, "choices": [{"message": {"content": "b"}}]}

    [row] = read(jsonl_of(record), mapped("source=in.body", "summary=choices.0.message.content"))

    assert brief([row]) == [("", "a", "b")]
    assert row.own_columns["in"] == {"lang": "en"}


def test_a_row_without_its_context_is_not_checked_against_its_question(read):
    asked = {"input": "When does it run?", "actual_output": SUMMARY}

    _, bad = read(jsonl_of(asked | {"retrieval_context": [SOURCE]}, asked))

    assert bad.cause == "the source is empty"


@pytest.mark.parametrize("name", ["source", "context"])
def test_an_empty_source_column_does_not_give_way_to_a_question(read, name):
    rows = read(f"{name},input,output\n,When does it run?,At nine.\n")

    assert brief(rows) == ["Row 2: the source is empty"]


def test_a_key_that_first_appears_late_is_still_understood(read):
    early = {"source": "a", "summary": "b"}

    rows = read(jsonl_of(*[early] * 150, early | {"reference": "c"}))

    assert rows[-1].reference.text == "c"


@pytest.mark.parametrize(
    "cell", ['["a", "b"]', "['a', \"b\"]", "['a'\n 'b']", '[{"text": "a"}, "b"]']
)
def test_a_list_in_a_cell_is_a_source_in_parts(read, cell):
    [row] = read(csv_of(["source", "summary"], [cell, "c"]))

    assert parts(row.source) == ["a", "b"]


@pytest.mark.parametrize("cell", ["[Music] Hello. [Applause]", "[1, 2]", '{"open": "9:00"}'])
def test_a_source_that_only_looks_like_a_list_stays_as_it_is(read, cell):
    assert brief(read(csv_of(["source", "summary"], [cell, "c"]))) == [("", cell, "c")]


def test_options_survive_being_stored_as_json():
    options = mapped("Summary = a=b", "summary=c", "label=", system="gpt", sheet="B")

    assert options.columns == {"summary": ("a=b", "c"), "label": ()}
    assert ReadOptions.from_dict(json.loads(json.dumps(options.as_dict()))) == options


@pytest.mark.parametrize(
    ("maps", "message"),
    [(["gist"], "not FIELD=COLUMN"), (["gist=a"], "not a field"), (["id=a", "id=b"], "Only one")],
)
def test_a_mapping_that_makes_no_sense_is_refused(maps, message):
    with pytest.raises(InputError, match=message):
        ReadOptions.parse(maps)


def test_a_preview_shows_the_mapping_and_the_first_rows(saved):
    shown = preview(saved("Nr\tARTICLE\tsumm\n\ta\tb\n2\tc\t\n3\te\tf\n"), rows=2)

    assert (shown.format, shown.layout, shown.sheets, shown.question) == ("TSV", "", (), "")
    assert shown.samples == {"Nr": "2", "ARTICLE": "a", "summ": "b"}
    assert (shown.mapping["source"], shown.mapping["id"]) == (("ARTICLE",), ())
    assert brief(shown.rows) == [("", "a", "b"), "Row 3: the summary is empty"]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("Bericht vom Mai\nQuelle;Kurzfassung\nEins, zwei, drei;Vier\n", ("Quelle", "Kurzfassung")),
        (csv_of([SOURCE, SUMMARY], [SECOND, SUMMARY]), ("column 1", "column 2")),
        (jsonl_of({"a": {"b": "c"}, "d": 1}), ("d", "a.b")),
    ],
)
def test_a_preview_offers_the_columns_when_it_knows_none(saved, content, columns):
    shown = preview(saved(content))

    assert (shown.columns, shown.rows) == (columns, ())
    assert shown.question.startswith("There is no “summary” among")


def test_a_file_without_a_header_keeps_its_first_row(read):
    rows = read(csv_of([SOURCE, SUMMARY]), mapped("source=column 1", "summary=column 2"))

    assert brief(rows) == [("", SOURCE, SUMMARY)]


def test_a_preview_does_not_read_to_the_end(saved):
    path = saved("source,summary\n" + "Café,b\n" * 200 + "x" * 11_000_000)

    assert brief(preview(path, rows=1).rows) == [("", "Café", "b")]


def test_one_object_gives_a_row_for_each_of_its_summaries():
    rows = parse_values({"contexts": ["a", "b"], "summary_x": "It runs.", "summary_y": "It sank."})

    assert [(row.ordinal, row.system, parts(row.source)) for row in rows] == [
        (1, "x", ["a", "b"]),
        (2, "y", ["a", "b"]),
    ]


def test_an_unusable_object_is_refused_in_a_sentence():
    with pytest.raises(InputError, match=r"^The summary is empty\.$"):
        parse_values({"source": "a", "summary": " "})


def test_a_pair_uses_documents_as_they_are():
    source, reference = Document.joined([("a.pdf", SOURCE), ("b.pdf", SECOND)]), Document("c")

    row = pair(source, Document(SUMMARY), reference=reference, title="Ferry")

    assert row.source is source
    assert row.reference is reference
    assert (row.summary, row.title, row.own_columns) == (SUMMARY, "Ferry", {})
