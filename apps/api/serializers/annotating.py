from rest_framework import serializers

from apps.api.serializers.base import Maybe, OneOf, PassageSerializer, Shape, Text
from apps.api.serializers.campaign_omissions import OmissionAnswerSerializer
from apps.api.serializers.summaries import PartSerializer
from apps.api.serializers.verdicts import AnswerSerializer
from apps.campaigns.assigning import Availability
from apps.campaigns.models import Progress
from apps.corpus.models import Decision
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.files.limits import NOTE_LENGTH


class AssignmentSerializer(Shape):
    """It names no summary, and does not tell gold from work."""

    key = serializers.CharField()
    number = serializers.IntegerField()
    progress = OneOf(Progress)
    is_practice = serializers.BooleanField()


class OpinionSerializer(Shape):
    verdict = OneOf(Decision)
    error_type = OneOf(ErrorType, allow_null=True)
    reason = Maybe()
    spans = PassageSerializer(many=True, help_text="These index the sentence.")


class FeedbackSerializer(Shape):
    expected = OneOf(Decision)
    lesson = Maybe(source="explanation")


class OwnSentenceSerializer(Shape):
    serial = serializers.IntegerField()
    text = serializers.CharField()
    passages = PassageSerializer(many=True)
    judgment = AnswerSerializer(allow_null=True)
    checker = OpinionSerializer(
        source="opinion", allow_null=True, help_text="Null until the mode reveals it."
    )
    feedback = FeedbackSerializer(allow_null=True, help_text="In practice, after submitting.")


class AssignmentDetailSerializer(AssignmentSerializer):
    source = serializers.CharField(source="shown.text")  # type: ignore[assignment]
    parts = PartSerializer(many=True, source="shown.parts")
    question = Maybe(source="review.summary.question", help_text="What the summary answers.")
    sentences = OwnSentenceSerializer(many=True)
    asks_omissions = serializers.BooleanField(source="campaign.asks_omissions")
    omissions = OmissionAnswerSerializer(
        source="latest_omissions", allow_null=True, help_text="Your own latest answer."
    )


class NextAssignmentSerializer(Shape):
    outlook = OneOf(
        Availability, help_text="`finished` changes only if the lead adds or reopens work."
    )
    assignment = AssignmentDetailSerializer(allow_null=True)


class SkipSerializer(Shape):
    reason = Text(max_length=NOTE_LENGTH)
