"""Decides whether a hyphen at the end of a line belongs to its word, from the document's usage."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from faithreview.engine.text.words import word_set

_HYPHENS = "-‐"
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]+)[-‐]([^\W\d_]+))")
_HEAD = re.compile(r"\b[^\W\d_]+(?=[-‐]$)")
_ALWAYS_HYPHENATED = word_set(
    "well self half twenty thirty forty fifty sixty seventy eighty ninety"
)
_CONJUNCTIONS = word_set("and or und oder")
_SHORTEST_HALF = 4
# In this many lines, a typesetter that divides words would have divided some that recur.
_LINES_TO_SHOW_A_HABIT = 100


class Hyphens:
    def __init__(self, lines: Sequence[str]) -> None:
        self._words = Counter(_WORD.findall("\n".join(lines).lower()))
        self._compounds = Counter(_COMPOUND.findall("\n".join(lines).lower()))
        breaks = [halves for pair in pairwise(lines) if (halves := _halves(*pair))]
        self._words.subtract(half.lower() for halves in breaks for half in halves)
        self._divides_words = len(lines) < _LINES_TO_SHOW_A_HABIT or any(
            self._words[(head + tail).lower()] > 0 for head, tail in breaks
        )

    def ending(self, line: str, following: str) -> str:
        """Return `line`, which ends in a hyphen, as it should stand before `following`."""
        halves = _halves(line, following)
        if halves is None:
            return line
        head, tail = (half.lower() for half in halves)
        closed, hyphenated = self._words[head + tail], self._compounds[head, tail]
        if closed > 0 or hyphenated:
            return line[:-1] if closed > hyphenated else line
        if tail in _CONJUNCTIONS and following.startswith(f"{tail} "):
            return f"{line} "
        is_chain = (
            following[len(tail) :].startswith(tuple(_HYPHENS)) or "-" in line.split()[-1][:-1]
        )
        is_name = halves[1][0].isupper() != halves[0][-1].isupper()
        is_real = is_name or self._is_compound(head, tail, is_chain=is_chain)
        return line if is_real or not self._divides_words else line[:-1]

    def _is_compound(self, head: str, tail: str, *, is_chain: bool) -> bool:
        if head in _ALWAYS_HYPHENATED:
            return True
        # In "state-of-/the-art" one known word is enough, but "long-estab-/lished" has none.
        if is_chain:
            return self._words[head] > 0 or self._words[tail] > 0
        return all(len(half) >= _SHORTEST_HALF and self._words[half] > 0 for half in (head, tail))


def ends_in_hyphen(line: str) -> bool:
    return line[-1] in _HYPHENS and line[-2:-1].isalnum()


def _halves(line: str, following: str) -> tuple[str, str] | None:
    if ends_in_hyphen(line) and (head := _HEAD.search(line)) and (tail := _WORD.match(following)):
        return head[0], tail[0]
    return None
