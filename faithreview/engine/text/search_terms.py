"""Cuts text into the words that a full-text index holds, and a query into those that it seeks.

Both ignore letter case, accents and the kind of apostrophe. The databases are given finished
words, because each would cut and fold them in its own way.
"""

import unicodedata
from collections.abc import Iterator
from itertools import filterfalse, pairwise, repeat

import regex

# A long text is indexed in stretches, since PostgreSQL takes at most a megabyte of words for one.
_STRETCH, _OVERLAP = 60_000, 2_000
_LONGEST_WORD = 100
_PUNCTUATION = ".,;:!?\"'()[]*“”‘’"
# Accents, the optional vowels of Hebrew and Arabic, and invisible marks such as a soft hyphen.
_IGNORED = regex.compile(r"[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\p{Cf}]")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"} | dict.fromkeys("ʼʻ´", "'")
)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+"
#: A run of a script that leaves no spaces, a word with its inner punctuation, or a symbol.
_TOKEN = regex.compile(
    rf"(?V1)([{_UNSPACED}]+)|({_LETTERS}(?:[\p{{P}}`]{_LETTERS})*)|([\p{{Sc}}\p{{So}}])"
)
_PART = regex.compile(rf"(?V1){_LETTERS}")


def stretches_of(text: str) -> Iterator[str]:
    """Yield the distinct words of each stretch, with spaces between them."""
    for start in range(0, max(len(text) - _OVERLAP, 1), _STRETCH - _OVERLAP):
        chunks = text[start : start + _STRETCH].lower().split()
        words = set(map(str.strip, chunks, repeat(_PUNCTUATION)))
        # Most words are plain by now, and this spares them the regular expression.
        odd = {*filterfalse(str.isalnum, words), *filterfalse(str.isascii, words)}
        if max(map(len, words), default=0) > _LONGEST_WORD:
            odd = set(words)
        words -= odd
        words.update(*map(_indexed, odd))
        yield " ".join(words)


def sought_in(query: str) -> list[str]:
    """A text matches if, for each of these, it has a word that starts with it."""
    words = []
    for unspaced, word, symbol in _TOKEN.findall(_folded(query)):
        words += _pairs(unspaced) or [(unspaced or _joined(word) or _named(symbol))[:_LONGEST_WORD]]
    return list(dict.fromkeys(words))


def _indexed(chunk: str) -> tuple[str, ...]:
    """Has "l'école" found by itself and by "école", and "row-12" by itself and by "12"."""
    words = []
    for unspaced, word, symbol in _TOKEN.findall(_folded(chunk)):
        parts = _PART.findall(word)
        words += [*_pairs(unspaced), unspaced[-1:], _named(symbol)]
        words += ["".join(parts[at : at + 8]) for at in range(len(parts))]
    return tuple(each[:_LONGEST_WORD] for each in words if each)


def _folded(text: str) -> str:
    apart = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return unicodedata.normalize("NFC", _IGNORED.sub("", apart)).lower()


def _joined(word: str) -> str:
    return "".join(_PART.findall(word))


def _pairs(unspaced: str) -> list[str]:
    return [first + second for first, second in pairwise(unspaced)]


def _named(symbol: str) -> str:
    """SQLite would cut a word at any sign in ASCII."""
    return symbol.replace("$", "＄")
