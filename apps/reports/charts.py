"""The numbers on the project's home page. Each bar knows the filter that lists its summaries."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.db.models import Count, QuerySet

from apps.corpus.filters import ORIGINAL_FINDINGS
from apps.corpus.models import Decision, Sentence, SentenceQuerySet, State, Summary
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.results import Status

Summaries = QuerySet[Summary]

_SYSTEMS_SHOWN = 12


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    out_of: int
    query: str
    tone: str = ""
    #: Where it counts sentences, how many summaries they are in.
    summaries: int | None = None

    @property
    def percent(self) -> int:
        return round(100 * self.count / self.out_of) if self.out_of else 0


def progress(states: dict[str, int]) -> list[Bar]:
    total = sum(states.values())
    return [
        Bar(state.label, states[state], total, urlencode({"state": state.value}), state.value)
        for state in State
        if state in states
    ]


def flags_by_error_type(summaries: Summaries) -> list[Bar]:
    flags = (
        _originals(summaries)
        .faulted()
        .filter(verdict=Decision.NOT_BACKED)
        .values_list("error_type")
    )
    counts = sorted(flags.annotate(**_counts("flagged")), key=lambda row: (-row[1], row[0]))
    total = sum(count for _, count, _ in counts)
    return [
        Bar(ErrorType(name).label, count, total, urlencode({"original": name}), summaries=n)
        for name, count, n in counts
        if name
    ]


def flags_by_system(summaries: Summaries) -> list[Bar]:
    """The flagged share of checked sentences, for the systems that have the most."""
    counts = (
        _originals(summaries.filter(system__gt=""))
        .filter(status=Status.CHECKED)
        .values_list("summary__system")
        .annotate(**_counts("flagged"), checked=Count("pk"))
        .order_by("-checked", "summary__system")[:_SYSTEMS_SHOWN]
    )
    bars = [
        Bar(name, flags, checked, urlencode({"system": name, "original": "flagged"}), summaries=n)
        for name, flags, n, checked in counts
    ]
    return sorted(bars, key=lambda bar: -bar.count / bar.out_of)


def people_and_checker(summaries: Summaries) -> list[Bar]:
    """How editors ruled on the flags that they judged, and the faults that they found besides."""
    names = ("upheld", "overruled", "missed")
    counts = _originals(summaries).faulted().aggregate(**_counts(*names))
    judged = counts["upheld"] + counts["overruled"]
    return [
        Bar(
            name.capitalize(),
            counts[name],
            judged,
            urlencode({"original": name}),
            summaries=counts[f"{name}_summaries"],
        )
        for name in names
    ]


def _counts(*findings: str) -> dict[str, Count]:
    """For each finding, the sentences that have it, and the summaries that its filter lists."""
    counts = {}
    for name in findings:
        condition = ORIGINAL_FINDINGS[name][1]
        counts[name] = Count("pk", filter=condition)
        counts[f"{name}_summaries"] = Count("summary", filter=condition, distinct=True)
    return counts


def _originals(summaries: Summaries) -> SentenceQuerySet:
    """Figures about a system use its own words, so that editors' fixes don't flatter it."""
    return Sentence.objects.filter(summary__in=summaries).as_they_came_in()
