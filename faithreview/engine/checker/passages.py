"""A source, cut into the passages that can be found and quoted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from faithreview.engine.text.clauses import split_to_fit
from faithreview.engine.text.documents import Document
from faithreview.engine.text.instructions import addresses_checker
from faithreview.engine.text.lines import SPEAKER
from faithreview.engine.text.references import refers_back
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording

#: Longer sentences are read in pieces, so that several always fit into the model at once.
LONGEST = 500


@dataclass(frozen=True)
class Passage(Wording):
    position: int
    #: The label of the turn that it is part of, such as "Ana:", in a dialogue.
    speaker: str
    #: Whether it needs the passage before it, for a pronoun or as the answer to a question.
    leans_back: bool

    @cached_property
    def stems_with_speaker(self) -> frozenset[str]:
        return self.stems | Wording(Span(self.speaker, 0, len(self.speaker))).stems


def passages_of(source: Document) -> list[Passage]:
    passages: list[Passage] = []
    for start, end in source.stretches:
        previous = ""
        for span, speaker in _turns(source.text[start:end]):
            is_answer = bool(speaker) and previous.endswith("?")
            leans_back = bool(previous) and (is_answer or refers_back(span.text))
            passages.append(Passage(span.shifted(start), len(passages), speaker, leans_back))
            previous = span.text
    return passages


def _turns(text: str) -> Iterator[tuple[Span, str]]:
    """Yield each sentence with its speaker. A turn lasts to the end of its paragraph."""
    speaker, end = "", 0
    for sentence in split_sentences(text):
        gap = text[end : sentence.start]
        if (not end or "\n" in gap) and (label := SPEAKER.match(text, sentence.start)):
            speaker = label[0].strip()
        elif gap.count("\n") > 1:
            speaker = ""
        end = sentence.end
        # An order to the checker is no evidence, even when it repeats the claim.
        if not addresses_checker(sentence.text):
            yield from ((piece, speaker) for piece in split_to_fit(sentence, LONGEST))
