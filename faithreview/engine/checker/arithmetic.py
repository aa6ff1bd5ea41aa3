"""Traces each figure of a claim to the source: stated there, fairly rounded, or a total."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations

from faithreview.engine.checker.passages import Passage
from faithreview.engine.text.figures import Bound, Figure
from faithreview.engine.text.spans import Span
from faithreview.engine.text.units import COUNT, DATE
from faithreview.engine.text.wording import Wording

# How far the true value may lie below and above the one given, as a share of the latter.
_LEEWAY = {
    Bound.EXACT: (0.04, 0.04),
    Bound.ABOUT: (0.1, 0.1),
    Bound.NEARLY: (0.12, 0),
    Bound.ABOVE: (0, 1),
    Bound.BELOW: (0.25, 0),
}
# With more figures to choose from, some would add up to anything.
_MOST_TERMS = 10


class Basis(Enum):
    STATED = auto()
    ROUNDED = auto()
    TOTAL = auto()
    ABSENT = auto()


@dataclass(frozen=True, slots=True)
class Account:
    """Where a claim's figure comes from."""

    figure: Figure
    basis: Basis
    terms: tuple[Figure, ...] = ()

    @property
    def working(self) -> str:
        terms = " + ".join(term.amount.text for term in self.terms)
        if self.basis is Basis.TOTAL:
            return f'"{self.figure.span.text}" is {terms}.'
        return f'"{self.figure.span.text}" rounds {terms}.' if self.basis is Basis.ROUNDED else ""


def accounts_for(claim: Wording, passages: Sequence[Passage]) -> tuple[Account, ...]:
    """Account for each figure of `claim` from `passages`, which come best first."""
    return tuple(_account(figure, claim, passages) for figure in claim.figures)


def in_source_terms(claim: Wording, accounts: Sequence[Account]) -> str:
    """Reword `claim` with the source's own figures, because the models cannot do arithmetic.

    "235 homes" becomes "140 and 95 homes", and a model is left to judge what was counted.
    """
    text = claim.text
    for account in reversed(accounts):
        if change := _rewording(account):
            span = change[0].shifted(-claim.span.start)
            text = text[: span.start] + change[1] + text[span.end :]
    return text


def _rewording(account: Account) -> tuple[Span, str] | None:
    figure = account.figure
    match account.basis, account.terms:
        case Basis.TOTAL, terms:
            return figure.span, " and ".join(term.amount.text for term in terms)
        case Basis.ROUNDED, [given]:
            return figure.span, given.span.text
        case Basis.STATED, [given] if given.unit.dimension == figure.unit.dimension:
            is_respelt = given.unit != figure.unit or figure.value >= 1000
            return (figure.amount, given.amount.text) if is_respelt else None
    return None


def _account(figure: Figure, claim: Wording, passages: Sequence[Passage]) -> Account:
    given = [each for passage in passages for each in passage.figures]
    same = sorted(filter(figure.equals, given), key=lambda each: each.unit != figure.unit)
    # "600 tickets" is sooner 265 and 335 of them than a "£600" nearby.
    is_stated = any(each.unit.dimension == figure.unit.dimension for each in same)
    if not is_stated and (terms := _summands(figure, passages)):
        return Account(figure, Basis.TOTAL, terms)
    if same:
        return Account(figure, Basis.STATED, (same[0],))
    if figure.unit is DATE:
        return Account(figure, Basis.ABSENT)
    # A figure that the claim also gives as it stands is not the one that was rounded.
    meant = _with_units(claim)[claim.figures.index(figure)]
    for each in given:
        is_near = _rounds(figure, each) or _rounds(meant, each)
        if is_near and not any(each.equals(other) for other in claim.figures):
            return Account(figure, Basis.ROUNDED, (each,))
    if figure.bound in {Bound.ABOUT, Bound.NEARLY}:
        for terms in _addable(figure, passages[:1]):
            if _rounds(figure, replace(terms[0], value=sum(term.value for term in terms))):
                return Account(figure, Basis.TOTAL, terms)
    return Account(figure, Basis.ABSENT)


def _with_units(wording: Wording) -> list[Figure]:
    """Return its figures. One that counts nothing of its own has the unit of the one before."""
    figures = wording.figures[:1]
    for figure in wording.figures[1:]:
        counts = any(word.is_content for word in wording.after(figure.span).words[:1])
        figures.append(figure if counts else figure.understood_in(figures[-1].unit))
    return figures


def _summands(total: Figure, passages: Sequence[Passage]) -> tuple[Figure, ...]:
    sums = () if total.unit is DATE else _addable(total, passages)
    exact = (terms for terms in sums if math.isclose(sum(t.value for t in terms), total.value))
    return next(exact, ())


def _addable(total: Figure, passages: Sequence[Passage]) -> Iterator[tuple[Figure, ...]]:
    terms = [
        figure
        for passage in passages
        for figure in (passage.figures if total.unit is COUNT else _with_units(passage))
        if figure.unit.dimension == total.unit.dimension and 0 < figure.value < total.value
    ][:_MOST_TERMS]
    terms.sort(key=lambda term: term.span.start)
    yield from combinations(terms, 2)
    # Three or more are only added when they stand in a row, as in a list.
    for length in range(3, len(terms) + 1):
        yield from (tuple(terms[at : at + length]) for at in range(len(terms) - length + 1))


def _rounds(figure: Figure, given: Figure) -> bool:
    if figure.unit.dimension != given.unit.dimension:
        return False
    if given.bound is Bound.BELOW or (
        given.bound is Bound.ABOVE and figure.bound is not Bound.ABOVE
    ):
        return False
    gap = given.value - figure.value
    below, above = (share * figure.value for share in _LEEWAY[figure.bound])
    if figure.bound is Bound.ABOVE:
        return 0 < gap <= max(above, figure.step - figure.value)
    # 449 is no rounding of 451: the digits that are given must be the right ones.
    digits_hold = abs(gap) <= figure.step * (0.501 if figure.bound is Bound.EXACT else 1)
    return -below <= gap <= above and (digits_hold or figure.unit != given.unit)
