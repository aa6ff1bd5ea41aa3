"""Campaigns, who takes part, and what each person has been shown."""

from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Invitation, Project, User
from apps.core.errors import RefusedError
from apps.core.models import Keyed
from apps.corpus.models import Summary
from apps.review.models import Mode

if TYPE_CHECKING:
    from apps.campaigns.models.items import ItemQuerySet

MODES = [(mode.value, mode.label) for mode in (Mode.BLIND, Mode.JUDGE_FIRST, Mode.ASSISTED)]


class CampaignState(models.TextChoices):
    OPEN = "open"
    #: Nothing is handed out, but what people have begun can be finished.
    PAUSED = "paused"
    CLOSED = "closed"


class Sampling(models.TextChoices):
    ALL = "all", "All of them"
    RANDOM = "random", "A random sample"
    BY_SYSTEM = "by_system", "A sample stratified by system"
    BY_VERDICT = "by_verdict", "A sample stratified by the checker's verdict"


class Text(models.TextChoices):
    ORIGINAL = "original", "As it came in"
    CURRENT = "current", "With editors' fixes"


class Practice(models.TextChoices):
    NONE = "none", "None"
    PLANTED = "planted", "Planted cases that come with faithreview"
    LABELLED = "labelled", "This project's labelled summaries"


class Campaign(Keyed):
    project = models.ForeignKey(Project, models.CASCADE, related_name="campaigns")
    name = models.CharField(max_length=200)
    state = models.CharField(
        max_length=16, choices=CampaignState.choices, default=CampaignState.PAUSED
    )
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    closed_at = models.DateTimeField(null=True)
    invitations = models.ManyToManyField(Invitation, related_name="+")

    # Which summaries.
    #: The query string of a `SummaryFilter`.
    filter = models.TextField(blank=True)
    text = models.CharField(max_length=16, choices=Text.choices, default=Text.ORIGINAL)
    sampling = models.CharField(max_length=16, choices=Sampling.choices, default=Sampling.ALL)
    seed = models.PositiveIntegerField(default=1)
    #: How many summaries each stratum had to draw from.
    population = models.JSONField(default=dict)

    # How they are judged.
    mode = models.CharField(max_length=16, choices=MODES, default=Mode.BLIND)
    shows_passages = models.BooleanField(default=True)
    reviews_per_summary = models.PositiveSmallIntegerField(default=3)
    limit_per_person = models.PositiveIntegerField(null=True)
    guidelines = models.TextField(blank=True)
    needs_error_type = models.BooleanField(default=False)
    needs_words = models.BooleanField(default=False)
    needs_quote = models.BooleanField(default=False)
    asks_omissions = models.BooleanField(default=False)
    practice = models.CharField(max_length=16, choices=Practice.choices, default=Practice.NONE)
    gold_percent = models.PositiveSmallIntegerField(default=0)

    # What the deleting of summaries has taken from its results.
    deleted_summaries = models.PositiveIntegerField(default=0)
    deleted_reviews = models.PositiveIntegerField(default=0)
    last_deletion_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="campaign_name_is_unique"),
            models.CheckConstraint(
                condition=Q(state=CampaignState.CLOSED, closed_at__isnull=False)
                | ~Q(state=CampaignState.CLOSED) & Q(closed_at=None),
                name="only_closed_campaigns_have_an_end",
            ),
            models.CheckConstraint(
                condition=Q(reviews_per_summary__gte=1, gold_percent__lte=50),
                name="campaign_has_real_work",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.key])

    @property
    def is_closed(self) -> bool:
        return self.state == CampaignState.CLOSED

    @property
    def is_blind(self) -> bool:
        return self.mode == Mode.BLIND

    @property
    def is_stratified(self) -> bool:
        return self.sampling in (Sampling.BY_SYSTEM, Sampling.BY_VERDICT)

    @property
    def requirements(self) -> list[str]:
        wanted = {
            "an error type for “not backed”": self.needs_error_type,
            "the words at fault for “not backed”": self.needs_words,
            "a quote for “backed”": self.needs_quote,
        }
        return [what for what, is_needed in wanted.items() if is_needed]

    @property
    def job_group(self) -> str:
        return f"campaign:{self.key}"

    @property
    def living_items(self) -> "ItemQuerySet":
        """`items.living()`, without its joins while no batch is being erased."""
        is_erasing = self.project.batches.exclude(deleted_at=None).exists()
        return self.items.living() if is_erasing else self.items.all()

    @property
    def exposures(self) -> "models.QuerySet[Exposure]":
        """The times that someone was shown more of a summary than this campaign's mode shows."""
        every = Exposure.objects.all()
        return every.filter(checker_only=False) if self.mode == Mode.ASSISTED else every

    def require_not_closed(self) -> None:
        if self.is_closed:
            raise RefusedError("The campaign is closed. Reopen it first.")

    def lock(self) -> None:
        """Let the answers that are being saved get in, and hold up the next ones.

        Locks are taken in this order: project, participants, campaign, summaries, slots.
        """
        list(self.participants.select_for_update(no_key=True).values("pk"))
        locked = Campaign.objects.select_for_update(no_key=True)
        self.refresh_from_db(fields=["state", "closed_at"], from_queryset=locked)


class Exposure(models.Model):
    """The first time that someone was shown what was found of a summary.

    It is kept for everyone, since a campaign may ask them about that summary at any later time.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="+")
    #: True within a campaign, which never shows the system, known labels or others' answers.
    checker_only = models.BooleanField(default=False)
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "summary", "checker_only"], name="exposure_is_recorded_once"
            )
        ]

    def __str__(self) -> str:
        return f"User {self.user_id} saw summary {self.summary_id}"


class ParticipantStatus(models.TextChoices):
    ACTIVE = "active"
    #: Gets no more work. What they did counts.
    PAUSED = "paused"
    #: Gets no more work, and what they did does not count.
    EXCLUDED = "excluded"


class Participant(Keyed):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.PROTECT, related_name="participations")
    number = models.PositiveIntegerField()
    status = models.CharField(
        max_length=16, choices=ParticipantStatus.choices, default=ParticipantStatus.ACTIVE
    )

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="takes_part_once"),
            models.UniqueConstraint(fields=["campaign", "number"], name="pseudonym_is_unique"),
        ]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def pseudonym(self) -> str:
        return f"A{self.number:02}"

    def has_seen(self, summary_field: str) -> Exists:
        """Matches the rows whose summary they know more of than the campaign shows."""
        own = self.campaign.exposures.filter(user=self.user_id)
        return Exists(own.filter(summary=OuterRef(summary_field)))

    def lock(self) -> None:
        """Take turns with their other requests, and with whoever locks the campaign."""
        locked = Participant.objects.select_for_update(of=["self"], no_key=True)
        self.status = locked.values_list("status", flat=True).get(pk=self.pk)
        self.campaign.refresh_from_db(fields=["state"])
