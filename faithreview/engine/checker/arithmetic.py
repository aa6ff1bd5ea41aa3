"""Traces each figure of a claim to the source: stated there, fairly rounded, or worked out."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations

from faithreview.engine.checker.derivations import Derivation, derive, multiples_in
from faithreview.engine.checker.passages import Passage
from faithreview.engine.checker.tables import Series
from faithreview.engine.text.figures import Bound, Figure
from faithreview.engine.text.languages import ENGLISH
from faithreview.engine.text.spans import Span
from faithreview.engine.text.structure.blocks import Kind
from faithreview.engine.text.units import COUNT, DATE, PERCENT
from faithreview.engine.text.wording import Wording
from faithreview.engine.text.words import any_of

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
_SCALES = {
    any_of("k|thousands?|000s?"): 1e3,
    any_of("mn?|millions?"): 1e6,
    any_of("bn|billions?"): 1e9,
}
_MORE = re.compile(r" (?:more|fewer|less)\b")


class Basis(Enum):
    STATED = auto()
    ROUNDED = auto()
    TOTAL = auto()
    DERIVED = auto()
    ABSENT = auto()


@dataclass(frozen=True, slots=True)
class Account:
    """Where a claim's figure comes from."""

    figure: Figure
    basis: Basis
    terms: tuple[Figure, ...] = ()
    derivation: Derivation | None = None
    #: Whether a stated figure measures the same kind of thing, as "£600" and "600 tickets" do not.
    is_same_measure: bool = False

    @property
    def working(self) -> str:
        if self.derivation:
            return self.derivation.working(self.figure)
        terms = " + ".join(term.amount.text for term in self.terms)
        if self.basis is Basis.TOTAL:
            return f'"{self.figure.span.text}" is {terms}.'
        return f'"{self.figure.span.text}" rounds {terms}.' if self.basis is Basis.ROUNDED else ""


def accounts_for(
    claim: Wording, passages: Sequence[Passage], series: Sequence[Series] = ()
) -> tuple[Account, ...]:
    """Account for each figure of `claim` from `passages`, which come best first."""
    columns = [[entry.figure for entry in each.entries] for each in series]
    near = [figure for passage in passages for figure in passage.figures][:_MOST_TERMS]
    # Figures that stand together are the likeliest to belong in one sum.
    groups = [
        *(each.figures[:_MOST_TERMS] for each in passages[:2]),
        *(_with_units(each)[:_MOST_TERMS] for each in passages[:1]),
        *(column for column in columns if len(column) <= _MOST_TERMS),
        sorted(near, key=lambda figure: figure.span.start),
    ]
    accounts = []
    for figure in claim.figures:
        account = _account(figure, claim, passages)
        if account.basis is Basis.ABSENT or _is_new_difference(account, claim, passages):
            account = _column_total(figure, columns) or _derived(figure, claim, groups) or account
        accounts.append(account)
    accounts += filter(None, (_derived(each, claim, groups) for each in multiples_in(claim)))
    return tuple(sorted(accounts, key=lambda account: account.figure.span.start))


def in_source_terms(claim: Wording, accounts: Sequence[Account]) -> str:
    """Reword `claim` with the source's own figures, because the models cannot do arithmetic.

    "235 homes" becomes "140 and 95 homes", and a model is left to judge what was counted.
    """
    text = claim.text
    for account in reversed(accounts):
        if change := _rewording(account, claim.language.conjunction):
            span = change[0].shifted(-claim.span.start)
            text = text[: span.start] + change[1] + text[span.end :]
    return text


def _rewording(account: Account, conjunction: str) -> tuple[Span, str] | None:
    figure = account.figure
    match account.basis, account.terms:
        case Basis.TOTAL, terms:
            return figure.span, f" {conjunction} ".join(term.amount.text for term in terms)
        case Basis.ROUNDED, [given]:
            return figure.span, given.span.text
        case Basis.STATED, [given] if account.is_same_measure:
            # The models do not know "£9" for "9 pounds", or "1.2m" for "1,200,000".
            has_sign = {not each.amount.text[0].isalnum() for each in (figure, given)}
            is_respelt = given.unit != figure.unit or figure.value >= 1000 or len(has_sign) > 1
            return (figure.amount, given.amount.text) if is_respelt else None
    return None


