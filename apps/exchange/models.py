from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.accounts.models import Project, User
from apps.core.models import Keyed
from apps.corpus.models import Batch
from apps.scoring.models import Run
from faithreview.engine.files.rows import BadRow


class Import(Keyed):
    """The reading of one file into a batch. Its counts are saved with the rows that they count."""

    batch = models.OneToOneField(Batch, models.CASCADE, related_name="reading")
    #: Whether the rows get checked as they come in, by a run that the first of them starts.
    checks = models.BooleanField()
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="+")
    #: The number of rows, once the whole file is known to be readable.
    total = models.PositiveIntegerField(null=True)
    #: The last row dealt with, after which an interrupted import goes on.
    last_row = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.batch.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.key])

    @property
    def file(self) -> Path:
        # The reader goes by content, but for JSONL whose first line is broken.
        is_jsonl = self.batch.name.lower().endswith((".jsonl", ".ndjson"))
        return self.batch.folder / ("upload.jsonl" if is_jsonl else "upload")

    @property
    def handled(self) -> int:
        return self.added + self.duplicates + self.rejected

    @property
    def outcome(self) -> str:
        return f"{self.added:,} added, {self.duplicates:,} already here, {self.rejected:,} rejected"


class Rejection(models.Model):
    """A row that was not saved, and why."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="rejections", db_index=False)
    number = models.PositiveIntegerField()
    external_id = models.TextField(blank=True)
    cause = models.TextField()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["of", "number"], name="row_is_rejected_once")
        ]

    def __str__(self) -> str:
        return str(BadRow(self.number, self.cause, self.external_id))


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
    def is_ready(self) -> bool:
        return self.size is not None and self.file.is_file()
