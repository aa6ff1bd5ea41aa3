"""Finds the figures in a text, each with its unit and any "about" or "up to"."""

import math
import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from faithreview.engine.text.numbers import NUMBER, SCALES, Number, read_number
from faithreview.engine.text.spans import Span
from faithreview.engine.text.units import COUNT, DATE, PERCENT, UNITS, Unit, unit_named

MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
WEEKDAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"


class Bound(Enum):
    EXACT = auto()
    ABOUT = auto()
    NEARLY = auto()
    ABOVE = auto()
    BELOW = auto()


_BOUNDS = {
    Bound.ABOUT: "about|around|roughly|approximately|some|an estimated|close to|circa",
    Bound.NEARLY: "nearly|almost|just under|just short of",
    Bound.BELOW: "no more than|up to|at most|under|below|less than|fewer than|within"
    "|as (?:many|much|long|high) as|a maximum of",
    Bound.ABOVE: "just over|more than|over|above|at least|upwards of|in excess of|exceeding",
}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_UNIT = "|".join(
    re.escape(name).replace(r"\ ", r"[-\s]") for name in sorted(UNITS, key=len, reverse=True)
)
_FIGURE = re.compile(
    rf"(?<!\w)(?:(?<!-)(?:{'|'.join(f'(?P<{b.name}>{words})' for b, words in _BOUNDS.items())})\s)?"
    r"(?P<amount>(?:(?P<currency>(?:us)?[$£€¥₹]|usd|gbp|eur)\s?)?"
    rf"(?:(?P<clock>\d{{1,2}}(?:[:.]\d\d)?\s?[ap]\.?m\b|\d{{1,2}}:\d\d)"
    rf"|(?P<vague>(?:{'|'.join(SCALES)}))s(?=\sof\b)|(?<!\d[.,])(?:{NUMBER}))"
    rf"(?P<suffix>(?<=\d)(?:{'|'.join(_SHORT_SCALES)}|st|nd|rd|th)\b)?"
    rf"(?:(?:[-\s]|(?<=half)\san?\s|(?<=quarter)\sof\san?\s)?(?P<unit>(?:{_UNIT})(?:(?<=%)|s?(?!\w)))"
    r"(?P<half>\sand\sa\shalf\b)?)?)",
    re.IGNORECASE,
)
_MONTH = rf"(?:{MONTHS}|jan|feb|aug|sept?|oct|nov|dec)\b"
_MONTH_BEFORE = re.compile(rf"\b{_MONTH}\.?\s$", re.IGNORECASE)
_MONTH_AFTER = re.compile(rf"\s(?:of\s)?{_MONTH}", re.IGNORECASE)
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


@dataclass(frozen=True, slots=True)
class Figure:
    #: The whole phrase, such as "about £3m", and the same without its bound.
    span: Span
    amount: Span
    #: In the base unit of its dimension, as is `step`: the place of the last digit that counts.
    value: float
    step: float
    unit: Unit
    bound: Bound

    @property
    def number(self) -> float:
        """The value as written, in its own unit."""
        return self.value / self.unit.size

    @property
    def is_tally(self) -> bool:
        """Writers count small sets for themselves: "two councils", when the source names both."""
        return self.unit is COUNT and self.amount.text[0].isalpha() and self.number <= 3

    def understood_in(self, unit: Unit) -> Self:
        """Give a bare number the unit that it leaves out: "three nights here and five there"."""
        if self.unit is not COUNT or unit is DATE:
            return self
        return replace(self, value=self.value * unit.size, step=self.step * unit.size, unit=unit)

    def equals(self, other: "Figure") -> bool:
        """Whether both give one amount. A bare number may leave its unit to be understood."""
        if self.unit.dimension == other.unit.dimension:
            return math.isclose(self.value, other.value)
        is_bare = bool({self.unit, other.unit} & {COUNT, DATE})
        return is_bare and math.isclose(self.number, other.number)


def figures_in(text: Span) -> list[Figure]:
    return [_figure(found, text) for found in _FIGURE.finditer(text.text) if _is_figure(found)]


def _is_figure(found: re.Match[str]) -> bool:
    # A lone "one" is mostly a pronoun.
    return found["amount"].casefold() != "one"


def _figure(found: re.Match[str], text: Span) -> Figure:
    number = _number(found)
    unit = _unit(found, number)
    scale = unit.size * _SHORT_SCALES.get((found["suffix"] or "").casefold(), 1)
    if number.is_share and unit is not PERCENT:
        scale /= 100  # Half an hour.
    bound = next((bound for bound in _BOUNDS if found[bound.name]), Bound.EXACT)

    def cut(start: int, end: int) -> Span:
        return Span.of(found.string, start, end).shifted(text.start)

    return Figure(
        span=cut(*found.span()),
        amount=cut(*found.span("amount")),
        value=number.value * scale,
        step=number.step * scale,
        unit=unit,
        bound=Bound.ABOVE if found["vague"] else bound,
    )


def _number(found: re.Match[str]) -> Number:
    if found["vague"]:
        scale = SCALES.get(found["vague"].casefold(), 1)
        return Number(scale, step=10 * scale)
    if found["clock"]:
        hour, minute, *_ = [*map(int, re.findall(r"\d+", found["clock"])), 0]
        return Number((hour % 12 or 12) + minute / 100, step=0.01)
    number = read_number(found)
    return Number(number.value + 0.5, step=0.5) if found["half"] else number


def _unit(found: re.Match[str], number: Number) -> Unit:
    if name := found["currency"] or found["unit"]:
        return unit_named(name.casefold().replace("us$", "$"))
    if number.is_share:
        return PERCENT
    before = found.string[max(0, found.start() - 12) : found.start("amount")]
    is_day = number.value <= 31 and (
        _MONTH_BEFORE.search(before) or _MONTH_AFTER.match(found.string, found.end())
    )
    return DATE if found["clock"] or is_day or _YEAR.fullmatch(found["amount"]) else COUNT
