"""Chooses the likeliest thing to be wrong with a claim, and words it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.inquiry import Inquiry
from faithreview.engine.checker.parts.base import absent, changed, quoted
from faithreview.engine.checker.pointer import Pointer, blame
from faithreview.engine.checker.search import Vectors
from faithreview.engine.checker.weights import Examination, Weights
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording
from faithreview.engine.text.words import Word, word_set

# A neighbour is part of the fault when it has this share of the worst word's blame.
_ACCOMPLICE = 0.1
_LONGEST_REPLACEMENT = 4
_COMPOUND = re.compile(r"\b\w+(?:[-'’]\w+)+")
_TELLING = word_set("he she they his her their not no before after will must because so every")
# The pointer may blame any word, so a reason quotes it only where any word would make sense.
_REASONS = {
    ErrorType.FIGURE: "The source does not give the figure as {}.",
    ErrorType.CERTAINTY: "The source does not go as far as {}.",
    ErrorType.LINK: "The source does not link these things as the summary does.",
    ErrorType.ATTRIBUTION: "The source does not attribute this as the summary does.",
    ErrorType.PAIRING: "The source pairs {} with something else.",
    ErrorType.EXTRA: "The source does not say {} here.",
    ErrorType.ACTION: "The source does not say {} here.",
    ErrorType.ENTITY: "The source does not say this of {}.",
    ErrorType.CIRCUMSTANCE: "The source does not give {} for this.",
    ErrorType.PRONOUN: "The source does not say this of the one that {} means.",
}


def likeliest_fault(examination: Examination, weights: Weights, pointer: Pointer) -> Fault:
    doubts = examination.doubts
    costs = weights.costs(examination)
    costliest = max(costs, key=costs.__getitem__, default=None)
    if costliest and costs[costliest] > 1 - weights.entailed(examination):
        return doubts[costliest].fault
    if examination.marks is not None:
        return _pointed(examination, examination.marks, pointer)
    # Without the default model's states, the part checks are all that there is to go by.
    if doubts:
        return doubts[max(doubts, key=lambda c: doubts[c].strength * weights.precisions[c])].fault
    claim = examination.inquiry.claim.span
    return Fault(ErrorType.EXTRA, "The source does not say this.", (claim,))


def _pointed(examination: Examination, marks: Vectors, pointer: Pointer) -> Fault:
    """Prefer a part check's account of the fault that the model sees, as it can say more."""
    inquiry = examination.inquiry
    kind = pointer.error_type(marks, examination.doubts)
    written = _blamed(inquiry, blame(marks))
    agreeing = [
        doubt
        for doubt in examination.doubts.values()
        if doubt.fault.error_type is kind
        and (kind is ErrorType.PAIRING or any(map(written.overlaps, doubt.fault.spans)))
    ]
    if agreeing:
        return max(agreeing, key=lambda doubt: doubt.strength).fault
    if kind is not ErrorType.EXTRA and (given := _in_place_of(written, inquiry)):
        return changed(kind, given, written)
    is_new = any(
        value for word, value in inquiry.strangeness.items() if word.span.overlaps(written)
    )
    if kind in {ErrorType.EXTRA, ErrorType.ENTITY} and is_new:
        return absent(kind, written)
    return Fault(kind, _REASONS[kind].format(quoted(written)), (written,))


def _blamed(inquiry: Inquiry, shares: Vectors) -> Span:
    """Return the worst word with its accomplices."""
    words = inquiry.claim.words
    worst = int(shares.argmax())

    def is_accomplice(at: int) -> bool:
        return bool(shares[at] >= _ACCOMPLICE * shares[worst])

    first = min(takewhile(is_accomplice, range(worst, -1, -1)))
    last = max(takewhile(is_accomplice, range(worst, len(words))))
    # "Of the" means nothing by itself.
    while last + 1 < len(words) and not any(_tells(word) for word in words[first : last + 1]):
        last += 1
    return _phrase(words[first], words[last], inquiry.claim)


def _phrase(first: Word, last: Word, wording: Wording) -> Span:
    """Cut from `first` to `last`, but through no figure and no word such as "co-op"."""
    span = wording.cut(first.start, last.end)
    wholes = [*(figure.amount for figure in wording.figures), *wording.find(_COMPOUND)]
    spans = [span, *filter(span.overlaps, wholes)]
    return wording.cut(min(each.start for each in spans), max(each.end for each in spans))


def _tells(word: Word) -> bool:
    return word.is_content or word.lower in _TELLING


def _in_place_of(written: Span, inquiry: Inquiry) -> Span | None:
    """Find the words that the source has between the same two neighbours."""
    before, after = inquiry.claim.before(written).words, inquiry.claim.after(written).words
    if not before or not after:
        return None
    for passage in inquiry.evidence.quoted:
        for gap in _between(before[-1], after[0], passage):
            has_context = before[-1].is_content or after[0].is_content
            if has_context and not Wording(gap).stems <= inquiry.claim.stems:
                return gap
    return None


def _between(left: Word, right: Word, wording: Wording) -> Iterator[Span]:
    words = wording.words
    for start in (at + 1 for at, word in enumerate(words) if word.stem == left.stem):
        for end in range(start + 1, min(len(words), start + _LONGEST_REPLACEMENT + 1)):
            if words[end].stem == right.stem:
                yield _phrase(words[start], words[end - 1], wording)
