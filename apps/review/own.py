"""A campaign review's sentences, holding only what its mode lets the reviewer see.

Pages and the API get these and never the records, so that nothing hidden can slip into a reply.
"""

from dataclasses import asdict, dataclass
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached

from apps.corpus.models import Decision, Placement, Revision
from apps.review.chains import Passage
from apps.review.lines import data_of, offsets_of
from apps.review.models import Judgment, Mode, Review
from apps.scoring.models import Verdict
from faithreview.engine.text.documents import Document
from faithreview.engine.text.likely import likely_passages
from faithreview.engine.text.spans import Span

UNANSWERED = "unanswered"
_PASSAGES_KEPT = 20_000


@dataclass(frozen=True)
class Opinion:
    """The checker's view of a sentence."""

    verdict: str
    error_type: str
    reason: str
    caveat: str
    spans: list[Passage]
    quotes: list[Passage]

    @classmethod
    def of(cls, found: Verdict) -> "Opinion":
        verdict = found.sentence.verdict or Decision.NO_CLAIM
        if verdict == Decision.NOT_BACKED:
            fault = (found.error_type, found.reason)
            return cls(verdict, *fault, found.caveat, found.spans, found.quotes)
        return cls(verdict, "", found.working, found.caveat, [], found.quotes)


@dataclass(frozen=True)
class OwnLine:
    serial: int
    #: Where it stands in `summary`.
    span: Span
    summary: Document
    judgment: Judgment | None
    #: The answer that counts, where the reviewer has changed it on seeing the checker's.
    first_answer: Judgment | None
    opinion: Opinion | None
    likely: list[Passage]
    #: Whether the next-flag key stops here.
    is_flag: bool

    @property
    def text(self) -> str:
        return self.span.text

    @property
    def outcome(self) -> str:
        return (self.judgment and self.judgment.decision) or UNANSWERED

    @property
    def passages(self) -> list[Passage]:
        return self.opinion.quotes if self.opinion else self.likely

    @property
    def faults(self) -> list[tuple[int, int]]:
        own = self.judgment.spans if self.judgment else []
        return offsets_of(own or (self.opinion.spans if self.opinion else []))

    @property
    def data(self) -> dict[str, Any]:
        """What the review screen's scripts need to know."""
        return {
            "unjudged": UNANSWERED,
            "quotes": offsets_of(self.passages),
            "faults": [],
            "judgment": self.judgment and data_of(self.judgment),
        } | ({"flag": True} if self.is_flag else {})


def own_lines(review: Review) -> list[OwnLine]:
    placed = Placement.objects.filter(revision=review.revision_id)
    sentences = list(placed.values_list("sentence", "sentence__serial", "sentence__text", "start"))
    made = list(review.judgments.select_related("author").order_by("pk"))
    latest = {each.sentence_id: each for each in made}
    # In other modes a late answer means that there was a ruling, which must stay hidden.
    in_time = [
        each for each in made if review.mode == Mode.JUDGE_FIRST and not each.is_afterthought
    ]
    first = {each.sentence_id: each for each in in_time}
    opinions = _opinions(review, first)
    spans = [Span(text, start, start + len(text)) for _, _, text, start in sentences]
    summary = review.pinned.document
    texts = tuple(summary.prose.of(span).text for span in spans)
    likely = _likely(review.pinned, texts) if review.shows_passages else [[]] * len(texts)
    return [
        OwnLine(
            serial=serial,
            span=span,
            summary=summary,
            judgment=latest.get(pk),
            first_answer=first[pk] if pk in first and first[pk].value != latest[pk].value else None,
            opinion=opinions.get(pk),
            likely=passages,
            is_flag=pk in opinions
            and (review.mode == Mode.JUDGE_FIRST or opinions[pk].verdict == Decision.NOT_BACKED),
        )
        for (pk, serial, *_), span, passages in zip(sentences, spans, likely, strict=True)
    ]


def _opinions(review: Review, answers: dict[int, Judgment]) -> dict[int, Opinion]:
    if not review.reveals_verdicts:
        return {}
    current = Verdict.objects.filter(is_current=True).select_related("sentence")
    found = {
        verdict.sentence_id: Opinion.of(verdict)
        for verdict in current.filter(sentence__placements__revision=review.revision_id)
    }
    if review.mode == Mode.JUDGE_FIRST:
        return {pk: each for pk, each in found.items() if each.verdict != answers[pk].value}
    return found


@cached(
    LRUCache(_PASSAGES_KEPT, getsizeof=lambda lists: 1 + len(lists) + sum(map(len, lists))),
    key=lambda revision, _: (revision.pk, revision.created_at),
    # Those who open one summary at the same moment wait for one search.
    condition=Condition(),
)
def _likely(revision: Revision, texts: tuple[str, ...]) -> list[list[Passage]]:
    """Kept, since every judgment's reply shows them again and a source may be long."""
    source = revision.context.document
    return [
        [asdict(source.cite(span)) for span in spans] for spans in likely_passages(source, texts)
    ]
