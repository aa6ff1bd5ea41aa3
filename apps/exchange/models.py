import json
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from apps.accounts.models import Project, User
from apps.core.models import Keyed
from apps.corpus.access import count_concealed
from apps.corpus.models import Batch, Summary
from apps.scoring.models import Run
from faithreview.engine.text.canonical import canonical

_NOTES_KEPT = 20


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
    #: Those of the duplicates that changed their summary, as a corrected label does.
    updated = models.PositiveIntegerField(default=0)
    #: Sentences on how the file was read, and on what was left out.
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.batch.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.key])

    @property
    def file(self) -> Path:
        return _file_in(self.batch)

    @property
    def is_of_sources(self) -> bool:
        return bool(self.options.get("sources_only"))

    @property
    def handled(self) -> int:
        """The rows dealt with, after which an interrupted import goes on."""
        return self.added + self.duplicates + self.rejected

    @property
    def outcome(self) -> str:
        updated = f" ({self.updated:,} updated)" if self.updated else ""
        here = f"{self.duplicates:,} already here{updated}"
        return f"{self.added:,} added, {here}, {self.rejected:,} rejected"

    def note(self, sentences: Iterable[str]) -> None:
        notes = list(dict.fromkeys([*self.notes, *map(canonical, sentences)]))
        more = ["More rows have such notes."] if len(notes) > _NOTES_KEPT else []
        self.notes = notes[:_NOTES_KEPT] + more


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


class RejectedText(models.Model):
    """The hash of a text in a rejected row, which is emptied when that text is deleted."""

    rejection = models.ForeignKey(Rejection, models.CASCADE, related_name="texts")
    sha256 = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.sha256


class Export(Keyed):
    """A file that a job writes, for the one who asked."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    #: The fields of an `ExportSpec`.
    spec = models.JSONField()
    name = models.TextField()
    #: In bytes. None until the file is whole.
    size = models.PositiveBigIntegerField(null=True)
    #: The ids of its summaries, as `[first, last]` runs. None where they are not known.
    summary_ranges = models.JSONField(null=True)
    #: Whether the file was removed, because one of its summaries was deleted.
    withdrawn = models.BooleanField(default=False)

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
        return self.size is not None and self.file.is_file() and not self.is_withdrawn

    @property
    def is_withdrawn(self) -> bool:
        """Erasing a batch takes a while, and its texts are out of reach from the start."""
        to_erase = self.project.summaries.filter(
            batch__in=self.project.batches.exclude(deleted_at=None)
        ).values_list("pk", flat=True)
        return self.withdrawn or (self.size is not None and self.holds_any(to_erase))

    def holds_any(self, summary_ids: Iterable[int]) -> bool:
        if (ranges := self.summary_ranges) is None:
            return any(summary_ids)
        places = ((pk, bisect_right(ranges, pk, key=itemgetter(0))) for pk in summary_ids)
        return any(at and pk <= ranges[at - 1][1] for pk, at in places)


class Original(models.Model):
    """The file that a summary came from, so that its fixes can be written back into it."""

    summary = models.OneToOneField(Summary, models.CASCADE, related_name="+")
    name = models.TextField()
    is_docx = models.BooleanField()
    #: Empty for a file that was too large to keep.
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
