"""How far a run that writes has got. Its scores are queued only as the summaries come."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Sum

from apps.generation import tasks
from apps.generation.models import System
from apps.jobs.models import Job, JobQuerySet
from apps.jobs.progress import Progress
from apps.scoring.models import Run
from faithreview.engine.generation.base import PARTS_COLUMN
from faithreview.engine.llm.budgets import Usage


@dataclass(frozen=True)
class Writing:
    run: Run
    system: System
    summaries: Progress
    scores: Progress

    @classmethod
    def of(cls, run: Run) -> Self | None:
        if (system := getattr(run.batch, "system", None)) is None:
            return None
        jobs = Job.objects.filter(group=run.job_group)
        kinds = [tasks.write.name, tasks.write_by_llm.name]
        return cls(
            run, system, _count(jobs.filter(kind__in=kinds)), _count(jobs.exclude(kind__in=kinds))
        )

    @property
    def share(self) -> float:
        """Writing counts as one half, and scoring as the other."""
        written = self.summaries.finished / (self.summaries.total or 1)
        scored = self.scores.finished / self.scores.total if self.scores.total else 1
        return written * (1 + scored) / 2

    @property
    def in_parts(self) -> int:
        return self.run.revisions.filter(summary__own_columns__has_key=PARTS_COLUMN).count()

    @property
    def likely_total(self) -> Usage:
        return self.run.usage * (self.summaries.total / (self.summaries.done or 1))


def _count(jobs: JobQuerySet) -> Progress:
    return Progress(**dict(jobs.values_list("state").annotate(Sum("size"))))
