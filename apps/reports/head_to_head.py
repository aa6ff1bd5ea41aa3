"""Two systems on the sources that they share, each by its newest summary as it came in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models.functions import Coalesce

from apps.core.wording import counted
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import Placement, Revision, RevisionQuerySet
from apps.reports.side_by_side import Suggestion, dropped
from apps.scoring.models import Comparison, Configuration, Score
from faithreview.engine.metrics import METRICS
from faithreview.engine.stats.paired import Change, Paired


@dataclass(frozen=True, slots=True)
class Side:
    """One system's summary of a source, as the project's checker found it."""

    revision: int
    key: str
    title: str
    checked: int = 0
    flagged: int = 0
    unchecked: int = 0
    #: These two come from the search for what it leaves out, which follows the check.
    recall: float | None = None
    left_out: Sequence[Suggestion] = ()

    @property
    def backed(self) -> float:
        """A summary that claims nothing has nothing backed."""
        return 1 - self.flagged / self.checked if self.checked else 0


@dataclass(frozen=True, slots=True)
class Pair:
    source: int
    first: Side
    second: Side

    @property
    def has_coverage(self) -> bool:
        return self.first.recall is not None and self.second.recall is not None

    @property
    def lost(self) -> list[Suggestion]:
        """The important points that only the second leaves out."""
        return dropped(self.first.left_out, self.second.left_out) if self.has_coverage else []

    @property
    def is_less_faithful(self) -> bool:
        """One flag in two sentences is no worse than the same flag in five."""
        first, second = self.first, self.second
        return second.flagged > first.flagged or bool(first.checked and not second.checked)


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    paired: Paired


@dataclass(frozen=True)
class HeadToHead:
    wanted: SummaryFilter
    first: str
    second: str

    @cached_property
    def pairs(self) -> list[Pair]:
        """Those whose summaries are both checked."""
        return [
            each for each in self._shared if not (each.first.unchecked or each.second.unchecked)
        ]

    @property
    def unchecked(self) -> int:
        return len(self._shared) - len(self.pairs)

    @property
    def without_coverage(self) -> int:
        return sum(not each.has_coverage for each in self.pairs)

    @cached_property
    def faithfulness(self) -> Paired | None:
        return _paired([(p.source, p.first.backed, p.second.backed) for p in self.pairs])

    @cached_property
    def coverage(self) -> Paired | None:
        return _paired([(p.source, p.first.recall, p.second.recall) for p in self.pairs])

    @property
    def measures(self) -> list[Measure]:
        passes = [(p.source, p.first.backed == 1, p.second.backed == 1) for p in self.pairs]
        found = [
            ("Faithfulness", self.faithfulness),
            ("Coverage", self.coverage),
            ("Pass rate", _paired(passes)),
            *self._other_metrics(),
        ]
        return [Measure(name, paired) for name, paired in found if paired]

    @property
    def regressions(self) -> list[Pair]:
        """Where the second has more flags, or drops an important point. The worst come first."""
        found = [each for each in self.pairs if each.is_less_faithful or each.lost]
        return sorted(found, key=lambda p: (p.first.flagged - p.second.flagged, -len(p.lost)))

    @property
    def winner(self) -> str:
        """The system that is really ahead on one count, and not behind at all on the other."""
        if not (self.faithfulness and self.coverage):
            return ""
        both = self.faithfulness, self.coverage
        changes, gains = {each.change for each in both}, [each.second - each.first for each in both]
        if Change.BETTER in changes and min(gains) >= 0:
            return self.second
        return self.first if Change.WORSE in changes and max(gains) <= 0 else ""

    @property
    def conclusion(self) -> str:
        if not self.faithfulness:
            return "The two have no source in common whose summaries are both checked."
        opening = f"“{self.winner}” is better." if self.winner else "Neither is clearly better."
        faithfulness = self._in_words(self.faithfulness, "is more faithful")
        if not self.coverage:
            return f"{faithfulness} Coverage is not measured yet, so neither can be called better."
        return f"{opening} {faithfulness} {self._in_words(self.coverage, 'covers more')}"

    def _in_words(self, paired: Paired, leads: str) -> str:
        points = round(100 * abs(gain := paired.second - paired.first))
        if not points and paired.change is Change.UNCLEAR:
            return f"Neither {leads}."
        leader = self.second if gain > 0 else self.first
        lead = f"“{leader}” {leads} by {counted(points, 'point')}"
        is_real = paired.change is not Change.UNCLEAR
        return f"{lead}, which {'is more than' if is_real else 'may be'} noise."

    @cached_property
    def _revisions(self) -> RevisionQuerySet:
        summaries = self.wanted.summaries().filter(system__in=(self.first, self.second))
        return Revision.objects.original().filter(summary__in=summaries)

    @cached_property
    def _shared(self) -> list[Pair]:
        findings = self._findings()
        rows = self._revisions.order_by("pk").values_list(
            *("summary__system", Coalesce("source", "reference"), "summary__question"),
            *("pk", "summary__key", "summary__title"),
        )
        newest = {
            (system, source, question): Side(pk, key, title, **findings[pk])
            for system, source, question, pk, key, title in rows
        }
        return [
            Pair(source, side, other)
            for (system, source, question), side in newest.items()
            if system == self.first and (other := newest.get((self.second, source, question)))
        ]

    def _findings(self) -> dict[int, dict[str, Any]]:
        """The further fields of each revision's `Side`."""
        placed = Placement.objects.filter(revision__in=self._revisions)
        found: dict[int, dict[str, Any]] = defaultdict(dict, placed.counts_by_revision())
        searched = Comparison.objects.filter(revision__in=self._revisions, configuration=None)
        for revision, recall, points in searched.values_list("revision", "recall", "suggestions"):
            found[revision] |= {"recall": recall, "left_out": points}
        return found

    def _other_metrics(self) -> Iterator[tuple[str, Paired | None]]:
        """The mean score and the pass rate of each metric that a run has applied to both."""
        scores = Score.objects.filter(revision__in=self._revisions, error="")
        for each in Configuration.objects.filter(pk__in=scores.values("configuration")):
            if each.metric not in METRICS or METRICS[each.metric].is_checker:
                continue
            rows = scores.filter(configuration=each).values_list("revision", "value")
            values, threshold = {revision: value or 0 for revision, value in rows}, each.threshold
            both = [
                (pair.source, values[pair.first.revision], values[pair.second.revision])
                for pair in self._shared
                if pair.first.revision in values and pair.second.revision in values
            ]
            name = f"{each.metric} against the {each.against}, by {each}"
            yield f"Mean of {name}", _paired(both)
            passes = [(source, one >= threshold, two >= threshold) for source, one, two in both]
            yield f"Pass rate of {name}", _paired(passes)


def _paired(rows: Sequence[tuple[int, float | None, float | None]]) -> Paired | None:
    known = [(at, one, two) for at, one, two in rows if one is not None and two is not None]
    return Paired.of([row[1:] for row in known], [row[0] for row in known]) if known else None
