import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits
from faithreview.engine.files.reader import count_rows, read_rows
from faithreview.engine.files.rows import BadRow
from faithreview.engine.text.canonical import canonical

CAFE = "Café “Süd” charges €4."
seeded = settings(
    max_examples=80,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        count = count_rows(path)
        rows = list(read_rows(path))
        assert len(rows) == count
        return rows

    return read


def brief(rows):
    return [str(r) if isinstance(r, BadRow) else (r.id, r.source.text, r.summary) for r in rows]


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
        "id|ARTICLE|output\n007|Fee: 3,50; cash only.|NA\n",
        '\n{"id": "007", "Source": "Fee: 3,50; cash only.", "summary": "NA"}\r\n\r\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    [row] = read(content, "export.txt")

    assert brief([row]) == [("007", "Fee: 3,50; cash only.", "NA")]
    assert not row.extra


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
        (b"PK\x03\x04", "a workbook"),
        (b'[{"source": "a", "summary": "b"}]', "Save it as JSONL"),
        ("source,summary\nCafé Süd,".encode() + b"\xff\n", "encoding is damaged"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_an_endless_line_is_refused_before_it_is_read_whole(read, monkeypatch):
    monkeypatch.setattr(limits, "ROW_LENGTH", 100)

    with pytest.raises(InputError, match="Line 2 is longer than the limit of 100"):
        read(f"source,summary\n{'x' * 1000},y\n")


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


TEXT = st.text(st.sampled_from("ab ,;|\t\"\n\r'é🚲\\"), max_size=20).map(lambda text: f"x{text}")


@seeded
@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_writes_is_read_back(read, rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("source", "summary"), *rows])

    assert brief(read(file.getvalue())) == [("", *map(canonical, row)) for row in rows]


@seeded
@given(st.sampled_from([b"", b"source,summary\n", b'{"source": "a", ']), st.binary(max_size=60))
def test_any_bytes_give_rows_or_a_refusal(read, start, rest):
    try:
        outcome = read(start + rest)
    except InputError as error:
        outcome = str(error)

    assert outcome


@pytest.mark.parametrize(
    ("cell", "label"),
    [("1.0", True), ("0.0e+00", False), ("1,0", True), ("FALSE", False), ("NA", None)],
)
def test_a_label_may_be_spelled_as_other_programs_do(read, cell, label):
    [row] = read(f"source;summary;label\na;b;{cell}\n")

    assert row.label is label
