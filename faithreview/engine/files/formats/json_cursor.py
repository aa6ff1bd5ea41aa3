"""Steps through a JSON document of any size, a value at a time.

The standard decoder does the parsing. Streaming parsers refuse the NaN that Python writes for a
missing score, and put no bound on the length of one value.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import TextIO

from faithreview.engine.errors import InputError
from faithreview.engine.files import decoding, limits

_BLOCK = 128 * 1024
#: This near the end of what has been read, a number or a word may have been cut short.
_MARGIN = 16
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


class Cursor:
    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._window = ""
        self._at = 0
        self._characters_before = 0
        self._lines_before = 0

    @property
    def offset(self) -> int:
        return self._characters_before + self._at

    def move_to(self, offset: int) -> None:
        while self._characters_before + len(self._window) < offset:
            self._at = len(self._window)
            if not self._read_more():
                break
        self._at = offset - self._characters_before

    def peek(self) -> str:
        """Return the next character that is not white space, or "" at the end."""
        while True:
            if space := _SPACE.match(self._window, self._at):
                self._at = space.end()
            if self._at < len(self._window) or not self._read_more():
                return self._window[self._at : self._at + 1]

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                is_cut = self._near_end(error.pos) or error.msg.startswith("Unterminated")
                if not (is_cut and self._read_more()):
                    raise self._invalid(error.msg.removesuffix(" at"), error.pos) from error
            except ValueError as error:
                raise self._invalid("A number is too long to read", self._at) from error
            except RecursionError as error:
                raise _too_deep() from error
            else:
                if not (self._near_end(end) and self._read_more()):
                    self._at = end
                    return value

    def entries(self) -> Iterator[str]:
        """Stop before each value of a list or an object, and yield its key or its index.

        The caller reads or skips that value before asking for the next.
        """
        closer = "]" if self._take("[{") == "[" else "}"
        if self.peek() == closer:
            self._take(closer)
            return
        for index in count():
            yield str(index) if closer == "]" else self._key()
            if self._take(f",{closer}") == closer:
                return

    def skip(self, depth: int = 0) -> None:
        """Pass over a value, however large."""
        if self.peek() not in ("[", "{"):
            self.value()
            return
        with suppress(ValueError, RecursionError):
            _, self._at = _DECODER.raw_decode(self._window, self._at)
            return
        if depth > limits.NESTING:
            raise _too_deep()
        for _ in self.entries():
            self.skip(depth + 1)

    def _key(self) -> str:
        if self.peek() != '"':
            raise self._invalid("Expecting a name in double quotes", self._at)
        key = str(self.value())
        self._take(":")
        return key

    def _take(self, allowed: str) -> str:
        if not (found := self.peek()) or found not in allowed:
            raise self._invalid(f"Expecting {' or '.join(map(repr, allowed))}", self._at)
        self._at += 1
        return found

    def _near_end(self, position: int) -> bool:
        return position > len(self._window) - _MARGIN

    def _read_more(self) -> bool:
        unread = len(self._window) - self._at
        if unread > limits.ROW_LENGTH:
            raise InputError(
                f"A row on line {self._line(self._at):,} is longer than "
                f"the limit of {limits.ROW_LENGTH:,} characters."
            )
        # Doubling keeps the retries on a long value linear.
        wanted = min(max(_BLOCK, unread), limits.ROW_LENGTH + _MARGIN - unread)
        if more := self._text.read(wanted):
            self._lines_before = self._line(self._at) - 1
            self._characters_before += self._at
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)

    def _line(self, position: int) -> int:
        return self._lines_before + self._window.count("\n", 0, position) + 1

    def _invalid(self, problem: str, position: int) -> InputError:
        return InputError(
            f"The file is not valid JSON. {problem} on line {self._line(position):,}."
        )


@contextmanager
def cursor_at(file: decoding.TextFile, offset: int = 0) -> Iterator[Cursor]:
    with file.open() as text:
        cursor = Cursor(text)
        cursor.move_to(offset)
        yield cursor


def _too_deep() -> InputError:
    return InputError(f"The file is nested more than {limits.NESTING} deep.")
