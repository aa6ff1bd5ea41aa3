"""One subject given the figure of another."""

import re
from collections.abc import Iterator

from faithreview.engine.checker.arithmetic import Basis
from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.inquiry import Inquiry
from faithreview.engine.checker.parts.base import Doubt, quoted
from faithreview.engine.text.figures import Figure
from faithreview.engine.text.wording import Wording
from faithreview.engine.text.words import Word

_BETWEEN_ITEMS = re.compile(
    r"[;,]\s|\s(?:and|but|or|while|whereas|against|versus|vs|compared|plus)\b", re.IGNORECASE
)


def swapped_figures(inquiry: Inquiry) -> Iterator[Doubt]:
    """Doubt a figure whose neighbouring words stand, in the source, beside another figure."""
    found = list(_misplaced(inquiry))
    for figure, other, strays in found:
        is_swap = any(other.equals(one) and figure.equals(two) for one, two, _ in found)
        yield Doubt(1 if is_swap else 0.3, _fault(figure, other, strays, inquiry.claim))


def _misplaced(inquiry: Inquiry) -> Iterator[tuple[Figure, Figure, list[Word]]]:
    """Yield a figure of the claim, a figure of the source, and the words taken from beside that."""
    given = {
        figure: {word.stem for word in _company(figure, passage)}
        for passage in inquiry.nearby
        for figure in passage.figures
    }
    for figure in (account.figure for account in inquiry.accounts if account.basis is Basis.STATED):
        own = set().union(*(stems for each, stems in given.items() if each.equals(figure)))
        company = _company(figure, inquiry.claim)
        for other, stems in given.items():
            if other.equals(figure) or other.unit.dimension != figure.unit.dimension:
                continue
            strays = [word for word in company if word.stem in stems - own]
            if len(strays) > sum(word.stem in own - stems for word in company):
                yield figure, other, strays


def _company(figure: Figure, wording: Wording) -> list[Word]:
    """Return the words of the item of a list or contrast that `figure` stands in."""
    start, end = wording.span.start, wording.span.end
    if joints := wording.before(figure.span).find(_BETWEEN_ITEMS):
        start = joints[-1].end
    if joints := wording.after(figure.span).find(_BETWEEN_ITEMS):
        end = joints[0].start
    return [
        word
        for word in wording.words
        if start <= word.start < end and word.is_content and not word.span.overlaps(figure.span)
    ]


def _fault(figure: Figure, other: Figure, strays: list[Word], claim: Wording) -> Fault:
    sides = (
        [w for w in strays if (w.start > figure.span.start) is after] for after in (True, False)
    )
    words = next(filter(None, sides))
    subject = claim.cut(words[0].start, words[-1].end)
    reason = (
        f"The source gives {quoted(other.amount)} for {quoted(subject)}; "
        f"the summary gives {quoted(figure.amount)}."
    )
    return Fault(ErrorType.PAIRING, reason, (figure.amount,), (other.amount,))
