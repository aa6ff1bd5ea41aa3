"""Opens a text file in whichever encoding it was saved."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self, TextIO

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits

_BLOCK = 1024**2
_FIRST_BLOCKS = 8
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
    b"\xd0\xcf\x11\xe0": "an Excel or Word file that is old or has a password",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "a Parquet file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True, slots=True)
class TextFile:
    """A file whose encoding is known, so that it is cheap to open again."""

    path: Path
    encoding: str

    @classmethod
    def of(cls, path: Path, *, whole: bool = True) -> Self:
        """Raises InputError if it is not text. Unless `whole`, only its first blocks are judged."""
        head = head_of(path)
        for signature, kind in _NOT_TEXT.items():
            if head.startswith(signature):
                raise InputError(f"The file is {kind}, not text. Save it as CSV or plain text.")
        for encoding in _candidates(head):
            if _decodes(path, encoding, None if whole else _FIRST_BLOCKS):
                return cls(path, encoding)
        raise InputError("The file's encoding is damaged or unknown. Save it as UTF-8.")

    def open(self) -> TextIO:
        """Open it with its line ends untouched."""
        # Only bytes past the blocks that were judged can need replacing.
        return self.path.open(encoding=self.encoding, errors="replace", newline="")


def head_of(path: Path) -> bytes:
    """Return the first bytes of a file that can be opened and is within the limit."""
    try:
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(4096)
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from error


def read_text(path: Path, limit: int) -> str:
    with TextFile.of(path).open() as file:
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


def _decodes(path: Path, encoding: str, blocks: int | None) -> bool:
    try:
        with path.open(encoding=encoding, newline="") as file:
            for _ in islice(iter(partial(file.read, _BLOCK), ""), blocks):
                pass
    except UnicodeError:
        return False
    return True
