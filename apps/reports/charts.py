"""The numbers on the project's home page. Each bar knows the filter that lists its summaries."""

from collections import Counter
from dataclasses import dataclass
from heapq import nlargest
from urllib.parse import urlencode

from django.db.models import Count, QuerySet, Sum

from apps.corpus.models import State, Summary
from apps.corpus.originals import findings_in
from faithreview.engine.checker.findings import ErrorType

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


class FlagCharts:
    """They count the sentences as they came in."""

    def __init__(self, summaries: QuerySet[Summary]) -> None:
        #: By finding: the sentences that have it, and the summaries that its filter lists.
        self._sentences, self._summaries = Counter[str](), Counter[str]()
        #: By system.
        self._checked, self._flags, self._flagged = Counter[str](), Counter[str](), Counter[str]()
        alike = summaries.values_list("system", "original_findings")
        for system, stored, count, checked in alike.annotate(Count("pk"), Sum("original_checked")):
            findings = findings_in(stored)
            self._sentences.update({name: times * count for name, times in findings.items()})
            self._summaries.update(dict.fromkeys(findings, count))
            self._checked[system] += checked
            self._flags[system] += count * findings.get("flagged", 0)
            self._flagged[system] += count * ("flagged" in findings)

    @property
    def error_types(self) -> list[Bar]:
        bars = (
            self._bar(each.label, each, self._sentences["flagged"]) for each in sorted(ErrorType)
        )
        return sorted((bar for bar in bars if bar.count), key=lambda bar: -bar.count)

    @property
    def systems(self) -> list[Bar]:
        """The flagged share of checked sentences, for the systems that have the most."""
        named = sorted(name for name, checked in self._checked.items() if name and checked)
        bars = [
            Bar(
                name,
                self._flags[name],
                self._checked[name],
                urlencode({"system": name, "original": "flagged"}),
                summaries=self._flagged[name],
            )
            for name in nlargest(_SYSTEMS_SHOWN, named, key=self._checked.__getitem__)
        ]
        return sorted(bars, key=lambda bar: -bar.count / bar.out_of)

    @property
    def rulings(self) -> list[Bar]:
        """How editors ruled on the flags that they judged."""
        names = ("upheld", "overruled")
        judged = sum(self._sentences[name] for name in names)
        return [self._bar(name.capitalize(), name, judged) for name in names if judged]

    @property
    def missed(self) -> Bar:
        return self._bar("Missed", "missed", 0)

    def _bar(self, label: str, finding: str, out_of: int) -> Bar:
        query = urlencode({"original": finding})
        return Bar(
            label, self._sentences[finding], out_of, query, summaries=self._summaries[finding]
        )
