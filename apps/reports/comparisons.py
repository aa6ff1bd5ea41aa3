"""Compares systems within one metric of a run, and two metrics row by row."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from apps.corpus.access import concealed
from apps.corpus.models import Placement
from apps.reports.results import Entry, Results
from apps.scoring.models import Grade, Run
from faithreview.engine.stats.bootstrap import Estimate, estimate
from faithreview.engine.stats.rates import rate

Graded = list[tuple[Entry, Grade]]


@dataclass(frozen=True)
class SystemRow:
    system: str
    count: int
    pass_rate: Estimate
    mean: Estimate
    #: The share of its sentences that the project's checker flags. None if it has checked none.
    flag_rate: float | None
    words: float
    copied: float
    #: How many of its summaries in the whole run could not be checked.
    unchecked: int


@dataclass(frozen=True)
class SystemsTable:
    results: Results
    #: The systems that have scores, on the sources that all of them have a score for.
    rows: list[SystemRow]
    sources: int
    #: The others, each with how many of its summaries could not be checked.
    without_scores: list[tuple[str, int]]
    #: Whether some systems have scores, but for no source in common.
    shares_nothing: bool


def systems_in(run: Run) -> list[str]:
    """Every system that the run covers, whatever became of its summaries."""
    named = run.revisions.exclude(concealed(run.project, "summary")).exclude(summary__system="")
    return sorted(named.values_list("summary__system", flat=True).distinct())


def compare_systems(results: Results, systems: Sequence[str]) -> SystemsTable:
    by_system: dict[str, Graded] = defaultdict(list)
    for entry, grade in results.graded:
        by_system[entry.system].append((entry, grade))
    scored = [system for system in systems if system in by_system]
    sources = [{entry.source for entry, _ in by_system[system]} for system in scored]
    shared = set.intersection(*sources) if sources else set()
    flags = Placement.objects.filter(revision__runs=results.run_metric.run_id).counts_by_revision()
    unchecked = Counter(each.system for each in results.failures)
    rows = [
        _system_row(system, graded, flags, unchecked[system])
        for system in scored
        if (graded := [each for each in by_system[system] if each[0].source in shared])
    ]
    return SystemsTable(
        results,
        rows=sorted(rows, key=lambda row: -(row.pass_rate.value or 0)),
        sources=len(shared),
        without_scores=[(name, unchecked[name]) for name in systems if name not in by_system],
        shares_nothing=bool(scored and not shared),
    )


def _system_row(
    system: str, graded: Graded, flags: dict[int, dict[str, int]], unchecked: int
) -> SystemRow:
    entries = [entry for entry, _ in graded]
    sources, values = [e.source for e in entries], np.array([grade.value for _, grade in graded])
    counts = [flags[each.revision] for each in entries if each.revision in flags]
    flagged, checked = (sum(each[name] for each in counts) for name in ("flagged", "checked"))
    return SystemRow(
        system=system,
        count=len(graded),
        pass_rate=rate([grade.passed for _, grade in graded], sources),
        mean=estimate(lambda rows: float(values[rows].mean()), sources),
        flag_rate=flagged / checked if checked else None,
        words=fmean(entry.words for entry in entries),
        copied=fmean(entry.copied for entry in entries),
        unchecked=unchecked,
    )


@dataclass(frozen=True)
class Pair:
    entry: Entry
    first: Grade
    second: Grade

    @property
    def difference(self) -> float:
        return self.second.value - self.first.value

    @property
    def outcome(self) -> str:
        return ("neither", "second", "first", "both")[2 * self.first.passed + self.second.passed]


def compare_rows(first: Results, second: Results) -> tuple[list[Pair], Counter[str]]:
    """Pair the summaries that both have scored, disagreements first, and count the outcomes."""
    others = {entry.key: grade for entry, grade in second.graded}
    pairs = [Pair(e, grade, others[e.key]) for e, grade in first.graded if e.key in others]
    pairs.sort(key=lambda pair: (pair.first.passed == pair.second.passed, -abs(pair.difference)))
    return pairs, Counter(pair.outcome for pair in pairs)
