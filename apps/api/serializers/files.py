from rest_framework import serializers

from apps.api.serializers.base import (
    JobSerializer,
    Maybe,
    OneOf,
    Shape,
    Text,
    count_of_concealed,
    url_of,
)
from apps.api.serializers.summaries import FilterSerializer
from apps.exchange.models import Export
from apps.exchange.originals import Form
from apps.exchange.tables import CAMPAIGN_TABLES, REVISIONS, TABLES
from faithreview.engine.files import limits
from faithreview.engine.files.writers import FORMATS


class NewImportSerializer(Shape):
    file = serializers.FileField(help_text="CSV, TSV, XLSX, XLS, ODS, JSON or JSONL.")
    map = serializers.ListField(child=Text(), default=list, help_text="Each is `FIELD=COLUMN`.")
    system = Text(default="", allow_blank=True, max_length=limits.NAME_LENGTH)
    sheet = Text(default="", allow_blank=True)
    check = serializers.BooleanField(default=True)


class ImportSerializer(Shape):
    """Its job is done when the rows are read and checked."""

    key = serializers.CharField()
    name = serializers.CharField(source="batch.name")
    total = serializers.IntegerField(allow_null=True)
    added = serializers.IntegerField()
    duplicates = serializers.IntegerField()
    rejected = serializers.IntegerField()
    updated = serializers.IntegerField(help_text="The duplicates that changed their summary.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was left out.")
    run = Maybe(source="run.key")
    created_at = serializers.DateTimeField()
    job = JobSerializer(source="batch.job_group")


class BatchSerializer(Shape):
    key = serializers.CharField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()


class RejectionSerializer(Shape):
    place = serializers.CharField()
    id = Maybe(source="external_id")
    cause = serializers.CharField()
    row = serializers.DictField(source="values")


class NewExportSerializer(Shape):
    table = OneOf(
        TABLES | CAMPAIGN_TABLES, required=False, help_text="Default: verdicts or labels."
    )
    format = OneOf(FORMATS, default="csv")
    filter = FilterSerializer(default=dict)
    revision = OneOf(REVISIONS, default="current")
    with_texts = serializers.BooleanField(default=False)
    run = Text(required=False, help_text="Narrows it to the run with this key.")
    campaign = Text(required=False, help_text="Its `labels`, `judgments` or `omissions`.")
    with_emails = serializers.BooleanField(default=False)


class ExportSerializer(Shape):
    key = serializers.CharField()
    name = serializers.CharField()
    size = serializers.IntegerField(allow_null=True, help_text="In bytes, once it is whole.")
    concealed = count_of_concealed()
    url = serializers.SerializerMethodField(help_text="It answers 409 until the file is whole.")
    created_at = serializers.DateTimeField()
    job = JobSerializer(source="job_group")

    def get_url(self, export: Export) -> str:
        return url_of("api-export-file", export.key)


class DownloadSerializer(Shape):
    form = OneOf(Form, required=False, help_text="Default: `docx` if it came as one, else `text`.")
