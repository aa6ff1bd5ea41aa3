"""Where the lines, dots and labels of the chart of flag rates go."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from apps.reports.trends import FlagRate, Trend

_LINES, _DATE_LABELS, _RATE_LABELS = 6, 7, 5
# The corners of the plot, in the units of the picture's viewBox.
_LEFT, _RIGHT, _TOP, _BOTTOM = 80, 950, 12, 262
# Tops for the axis, each of which divides into five round steps.
_TOPS = (0.05, 0.1, 0.25, 0.5, 0.75, 1)
_FORMATS = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "year": "%Y"}


@dataclass(frozen=True, slots=True)
class Dot:
    x: int
    y: int
    label: str
    rate: FlagRate
    query: str | None


@dataclass(frozen=True)
class Chart:
    trend: Trend

    @cached_property
    def lines(self) -> list[tuple[str, list[Dot]]]:
        return [
            (group, [self._dot(each) for each in self._rates if each.group == group])
            for group in self._groups
        ]

    @property
    def rows(self) -> list[tuple[str, list[Dot | None]]]:
        """The same figures as a table, the latest first."""
        dots = [{dot.label: dot for dot in line} for _, line in self.lines]
        labels = map(self._label, reversed(self._starts))
        return [(label, [line.get(label) for line in dots]) for label in labels]

    @property
    def date_labels(self) -> list[tuple[int, str]]:
        labels: list[tuple[int, str]] = []
        for start in self._starts:
            if not labels or self._x(start) - labels[-1][0] >= (_RIGHT - _LEFT) / _DATE_LABELS:
                labels.append((self._x(start), self._label(start)))
        return labels

    @property
    def rate_labels(self) -> list[tuple[int, float]]:
        rates = (self._highest * step / _RATE_LABELS for step in range(_RATE_LABELS + 1))
        return [(self._y(rate), rate) for rate in rates]

    @cached_property
    def _groups(self) -> list[str]:
        return [each.group for each in self.trend.totals[:_LINES]]

    @cached_property
    def _rates(self) -> list[FlagRate]:
        return [each for each in self.trend.by_period if each.group in self._groups]

    @cached_property
    def _starts(self) -> list[date]:
        return sorted({each.start for each in self._rates if each.start})

    @cached_property
    def _highest(self) -> float:
        return next(top for top in _TOPS if all(each.rate <= top for each in self._rates))

    def _dot(self, rate: FlagRate) -> Dot:
        start = rate.start or self._starts[0]
        query = self.trend.query_for(rate)
        return Dot(self._x(start), self._y(rate.rate), self._label(start), rate, query)

    def _label(self, start: date) -> str:
        return start.strftime(_FORMATS[self.trend.period]).lstrip("0")

    def _x(self, start: date) -> int:
        first, last = self._starts[0], self._starts[-1]
        along = (start - first) / (last - first) if last > first else 0.5
        return round(_LEFT + along * (_RIGHT - _LEFT))

    def _y(self, rate: float) -> int:
        return round(_BOTTOM - rate / self._highest * (_BOTTOM - _TOP))
