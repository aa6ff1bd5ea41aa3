import json

import pytest

from faithreview.engine.errors import InputError
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.reader import read_records, read_rows
from faithreview.engine.files.rows import BadRow
from faithreview.engine.files.writers import FORMATS, Layout
from tests.engine.files.support import brief, csv_of, jsonl_of, workbook_of

CAFE = "Café “Süd” charges €4."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_usual_encoding_gives_the_same_text(read, encoding):
    content = f"id,source,summary\n1,{CAFE},Coffee.\n".encode(encoding)

    assert brief(read(content)) == [("1", CAFE, "Coffee.")]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeffid;source;summary\r\n007;"Fee: 3,50; cash only.";NA\r\n',
        'sep=;\nid;source;summary\n007;"Fee: 3,50; cash only.";NA\n',
        "id\tsource\tsummary\r007\tFee: 3,50; cash only.\tNA",
        'Export of May\n\n ID ,Source Text, SUMMARY ,\n007, "Fee: 3,50; cash only.",NA,\n,,,\n\n',
        "Source:|Post|Title:|Fees|Model:|t5\nid|source|summary\n007|Fee: 3,50; cash only.|NA\n",
        "id|ARTICLE|output\n007|Fee: 3,50; cash only.|NA\n",
        '\n{"id": "007", "Source": "Fee: 3,50; cash only.", "summary": "NA"}\r\n\r\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    [row] = read(content)

    assert brief([row]) == [("007", "Fee: 3,50; cash only.", "NA")]
    assert not row.own_columns


def test_a_very_long_source_does_not_stop_the_rows_around_it(read):
    rows = read(f"source,summary\na,b\n{'word ' * 40_000},b\nc,d\n")

    assert [len(row.source.text) for row in rows] == [1, 199_999, 1]


def test_an_unclosed_quotation_mark_spoils_only_its_own_row(read):
    rows = read('id,source,summary\n1,"never closed,a\n2,b,c\n3,"d, e",f\n')

    assert brief(rows) == [
        "Row 2: a quotation mark is not closed, or not doubled inside a cell",
        ("2", "b", "c"),
        ("3", "d, e", "f"),
    ]


