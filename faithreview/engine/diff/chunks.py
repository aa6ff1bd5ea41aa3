"""What the diff shows of a verdict. It needs no model, so it follows the threshold at once."""

from dataclasses import replace
from enum import StrEnum

from faithreview.engine.checker.findings import ErrorType, Finding, Link, ScoredClaim
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording

#: A link with this score or more joins two texts that speak of the same thing.
SAME_TOPIC = 0.5


class ChunkKind(StrEnum):
    MATCHED = "matched"
    #: Not backed, though the other text speaks of the same thing.
    CHANGED = "changed"
    #: Not backed, and nothing in the other text speaks of it.
    EXTRA = "extra"


def kind_of(claim: ScoredClaim, threshold: float) -> ChunkKind:
    if claim.score >= threshold:
        return ChunkKind.MATCHED
    is_spoken_of = any(link.score >= SAME_TOPIC for link in claim.links)
    return ChunkKind.CHANGED if is_spoken_of else ChunkKind.EXTRA


def links_of(claim: ScoredClaim, threshold: float) -> list[Link]:
    """Return the links that the diff draws, closest first. An extra claim has none."""
    links = sorted(claim.links, key=lambda link: -link.score)
    close = [link for link in links if link.score >= SAME_TOPIC]
    # A backed claim has its evidence, however unlike the words are.
    return close or links[: claim.score >= threshold]


def claims_of(finding: Finding) -> tuple[ScoredClaim, ...]:
    """Return a sentence's claims. The worst has the sentence's score, at any threshold.

    A line that claims nothing has none, and neither has one whose check failed.
    """
    if (score := finding.score) is None:
        return ()
    if not finding.claims:
        # An LLM's verdict, or one that 0.1.0 stored, is about the whole sentence.
        whole, links = finding.sentence, tuple(_link(finding, each) for each in finding.quotes)
        return (ScoredClaim(whole.text, whole.start, whole.end, score, links),)
    worst = min(finding.claims, key=lambda claim: claim.score)
    return tuple(
        replace(claim, score=score if claim is worst else max(claim.score, score))
        for claim in finding.claims
    )


def _link(finding: Finding, quote: Span) -> Link:
    """A quote bears on its sentence, unless it is only the nearest thing to an addition."""
    score = 1.0
    if finding.fault and finding.fault.error_type is ErrorType.NOT_IN_SOURCE:
        stems = Wording(finding.sentence).stems
        score = round(len(stems & Wording(quote).stems) / (len(stems) or 1), 3)
    return Link(quote.text, quote.start, quote.end, score)
