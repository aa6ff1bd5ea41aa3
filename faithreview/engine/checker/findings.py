"""What goes into a checker and what comes out. Importing this loads no model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from faithreview.engine.errors import InputError
from faithreview.engine.text.documents import Document
from faithreview.engine.text.languages import ENGLISH
from faithreview.engine.text.spans import Span


class Verdict(StrEnum):
    BACKED = "backed"
    NOT_BACKED = "not_backed"


class ErrorType(StrEnum):
    FIGURE = "figure"
    CERTAINTY = "certainty"
    LINK = "link"
    ATTRIBUTION = "attribution"
    PAIRING = "pairing"
    NOT_IN_SOURCE = "extra"
    ACTION = "action"
    ENTITY = "entity"
    CIRCUMSTANCE = "circumstance"
    PRONOUN = "pronoun"

    @property
    def label(self) -> str:
        """Its name for people. "extra" would read as the diff's kind of chunk."""
        return self.name.lower().replace("_", " ")


@dataclass(frozen=True)
class Case:
    """A canonical summary, cut into sentences, and the text that should back it."""

    source: Document
    summary: str
    sentences: tuple[Span, ...]
    #: Positions of the sentences to check, the others being only context. None means all.
    wanted: tuple[int, ...] | None = None
    #: Positions of sentences that a person says are claims, whatever they look like.
    claims: frozenset[int] = frozenset()
    #: What the summary answers, if anything. A short answer is read with it.
    question: str = ""
    #: The caller's id for the summary. An LLM's replies are kept under it, and go when it does.
    id: int | None = field(default=None, compare=False)

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(range(len(self.sentences))) if self.wanted is None else self.wanted

    @cached_property
    def document(self) -> Document:
        """The summary, with its structure."""
        expected = self.source.expected_language or self.source.language
        return Document(self.summary, is_summary=True, expected_language=expected)

    @property
    def is_english(self) -> bool:
        return self.source.language is self.document.language is ENGLISH

    @cached_property
    def prose(self) -> tuple[Span, ...]:
        """How each sentence reads, as a slice of `document.prose`."""
        return tuple(map(self.document.prose.of, self.sentences))

    def require_texts(self) -> None:
        """Refuse a case with nothing to check, or nothing to check it against."""
        for name, text in (("source", self.source.text), ("summary", self.summary)):
            if not text.strip():
                raise InputError(f"The {name} is empty.")
        if not self.source.prose.text.strip():
            raise InputError("The source states nothing: it is all markup, or struck out.")


@dataclass(frozen=True, slots=True)
class Fault:
    """The likeliest thing to be wrong with a sentence."""

    error_type: ErrorType
    reason: str
    #: The words at fault, as slices of the summary.
    spans: tuple[Span, ...]
    #: What the source has in their place, as slices of the source.
    source_spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Link(Span):
    """A slice of the source that bears on a claim."""

    #: From 0 to 1: how far the two speak of the same thing, whether or not they agree.
    score: float


@dataclass(frozen=True, slots=True)
class ScoredClaim(Span):
    """A slice of a sentence that can be true or false alone."""

    #: The probability that it is backed. A sentence's own score is that of its worst claim.
    score: float
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Fix:
    """A sentence with the source's own words in place of those at fault."""

    #: The whole new sentence, with its markup.
    text: str
    #: What the checker gave it. It is offered only while this reaches the threshold.
    score: float


@dataclass(frozen=True, slots=True)
class Finding:
    """A checker's view of one sentence, before any threshold is applied.

    Every claim has a fault, however high its score, so that moving the threshold can turn it
    into an explained flag with no new run.
    """

    sentence: Span
    #: The probability that the sentence is backed. None when it claims nothing.
    score: float | None
    #: The passages that back the sentence, or else the nearest ones, as slices of the source.
    quotes: tuple[Span, ...] = ()
    fault: Fault | None = None
    #: How the source backs the sentence where a quote does not show it, such as "620 + 480".
    working: str = ""
    #: Why this result deserves less trust, such as a source that had to be read in pieces.
    caveat: str = ""
    #: Why the sentence could not be checked. It then has no score, though it is a claim.
    failure: str = ""
    claims: tuple[ScoredClaim, ...] = ()
    #: What the score was computed from, so that other weights can be fitted without a model.
    features: Mapping[str, float] = field(default_factory=dict)
    fix: Fix | None = None
    #: Says so when the part that the sentence cites does not back it, and another does.
    miscitation: str = ""
    #: The model that decided, where that is not the metric's own: the multilingual one.
    model: str = ""

    def verdict(self, threshold: float) -> Verdict | None:
        if self.score is None:
            return None
        return Verdict.BACKED if self.score >= threshold else Verdict.NOT_BACKED

    def in_originals(self, case: Case) -> "Finding":
        """Turn slices of the two texts' `prose` into slices of the texts as they are written."""
        fault, source, summary = self.fault, case.source.prose, case.document.prose
        if fault:
            # Words at fault may be a heading, which the row's own text does not hold.
            within = (_within(summary.back(span), self.sentence) for span in fault.spans)
            given = map(source.back, fault.source_spans)
            fault = replace(
                fault,
                spans=tuple(each for each in within if each.text) or (self.sentence,),
                source_spans=tuple(each for each in given if each.text),
            )
        quotes = dict.fromkeys(map(source.quote, self.quotes))
        claims = (self._in_originals(claim, case) for claim in self.claims)
        return replace(
            self,
            fault=fault,
            quotes=tuple(each for each in quotes if each.text),
            claims=tuple(each for each in claims if each.text),
        )

    def _in_originals(self, claim: ScoredClaim, case: Case) -> ScoredClaim:
        span = _within(case.document.prose.quote(claim), self.sentence)
        quotes = ((case.source.prose.quote(link), link.score) for link in claim.links)
        links = tuple(Link(q.text, q.start, q.end, score) for q, score in quotes if q.text)
        return ScoredClaim(span.text, span.start, span.end, claim.score, links)


def _within(span: Span, sentence: Span) -> Span:
    start, end = (max(at - sentence.start, 0) for at in (span.start, span.end))
    return Span.of(sentence.text, start, min(end, len(sentence.text))).shifted(sentence.start)
