"""What a configuration found."""

from dataclasses import dataclass

from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.core.models import choices_of
from apps.corpus.models import Revision, Sentence
from apps.scoring.models.checkers import Against, Configuration
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.metrics import METRICS


class Verdict(models.Model):
    """What a configuration found of a sentence, before any threshold is applied.

    Passages are lists of `{"text", "start", "end"}`. `spans` and `claims` index the sentence,
    because it may stand elsewhere in a later revision; the others index the source.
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
    #: Passages that each have a `score` and `links`, which are scored passages of the source.
    claims = models.JSONField(default=list)
    #: What the score was computed from, by name.
    features = models.JSONField(default=dict)
    #: The `text` and `score` of a new wording, where the checker found one.
    fix = models.JSONField(default=dict)
    miscitation = models.TextField(blank=True)
    #: The model that decided, where that is not the configuration's: the multilingual one.
    other_model = models.TextField(blank=True)
    #: Why the LLM that was asked for a second opinion gave none.
    opinion_failure = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["configuration"], condition=Q(is_current=True), name="current_verdicts"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["sentence", "configuration"], name="one_verdict_each"),
            models.UniqueConstraint(
                fields=["sentence"], condition=Q(is_current=True), name="one_current_verdict"
            ),
            models.CheckConstraint(condition=Q(score__range=(0, 1)), name="score_is_a_probability"),
        ]

    def __str__(self) -> str:
        return f"Verdict on sentence {self.sentence_id}"

    @property
    def model(self) -> str:
        return self.other_model or str(self.configuration)


@dataclass(frozen=True, slots=True)
class Grade:
    """A stored score, read at a threshold."""

    value: float
    #: What the threshold is compared with: the value, or a checker's lowest sentence score.
    margin: float
    passed: bool

    @classmethod
    def of(
        cls, value: float | None, checked: list[float | None] | None, threshold: float
    ) -> "Grade | None":
        """`checked` holds a checker's sentence scores, and is None for any other metric."""
        if value is None:
            return None
        if checked is None:
            return cls(value, value, value >= threshold)
        scores = [score for score in checked if score is not None]
        backed = sum(score >= threshold for score in scores)
        return cls(backed / len(scores), min(scores), backed == len(scores))


class Score(models.Model):
    """What a configuration gave a whole revision. A check that failed has no value."""

    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="scores")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="scores", db_index=False)
    value = models.FloatField(null=True)
    #: By position, from a metric that scores sentences. None stands for one with no score.
    sentence_scores = models.JSONField(default=list)
    #: The summary's length, and the share of it that is copied from the other text.
    words = models.PositiveIntegerField(default=0)
    copied = models.FloatField(default=0)
    error = models.TextField(blank=True)
    details = models.JSONField(default=dict)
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

    def at(self, threshold: float) -> "Grade | None":
        is_checker = METRICS[self.configuration.metric].is_checker
        return Grade.of(self.value, self.sentence_scores if is_checker else None, threshold)


class Trace(models.Model):
    """How a configuration aligned a revision's chunks with those of the other text."""

    LISTS = ("matched_pairs", "missed_reference_chunks", "extra_output_chunks")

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


class Comparison(models.Model):
    """What a revision leaves out of its source or its reference, by the project's checker."""

    revision = models.ForeignKey(
        Revision, models.CASCADE, related_name="comparisons", db_index=False
    )
    against = models.CharField(max_length=16, choices=Against.choices)
    #: The `CheckerChoice.diff_identity` that made it.
    identity = models.CharField(max_length=64)
    #: What checked the sentences against that text. None where their current verdicts did.
    configuration = models.ForeignKey(Configuration, models.CASCADE, null=True, related_name="+")
    #: Most important first. Each has a `passage`, its `importance` and a `wording` to add.
    suggestions = models.JSONField(default=list)
    #: The share of the other text that the revision covers.
    recall = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "against"], name="one_comparison_each")
        ]

    def __str__(self) -> str:
        return f"Revision {self.revision_id} against its {self.against}"
