"""A campaign's summaries, the reviews that each needs, and the rulings on them."""

from datetime import UTC, datetime

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from apps.accounts.models import User
from apps.campaigns.models.campaigns import (
    Campaign,
    Participant,
)
from apps.core.models import Keyed, choices_of
from apps.corpus.models import Decision, Revision, Sentence, Summary
from faithreview.engine.checker.findings import ErrorType

#: When a slot that nobody holds became free.
ALWAYS = datetime(2000, 1, 1, tzinfo=UTC)


class Use(models.TextChoices):
    """What a summary is shown for. Only work counts towards the results."""

    WORK = "work"
    GOLD = "gold"
    PRACTICE = "practice"


class ItemQuerySet(models.QuerySet["Item"]):
    def work(self) -> "ItemQuerySet":
        return self.filter(use=Use.WORK)

    def living(self) -> "ItemQuerySet":
        """Without those of a deleted batch, which a job erases bit by bit."""
        return self.filter(summary__batch__deleted_at=None)

    def complete(self) -> "ItemQuerySet":
        return self.work().filter(~Exists(Slot.objects.unfilled().filter(item=OuterRef("pk"))))

    def ruled(self) -> "ItemQuerySet":
        return self.filter(Exists(Ruling.objects.filter(item=OuterRef("pk"))))

    def new_to(self, participant: Participant) -> "ItemQuerySet":
        return self.living().filter(~Exists(participant.assignments.filter(item=OuterRef("pk"))))

    def countable_for(self, participant: Participant) -> "ItemQuerySet":
        """In a blind campaign, answers on a summary that they have seen cannot count."""
        is_blind = participant.campaign.is_blind
        return self.filter(~participant.has_seen("summary")) if is_blind else self


class Item(Keyed):
    """A pinned revision. Items are stored in shuffled order, and handed out in that order."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items")
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="campaign_items")
    use = models.CharField(max_length=16, choices=Use.choices)
    stratum = models.TextField(blank=True)
    #: What practice teaches, by the sentence's serial.
    explanations = models.JSONField(default=dict)

    objects = ItemQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "use", "id"], name="item_by_use")]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "summary"], name="summary_is_pinned_once")
        ]

    def __str__(self) -> str:
        return f"{self.use} item {self.key}"


class SlotQuerySet(models.QuerySet["Slot"]):
    def living(self) -> "SlotQuerySet":
        return self.filter(item__summary__batch__deleted_at=None)

    def free(self) -> "SlotQuerySet":
        return self.filter(free_at__lte=timezone.now())

    def unfilled(self) -> "SlotQuerySet":
        return self.filter(free_at__isnull=False)

    def filled(self) -> "SlotQuerySet":
        return self.filter(free_at=None)


class Slot(models.Model):
    """One of the reviews that an item needs."""

    #: The item's, repeated here so that one index finds the next free slot.
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="slots")
    item = models.ForeignKey(Item, models.CASCADE, related_name="slots", db_index=False)
    number = models.PositiveSmallIntegerField()
    #: Its holder, who keeps it after the lease has ended unless someone else asks for it.
    assignment = models.OneToOneField("Assignment", models.SET_NULL, null=True, related_name="slot")
    #: The end of the lease. None once submitted work fills the slot.
    free_at = models.DateTimeField(null=True, default=ALWAYS)

    objects = SlotQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["campaign", "item", "number"],
                condition=Q(free_at__isnull=False),
                name="unfilled_slots",
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["item", "number"], name="slot_number_is_unique")
        ]

    def __str__(self) -> str:
        return f"Slot {self.number} of item {self.item_id}"


class Ruling(models.Model):
    """An adjudicator's word on a sentence. The answers that it rests on stay as they were."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings", db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="rulings")
    value = models.CharField(max_length=16, choices=Decision.choices)
    error_type = models.CharField(max_length=16, choices=choices_of(ErrorType), blank=True)
    note = models.TextField(blank=True)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    made_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "sentence"], name="one_ruling_a_sentence"),
            models.CheckConstraint(
                condition=Q(value=Decision.NOT_BACKED) | Q(error_type=""),
                name="only_faults_have_a_type",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.value} on sentence {self.sentence_id}"
