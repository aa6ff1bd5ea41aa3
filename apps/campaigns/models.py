import uuid
from datetime import UTC, datetime

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Invitation, Project, User
from apps.core.errors import RefusedError
from apps.core.models import Keyed, choices_of
from apps.corpus.models import Decision, Revision, Sentence, Summary
from apps.review.models import Mode, Review
from faithreview.engine.checker.findings import ErrorType

MODES = [(mode.value, mode.label) for mode in (Mode.BLIND, Mode.JUDGE_FIRST, Mode.ASSISTED)]
#: When a slot that nobody holds became free.
ALWAYS = datetime(2000, 1, 1, tzinfo=UTC)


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


class Progress(models.TextChoices):
    OPEN = "open"
    SUBMITTED = "submitted"
    SKIPPED = "skipped"


STATUSES = ("counted", "surplus", "unfinished", "skipped", "gold", "practice", "excluded")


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
    assignment = models.OneToOneField(Assignment, models.SET_NULL, null=True, related_name="slot")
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
