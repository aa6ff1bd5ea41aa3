"""Keeps memory flat while the parts of a workbook are unpacked, whatever they hold."""

import io
import os
import re
from array import array
from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse

from faithreview.engine.errors import InputError
from faithreview.engine.files import limits

_END_OF_ROW_OR_TEXT = re.compile(rb"</(?:\w+:)?(?:row|si)>|<(?:\w+:)?row\b")


class Archive(ZipFile):
    """A ZIP file that refuses to unpack more than the limits allow."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        # These sizes can be trusted, because zipfile stops unpacking a part at its stated size.
        if sum(part.file_size for part in self.infolist()) > limits.UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of "
                f"{limits.UNPACKED_BYTES // 1024**3} GB. Save it as CSV."
            )

    def open(self, *args: Any, **kwargs: Any) -> IO[bytes]:
        return io.BufferedReader(_Metered(super().open(*args, **kwargs)))


class _Metered(io.RawIOBase):
    """Refuses XML that runs on for too long before a parser could let go of any of it."""

    def __init__(self, part: IO[bytes]) -> None:
        self._part = part
        self._held = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._part.read(len(buffer))
        self._held = 0 if _END_OF_ROW_OR_TEXT.search(block) else self._held + len(block)
        buffer[: len(block)] = block
        return len(self._checked(block, self._held))

    def readall(self) -> bytes:
        whole = self._part.read(limits.ROW_LENGTH + 1)
        return self._checked(whole, len(whole))

    def close(self) -> None:
        self._part.close()
        super().close()

    @staticmethod
    def _checked(block: bytes, held: int) -> bytes:
        if held > limits.ROW_LENGTH:
            raise InputError(
                f"A row or a part of the workbook is larger than the limit of "
                f"{limits.ROW_LENGTH:,} bytes. Save it as CSV."
            )
        return block


class SharedStrings:
    """The workbook's table of texts, copied to disk as far as cells have asked for them."""

    def __init__(self, xml: IO[bytes], spool: IO[bytes]) -> None:
        self._unread = _texts(xml)
        self._spool = spool
        self._edges = array("Q", [0])

    def __getitem__(self, index: int) -> str:
        while len(self._edges) <= index + 1:
            if (text := next(self._unread, None)) is None:
                raise IndexError(index)
            self._spool.seek(0, os.SEEK_END)
            self._edges.append(self._edges[-1] + self._spool.write(text.encode()))
        start, end = self._edges[index : index + 2]
        self._spool.seek(start)
        return self._spool.read(end - start).decode()


def _texts(xml: IO[bytes]) -> Iterator[str]:
    events = iterparse(xml, events=("start", "end"))
    _, table = next(events)
    for event, element in events:
        if event == "end" and element.tag.endswith("}si"):
            # Plain text and formatted runs, but not the phonetic hints beside them.
            runs = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
            yield "".join(run.text or "" for run in runs)
            table.clear()
