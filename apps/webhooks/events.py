"""What each event carries: ids and figures, and never a text, a title or a person's address."""

from collections.abc import Callable
from typing import Any

from django.db.models import Count, Q

from apps.accounts.models import Project
from apps.corpus.models import Decision, Sentence, Summary
from apps.jobs.progress import progress_of
from apps.scoring.models import Run
from apps.webhooks import hooks
from apps.webhooks.models import Event
from faithreview.engine.results import Status


def on_check(summary: Summary, **_: Any) -> None:
    _publish(
        summary.project, Event.CHECK, lambda: _about(summary) | {"state": summary.state}, summary
    )


def on_sign_off(summary: Summary, **_: Any) -> None:
    signer = summary.signed_off_by and summary.signed_off_by.key
    _publish(
        summary.project,
        Event.SIGN_OFF,
        lambda: _about(summary) | {"signed_off_by": signer},
        summary,
    )


def on_run(run: Run, **_: Any) -> None:
    def data() -> dict[str, Any]:
        progress = progress_of(run.job_group)
        sentences = Sentence.objects.filter(placements__revision__runs=run)
        return {
            "run": run.key,
            "batch": run.batch and run.batch.key,
            "done": progress.done,
            "failed": progress.failed,
            "cancelled": progress.cancelled,
            **sentences.aggregate(
                checked_sentences=Count("pk", filter=Q(status=Status.CHECKED)),
                flagged_sentences=Count("pk", filter=Q(verdict=Decision.NOT_BACKED)),
            ),
        }

    _publish(run.project, Event.RUN, data)


def _about(summary: Summary) -> dict[str, Any]:
    return {
        "summary": summary.key,
        "id": summary.external_id,
        "revision": summary.revision_number,
        "sentences": summary.sentence_count,
        "open_flags": summary.open_flags,
        "unchecked": summary.unchecked,
    }


def _publish(
    project: Project,
    event: Event,
    data: Callable[[], dict[str, Any]],
    summary: Summary | None = None,
) -> None:
    for webhook in project.webhooks.all():
        if event in webhook.events:
            hooks.queue_delivery(webhook, event, data(), summary)
