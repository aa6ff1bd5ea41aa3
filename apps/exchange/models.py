import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.accounts.models import Project, User
from apps.core.models import Keyed
from apps.corpus.access import count_concealed
from apps.corpus.models import Batch
from apps.scoring.models import Run


def _file_in(batch: Batch) -> Path:
    # The reader goes by content, but for JSONL whose first line is broken.
    is_jsonl = batch.name.lower().endswith((".jsonl", ".ndjson"))
    return batch.folder / ("upload.jsonl" if is_jsonl else "upload")


class Upload(Keyed):
    """A file that waits for its owner to say how it is to be read."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    name = models.TextField()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("preview", args=[self.key])

    @property
    def batch(self) -> Batch:
        """What it becomes. The two share a key, and so the folder that holds the file."""
        return Batch(
            key=self.key, project=self.project, name=self.name, created_by_id=self.created_by_id
        )

    @property
    def file(self) -> Path:
        return _file_in(self.batch)


class Import(Keyed):
    """The reading of one file into a batch. Its counts are saved with the rows that they count."""

    batch = models.OneToOneField(Batch, models.CASCADE, related_name="reading")
    #: The fields of `ReadOptions`.
    options = models.JSONField(default=dict)
    #: Whether the rows get checked as they come in, by a run that the first of them starts.
    checks = models.BooleanField()
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="+")
    #: The number of rows, once the whole file is known to be readable.
    total = models.PositiveIntegerField(null=True)
    added = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.batch.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.key])

    @property
    def file(self) -> Path:
        return _file_in(self.batch)

    @property
    def handled(self) -> int:
        """The rows dealt with, after which an interrupted import goes on."""
        return self.added + self.duplicates + self.rejected

    @property
    def outcome(self) -> str:
        return f"{self.added:,} added, {self.duplicates:,} already here, {self.rejected:,} rejected"


class Rejection(models.Model):
    """A row that was not saved, and why."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="rejections", db_index=False)
    ordinal = models.PositiveIntegerField()
    #: Such as "Sheet “B”, row 7".
    place = models.TextField()
    external_id = models.TextField(blank=True)
    cause = models.TextField()
    #: The row as JSON. It is kept as text, because PostgreSQL would reorder the columns.
    content = models.TextField()

    class Meta:
        ordering = ["ordinal"]
        constraints = [
            models.UniqueConstraint(fields=["of", "ordinal"], name="row_is_rejected_once")
        ]

    def __str__(self) -> str:
        name = f" (id {self.external_id})" if self.external_id else ""
        return f"{self.place}{name}: {self.cause}"

    @property
    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(self.content)
        return values


class Export(Keyed):
    """A file that a job writes, for the one who asked."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    #: The fields of an `Order`.
    order = models.JSONField()
    name = models.TextField()
    #: In bytes. None until the file is whole.
    size = models.PositiveBigIntegerField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("export-report", args=[self.key])

    @property
    def job_group(self) -> str:
        return f"export:{self.key}"

    @property
    def folder(self) -> Path:
        return Path(settings.HOME, "exports", self.key)

    @property
    def file(self) -> Path:
        return self.folder / "whole"

    @property
    def concealed(self) -> int:
        return count_concealed(self.project)

    @property
    def is_ready(self) -> bool:
        return self.size is not None and self.file.is_file()
