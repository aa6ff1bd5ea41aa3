from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Project, User
from apps.core.models import Keyed, choices_of
from apps.corpus.models import Batch, Revision, Sentence
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.checker.settings import DEFAULT_THRESHOLD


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
    #: A hash of the fields above.
    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "fingerprint"], name="configuration_is_stored_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.model_name}@{self.model_revision[:7]}".removesuffix("@")


class CheckerChoice(models.Model):
    """How a project's imports and fixes are checked.

    The worker turns it into a configuration, since only a loaded model knows its revision.
    """

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    fast = models.BooleanField(default=False)
    #: None follows the shipped threshold, which is fitted anew whenever the checker is.
    own_threshold = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(own_threshold__range=(0, 1)), name="threshold_is_a_probability"
            )
        ]

    def __str__(self) -> str:
        return f"Checker of {self.project}"

    @classmethod
    def of(cls, project: Project) -> "CheckerChoice":
        return cls.objects.filter(project=project).first() or cls(project=project)

    @property
    def threshold(self) -> float:
        return DEFAULT_THRESHOLD if self.own_threshold is None else self.own_threshold


class Run(Keyed):
    """Applies configurations to a set of summaries."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    name = models.TextField()
    #: The batch whose import started it, if one did.
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="runs")
    configurations = models.ManyToManyField(Configuration, related_name="runs")
    revisions = models.ManyToManyField(Revision, related_name="runs")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("runs", args=[self.project.key])

    @property
    def job_group(self) -> str:
        return f"run:{self.key}"


class Verdict(models.Model):
    """What a configuration found of a sentence, before any threshold is applied.

    Passages are lists of `{"text", "start", "end"}`. `spans` index the sentence, because it may
    stand elsewhere in a later revision; the others index the source.
    """

    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="verdicts")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="verdicts", db_index=False)
    #: Whether the sentence's state comes from this one.
    is_current = models.BooleanField(default=False)
    #: The probability that the sentence is backed. None when it claims nothing.
    score = models.FloatField(null=True)
    quotes = models.JSONField(default=list)
    working = models.TextField(blank=True)
    caveat = models.TextField(blank=True)
    # The likeliest fault, which is shown only while the score is under the threshold.
    error_type = models.CharField(max_length=16, choices=choices_of(ErrorType), blank=True)
    reason = models.TextField(blank=True)
    spans = models.JSONField(default=list)
    source_spans = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sentence", "configuration"], name="one_verdict_each"),
            models.UniqueConstraint(
                fields=["sentence"], condition=Q(is_current=True), name="one_current_verdict"
            ),
            models.CheckConstraint(condition=Q(score__range=(0, 1)), name="score_is_a_probability"),
        ]

    def __str__(self) -> str:
        return f"Verdict on sentence {self.sentence_id}"


class Score(models.Model):
    """What a configuration gave a whole revision. A check that failed has no value."""

    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="scores")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="scores", db_index=False)
    value = models.FloatField(null=True)
    details = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "configuration"], name="one_score_each"),
            models.CheckConstraint(
                condition=Q(error="") | Q(value=None), name="a_failed_check_has_no_score"
            ),
        ]

    def __str__(self) -> str:
        return f"Score of revision {self.revision_id}"


class Trace(models.Model):
    """How a configuration aligned a revision's chunks with those of the other text."""

    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="traces")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="traces", db_index=False)
    matched_pairs = models.JSONField(default=list)
    missed_reference_chunks = models.JSONField(default=list)
    extra_output_chunks = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "configuration"], name="one_trace_each")
        ]

    def __str__(self) -> str:
        return f"Trace of revision {self.revision_id}"
