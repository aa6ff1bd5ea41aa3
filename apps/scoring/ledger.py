"""Keeps LLM replies and spending in the database, where every worker sees them."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from apps.accounts.models import Project
from apps.jobs.models import Job, JobState
from apps.scoring.models import LlmReply, Run
from faithreview.engine.llm.ledger import Budget, Ledger, Usage

# Replies quote users' text, so those of work that was never finished do not stay for good.
_KEPT_FOR = timedelta(days=30)


class ProjectLedger(Ledger):
    def __init__(self, project: Project, job_group: str = "") -> None:
        self._project = project
        self._group = job_group
        self.run = Run.of_group(job_group) if job_group else None
        self.budget = self.run.budget if self.run else Budget()

    def recall(self, key: str) -> str | None:
        kept = LlmReply.objects.filter(project=self._project, key=key)
        return kept.values_list("text", flat=True).first()

    def remember(self, key: str, reply: str) -> None:
        LlmReply.objects.update_or_create(
            project=self._project, key=key, defaults={"text": reply, "group": self._group}
        )

    def spent(self) -> Usage:
        return Run.objects.get(pk=self.run.pk).usage if self.run else Usage()

    def spend(self, usage: Usage) -> None:
        if self.run and usage.tokens:
            Run.objects.filter(pk=self.run.pk).update(
                tokens_in=F("tokens_in") + usage.tokens_in,
                tokens_out=F("tokens_out") + usage.tokens_out,
                cost=None if usage.cost is None else F("cost") + usage.cost,
            )

    def close(self) -> None:
        """Forget the group's replies if all of its jobs are done, and so its results stored."""
        own = LlmReply.objects.filter(project=self._project, group=self._group)
        if (
            own.exists()
            and not Job.objects.filter(group=self._group).exclude(state=JobState.DONE).exists()
        ):
            own.delete()
        LlmReply.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()