def test_a_stray_delimiter_is_not_read_as_a_shorter_summary(read):
    [bad] = read("source,summary\nFees rose.,Fees rose, they said.\n")

    assert bad.cause.startswith("it has 3 cells under 2 headers")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"source": ""}, "the source is empty"),
        ({"source": ["", " "]}, "the source is empty"),
        ({"summary": None}, "the summary is empty"),
        ({"summary": float("nan")}, "the summary is empty"),
        ({"summary": {"text": "x"}}, "the summary is a list or an object"),
        ({"label": "sports"}, "the label “sports” is neither 1"),
        ({"sentences": "One."}, "the sentences are not a list"),
        ({"sentences": ["Not in it."]}, "not in the summary"),
        ({"sentences": [{"label": 1}]}, "has no “text”"),
        ({"system": "x" * 501}, "the limit is 500"),
        ({"summary": "Go on. " * 2001}, "the limit is 2,000"),
        ({"meta": json.loads("[" * 60 + "]" * 60)}, "nested more than 50 deep"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(read, fields, cause):
    good = {"id": 7, "source": "A source.", "summary": "One. Two."}

    bad, kept = read(f"{json.dumps(good | fields)}\n{json.dumps(good)}\n")

    assert str(bad).startswith("Row 1 (id 7): ")
    assert cause in bad.cause
    assert kept.summary == "One. Two."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n \n", "The file is empty."),
        (b"source,summary\n", "The file has no rows."),
        (b"id,summary\n1,x\n", "no “source” or “reference” among “id”, “summary”"),
        (b"doc,article,summary\na,b,c\n", "“doc”, “article” could each be the source"),
        (b"%PDF-1.7", "The file is a PDF"),
        (b"PK\x03\x04", "a damaged workbook"),
        (b"[]", "The file has no rows."),
        (b"\xd0\xcf\x11\xe0", "old or has a password"),
        (b"source,summary" + b",x" * 2000, "more columns than the limit of 2,000"),
        ("source,summary\nCafé Süd,".encode() + b"\xff\n", "encoding is damaged"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("cell", ["['Ames left', 'Boyd won']", '["Ames left", "Boyd won"]'])
def test_a_table_can_give_the_sentences_as_a_list(read, cell):
    quoted = cell.replace('"', '""')

    [row] = read(f'source,summary,sentences\nx,Ames left Boyd won,"{quoted}"\n')

    assert [(each.text, each.start) for each in row.sentences] == [
        ("Ames left", 0),
        ("Boyd won", 10),
    ]


def test_words_that_the_given_sentences_leave_out_are_checked_too(read):
    fields = {
        "source": "x",
        "summary": "One here. Two here.",
        "sentences": [{"text": "Two here.", "label": 0}],
    }

    [row] = read(json.dumps(fields))

    assert [each.text for each in row.sentences] == ["One here.", "Two here."]
    assert row.sentence_labels == (None, False)


@pytest.mark.parametrize(
    ("cell", "label"),
    [("1.0", True), ("0.0e+00", False), ("1,0", True), ("FALSE", False), ("NA", None)],
)
def test_a_label_may_be_spelled_as_other_programs_do(read, cell, label):
    [row] = read(f"source;summary;label\na;b;{cell}\n")

    assert row.label is label


def test_excels_unicode_text_is_read_as_a_table(read):
    content = f"id\tsource\tsummary\r\n007\t{CAFE}\tCoffee.\r\n".encode("utf-16")

    assert brief(read(content)) == [("007", CAFE, "Coffee.")]


def test_a_nul_reaches_neither_a_row_nor_a_rejection(read):
    good, bad = read("source,summary,no\0te\nA\0B,C,D\0\n,E\0,F\n")

    assert (good.source.text, good.own_columns) == ("AB", {"note": "D"})
    assert bad.values == {"source": "", "summary": "E", "note": "F"}


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    rows = read('"Export,\nMay"\n\nsource,summary\n"a\nb",c\n\nd,e\n')

    assert [(row.ordinal, row.number, row.place) for row in rows] == [
        (1, 4, "Row 4"),
        (2, 6, "Row 6"),
    ]


def test_files_joined_end_to_end_lose_their_repeated_header(read):
    rows = read("\ufeffsource,summary\na,b\n\ufeffsource,summary\nc,d\n")

    assert brief(rows) == [("", "a", "b"), ("", "c", "d")]


def test_tabs_without_quoting_may_open_a_cell_with_a_quotation(read):
    rows = read('source\tsummary\n"No," she said.\tShe refused.\n')

    assert brief(rows) == [("", '"No," she said.', "She refused.")]


def test_a_file_of_nothing_but_open_quotations_is_refused(read):
    with pytest.raises(InputError, match="Too many quotation marks"):
        read("source,summary\n" + "a,b\n" * 40 + 'a","b\n' * 5000)


def test_reading_resumes_in_the_middle_of_a_record(saved):
    path = saved("source,summary_a,summary_b\nx,One a,One b\ny,Two a,Two b\n")

    rows = read_rows(path, after=3)

    assert [(row.ordinal, row.summary) for row in rows] == [(4, "Two b")]


def test_records_are_read_under_their_own_names_without_a_mapping(saved):
    votes = {"sentences": [{"text": "One.", "votes": [1, 0]}]}

    good, bad = read_records(saved(jsonl_of(votes) + "{oops\n"))

    assert good.values == votes
    assert (bad.ordinal, bad.values) == (2, {"unreadable": "{oops"})


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (csv_of(["id", "doc", "gist"], ["007", "- Fees rose.", ""]), {"summary": ("gist",)}),
        (workbook_of(A=[["id", "doc", "gist"], ["007", "- Fees rose."]]), {"summary": ("gist",)}),
        (
            jsonl_of({"id": "007", "vars": {"context": "- Fees rose."}, "gist": ""}),
            {"summary": ("gist",)},
        ),
    ],
    ids=["csv", "xlsx", "nested"],
)
def test_rejected_rows_can_be_mended_and_sent_again(read, content, columns, format_):
    [bad] = read(content, ReadOptions(columns))
    mended = {**bad.values, "gist": "Fees rose.", "rejected_because": bad.cause}

    [row] = read(
        b"".join(FORMATS[format_].write(Layout(list(mended)), [mended])), ReadOptions(columns)
    )

    assert brief([row]) == [("007", "- Fees rose.", "Fees rose.")]
    assert "rejected_because" not in row.own_columns


def test_a_broken_line_keeps_its_words_for_mending(read):
    too_wide, unclosed = read('source,summary\na,b, c\nd,"e\n')

    assert too_wide.values == {"source": "a", "summary": "b,c"}
    assert unclosed.values == {"source": "d", "summary": '"e'}


def test_the_commas_of_a_long_source_are_not_taken_for_columns(read):
    [row] = read(f"source\tsummary\n{'a, ' * 3000}\tb\n")

    assert (row.source.text.count(","), row.summary) == (3000, "b")


def test_records_may_call_their_texts_by_different_names(tmp_path):
    records = [
        {"source": "One ran.", "summary": "One.", "answer": "Not the summary."},
        {"text": "Two ran.", "output": "Two."},
        {"source": "Three ran.", "answer": "Not the summary either."},
    ]
    (path := tmp_path / "joined.jsonl").write_text("\n".join(map(json.dumps, records)))

    one, two, three = read_rows(path)

    assert [(row.source.text, row.summary) for row in (one, two)] == [
        ("One ran.", "One."),
        ("Two ran.", "Two."),
    ]
    assert isinstance(three, BadRow)
