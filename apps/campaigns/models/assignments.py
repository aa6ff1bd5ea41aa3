"""An item as one person gets it."""

import uuid

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from apps.campaigns.models.campaigns import (
    Campaign,
    Participant,
    ParticipantStatus,
)
from apps.campaigns.models.items import Item, ItemQuerySet, Use
from apps.core.models import Keyed
from apps.review.models import Mode, Review

STATUSES = ("counted", "surplus", "unfinished", "skipped", "gold", "practice", "excluded")


class Progress(models.TextChoices):
    OPEN = "open"
    SUBMITTED = "submitted"
    SKIPPED = "skipped"


def status_of(participant: Participant, use: str, progress: str, *, has_slot: bool) -> str:
    """One of `STATUSES`. Only answers that are "counted" go into the results."""
    if progress == Progress.SUBMITTED and has_slot:
        return "counted"
    if use != Use.WORK:
        return use
    if progress != Progress.SUBMITTED:
        return "skipped" if progress == Progress.SKIPPED else "unfinished"
    return "excluded" if participant.status == ParticipantStatus.EXCLUDED else "surplus"


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def living(self) -> "AssignmentQuerySet":
        return self.filter(item__summary__batch__deleted_at=None)

    def counted_on(self, items: ItemQuerySet) -> "AssignmentQuerySet":
        """Submitted answers that fill a slot of one of these items."""
        return self.filter(item__in=items, slot__isnull=False, slot__free_at=None)

    def in_reserve(self) -> "AssignmentQuerySet":
        """Submitted answers that would count if their item had a free slot.

        They are late work, and adjudicated work that was given as gold: its holder could not tell
        that from work, and can never be given the same summary again.
        """
        return (
            self.filter(item__use=Use.WORK, progress=Progress.SUBMITTED, slot=None)
            .exclude(participant__status=ParticipantStatus.EXCLUDED)
            .exclude(seen_before=True, review__mode=Mode.BLIND)
        )


class Assignment(Keyed):
    """An item as one person gets it. Work counts only while it fills a slot."""

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="assignments", db_index=False
    )
    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments")
    review = models.OneToOneField(Review, models.CASCADE, related_name="assignment")
    #: The item's use, except that adjudicated work serves others as gold.
    use = models.CharField(max_length=16, choices=Use.choices)
    #: Its place in the person's sequence, which is all that they learn of its identity.
    number = models.PositiveIntegerField()
    progress = models.CharField(max_length=16, choices=Progress.choices, default=Progress.OPEN)
    skip_reason = models.TextField(blank=True)
    #: Whether its holder had been shown more of the summary than the mode shows, when they
    #: submitted it. None where an editor or an owner did so before exposures were recorded.
    seen_before = models.BooleanField(null=True, default=False)
    #: Once it is submitted, the answer that counts for each sentence, as in "backed figure backed".
    #: `votes.copy_answers` keeps it and `active_ms`, so that figures need not read the judgments.
    answers = models.TextField(blank=True)
    active_ms = models.PositiveBigIntegerField(default=0)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "item"], name="never_assigned_twice"),
            models.CheckConstraint(
                condition=~Q(progress=Progress.SKIPPED) | ~Q(skip_reason=""),
                name="skipping_needs_a_reason",
            ),
        ]

    def __str__(self) -> str:
        return f"{'Practice' if self.is_practice else 'Summary'} {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.key])

    @property
    def campaign(self) -> Campaign:
        return self.participant.campaign

    @property
    def is_practice(self) -> bool:
        return self.use == Use.PRACTICE

    @property
    def latest_omissions(self) -> "OmissionAnswer | None":
        return self.omission_answers.last() if self.campaign.asks_omissions else None

    @property
    def status(self) -> str:
        has_slot = self.progress == Progress.SUBMITTED and hasattr(self, "slot")
        return status_of(self.participant, self.use, self.progress, has_slot=has_slot)


class OmissionAnswer(models.Model):
    """All that one annotator says, at one moment, of what a summary leaves out.

    Like judgments, these are only ever added, and each names the one before it.
    """

    #: Made by the client, so that sending it twice does no harm.
    key = models.UUIDField(unique=True, default=uuid.uuid4)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="omission_answers")
    replaces = models.OneToOneField("self", models.RESTRICT, null=True, related_name="replaced_by")
    #: A list of `{"text", "start", "end", "note"}`: slices of the source, in order and apart.
    passages = models.JSONField(default=list)
    nothing_missing = models.BooleanField(default=False)
    #: The time at work since the person's last answer of any kind, or since the page opened.
    active_ms = models.PositiveIntegerField(default=0)
    #: A change of mind after they could see the checker's view. The earlier answer counts.
    is_afterthought = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["assignment"], condition=Q(replaces=None), name="one_omission_chain_each"
            ),
            models.CheckConstraint(
                condition=Q(nothing_missing=False) | Q(passages=[]),
                name="nothing_missing_has_no_passages",
            ),
        ]

    def __str__(self) -> str:
        return f"Omission answer {self.key}"

    @property
    def is_blank(self) -> bool:
        """As after the only passage is removed."""
        return not (self.passages or self.nothing_missing)
