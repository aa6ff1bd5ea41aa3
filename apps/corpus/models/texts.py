"""Texts that never change: sources, revisions, and the words by which they are found."""

import hashlib
import json
from dataclasses import asdict
from functools import cached_property

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from apps.accounts.models import Project, User
from apps.corpus.models.summaries import (
    Summary,
)
from faithreview.engine.results import Status
from faithreview.engine.text.documents import Document, Page, Part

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
