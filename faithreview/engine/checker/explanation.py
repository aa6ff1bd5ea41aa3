"""Makes a finding of an examination: the score, the likeliest fault and the quotes."""

from collections.abc import Sequence

from faithreview.engine.checker.faults import likeliest_fault
from faithreview.engine.checker.findings import Fault, Finding
from faithreview.engine.checker.inquiry import Inquiry
from faithreview.engine.checker.pointer import Pointer
from faithreview.engine.checker.weights import Examination, Weights
from faithreview.engine.text.spans import Span


def finding_for(
    sentence: Span, pieces: Sequence[Examination], weights: Weights, pointer: Pointer
) -> Finding:
    """A sentence is as good as its worst piece. All but the very longest are one piece."""
    worst = min(pieces, key=weights.backed)
    fault = likeliest_fault(worst, weights, pointer)
    workings = (account.working for piece in pieces for account in piece.inquiry.accounts)
    return Finding(
        sentence,
        score=weights.backed(worst),
        quotes=tuple(dict.fromkeys(q for p in (worst, *pieces) for q in _quotes(p.inquiry, fault))),
        fault=fault,
        working=" ".join(filter(None, workings)),
    )


def _quotes(inquiry: Inquiry, fault: Fault) -> list[Span]:
    """Quote what covers the claim, and whatever else the reason or the working refers to."""
    terms = [term.span for account in inquiry.accounts for term in account.terms]
    cited = [*fault.source_spans, *terms]
    quotes = [passage.span for passage in inquiry.evidence.quoted]
    return quotes + [
        passage.span for passage in inquiry.nearby if any(map(passage.span.overlaps, cited))
    ]
