"""Keeps LLM replies and spending in the database, where every worker sees them."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from apps.accounts.models import Project
from apps.scoring.models import LlmReply, Run
from faithreview.engine.llm.ledger import Budget, Ledger, Usage

# Replies quote users' text, so those of work that was never finished do not stay for good.
_KEPT_FOR = timedelta(days=30)


class ProjectLedger(Ledger):
    def __init__(self, project: Project, run: Run | None = None) -> None:
        self._project = project
        self._run = run
        self._used: set[str] = set()
        self.budget = run.budget if run else Budget()

    def recall(self, key: str) -> str | None:
        self._used.add(key)
        kept = LlmReply.objects.filter(project=self._project, key=key)
        return kept.values_list("text", flat=True).first()

    def remember(self, key: str, reply: str) -> None:
        LlmReply.objects.update_or_create(project=self._project, key=key, defaults={"text": reply})

    def spent(self) -> Usage:
        return Run.objects.get(pk=self._run.pk).usage if self._run else Usage()

    def spend(self, usage: Usage) -> None:
        if self._run and usage.tokens:
            Run.objects.filter(pk=self._run.pk).update(
                tokens_in=F("tokens_in") + usage.tokens_in,
                tokens_out=F("tokens_out") + usage.tokens_out,
                cost=None if usage.cost is None else F("cost") + usage.cost,
            )

    def close(self) -> None:
        """Forget the replies, once every result that rests on them is stored."""
        if self._used:
            LlmReply.objects.filter(project=self._project, key__in=self._used).delete()
            LlmReply.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()
