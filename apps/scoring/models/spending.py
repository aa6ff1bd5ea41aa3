"""What requests to LLMs may cost, and have cost."""

from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Count, Q, Sum
from django.utils import timezone

from apps.accounts.models import Project
from apps.corpus.models import Summary
from apps.jobs.models import Job
from faithreview.engine.llm.budgets import Budget, Usage


def start_of_month() -> datetime:
    return timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)


class ProjectBudget(models.Model):
    """What all of a project's requests to LLMs may take in a calendar month, and have taken."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    # None means no limit.
    budget_tokens = models.PositiveBigIntegerField(null=True, default=5_000_000)
    budget_dollars = models.FloatField(null=True, default=10)

    counted_since = models.DateTimeField(default=start_of_month)
    tokens_in = models.PositiveBigIntegerField(default=0)
    tokens_out = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(default=0)
    #: The tokens that the cost leaves out, because their price is unknown.
    unpriced_tokens = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Budget of {self.project}"

    @classmethod
    def of(cls, project: Project) -> Self:
        return (cls.objects.filter(project=project).first() or cls(project=project))._this_month()

    @classmethod
    def locked(cls, project: Project) -> Self:
        """Whoever reserves or spends in this project waits for the current transaction."""
        return cls.objects.select_for_update().get_or_create(project=project)[0]._this_month()

    def _this_month(self) -> Self:
        if self.counted_since < (start := start_of_month()):
            self.counted_since = start
            self.tokens_in = self.tokens_out = self.cost = self.unpriced_tokens = 0
        return self

    @property
    def budget(self) -> Budget:
        return Budget(self.budget_tokens, self.budget_dollars)

    @property
    def usage(self) -> Usage:
        return Usage(self.tokens_in, self.tokens_out, self.cost)

    @property
    def reservations(self) -> "ReservationQuerySet":
        return Reservation.objects.filter(
            project=self.project_id, created_at__gte=self.counted_since
        )

    @property
    def unconfirmed(self) -> Usage:
        return self.reservations.unconfirmed().usage()


class ReservationQuerySet(models.QuerySet["Reservation"]):
    def in_flight(self) -> Self:
        return self.filter(self._is_leased())

    def unconfirmed(self) -> Self:
        """Those whose request timed out or whose worker died, which may have been charged for."""
        return self.exclude(self._is_leased())

    def usage(self, *, priced_only: bool = False) -> Usage:
        """With `priced_only`, the cost leaves out what has no price, instead of being unknown."""
        sums = self.aggregate(
            into=Sum("tokens_in", default=0),
            out=Sum("tokens_out", default=0),
            dollars=Sum("cost", default=0),
            unpriced=Count("pk", filter=Q(cost=None)),
        )
        is_unknown = sums["unpriced"] and not priced_only
        return Usage(sums["into"], sums["out"], None if is_unknown else sums["dollars"])

    @staticmethod
    def _is_leased() -> Q:
        return Q(lease__in=Job.objects.running().values("token"))


class Reservation(models.Model):
    """The most that a request to an LLM can take. It counts as spent until a reply replaces it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    #: The group of the job that asks, and the token of its lease. None once it has given up.
    group = models.CharField(max_length=64)
    lease = models.UUIDField(null=True)
    key = models.CharField(max_length=64)
    tokens_in = models.PositiveBigIntegerField()
    tokens_out = models.PositiveBigIntegerField()
    cost = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ReservationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["lease", "key"], name="request_is_reserved_once")
        ]

    def __str__(self) -> str:
        return self.key


class LlmReply(models.Model):
    """A reply that was paid for, kept until the results that rest on it are stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    #: Whose texts it quotes. None for a self-test's, a writer's, and those of release 0.1.0.
    summary = models.ForeignKey(Summary, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=64)
    #: The group of the job that asked.
    group = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "key"], name="reply_is_kept_once")
        ]

    def __str__(self) -> str:
        return self.key
