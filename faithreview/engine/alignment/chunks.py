"""Cuts a text into chunks that each state one thing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from faithreview.engine.text.clauses import split_clauses, split_to_fit
from faithreview.engine.text.spans import Span
from faithreview.engine.text.words import words_of

_SUBORDINATE = re.compile(
    r",?\s(?:after|because(?! of)|before|when|until|unless)\s+|,\s(?=as\s)", re.IGNORECASE
)
_FEWEST_CONTENT_WORDS = 3
_LONGEST = 400


@dataclass(frozen=True, slots=True)
class Chunk:
    text: str
    #: Where it comes from. An LLM's chunk is in its own words, and its place is a whole sentence.
    place: Span

    @property
    def words(self) -> int:
        return len(words_of(Span(self.text, 0, len(self.text))))


def clause_chunks(sentences: Iterable[Span]) -> list[Chunk]:
    return [
        Chunk(piece.text, piece)
        for sentence in sentences
        for clause in split_clauses(sentence)
        for statement in _statements(clause)
        for piece in split_to_fit(statement, _LONGEST)
    ]


def _statements(clause: Span) -> Iterator[Span]:
    """Cut "X after Y" in two, where each side has enough to say alone."""
    text, start = clause.text, 0
    for joint in _SUBORDINATE.finditer(text):
        before, after = Span.of(text, start, joint.start()), Span.of(text, joint.end(), len(text))
        if min(_content_words(before), _content_words(after)) >= _FEWEST_CONTENT_WORDS:
            yield before.shifted(clause.start)
            start = joint.end()
    yield Span.of(text, start, len(text)).shifted(clause.start)


def _content_words(span: Span) -> int:
    return sum(word.is_content for word in words_of(span))
