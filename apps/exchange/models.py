from pathlib import Path

from django.db import models
from django.urls import reverse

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