def _account(figure: Figure, claim: Wording, passages: Sequence[Passage]) -> Account:
    given = [each for passage in passages for each in passage.figures]
    same = sorted(_equal_to(figure, passages), key=lambda each: each.unit != figure.unit)
    # Prefer 265 + 335 tickets to a nearby "£600" as the origin of "600 tickets".
    is_stated = any(each.unit.dimension == figure.unit.dimension for each in same)
    if not is_stated and (terms := _summands(figure, passages)):
        return Account(figure, Basis.TOTAL, terms)
    if same:
        # In "46,000 pounds, against 41,000", the second is in pounds too.
        meant = {(each.span, each.unit) for passage in passages for each in _with_units(passage)}
        dimension, first = figure.unit.dimension, same[0]
        is_alike = first.unit.dimension == dimension or (first.span, figure.unit) in meant
        return Account(figure, Basis.STATED, (first,), is_same_measure=is_alike)
    if cells := _scaled_cells(figure, passages):
        return Account(figure, Basis.STATED, cells[:1], is_same_measure=figure.unit == COUNT)
    if figure.unit is DATE:
        return Account(figure, Basis.ABSENT)
    # A figure that the claim also gives as it stands is not the one that was rounded.
    understood = _with_units(claim)[claim.figures.index(figure)]
    for each in given:
        is_near = _rounds(figure, each) or _rounds(understood, each)
        if is_near and not any(each.equals(other) for other in claim.figures):
            return Account(figure, Basis.ROUNDED, (each,))
    if figure.bound in {Bound.ABOUT, Bound.NEARLY}:
        for terms in _addable(figure, passages[:1]):
            if _rounds(figure, replace(terms[0], value=sum(term.value for term in terms))):
                return Account(figure, Basis.TOTAL, terms)
    return Account(figure, Basis.ABSENT)


def _equal_to(figure: Figure, passages: Sequence[Passage]) -> Iterator[Figure]:
    """A bare 45 is 45% only in a table, or beside another percentage."""
    for passage in passages:
        is_prose = not passage.block.is_row and passage.block.kind is not Kind.FIELD
        has_percent = any(each.unit == PERCENT for each in passage.figures)
        if figure.unit != PERCENT or has_percent or not is_prose:
            yield from filter(figure.equals, passage.figures)


def _scaled_cells(figure: Figure, passages: Sequence[Passage]) -> tuple[Figure, ...]:
    """Find the cells that give `figure` in their heading's scale: 5.4 under "£m" for "£5.4m"."""
    return tuple(
        cell
        for row in passages
        for words, scale in _SCALES.items()
        if row.block.is_row and words.search(row.text)
        for cell in row.figures
        if cell.unit == COUNT and math.isclose(cell.value * scale, figure.number)
    )


def _is_new_difference(account: Account, claim: Wording, passages: Sequence[Passage]) -> bool:
    """In "7 more staff", the 7 is sooner 25 less 18 than the 7 complaints in the next column."""

    def is_difference(figure: Figure, within: Wording) -> bool:
        before, after = within.before(figure.span).text, within.after(figure.span).text
        return before.endswith(" by ") or _MORE.match(after) is not None

    given = ((each, p) for p in passages for each in p.figures if each in account.terms)
    return is_difference(account.figure, claim) and not any(is_difference(*one) for one in given)


def _column_total(figure: Figure, columns: Sequence[Sequence[Figure]]) -> Account | None:
    for column in columns:
        total = replace(column[0], value=math.fsum(each.value for each in column))
        if total.unit is not DATE and (figure.equals(total) or _rounds(figure, total)):
            return Account(figure, Basis.TOTAL, tuple(column))
    return None


def _derived(figure: Figure, claim: Wording, groups: Sequence[Sequence[Figure]]) -> Account | None:
    found = derive(figure, claim, groups) if claim.language is ENGLISH else None
    return Account(figure, Basis.DERIVED, found.terms, found) if found else None


def _with_units(wording: Wording) -> list[Figure]:
    """Return its figures. One that counts nothing of its own has the unit of the one before."""
    figures = wording.figures[:1]
    if len(wording.figures) > 1 and wording.after(figures[0].span).text.startswith(
        (" of ", " to ")
    ):
        figures = [figures[0].understood_in(wording.figures[1].unit)]  # 3,100 of 12,000 hectares
    for figure in wording.figures[1:]:
        counts = any(word.is_content for word in wording.after(figure.span).words[:1])
        figures.append(figure if counts else figure.understood_in(figures[-1].unit))
    return figures


def _summands(total: Figure, passages: Sequence[Passage]) -> tuple[Figure, ...]:
    is_limit = total.bound in (Bound.ABOVE, Bound.BELOW)
    sums = () if total.unit is DATE or is_limit else _addable(total, passages)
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
