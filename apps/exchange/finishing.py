"""Says what has finished, in a user's terms, when a group of jobs ends."""

from typing import Any

from django.dispatch import Signal

from apps.corpus.models import Summary
from apps.exchange.models import Import
from apps.jobs.models import Job
from apps.scoring.models import Run

#: Sent with `summary`, for one that was checked by itself: after a paste, a fix or a request.
check_finished = Signal()
#: Sent with `run`.
run_finished = Signal()
#: Sent with `task`, once its rows are read. Their checks are a run.
import_finished = Signal()


def announce(group: str, **_: Any) -> None:
    living = {"batch__deleted_at": None}
    kind, _colon, key = group.partition(":")
    if kind == "summary" and (summary := Summary.objects.filter(key=key, **living).first()):
        check_finished.send(Summary, summary=summary)
    elif kind == "run" and (run := Run.objects.filter(key=key, **living).first()):
        # Checks may catch up with an import that has more rows to come.
        if not (run.batch and _is_active(run.batch.job_group)):
            run_finished.send(Run, run=run)
    elif kind == "batch" and (task := Import.objects.filter(batch__key=key, **living).first()):
        import_finished.send(Import, task=task)
        if (
            task.run
            and not Job.objects.filter(group=task.run.job_group, is_announced=False).exists()
        ):
            run_finished.send(Run, run=task.run)


def _is_active(group: str) -> bool:
    return Job.objects.filter(group=group).active().exists()
