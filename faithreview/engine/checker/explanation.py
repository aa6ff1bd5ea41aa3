"""Makes a finding of an examination: the score, the likeliest fault and the quotes."""

from collections.abc import Sequence

from faithreview.engine.checker.findings import ErrorType, Fault, Finding
from faithreview.engine.checker.inquiry import Inquiry
from faithreview.engine.checker.parts.base import quoted
from faithreview.engine.checker.weights import Examination, Weights
from faithreview.engine.text.spans import Span

# A doubt that is less likely than this to name the fault would mislead more than help.
_WORTH_NAMING = 0.04


def finding_for(sentence: Span, pieces: Sequence[Examination], weights: Weights) -> Finding:
    """A sentence is as good as its worst piece. All but the very longest are one piece."""
    worst = min(pieces, key=weights.backed)
    fault = _fault(worst, weights)
    workings = (account.working for piece in pieces for account in piece.inquiry.accounts)
    return Finding(
        sentence,
        score=weights.backed(worst),
        quotes=tuple(dict.fromkeys(q for p in (worst, *pieces) for q in _quotes(p.inquiry, fault))),
        fault=fault,
        working=" ".join(filter(None, workings)),
    )


def _fault(examination: Examination, weights: Weights) -> Fault:
    doubts = examination.doubts
    objection = 1 - weights.entailed(examination)

    def blame(check: str) -> float:
        """What the doubt took off the score, or explains of the model's objection."""
        worth = weights.vetoes[check] * (1 - objection) + weights.precisions[check] * objection
        return doubts[check].strength * worth

    likeliest = max(doubts, key=blame, default=None)
    if likeliest and blame(likeliest) >= _WORTH_NAMING * objection:
        return doubts[likeliest].fault
    return _unexplained(examination.inquiry)


def _unexplained(inquiry: Inquiry) -> Fault:
    """Point at the clause that the evidence covers least."""
    clause = min(inquiry.claim.clauses, key=lambda c: inquiry.share(c.stems, inquiry.nearby_stems))
    is_new = not clause.stems <= inquiry.nearby_stems and inquiry.novelty > 0
    reason = f"The source does not say {quoted(clause.span)}."
    return Fault(ErrorType.EXTRA if is_new else ErrorType.ACTION, reason, (clause.span,))


def _quotes(inquiry: Inquiry, fault: Fault) -> list[Span]:
    """Quote what covers the claim, and whatever else the reason or the working refers to."""
    terms = [term.span for account in inquiry.accounts for term in account.terms]
    cited = [*fault.source_spans, *terms]
    quotes = [passage.span for passage in inquiry.evidence.quoted]
    return quotes + [
        passage.span for passage in inquiry.nearby if any(map(passage.span.overlaps, cited))
    ]
