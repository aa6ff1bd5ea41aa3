"""Opens a text file in whichever encoding it was saved."""

import codecs
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits

_BLOCK = 1024**2
# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, a Word document or a ZIP archive",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "a Parquet file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def open_text(path: Path) -> TextIO:
    """Open `path` with its line ends untouched, or raise InputError if it is not text."""
    try:
        limits.check_file_size(path.stat().st_size)
        return path.open(encoding=_encoding(path), newline="")
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from error


def read_text(path: Path, limit: int) -> str:
    with open_text(path) as file:
        text = file.read(limit + 1)
    if len(text) > limit:
        raise InputError(f"The file is longer than the limit of {limit:,} characters.")
    return text


def lines(file: TextIO) -> Iterator[str]:
    """Yield the file's lines, never holding more of one than a row may have."""
    for number, line in enumerate(iter(partial(file.readline, limits.ROW_LENGTH + 1), ""), 1):
        if len(line) > limits.ROW_LENGTH:
            raise InputError(
                f"Line {number} is longer than the limit of {limits.ROW_LENGTH:,} characters."
            )
        yield line


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(4096)
    for signature, kind in _NOT_TEXT.items():
        if head.startswith(signature):
            raise InputError(f"The file is {kind}, not text. Save it as CSV, JSONL or plain text.")
    for encoding in _candidates(head):
        if _decodes(path, encoding):
            return encoding
    raise InputError("The file's encoding is damaged or unknown. Save it as UTF-8.")


def _candidates(head: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return [encoding]
    # Without a mark, UTF-16 shows itself by the NUL beside each Latin letter.
    if head.count(0) > len(head) // 4:
        return ["utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"]
    # cp1252 accepts almost anything, so it would garble a UTF-8 file with one damaged byte.
    return ["utf-8"] if _has_utf8_letters(head) else ["utf-8", "cp1252"]


def _has_utf8_letters(head: bytes) -> bool:
    text = head.decode(errors="replace")
    damaged = text.count("\ufffd")
    return sum(not letter.isascii() for letter in text) - damaged > damaged


def _decodes(path: Path, encoding: str) -> bool:
    try:
        with path.open(encoding=encoding, newline="") as file:
            while file.read(_BLOCK):
                pass
    except UnicodeError:
        return False
    return True
