"""What checks and scores a project's summaries."""

from dataclasses import asdict

from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.accounts.models import Project
from apps.core.hashing import digest
from apps.core.models import Keyed
from apps.scoring import tunings
from apps.scoring.specs import MetricSpec
from faithreview.engine.checker.settings import DEFAULT_THRESHOLD
from faithreview.engine.metrics import METRICS
from faithreview.engine.metrics.diff import Diff


class Against(models.TextChoices):
    SOURCE = "source"
    REFERENCE = "reference"


class Configuration(Keyed):
    """Exactly what made a result. It never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="configurations")
    metric = models.CharField(max_length=64)
    settings = models.JSONField()
    model_name = models.TextField()
    model_revision = models.TextField(blank=True)
    against = models.CharField(max_length=16, choices=Against.choices)
    #: Why its results deserve less trust.
    caveat = models.TextField(blank=True)
    #: A hash of the fields above.
    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "fingerprint"], name="configuration_is_stored_once"
            )
        ]

    def __str__(self) -> str:
        model = f"{self.model_name}@{self.model_revision[:7]}".removesuffix("@")
        return f"{model} ({own['name']})" if (own := self.settings.get("tuning")) else model

    @property
    def llm(self) -> str:
        """The name of the LLM that it asked, if any."""
        return str(self.settings.get("endpoint", ""))

    @property
    def threshold(self) -> float:
        """Outside a run: the project's for its checker, else the latest run's, else the default."""
        if (choice := CheckerChoice.of(self.project)).spec().metric == self.metric:
            return choice.threshold
        latest = self.run_metrics.last()
        return latest.threshold if latest else METRICS[self.metric].default_threshold


class CheckerChoice(models.Model):
    """How a project's imports and fixes are checked.

    The worker turns it into a configuration, since only a loaded model knows its revision.
    """

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    #: The name of a configured LLM, or "" for the local checker.
    llm = models.TextField(blank=True)
    fast = models.BooleanField(default=False)
    #: The name of the LLM that decides what the local checker is unsure of, if one does.
    second_opinion = models.TextField(blank=True)
    #: None follows the shipped threshold, which is fitted anew whenever the checker is.
    own_threshold = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(own_threshold__range=(0, 1)), name="threshold_is_a_probability"
            ),
            models.CheckConstraint(
                condition=Q(llm="") | Q(second_opinion=""), name="second_opinion_follows_local"
            ),
        ]

    def __str__(self) -> str:
        return f"Checker of {self.project}"

    @classmethod
    def of(cls, project: Project) -> "CheckerChoice":
        return cls.objects.filter(project=project).first() or cls(project=project)

    def spec(self, against: str = Against.SOURCE) -> MetricSpec:
        return MetricSpec.for_checker(against, llm=self.llm, fast=self.fast, tuning=self.tuning)

    def is_same_as(self, spec: MetricSpec) -> bool:
        own = self.spec()
        return (spec.metric, spec.against, spec.llm) == (own.metric, own.against, own.llm)

    def diff_spec(self, against: str) -> MetricSpec:
        return MetricSpec(
            Diff.name,
            against,
            self.llm,
            self.fast,
            sentence_threshold=self.threshold,
            tuning=self.tuning,
        )

    def diff_identity(self, against: str) -> str:
        """Changes with the checker, its threshold and the method."""
        return digest(asdict(self.diff_spec(against)), Diff.version)

    @property
    def threshold(self) -> float:
        return DEFAULT_THRESHOLD if self.own_threshold is None else self.own_threshold

    @property
    def tuning(self) -> str:
        """The id of the project's own checker, while that is the one in use."""
        return "" if self.llm else tunings.in_use(self.project, fast=self.fast)


class SelfTest(models.Model):
    """How a checker did on the planted cases."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="self_tests")
    #: Changes with the model, the prompt and the settings, which are then untested again.
    identity = models.CharField(max_length=64)
    threshold = models.FloatField()
    report = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Self-test of {self.identity}"
