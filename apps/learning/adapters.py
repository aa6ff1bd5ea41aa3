"""Trains a project's adapter, in steps between which the job can give way."""

from collections.abc import Iterator, Mapping

from apps.jobs.leases import Lease, Step
from apps.learning import features
from apps.learning.models import Improvement
from apps.learning.patience import PatientLease
from apps.scoring import measuring
from apps.scoring.models import CheckerChoice
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.checker.screening import screen
from faithreview.engine.checker.settings import CheckerSettings
from faithreview.engine.models.hardware import require_torch
from faithreview.engine.training.examples import Example, query_for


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
