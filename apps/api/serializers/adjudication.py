from rest_framework import serializers

from apps.api.serializers.base import Maybe, OneOf, OptionalIntervalSerializer, Shape, Text
from apps.api.serializers.campaigns import ParticipantSerializer
from apps.corpus.models import Decision
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.files.limits import NOTE_LENGTH


class _Place(Shape):
    item = Text(help_text="The summary as the campaign has it.")
    serial = serializers.IntegerField(min_value=1, max_value=10**9)


class NewRulingSerializer(_Place):
    value = OneOf(Decision, allow_null=True, help_text="Null withdraws the ruling.")
    error_type = OneOf(ErrorType, required=False)
    note = Text(default="", allow_blank=True, max_length=NOTE_LENGTH)


class VoteSerializer(Shape):
    annotator = serializers.CharField()
    value = serializers.CharField()
    error_type = Maybe()
    note = Maybe()


class DisputeSerializer(_Place):
    summary = serializers.CharField(help_text="Its key.")
    sentence = serializers.CharField(source="text")
    votes = VoteSerializer(many=True, source="answers")
    label = Maybe(help_text="The ruling, else the majority's. A tie has none.")  # type: ignore[assignment]
    error_type = Maybe()
    decided_by = Maybe()
    note = Maybe(source="ruling.note")
    is_settled = serializers.BooleanField()


class RateSerializer(Shape):
    name = serializers.CharField()
    hits = serializers.IntegerField()
    of = serializers.IntegerField()
    estimate = OptionalIntervalSerializer()


class SystemRatesSerializer(Shape):
    sentences = RateSerializer()
    summaries = RateSerializer()


class CheckerAccuracySerializer(Shape):
    false_passes = RateSerializer()
    false_fails = RateSerializer()
    balanced_accuracy = OptionalIntervalSerializer(source="balanced")


class CampaignResultsSerializer(Shape):
    sentences = serializers.DictField(source="counts", help_text="By how their label came about.")
    unfaithful = SystemRatesSerializer(
        many=True, source="rates", help_text="For all, then by system."
    )
    by_error_type = RateSerializer(many=True)
    checker = CheckerAccuracySerializer(allow_null=True)


class ShareSerializer(Shape):
    hits = serializers.IntegerField()
    of = serializers.IntegerField()


class ParticipantRecordSerializer(Shape):
    participant = ParticipantSerializer()
    assignments = serializers.DictField(source="statuses")
    gold_caught = ShareSerializer(source="gold.caught")
    gold_false_flags = ShareSerializer(source="gold.false_flags")
    agreement = ShareSerializer()
    seconds_per_sentence = serializers.FloatField(source="pace", allow_null=True)
