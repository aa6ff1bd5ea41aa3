"""Fits a project's checker on its labels, and tests it beside the one in use."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial

from apps.core.errors import RefusedError
from apps.jobs.leases import Lease, Step
from apps.learning import features
from apps.learning.features import features_of
from apps.learning.labels import sample_of
from apps.learning.models import Improvement, Outcome, shipped_checker
from apps.learning.patience import PatientLease
from apps.scoring import measuring
from apps.scoring.models import CheckerChoice
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.checker.scoring import Scorer
from faithreview.engine.checker.screening import screen
from faithreview.engine.checker.settings import CheckerSettings, Tuning
from faithreview.engine.models.hardware import require_torch
from faithreview.engine.training.examples import Example, query_for
from faithreview.engine.training.report import Report
from faithreview.engine.training.samples import FOR_ADAPTER, FOR_WEIGHTS, Label
from faithreview.engine.training.weights import Features, fit_weights, held_out_scores

_TOO_FEW_LEFT = "Sentences that trained an adapter, or that no model read, cannot be tested on."


class Fitting:
    """Fills in an improvement, which the caller saves. The models' work is saved as it goes."""

    def __init__(self, improvement: Improvement, lease: Lease) -> None:
        self._improvement, self._lease = improvement, lease
        self._choice = choice = CheckerChoice.of(improvement.project)
        model = shipped_checker(fast=choice.fast).model
        self._shipped = Scorer.shipped(CheckerSettings(model, choice.fast))
        self._current = choice.project.improvements.filter(key=choice.tuning).first()

    def run(self) -> None:
        improvement = self._improvement
        if improvement.is_outdated:
            raise RefusedError("The shipped checker's version, model or mode changed meanwhile.")
        sample = sample_of(improvement.project)
        if sample.lacking:
            improvement.outcome, improvement.lacking = Outcome.TOO_FEW, sample.lacking
        else:
            if improvement.wants_adapter and not improvement.is_trained:
                self._train_adapter(sample.labels)
            self._fit_and_test(sample.labels)
        if not (improvement.is_trained and improvement.outcome == Outcome.BETTER):
            improvement.adapter = b""

    def _train_adapter(self, labels: Sequence[Label]) -> None:
        self._improvement.lacking = FOR_ADAPTER.lacking_in(labels)
        if not self._improvement.lacking:
            backed = {each.sentence: each.backed for each in labels if each.may_train_adapter}
            train(self._improvement, backed, self._choice, self._lease)

    def _fit_and_test(self, labels: Sequence[Label]) -> None:
        """An adapter is too sure of the sources that trained it, so it is read only on others."""
        improvement, current = self._improvement, self._current
        held_out = [each for each in labels if not each.may_train_adapter]
        labels = held_out if improvement.is_trained else labels
        features = self._features(labels, self._draft())
        labels = [each for each in labels if each.sentence in features]

        tested = held_out if current and current.is_trained else labels
        current_features = self._features(tested, current.tuning if current else None)
        tested = [e for e in tested if e.sentence in features and e.sentence in current_features]
        if lacking := FOR_WEIGHTS.lacking_in(tested):
            improvement.outcome = Outcome.TOO_FEW
            improvement.lacking = [_TOO_FEW_LEFT, *lacking]
            return

        fit, threshold = partial(self._fit, features), self._choice.threshold
        new_scores = held_out_scores(labels, features, fit)
        scorer = Scorer(current.bias, current.weights) if current else self._shipped
        report = Report.of(
            tested,
            current=[scorer.score(current_features[e.sentence]) >= threshold for e in tested],
            new=[new_scores[each.sentence] >= threshold for each in tested],
        )
        fitted = fit(labels)
        improvement.bias, improvement.weights = fitted.bias, dict(fitted.weights)
        improvement.threshold, improvement.compared_with = threshold, current
        improvement.report_fields = asdict(report)
        improvement.outcome = Outcome.BETTER if report.is_better else Outcome.NOT_BETTER

    def _draft(self) -> Tuning | None:
        """The new adapter under the shipped weights, which gives the features to fit others on."""
        if not self._improvement.is_trained:
            return None
        improvement, shipped = self._improvement, self._shipped
        return replace(
            improvement.tuning, id=improvement.draft_id, bias=shipped.bias, weights=shipped.weights
        )

    def _features(self, labels: Sequence[Label], tuning: Tuning | None) -> dict[int, Features]:
        return features_of([each.sentence for each in labels], self._choice, tuning, self._lease)

    def _fit(self, features: Mapping[int, Features], labels: Sequence[Label]) -> Scorer:
        return fit_weights(
            self._shipped,
            [features[each.sentence] for each in labels],
            [each.backed for each in labels],
            [each.weight for each in labels],
            self._choice.threshold,
        )


def train(
    improvement: Improvement, backed: Mapping[int, bool], choice: CheckerChoice, lease: Lease
) -> None:
    """`backed` holds the labels, by sentence. It goes on from the last step that was saved."""
    require_torch("Training an adapter")
    from faithreview.engine.training.adapting import train_adapter

    lease = PatientLease(lease)
    features.load_shipped(choice, lease)
    retriever = LocalChecker.shared(CheckerSettings(fast=choice.fast)).retriever
    examples = list(_examples(backed, lease))
    so_far = bytes(improvement.adapter)
    for step, adapter in train_adapter(
        examples, retriever, lease.beat, so_far, improvement.steps_done
    ):
        improvement.adapter, improvement.steps_done = adapter, step.number
        with lease.writing():
            improvement.save(update_fields=["adapter", "steps_done"])
        lease.beat(Step("Training the adapter", step.number, step.of))
    improvement.is_trained = bool(improvement.steps_done)
    with lease.writing():
        improvement.save(update_fields=["is_trained"])


def _examples(backed: Mapping[int, bool], lease: Lease) -> Iterator[Example]:
    left = dict(backed)
    for revisions in features.revisions_with(backed):
        lease.beat(Step("Gathering the evidence", len(backed) - len(left), len(backed)))
        for revision in revisions:
            case = measuring.case_of(revision, revision.against)
            for placement in revision.placements.all():
                label = left.pop(placement.sentence_id, None)
                if label is not None and case.is_english and not screen(case, placement.position):
                    yield Example(query_for(case, placement.span), label)
