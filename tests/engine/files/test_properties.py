import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from faithreview.engine.errors import InputError
from faithreview.engine.files.formats import json_cursor
from faithreview.engine.files.preview import preview
from faithreview.engine.files.reader import read_rows
from faithreview.engine.files.rows import BadRow
from faithreview.engine.files.writers import FORMATS, Layout
from faithreview.engine.text.canonical import canonical
from tests.engine.files.support import brief, csv_of, jsonl_of

seeded = settings(
    max_examples=50,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
FIELDS = ("id", "source", "summary")
TEXT = st.builds(
    "{}x{}".format,
    st.sampled_from(["", "=", "-", "+", "@", "\t", "＝", '"', "0"]),
    st.text("ab ,;|\t\"\n\r'é🚲\\<&{]\x0b\u2028", max_size=20),
)
ROWS = st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=4)
KEYS = st.sampled_from(
    [*FIELDS, "input", "output", "traceId", "data", "columns", "0", "a\0", "label"]
)
VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


def records(rows):
    return [dict(zip(FIELDS, row, strict=True)) for row in rows]


def stored(rows):
    return [tuple(map(canonical, row)) for row in rows]


@seeded
@given(ROWS, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_whatever_a_csv_writer_writes_is_read_back(read, rows, delimiter, encoding):
    content = csv_of(FIELDS, *rows, delimiter=delimiter).encode(encoding)

    assert brief(read(content)) == stored(rows)


@pytest.mark.parametrize("format_", FORMATS)
@seeded
@given(ROWS)
def test_whatever_our_writers_write_is_read_back(read, format_, rows):
    content = b"".join(FORMATS[format_].write(Layout(FIELDS), records(rows)))

    assert brief(read(content)) == stored(rows)


@seeded
@given(ROWS, st.integers(1, 40), st.sampled_from([None, 1]), st.floats())
def test_json_reads_alike_wherever_its_blocks_end(read, monkeypatch, rows, block, indent, number):
    monkeypatch.setattr(json_cursor, "_BLOCK", block)
    content = json.dumps({"mean": number, "rows": records(rows), "n": -1.5e30}, indent=indent)

    assert brief(read(content)) == stored(rows)


@seeded
@given(st.lists(st.dictionaries(KEYS, VALUES), max_size=4), st.integers(0, 5))
def test_resuming_gives_the_rest_of_the_same_rows(saved, others, after):
    path = saved(jsonl_of(*[{"source": "a", "summary": "b"}] * 2, *others))

    assert list(read_rows(path, after=after)) == list(read_rows(path))[after:]


@seeded
@given(
    VALUES.map(json.dumps)
    | st.builds(
        bytes.__add__,
        st.sampled_from([b"", b"source,summary\n", b'{"source": "a", ', b"[[", b"PK\x03\x04"]),
        st.binary(max_size=60),
    )
)
def test_any_file_gives_a_refusal_or_rows_that_can_be_stored(read, saved, content):
    try:
        preview(saved(content))
        kept = [row.values if isinstance(row, BadRow) else row.own_columns for row in read(content)]
    except InputError as error:
        kept = [str(error)]

    assert kept
    assert b"\\u0000" not in json.dumps(kept, allow_nan=False, ensure_ascii=False).encode()
