from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.api.jobs import LONGEST_WAIT
from apps.api.serializers.base import JobSerializer, Maybe, OneOf, Shape, SliceSerializer, Text
from apps.api.serializers.verdicts import SentenceSerializer
from apps.corpus.filters import AGREEMENTS
from apps.corpus.models import Decision, State
from faithreview.engine.checker.findings import ErrorType, Verdict
from faithreview.engine.diff.chunks import ChunkKind
from faithreview.engine.files import limits
from faithreview.engine.files.limits import NOTE_LENGTH

MOST_IN_BULK = 10_000
_TEXT_OR_PARTS = {"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}


class FilterSerializer(Shape):
    """Which summaries. All conditions must hold."""

    q = Text(
        required=False,
        help_text="Words in its title, id and text, its source or a comment. Or its key.",
    )
    state = OneOf(State, required=False)
    error_type = OneOf(ErrorType, required=False)
    system = Text(required=False)
    batch = Text(required=False, help_text="The key of a batch, which is also its import's.")
    assignee = Text(required=False, help_text="The `user` key of a member.")
    people = OneOf(AGREEMENTS, required=False, help_text="How editors ruled on the checker.")
    since = serializers.DateField(required=False, help_text="The first day, by the rows' `date`.")
    until = serializers.DateField(required=False, help_text="The last day.")
    column = Text(required=False, help_text="One of your own columns, which must have `value`.")
    value = Text(required=False, allow_blank=True, help_text="Without it, the column is empty.")


class WaitSerializer(Shape):
    wait = serializers.IntegerField(
        default=30, min_value=0, max_value=LONGEST_WAIT, help_text="In seconds."
    )


class VerdictFilterSerializer(FilterSerializer):
    verdict = OneOf(Verdict, required=False, help_text="The checker's, on the sentence.")
    judgment = OneOf(Decision, required=False, help_text="The editors', on the sentence.")


class SummarySerializer(Shape):
    key = serializers.CharField()
    id = serializers.CharField(source="external_id", help_text="Your own. It need not be unique.")
    title = serializers.CharField()
    system = Maybe()
    batch = serializers.CharField(source="batch.key")
    state = OneOf(State)
    revision = serializers.IntegerField(source="revision_number")
    sentence_count = serializers.IntegerField()
    open_flags = serializers.IntegerField()
    open_omissions = serializers.IntegerField()
    date = serializers.DateField(allow_null=True, help_text="The row's own, or the day it came.")
    created_at = serializers.DateTimeField()
    assignee = Maybe(source="assignee.email")
    due = serializers.DateField(allow_null=True)


class PartSerializer(Shape):
    name = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class SummaryDetailSerializer(SummarySerializer):
    """With the canonical texts that the offsets index."""

    summary = serializers.CharField(source="shown.text")
    source = Maybe(source="shown.source.text")  # type: ignore[assignment]
    reference = Maybe(source="shown.reference.text")
    question = Maybe(help_text="What the summary answers.")
    against = OneOf(["source", "reference"], source="shown.against")
    parts = PartSerializer(many=True, source="shown.context.parts")
    unread_pages = serializers.ListField(
        child=serializers.CharField(),
        source="shown.context.document.unread_pages",
        help_text="What the check could not see, such as `page 3 (scanned)`.",
    )
    label = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]
    extra = serializers.DictField(source="own_columns", help_text="Your own columns.")
    failure = Maybe(help_text="Why its check failed.")
    hold_note = Maybe()
    first_signed_by = Maybe(
        source="first_signed_by.email", help_text="Who signed first, where a second person must."
    )
    sentences = SentenceSerializer(many=True, source="lines")


class AcceptedSummarySerializer(SummaryDetailSerializer):
    job = JobSerializer(source="job_group")


@extend_schema_field(_TEXT_OR_PARTS)
class _TextOrParts(serializers.JSONField):
    pass


class NewSummarySerializer(serializers.Serializer[Any]):
    """One row, under any of the names that a file may use. Other names are kept as your own."""

    summary = serializers.CharField(max_length=limits.SUMMARY_LENGTH)
    source = _TextOrParts(required=False)  # type: ignore[assignment]
    reference = serializers.CharField(required=False)
    question = serializers.CharField(required=False)
    id = serializers.CharField(required=False)
    title = serializers.CharField(required=False)
    system = serializers.CharField(required=False)
    label = serializers.IntegerField(required=False, min_value=0, max_value=1)  # type: ignore[assignment]
    sentences = serializers.ListField(required=False, help_text="Texts, or `{text, label}`.")


class DocumentsSerializer(Shape):
    """Each text is pasted or given as documents: text, HTML, DOCX, ODT, PDF and others."""

    source = serializers.CharField(required=False)  # type: ignore[assignment]
    source_files = serializers.ListField(child=serializers.FileField(), required=False)
    summary = serializers.CharField(required=False)
    summary_file = serializers.FileField(required=False)
    title = serializers.CharField(required=False)
    question = serializers.CharField(required=False)


@extend_schema_field(NewSummarySerializer)
class _AnyRow(serializers.JSONField):
    """Left to the reader, which rejects a bad row and keeps the others."""


class BulkSerializer(Shape):
    summaries = serializers.ListField(child=_AnyRow(), min_length=1, max_length=MOST_IN_BULK)
    system = Text(default="", allow_blank=True, max_length=limits.NAME_LENGTH)
    check = serializers.BooleanField(default=True)


class FixSerializer(Shape):
    text = Text(allow_blank=True, max_length=limits.SUMMARY_LENGTH, help_text="Empty deletes it.")


class SignOffSerializer(Shape):
    revision = serializers.IntegerField(min_value=1, help_text="The one that you have read.")


class HoldSerializer(Shape):
    note = Text(max_length=NOTE_LENGTH)


class SplitSerializer(Shape):
    offset = serializers.IntegerField(
        min_value=0, max_value=limits.SUMMARY_LENGTH, help_text="Where the second sentence begins."
    )


class NewSourceSerializer(Shape):
    source = serializers.CharField(max_length=limits.SOURCE_LENGTH)  # type: ignore[assignment]


class RestoreSerializer(SignOffSerializer):
    restore = serializers.IntegerField(
        min_value=1, max_value=10**9, help_text="The revision to bring back."
    )


class EventSerializer(Shape):
    at = serializers.DateTimeField()
    by = Maybe(source="by.email")
    message = serializers.CharField()
    note = Maybe()
    sentence = Maybe(source="sentence.text")
    verdict = Maybe(source="verdict.value")
    revision = serializers.IntegerField(source="revision.number", allow_null=True)
    text = Maybe(source="revision.text")


class ChunkSerializer(Shape):
    serial = serializers.IntegerField()
    kind = OneOf(ChunkKind)
    claim = SliceSerializer(help_text="Within the summary.")
    links = SliceSerializer(many=True, help_text="Within the source.")
