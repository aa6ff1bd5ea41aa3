"""Finds the passages that share the most telling words with a sentence.

It needs no model and reaches no verdict, so it can guide people who must not see one.
"""

import math
from collections import Counter
from collections.abc import Iterable

from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span
from faithreview.engine.text.words import words_of

_MOST_PASSAGES = 3
# A further passage has to bring this share of the sentence's words.
_WORTH_SHOWING = 0.15


def likely_passages(source: Document, sentences: Iterable[str]) -> list[list[Span]]:
    """Return a few passages for each sentence, best first."""
    passages = {
        span.shifted(start): _stems(span.text)
        for start, end in source.stretches
        for span in split_sentences(source.text[start:end])
    }
    holding = Counter(stem for stems in passages.values() for stem in stems)
    weights = {stem: math.log(1 + len(passages) / count) for stem, count in holding.items()}
    return [
        _cover({stem: weights[stem] for stem in _stems(text) if stem in weights}, passages)
        for text in sentences
    ]


def _cover(wanted: dict[str, float], passages: dict[Span, set[str]]) -> list[Span]:
    def gain(passage: Span) -> float:
        return math.fsum(wanted[stem] for stem in wanted.keys() & passages[passage])

    least = _WORTH_SHOWING * math.fsum(wanted.values())
    chosen: list[Span] = []
    while wanted and len(chosen) < _MOST_PASSAGES:
        best = max(passages, key=gain)
        if chosen and gain(best) < least:
            break
        chosen.append(best)
        wanted = {stem: weight for stem, weight in wanted.items() if stem not in passages[best]}
    return chosen


def _stems(text: str) -> set[str]:
    return {word.stem for word in words_of(Span(text, 0, len(text))) if word.is_content}
