"""Metrics applied to a set of summaries."""

from django.db import models
from django.db.models import Q
from django.urls import reverse

from apps.accounts.models import Project, User
from apps.core.models import Keyed
from apps.corpus.access import concealed
from apps.corpus.models import Batch, Revision
from apps.scoring.models.checkers import Configuration
from apps.scoring.models.results import Score
from apps.scoring.models.spending import (
    Reservation,
    ReservationQuerySet,
)
from apps.scoring.specs import MetricSpec
from faithreview.engine.llm.budgets import Budget, Usage


class StopCause(models.TextChoices):
    """Each calls for another action."""

    BUDGET = "budget"
    PROJECT_BUDGET = "project_budget"
    #: The LLM's key, account or model is refused, or it is no longer configured.
    SETUP = "setup"
    UNREACHABLE = "unreachable"


class Run(Keyed):
    """Applies metrics to a set of summaries."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    name = models.TextField()
    #: The batch that it fills or whose import started it, if there is one.
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="runs")
    revisions = models.ManyToManyField(Revision, related_name="runs")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    #: A hash of what was asked for, by which a request that comes twice finds its run.
    fingerprint = models.CharField(max_length=64, blank=True)

    # What LLMs may take, and have taken. The cost is None once a price was unknown.
    budget_tokens = models.PositiveBigIntegerField(null=True)
    budget_dollars = models.FloatField(null=True)
    tokens_in = models.PositiveBigIntegerField(default=0)
    tokens_out = models.PositiveBigIntegerField(default=0)
    cost = models.FloatField(null=True, default=0)
    #: Why its LLM work was stopped.
    stop_reason = models.TextField(blank=True)
    stop_cause = models.CharField(max_length=16, choices=StopCause.choices, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(stop_reason="", stop_cause="") | ~Q(stop_reason="") & ~Q(stop_cause=""),
                name="a_stop_has_a_cause",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.key])

    @classmethod
    def of_group(cls, job_group: str) -> "Run | None":
        return cls.objects.filter(key=job_group.removeprefix("run:")).first()

    @property
    def unit(self) -> str:
        """What its progress counts: a run of several metrics scores each summary several times."""
        return "score" if self.metrics.count() > 1 and not self.batch_id else "summary,summaries"

    @property
    def budget(self) -> Budget:
        return Budget(self.budget_tokens, self.budget_dollars)

    @property
    def usage(self) -> Usage:
        return Usage(self.tokens_in, self.tokens_out, self.cost)

    @property
    def reservations(self) -> "ReservationQuerySet":
        return Reservation.objects.filter(project=self.project_id, group=self.job_group)

    @property
    def unconfirmed(self) -> Usage:
        return self.reservations.unconfirmed().usage()

    @property
    def job_group(self) -> str:
        return f"run:{self.key}"


class RunMetric(Keyed):
    """One metric within a run. Its scores are those of its configuration on the run's revisions."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="metrics")
    #: The fields of a `MetricSpec`.
    spec_fields = models.JSONField()
    #: Applied whenever results are read, so that changing it recomputes nothing.
    threshold = models.FloatField()
    #: None until a worker has loaded the model.
    configuration = models.ForeignKey(
        Configuration, models.CASCADE, null=True, related_name="run_metrics"
    )

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["run", "configuration"], name="one_series_each")
        ]

    def __str__(self) -> str:
        return f"{self.spec.metric} against the {self.spec.against}"

    @property
    def spec(self) -> MetricSpec:
        return MetricSpec(**self.spec_fields)

    @property
    def scores(self) -> "models.QuerySet[Score]":
        """Those that the project's viewer may see."""
        own = Score.objects.filter(configuration=self.configuration_id, revision__runs=self.run_id)
        return own.exclude(concealed(self.run.project, "revision__summary"))
