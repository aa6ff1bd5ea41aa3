import io
import zipfile
from datetime import date, datetime

import pytest

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.preview import preview
from tests.engine.files.support import brief, workbook_of

HEADER = ["id", "source", "summary"]
MAY = [HEADER, [1, "a", "b"]]
JUNE = [["Report for June"], [], [None, " Article ", "SUMMARY"], [None, "c", "d"], [], [None, "e"]]


@pytest.mark.parametrize(
    ("cell", "number_format", "text"),
    [
        ("007", "General", "007"),
        (7, "000", "007"),
        (7.0, "General", "7"),
        (7, "0.00", "7"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012345, "General", "123456789012345"),
        (date(2024, 2, 1), "dd/mm/yyyy", "2024-02-01"),
        (datetime.fromisoformat("2024-02-01T09:30"), "m/d/yy h:mm", "2024-02-01 09:30:00"),
        ("a_x000D_\nb", "General", "a\nb"),
        ("#N/A", "General", ""),
    ],
)
def test_a_cell_reads_as_a_person_would_type_it(read, cell, number_format, text):
    def style(book):
        book["A"]["A2"].number_format = number_format

    [row] = read(workbook_of(style, A=[HEADER, [cell, "a", "b"]]))

    assert row.id == text


def test_every_sheet_of_summaries_is_read_and_the_others_are_passed_over(read):
    rows = read(workbook_of(Notes=[["Read me first"]], May=MAY, Empty=[], June=JUNE))

    assert brief(rows) == [
        ("1", "a", "b"),
        ("", "c", "d"),
        "Sheet “June”, row 6: the summary is empty",
    ]


def test_a_hidden_sheet_is_read_only_when_it_is_named(read):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    content = workbook_of(hide, May=MAY, Old=[HEADER, [2, "c", "d"]])

    assert brief(read(content)) == [("1", "a", "b")]
    assert brief(read(content, ReadOptions(sheet="old"))) == [("2", "c", "d")]


def test_a_sheet_that_is_nearly_usable_is_not_passed_over_in_silence(saved):
    shown = preview(saved(workbook_of(May=MAY, June=[["id", "memo", "summary"], [2, "c", "d"]])))

    assert shown.question.startswith("In “June”, there is no “source”")
    assert "--sheet" in shown.question
    assert (shown.sheets, shown.columns) == (("May", "June"), ("id", "memo", "summary"))


def test_a_sheet_that_is_absent_is_refused_with_those_that_exist(read):
    with pytest.raises(InputError, match="no sheet “July” among “May”, “June”"):
        read(workbook_of(May=MAY, June=JUNE), ReadOptions(sheet="July"))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)

    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(workbook_of(May=MAY))


def with_sheet(xml):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook_of(May=MAY))) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, xml if name.endswith("sheet1.xml") else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ("<worksheet><row><c><v>" + "x" * 11_000_000, "larger than the limit"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><worksheet>&b;</worksheet>', "damaged workbook"),
        ("<worksheet><sheetData>", "damaged workbook"),
    ],
    ids=["endless", "entities", "cut"],
)
def test_a_sheet_that_cannot_be_read_safely_is_refused(read, xml, message):
    with pytest.raises(InputError, match=message):
        read(with_sheet(xml))
