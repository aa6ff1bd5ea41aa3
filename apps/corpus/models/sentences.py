"""Sentences with their state, and where they stand in each revision."""

from django.db import models
from django.db.models import Count, F, Q

from apps.accounts.models import User
from apps.core.models import choices_of
from apps.corpus.models.summaries import (
    Summary,
)
from apps.corpus.models.texts import (
    UNCHECKED,
    Revision,
)
from faithreview.engine.checker.findings import ErrorType, Verdict
from faithreview.engine.results import Status
from faithreview.engine.text.spans import Span


class Decision(models.TextChoices):
    """What a person can say of a sentence."""

    BACKED = Verdict.BACKED.value, "Backed"
    NOT_BACKED = Verdict.NOT_BACKED.value, "Not backed"
    NO_CLAIM = Status.NO_CLAIM.value, "No claim"


#: The sentences in which the checker or an editor has found a fault.
FAULTED = Q(verdict=Decision.NOT_BACKED) | Q(judgment=Decision.NOT_BACKED)


class SentenceState(models.Model):
    """The latest word of each party. Each app writes its own part, within `state.changing`."""

    # Scoring's part.
    status = models.CharField(max_length=16, choices=choices_of(Status), default=Status.PENDING)
    verdict = models.CharField(max_length=16, choices=choices_of(Verdict), blank=True)
    score = models.FloatField(null=True)
    error_type = models.CharField(max_length=16, choices=choices_of(ErrorType), blank=True)
    # The desk's part.
    judgment = models.CharField(max_length=16, choices=Decision.choices, blank=True)
    judged_error_type = models.CharField(max_length=16, choices=choices_of(ErrorType), blank=True)
    judged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    #: Not backed, but verified elsewhere, so that it does not block sign-off.
    kept = models.BooleanField(default=False)
    # A closed campaign's part.
    campaign_label = models.CharField(max_length=16, choices=Decision.choices, blank=True)
    #: Whether those who gave it had never been shown the checker's verdicts.
    campaign_was_blind = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def checkers_decision(self) -> str:
        return self.verdict or (Decision.NO_CLAIM if self.status == Status.NO_CLAIM else "")

    @property
    def decision(self) -> str:
        """The desk's word, else a campaign's, else the checker's; "" while there is none."""
        return self.judgment or self.campaign_label or self.checkers_decision

    @property
    def shown_status(self) -> str:
        """The checker's, unless people say that the sentence claims nothing."""
        return Status.NO_CLAIM.value if self.decision == Decision.NO_CLAIM else self.status

    @property
    def decided_by(self) -> str:
        if self.judgment:
            return "person"
        return "campaign" if self.campaign_label else "checker" if self.decision else ""

    @property
    def final_verdict(self) -> str:
        return "" if self.decision == Decision.NO_CLAIM else self.decision

    @property
    def is_open_flag(self) -> bool:
        return self.decision == Decision.NOT_BACKED and not self.judgment

    @property
    def needs_fixing(self) -> bool:
        return self.judgment == Decision.NOT_BACKED and not self.kept


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def current(self) -> "SentenceQuerySet":
        return self.filter(placements__revision__number=F("summary__revision_number"))

    def original(self) -> "SentenceQuerySet":
        return self.filter(placements__revision__number=1)


class Sentence(SentenceState):
    """Text that never changes. Revisions share it, with its verdicts and judgments."""

    summary = models.ForeignKey(Summary, models.CASCADE, related_name="sentences", db_index=False)
    #: Names it within its summary, wherever it stands.
    serial = models.PositiveIntegerField()
    #: The known label: True for faithful.
    label = models.BooleanField(null=True)
    #: A person says that it is a claim, whatever the checker takes it for.
    is_claim = models.BooleanField(default=False)
    #: Where an edit had the same words checked again, the first sentence that held them.
    copy_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="+", db_index=False)
    text = models.TextField()

    objects = SentenceQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["copy_of"], condition=Q(copy_of__isnull=False), name="sentence_by_copy_of"
            ),
            # It has all that the filters ask, so they need not read the sentences.
            models.Index(
                fields=[
                    "summary",
                    "status",
                    "verdict",
                    "error_type",
                    "judgment",
                    "judged_error_type",
                ],
                condition=FAULTED,
                name="faulted_sentences",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["summary", "serial"], name="sentence_serial_is_unique"),
            models.CheckConstraint(
                condition=Q(status=Status.CHECKED.value, score__isnull=False) & ~Q(verdict="")
                | ~Q(status=Status.CHECKED.value) & Q(verdict="", score=None),
                name="only_checked_sentences_have_a_verdict",
            ),
        ]

    def __str__(self) -> str:
        return f"Sentence {self.serial}"

    @property
    def first_id(self) -> int:
        """The same for a sentence and all its copies."""
        return self.copy_of_id or self.pk


class PlacementQuerySet(models.QuerySet["Placement"]):
    def current(self) -> "PlacementQuerySet":
        return self.filter(revision__number=F("revision__summary__revision_number"))

    def counts_by_revision(self) -> dict[int, dict[str, int]]:
        """How many sentences the checker has `checked`, has `flagged`, and has left `unchecked`."""
        counts = {
            "checked": Count("pk", filter=Q(sentence__status=Status.CHECKED)),
            "flagged": Count("pk", filter=Q(sentence__verdict=Decision.NOT_BACKED)),
            "unchecked": Count("pk", filter=Q(sentence__status__in=UNCHECKED)),
        }
        rows = self.order_by().values_list("revision").annotate(**counts)
        return {revision: dict(zip(counts, found, strict=True)) for revision, *found in rows}


class Placement(models.Model):
    """Where a sentence stands in a revision."""

    revision = models.ForeignKey(
        Revision, models.CASCADE, related_name="placements", db_index=False
    )
    sentence = models.ForeignKey(
        Sentence, models.CASCADE, related_name="placements", db_index=False
    )
    position = models.PositiveIntegerField()
    start = models.PositiveIntegerField()

    objects = PlacementQuerySet.as_manager()

    class Meta:
        ordering = ["revision_id", "position"]
        constraints = [
            models.UniqueConstraint(
                fields=["revision", "position"], name="one_sentence_a_position"
            ),
            models.UniqueConstraint(
                fields=["sentence", "revision"], name="sentence_is_placed_once"
            ),
        ]

    def __str__(self) -> str:
        return f"Position {self.position}"

    @property
    def span(self) -> Span:
        return Span(self.sentence.text, self.start, self.start + len(self.sentence.text))
