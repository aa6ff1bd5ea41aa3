"""Compares a run's metric with what is known to be true."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Case, Count, Q, When

from apps.corpus.access import concealed
from apps.corpus.models import Decision, Placement, Sentence
from apps.reports.results import Entry, Results
from apps.scoring.models import Run
from faithreview.engine.assessment.labels import Accuracy, Observation
from faithreview.engine.stats import thresholds

TRUTHS = {"known": "Known labels and blind judgments", "desk": "Editors' judgments"}
LEVELS = {"summaries": "By summary", "sentences": "By sentence"}
#: The cells of the confusion table, by whether the text is faithful and whether it passed.
CELLS = {
    "true_passes": (True, True),
    "false_fails": (True, False),
    "false_passes": (False, True),
    "true_fails": (False, False),
}
_AS_LABEL: dict[str, bool] = {Decision.BACKED: True, Decision.NOT_BACKED: False}
_CURVE_POINTS = 200


@dataclass(frozen=True)
class Truth:
    """Labels by revision: one for each summary, and one for each sentence by position."""

    summaries: dict[int, bool]
    sentences: dict[int, dict[int, bool]]

    @classmethod
    def of(cls, run: Run, name: str) -> "Truth":
        blind_label = Case(When(sentence__campaign_was_blind=True, then="sentence__campaign_label"))
        rows = Placement.objects.filter(revision__runs=run).values_list(
            "revision", "position", "sentence__status",
            "sentence__label", blind_label, "sentence__judgment",
        )  # fmt: skip
        sentences: dict[int, dict[int, bool]] = defaultdict(dict)
        incomplete = set()
        for revision, position, status, known, blind, judgment in rows:
            said = _AS_LABEL.get(judgment if name == "desk" else blind)
            if (label := said if name == "desk" or known is None else known) is not None:
                sentences[revision][position] = label
            elif Decision.NO_CLAIM not in (status, blind, judgment):
                incomplete.add(revision)
        # One bad sentence makes a summary unfaithful, but only all of them can make it faithful.
        derived = {
            revision: all(labels.values())
            for revision, labels in sentences.items()
            if revision not in incomplete or not all(labels.values())
        }
        return cls(
            _signed_off(run) | derived if name == "desk" else derived | _given(run), sentences
        )


def _given(run: Run) -> dict[int, bool]:
    labelled = run.revisions.original().exclude(summary__label=None)
    return {pk: bool(label) for pk, label in labelled.values_list("pk", "summary__label")}


def _signed_off(run: Run) -> dict[int, bool]:
    signed = run.revisions.current().exclude(summary__signed_off_at=None)
    return dict.fromkeys(signed.values_list("pk", flat=True), True)


def unflagged_judged(run: Run) -> dict[str, int]:
    """How many sentences the checker passed, and how many of those anyone judged."""
    passed = Sentence.objects.filter(placements__revision__runs=run, verdict=Decision.BACKED)
    passed = passed.exclude(concealed(run.project, "summary"))
    return passed.aggregate(total=Count("pk"), judged=Count("pk", filter=~Q(judgment="")))


class Assessment:
    def __init__(self, results: Results, truth: Truth, level: str) -> None:
        self.results = results
        observe = self._summaries if level == "summaries" else self._sentences
        self._observed = list(observe(truth))
        self.observations = [observation for _, observation in self._observed]
        self._faithful = np.array([each.faithful for each in self.observations], dtype=bool)
        self._scores = np.array([each.score for each in self.observations], dtype=float)

    @cached_property
    def accuracy(self) -> Accuracy:
        return Accuracy.of(self.observations)

    @cached_property
    def suggestion(self) -> thresholds.Suggestion | None:
        groups = [each.source for each in self.observations]
        return thresholds.suggest(self._faithful, self._scores, groups) if groups else None

    @property
    def curve(self) -> str:
        """The ROC curve, as the points of an SVG line in a box of 100 by 100."""
        _, bad, good = thresholds.roc_curve(self._faithful, self._scores)
        step = len(bad) // _CURVE_POINTS + 1
        points = [(0, 0), *zip(bad[::step], good[::step], strict=True), (1, 1)]
        return " ".join(f"{100 * x:.1f},{100 - 100 * y:.1f}" for x, y in points)

    def entries_in(self, cell: str) -> list[Entry]:
        own = (e for e, each in self._observed if (each.faithful, each.passed) == CELLS[cell])
        return list({entry.revision: entry for entry in own}.values())

    def _summaries(self, truth: Truth) -> Iterator[tuple[Entry, Observation]]:
        for entry, grade in self.results.graded:
            if (label := truth.summaries.get(entry.revision)) is not None:
                yield entry, Observation(entry.source, label, grade.margin, grade.passed)

    def _sentences(self, truth: Truth) -> Iterator[tuple[Entry, Observation]]:
        threshold = self.results.run_metric.threshold
        for entry in self.results.entries:
            labels = truth.sentences.get(entry.revision, {})
            for position, score in enumerate(entry.sentence_scores):
                if score is not None and position in labels:
                    yield (
                        entry,
                        Observation(entry.source, labels[position], score, score >= threshold),
                    )
