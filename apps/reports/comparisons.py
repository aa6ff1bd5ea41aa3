"""Compares systems within one series, and two series row by row."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from django.db.models import Count, Q

from apps.corpus.models import Decision, Placement
from apps.reports.results import Entry, Results
from apps.scoring.models import Grade
from faithreview.engine.results import Status
from faithreview.engine.stats.bootstrap import Estimate, estimate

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


def systems_in(results: Results) -> list[str]:
    return sorted({entry.system for entry, _ in results.graded if entry.system})


def compare_systems(results: Results, systems: Collection[str]) -> tuple[list[SystemRow], int]:
    """Compare on the sources that every one of `systems` has a score for, and count those."""
    by_system: dict[str, Graded] = defaultdict(list)
    for entry, grade in results.graded:
        if entry.system in systems:
            by_system[entry.system].append((entry, grade))
    sources = [{entry.source for entry, _ in graded} for graded in by_system.values()]
    shared = set.intersection(*sources) if sources else set()
    if not shared:
        return [], 0
    flags = _flags_by_revision(results)
    rows = [
        _system_row(system, [each for each in graded if each[0].source in shared], flags)
        for system, graded in by_system.items()
    ]
    return sorted(rows, key=lambda row: -(row.pass_rate.value or 0)), len(shared)


def _system_row(system: str, graded: Graded, flags: dict[int, tuple[int, int]]) -> SystemRow:
    entries = [entry for entry, _ in graded]
    sources, values = [e.source for e in entries], np.array([grade.value for _, grade in graded])
    flagged, checked = map(sum, zip(*(flags.get(e.revision, (0, 0)) for e in entries), strict=True))
    return SystemRow(
        system=system,
        count=len(graded),
        pass_rate=Estimate.of_share(fmean(grade.passed for _, grade in graded), len(set(sources))),
        mean=estimate(lambda rows: float(values[rows].mean()), sources),
        flag_rate=flagged / checked if checked else None,
        words=fmean(entry.words for entry in entries),
        copied=fmean(entry.copied for entry in entries),
    )


def _flags_by_revision(results: Results) -> dict[int, tuple[int, int]]:
    counts = (
        Placement.objects.filter(
            revision__runs=results.series.run_id, sentence__status=Status.CHECKED
        )
        .order_by()
        .values_list("revision")
        .annotate(
            flags=Count("pk", filter=Q(sentence__verdict=Decision.NOT_BACKED)), all=Count("pk")
        )
    )
    return {revision: (flagged, checked) for revision, flagged, checked in counts}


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
