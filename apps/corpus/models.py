import hashlib
import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Project, User
from apps.core.models import Keyed, choices_of
from faithreview.engine.checker.findings import ErrorType, Verdict
from faithreview.engine.results import Status
from faithreview.engine.text.documents import Document, Page, Part
from faithreview.engine.text.spans import Span

UNCHECKED = (Status.PENDING, Status.FAILED)


class Source(models.Model):
    """Canonical text that never changes. A reference summary is stored the same way."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources", db_index=False)
    sha256 = models.CharField(max_length=64)
    length = models.PositiveIntegerField()
    parts = models.JSONField(default=list)
    pages = models.JSONField(default=list)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "sha256"], name="source_is_stored_once")
        ]

    def __str__(self) -> str:
        return self.sha256

    @classmethod
    def of(cls, project: Project, document: Document) -> "Source":
        parts = [asdict(part) for part in document.parts]
        # An empty `problem` is left out, so that the hashes of stored sources still match.
        pages = [{k: v for k, v in asdict(page).items() if v != ""} for page in document.pages]
        identity = "\0".join([document.text, *map(json.dumps, filter(None, [parts, pages]))])
        return cls(
            project_id=project.pk,
            sha256=hashlib.sha256(identity.encode()).hexdigest(),
            length=len(document.text),
            parts=parts,
            pages=pages,
            text=document.text,
        )

    @cached_property
    def document(self) -> Document:
        parts, pages = (Part(**p) for p in self.parts), (Page(**p) for p in self.pages)
        return Document(self.text, tuple(parts), tuple(pages))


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


class Change(models.TextChoices):
    ORIGINAL = "original", "added the summary"
    FIX = "fix", "fixed a sentence"
    ADD = "add", "added a sentence"
    DELETE = "delete", "deleted a sentence"
    MERGE = "merge", "merged two sentences"
    SPLIT = "split", "split a sentence"
    CLAIM = "claim", "marked a line as a claim"
    SOURCE = "source", "replaced the source"
    RESTORE = "restore", "restored an earlier revision"


class RevisionQuerySet(models.QuerySet["Revision"]):
    def current(self) -> "RevisionQuerySet":
        return self.filter(number=F("summary__revision_number"))

    def original(self) -> "RevisionQuerySet":
        return self.filter(number=1)


class Revision(models.Model):
    """A summary's text with what it is compared with. It never changes."""

    summary = models.ForeignKey(Summary, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField(default=1)
    source = models.ForeignKey(Source, models.RESTRICT, null=True, related_name="+")
    reference = models.ForeignKey(Source, models.RESTRICT, null=True, related_name="+")
    change = models.CharField(max_length=16, choices=Change.choices, default=Change.ORIGINAL)
    created_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)
    text = models.TextField()

    objects = RevisionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["summary", "number"], name="revision_number_is_unique"),
            models.CheckConstraint(
                condition=Q(source__isnull=False) | Q(reference__isnull=False),
                name="revision_has_a_comparison",
            ),
            models.CheckConstraint(condition=~Q(text=""), name="revision_has_text"),
        ]

    def __str__(self) -> str:
        return f"Revision {self.number}"

    @cached_property
    def document(self) -> Document:
        return Document.of_summary(self.text)

    @property
    def against(self) -> str:
        return "source" if self.source_id else "reference"

    @property
    def context(self) -> Source:
        """What the sentences are checked against: the source, else the reference."""
        context: Source = getattr(self, self.against)
        return context

    @property
    def is_unchecked(self) -> bool:
        return self.placements.filter(sentence__status__in=UNCHECKED).exists()

    @property
    def context_hash(self) -> str:
        """The context's hash, without loading its text."""
        hashes = Source.objects.values_list("sha256", flat=True)
        return hashes.get(pk=self.source_id or self.reference_id or 0)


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


class SearchEntry(models.Model):
    """The words of a summary, of a comment on one, or of a stretch of a source.

    The database keeps its own full-text index of `words`. See `search`.
    """

    summary = models.ForeignKey(
        Summary, models.CASCADE, null=True, related_name="+", db_index=False
    )
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+", db_index=False)
    #: The key of the comment, if it is one.
    comment = models.CharField(max_length=17, blank=True)
    words = models.TextField()

    class Meta:
        indexes = [
            models.Index(
                fields=[name], condition=Q((f"{name}__isnull", False)), name=f"entry_by_{name}"
            )
            for name in ("summary", "source")
        ]

    def __str__(self) -> str:
        return f"Search entry {self.pk}"
