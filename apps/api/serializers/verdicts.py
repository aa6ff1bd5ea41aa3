from typing import Any

from rest_framework import serializers

from apps.api.serializers.base import Maybe, OneOf, PassageSerializer, Shape, Text
from apps.review.forms import NOTE_LENGTH
from apps.review.models import JUDGMENT_CHOICES
from faithreview.engine.checker.findings import ErrorType, Verdict
from faithreview.engine.results import Status

JUDGMENT_VALUES = [value for value, _ in JUDGMENT_CHOICES]


class AnswerSerializer(Shape):
    key = serializers.UUIDField(help_text="Send it as `replaces` with the next judgment.")
    value = OneOf(JUDGMENT_VALUES)
    error_type = OneOf(ErrorType, allow_null=True)
    spans = PassageSerializer(many=True, help_text="The words at fault. These index the sentence.")
    quotes = PassageSerializer(many=True)
    note = Maybe()
    unsure = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class DeskAnswerSerializer(AnswerSerializer):
    author = serializers.CharField(source="author.email")
    kept = serializers.BooleanField()


class JudgmentSerializer(DeskAnswerSerializer):
    summary_key = serializers.CharField(source="sentence.summary.key")
    serial = serializers.IntegerField(source="sentence.serial")
    replaces = serializers.UUIDField(source="replaces.key", allow_null=True)


def _offsets(**options: Any) -> serializers.ListField:
    pair = serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2)
    return serializers.ListField(child=pair, default=list, **options)


class NewAnswerSerializer(Shape):
    serial = serializers.IntegerField(min_value=1, help_text="Names the sentence.")
    value = OneOf(JUDGMENT_VALUES)
    key = serializers.UUIDField(required=False, help_text="Make one up, and a resend gets a 200.")
    replaces = serializers.UUIDField(
        required=False, allow_null=True, help_text="The sentence's latest judgment, if it has one."
    )
    error_type = OneOf(ErrorType, required=False, allow_null=True)
    spans = _offsets(help_text="`[start, end]` pairs within the sentence.")
    quotes = _offsets(help_text="`[start, end]` pairs within the source.")
    note = Text(default="", allow_blank=True, max_length=NOTE_LENGTH)
    unsure = serializers.BooleanField(default=False)
    active_ms = serializers.IntegerField(default=0, min_value=0)


class NewJudgmentSerializer(NewAnswerSerializer):
    kept = serializers.BooleanField(default=False, help_text="Not backed, but verified elsewhere.")


class SentenceSerializer(Shape):
    """The checker's word on a sentence, the editors', and which of them stands."""

    serial = serializers.IntegerField(source="sentence.serial")
    text = serializers.CharField(source="sentence.text")
    start = serializers.IntegerField(source="placement.span.start")
    end = serializers.IntegerField(source="placement.span.end")
    status = OneOf(Status, source="sentence.shown_status")
    verdict = OneOf(Verdict, source="sentence.verdict", allow_null=True)
    score = serializers.FloatField(source="sentence.score", allow_null=True)
    error_type = OneOf(ErrorType, source="sentence.error_type", allow_null=True)
    reason = Maybe()
    spans = PassageSerializer(many=True, source="faulty_words", help_text="Within the summary.")
    quotes = PassageSerializer(many=True, source="checkers_quotes")
    caveat = Maybe(source="verdict.caveat")
    judgment = DeskAnswerSerializer(allow_null=True)
    final_verdict = OneOf(Verdict, source="sentence.final_verdict", allow_null=True)
    decided_by = OneOf(
        ["person", "campaign", "checker"], source="sentence.decided_by", allow_null=True
    )


class VerdictSerializer(SentenceSerializer):
    summary_key = serializers.CharField(source="sentence.summary.key")
    summary_id = serializers.CharField(source="sentence.summary.external_id")
