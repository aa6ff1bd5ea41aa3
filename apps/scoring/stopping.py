"""Stops a run's work when its LLM cannot go on, so that it can be resumed."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Q

from apps.jobs import queue
from apps.jobs.kinds import KINDS, Kind
from apps.jobs.models import Job, JobState, Lane
from apps.scoring.ledger import stop_cause
from apps.scoring.models import Run
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.text.canonical import canonical


@contextmanager
def stopping(job: Job, error: ModelUnavailableError | None) -> Iterator[None]:
    """If there is an error, stop the run's LLM work in one transaction with the block."""
    if error is None or (run := Run.of_group(job.group)) is None:
        yield
        return
    with transaction.atomic():
        # The run's row is locked before any of its jobs', as in cancelling and retrying.
        stop = {"stop_reason": canonical(str(error)), "stop_cause": stop_cause(error)}
        Run.objects.filter(pk=run.pk).update(**stop)
        yield
        # A run's background tasks all ask an LLM. Of its model tasks, only `alignment` may.
        asking = [run_metric.key for run_metric in run.metrics.all() if run_metric.spec.llm]
        alike = Q(kind=job.kind, subject=job.subject)
        # Running jobs are left to end by themselves, so that they store what they have paid for.
        waiting = Job.objects.filter(group=job.group, state=JobState.WAITING)
        queue.cancel(waiting.filter(alike | Q(lane=Lane.WAITING) | Q(subject__in=asking)))


def queue_again(job: Job, items: list[int], next_kind: Kind | None = None) -> None:
    """Move items out of a finishing job into a waiting one, by default of the same kind."""
    if items:
        job.items = [item for item in job.items if item not in items]
        Job.objects.filter(pk=job.pk).update(items=job.items, size=len(job.items))
        queue.enqueue(
            next_kind or KINDS[job.kind],
            [items],
            project=job.project,
            group=job.group,
            subject=job.subject,
            priority=job.priority,
        )
