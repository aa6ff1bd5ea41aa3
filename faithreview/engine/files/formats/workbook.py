"""Reads XLSX.

openpyxl's parsers are driven one by one, because even its read-only mode holds every text of the
workbook in memory, and something of every row.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS
from openpyxl.xml.functions import fromstring

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits
from faithreview.engine.files.formats import grids
from faithreview.engine.files.formats.tables import Contents, Records, Table
from faithreview.engine.files.formats.workbook_parts import Archive, SharedStrings
from faithreview.engine.files.rows import Record

_PADDED = re.compile("0+")
#: Excel shows 15 digits, and what lies past them is the noise of binary fractions.
_DIGITS = 15
_NO_STYLES = b"<styleSheet><cellXfs/></styleSheet>"


@contextmanager
def opened(path: Path, chosen: Collection[str]) -> Iterator[Contents]:
    with path.open("rb") as file, TemporaryFile() as spool:
        with _refusing_damage():
            tables = list(_Workbook(file, spool).tables(chosen))
        if not tables:
            raise InputError("The workbook has no sheet of cells.")
        yield Contents("XLSX", tables)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    # Between them, zipfile, zlib, the XML parsers and openpyxl raise almost every kind of error.
    except Exception as error:
        raise InputError(
            "The file is a damaged workbook, or an archive of another kind. Save it as XLSX or CSV."
        ) from error


def _package_of(file: IO[bytes], archive: Archive) -> Any:
    """Read the lists of parts and of sheets, and nothing else."""
    reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    reader.archive = archive
    reader.read_manifest()
    reader.read_workbook()
    return reader


class _Workbook:
    def __init__(self, file: IO[bytes], spool: IO[bytes]) -> None:
        self._archive = Archive(file)
        self._reader = _package_of(file, self._archive)
        strings = self._reader.package.find(SHARED_STRINGS)
        self._strings = strings and SharedStrings(self._archive.open(strings.PartName[1:]), spool)
        self._styles = self._read_styles()
        codes = self._styles.custom_formats
        formats = (codes.get(style.numFmtId, "") for style in self._styles.cellXfs.xf)
        #: The width to which each style pads a number with zeros, as `000` makes 7 into 007.
        self._widths = {at: len(code) for at, code in enumerate(formats) if _PADDED.fullmatch(code)}

    def tables(self, chosen: Collection[str]) -> Iterator[Table]:
        for sheet, link in self._reader.parser.find_sheets():
            if link.Type.endswith("/worksheet"):
                header = grids.find_header(self._lines(link.target), chosen)
                records = partial(self._records, link.target, header)
                yield Table(records, sheet.name, header.names, hidden=sheet.state != "visible")

    def _read_styles(self) -> Any:
        has_styles = ARC_STYLE in self._archive.namelist()
        tree: Any = fromstring(self._archive.read(ARC_STYLE) if has_styles else _NO_STYLES)
        return Stylesheet.from_tree(tree)

    def _records(self, part: str, header: grids.Header) -> Records:
        for number, cells in filter(header.is_above, self._lines(part)):
            yield Record(number, header.values(cells))

    def _lines(self, part: str) -> Iterator[grids.Line]:
        with _refusing_damage(), self._archive.open(part) as xml:
            parser = WorkSheetParser(
                xml,
                self._strings,
                data_only=True,
                epoch=self._reader.wb.epoch,
                date_formats=self._styles.date_formats,
                timedelta_formats=self._styles.timedelta_formats,
            )
            for number, cells in parser.parse():
                parser.row_dimensions.clear()
                texts = {cell["column"]: text for cell in cells if (text := self._text(cell))}
                limits.check_columns(width := max(texts, default=0))
                yield number, [texts.get(column, "") for column in range(1, width + 1)]

    def _text(self, cell: dict[str, Any]) -> str:
        """Return a cell as a person would type it. An error such as #N/A is no text."""
        match value := None if cell["data_type"] == "e" else cell["value"]:
            case None:
                return ""
            case str():
                return unescape(value)
            case bool():
                return str(value).upper()
            case int() | float() if value % 1 == 0:
                return str(int(value)).zfill(self._widths.get(cell["style_id"], 0))
            case float():
                return f"{value:.{_DIGITS}g}"
            case datetime() if value.time() == time.min:
                return str(value.date())
            case _:
                return str(value)
