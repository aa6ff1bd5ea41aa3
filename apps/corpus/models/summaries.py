"""Summaries with their state, and the batches in which they came."""

from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Project, User
from apps.core.models import Keyed

if TYPE_CHECKING:
    from apps.corpus.models.texts import Revision


class Origin(models.TextChoices):
    """A project has a batch for each file, and at most one of each other origin."""

    FILE = "file"
    PASTED = "pasted"
    #: Exercises for annotators, which are in no list, run or export.
    PRACTICE = "practice"


class Batch(Keyed):
    """Summaries that came in together."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    name = models.TextField()
    origin = models.CharField(max_length=16, choices=Origin.choices, default=Origin.FILE)
    #: The names in its summaries' `own_columns`, in the file's order.
    columns = models.JSONField(default=list)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "origin"],
                condition=Q(deleted_at=None) & ~Q(origin=Origin.FILE),
                name="one_standing_batch_each",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def job_group(self) -> str:
        """The group of the job that fills it."""
        return f"batch:{self.key}"

    @property
    def folder(self) -> Path:
        """Where its uploaded file waits to be read."""
        return Path(settings.HOME, "uploads", self.key)


class State(models.TextChoices):
    FLAGGED = "flagged", "Open flags"
    TO_FIX = "to_fix", "To fix"
    READY = "ready", "Ready to sign off"
    PENDING = "pending", "Not checked yet"
    FAILED = "failed", "Check failed"
    HELD = "held", "Held"
    SIGNED_OFF = "signed_off", "Signed off"


class SummaryState(models.Model):
    """Kept by `state.changing`, so that queues and lists never scan sentences or judgments."""

    state = models.CharField(max_length=16, choices=State.choices, default=State.PENDING)
    revision_number = models.PositiveIntegerField(default=1)
    #: Rises with every change, so that an open page can tell that it is out of date.
    version = models.PositiveIntegerField(default=0)
    sentence_count = models.PositiveIntegerField()
    #: The checker's flags that nobody has judged.
    open_flags = models.PositiveIntegerField(default=0)
    #: Sentences that a person found not backed, and did not choose to keep.
    to_fix = models.PositiveIntegerField(default=0)
    #: Points that a person says must not be left out, and that are neither added nor waived.
    open_omissions = models.PositiveIntegerField(default=0)
    #: Claims with no final verdict.
    unchecked = models.PositiveIntegerField()
    risk = models.FloatField(default=0)
    #: Of the sentences as they came in: how many are checked, and `originals.findings_in` them.
    original_checked = models.PositiveIntegerField(default=0)
    original_findings = models.TextField(blank=True)
    failure = models.TextField(blank=True)
    held_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    hold_note = models.TextField(blank=True)
    signed_off_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    signed_off_at = models.DateTimeField(null=True)
    #: Where the project needs a second person: who has signed, and waits for one.
    first_signed_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        abstract = True

    @property
    def has_open_sentences(self) -> bool:
        return bool(self.open_flags or self.to_fix or self.unchecked)

    @property
    def may_be_signed_off(self) -> bool:
        return not (self.has_open_sentences or self.open_omissions)


class SummaryQuerySet(models.QuerySet["Summary"]):
    def count_states(self) -> dict[str, int]:
        return dict(self.values_list("state").annotate(models.Count("pk")))


class Summary(Keyed, SummaryState):
    project = models.ForeignKey(Project, models.CASCADE, related_name="summaries", db_index=False)
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="summaries")
    #: The user's own id, which need not be unique.
    external_id = models.TextField()
    title = models.TextField()
    #: What the summary answers, where its row had a question.
    question = models.TextField(blank=True)
    system = models.TextField(blank=True)
    #: The known label: True for faithful.
    label = models.BooleanField(null=True)
    #: The day that its row gave, or else the one when it was added. None if it could not be read.
    date = models.DateField(null=True)
    #: A hash of the user's id, system, source, reference and text as they came in.
    fingerprint = models.CharField(max_length=32)
    own_columns = models.JSONField(default=dict)
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    due = models.DateField(null=True)

    objects = SummaryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "summaries"
        indexes = [
            models.Index(fields=["project", "id"], name="summary_by_age"),
            models.Index(fields=["project", "-risk", "id"], name="summary_by_risk"),
            models.Index(fields=["project", "state", "-risk", "id"], name="summary_by_state"),
            # The charts read this index alone.
            models.Index(
                fields=["project", "system", "original_findings", "original_checked"],
                name="summary_by_system",
            ),
            models.Index(fields=["project", "date"], name="summary_by_date"),
            models.Index(
                fields=["assignee", "project", "state"],
                condition=Q(assignee__isnull=False),
                name="summary_by_assignee",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["project", "fingerprint"], name="no_duplicate_summary"),
            models.CheckConstraint(
                condition=Q(signed_off_at=None, signed_off_by=None)
                | Q(signed_off_at__isnull=False, signed_off_by__isnull=False)
                & Q(open_flags=0, to_fix=0, unchecked=0, held_by=None),
                name="only_clear_summaries_are_signed_off",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.key])

    @property
    def job_group(self) -> str:
        """The group of the jobs that are for this summary alone."""
        return f"summary:{self.key}"

    @property
    def is_overdue(self) -> bool:
        return bool(self.due and self.due < timezone.now().date() and not self.signed_off_at)

    def current_revision(self) -> "Revision":
        return self.revisions.get(number=self.revision_number)
