"""The checker's flag rate by group and over time, on the summaries as they came in."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import Count, DateField, F, Max, Min, Q
from django.db.models.functions import Trunc

from apps.corpus.columns import ColumnText
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import Decision, Sentence
from faithreview.engine.files.dates import date_in
from faithreview.engine.results import Status

#: Each with its length in days, at most.
PERIODS = {"day": 1, "week": 7, "month": 31, "year": 366}
MOST_GROUPS = 100
_PERIODS_WANTED = 45


@dataclass(frozen=True, slots=True)
class FlagRate:
    group: str
    #: The first day of its period. None stands for all time.
    start: date | None
    summaries: int
    sentences: int
    flagged: int

    @property
    def rate(self) -> float:
        return self.flagged / self.sentences


@dataclass(frozen=True)
class Trend:
    wanted: SummaryFilter
    #: One of the user's own columns, or "" to group by system.
    column: str = ""
    #: One of `PERIODS`, or "" for one that suits the dates.
    chosen_period: str = ""

    @cached_property
    def period(self) -> str:
        if self.chosen_period:
            return self.chosen_period
        ends = self.wanted.summaries().aggregate(first=Min("date"), last=Max("date"))
        days = (ends["last"] - ends["first"]).days if ends["first"] else 0
        return next((name for name, n in PERIODS.items() if days <= n * _PERIODS_WANTED), "year")

    @cached_property
    def totals(self) -> list[FlagRate]:
        """For the groups that have the most sentences."""
        summaries, sentences, flagged = Counter[str](), Counter[str](), Counter[str]()
        for each in self._counts:
            summaries[each.group] += each.summaries
            sentences[each.group] += each.sentences
            flagged[each.group] += each.flagged
        return [
            FlagRate(group, None, summaries[group], count, flagged[group])
            for group, count in sentences.most_common(MOST_GROUPS)
        ]

    @cached_property
    def by_period(self) -> list[FlagRate]:
        groups = {each.group for each in self.totals}
        return [each for each in self._counts if each.start and each.group in groups]

    @property
    def group_count(self) -> int:
        return len({each.group for each in self._counts})

    @property
    def undated(self) -> int:
        """How many summaries are in no period, because their date could not be read."""
        return sum(each.summaries for each in self._counts if not each.start)

    @property
    def unreadable_date(self) -> str:
        undated = self.wanted.summaries().filter(date=None).values_list("own_columns", flat=True)
        return date_in(undated.first() or {})

    def query_for(self, rate: FlagRate) -> str | None:
        """The filter that lists the summaries behind a rate, where there is one."""
        given = self.wanted.given
        if not self.column and rate.group:
            given["system"] = rate.group
        elif self.column and given.setdefault("column", self.column) == self.column:
            given["value"] = rate.group
        else:
            return None
        if rate.start:
            since, until = (self.wanted.cleaned_data[name] for name in ("since", "until"))
            given["since"] = str(max(rate.start, since or date.min))
            given["until"] = str(min(_last_day(rate.start, self.period), until or date.max))
        return urlencode(given)

    @cached_property
    def _counts(self) -> list[FlagRate]:
        group = (
            ColumnText(self.column, "summary__own_columns") if self.column else F("summary__system")
        )
        rows = (
            Sentence.objects.original()
            .filter(summary__in=self.wanted.summaries(), status=Status.CHECKED)
            .values(group=group, start=Trunc("summary__date", self.period, DateField()))
            .annotate(
                summaries=Count("summary", distinct=True),
                sentences=Count("pk"),
                flagged=Count("pk", filter=Q(verdict=Decision.NOT_BACKED)),
            )
            .order_by("start", "group")
        )
        return [FlagRate(**row) for row in rows]


def _last_day(start: date, period: str) -> date:
    after = start + timedelta(PERIODS[period])
    return (after.replace(day=1) if period in ("month", "year") else after) - timedelta(1)
