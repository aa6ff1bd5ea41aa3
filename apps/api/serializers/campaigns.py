from rest_framework import serializers

from apps.api.serializers.base import Maybe, OneOf, Shape, Text, count_of_concealed
from apps.api.serializers.summaries import FilterSerializer
from apps.campaigns import models
from apps.campaigns.progress import Completion
from apps.campaigns.shortfall import Shortfall

MODES = [mode for mode, _ in models.MODES]


class CampaignSerializer(Shape):
    """What those who take part may know of it."""

    key = serializers.CharField()
    name = serializers.CharField()
    state = OneOf(models.CampaignState)
    mode = OneOf(MODES)
    guidelines = serializers.CharField(allow_blank=True)
    needs_error_type = serializers.BooleanField()
    needs_words = serializers.BooleanField()
    needs_quote = serializers.BooleanField()
    asks_omissions = serializers.BooleanField()


class CompletionSerializer(Shape):
    summaries = serializers.IntegerField()
    complete = serializers.IntegerField()
    reviews = serializers.IntegerField()
    submitted = serializers.IntegerField()
    leased = serializers.IntegerField()

    def get_attribute(self, instance: models.Campaign) -> Completion:
        return Completion.of(instance)


class ShortfallSerializer(Shape):
    """What those who take part cannot do. Add people, or raise the limit per person."""

    reviews = serializers.IntegerField(help_text="At least so many can be given to nobody.")
    people = serializers.IntegerField(help_text="At least so many newcomers would do them.")

    def get_attribute(self, instance: models.Campaign) -> Shortfall:
        return Shortfall.of(instance)


class ParticipantSerializer(Shape):
    pseudonym = serializers.CharField()
    email = serializers.CharField(source="user.email")
    standing = OneOf(models.ParticipantStatus, source="status")


class CampaignDetailSerializer(CampaignSerializer):
    sampling = OneOf(models.Sampling)
    seed = serializers.IntegerField()
    reviews_per_summary = serializers.IntegerField()
    limit_per_person = serializers.IntegerField(allow_null=True)
    gold_percent = serializers.IntegerField()
    progress = CompletionSerializer()
    shortfall = ShortfallSerializer()
    participants = ParticipantSerializer(many=True)


class NewCampaignSerializer(Shape):
    name = Text(max_length=200)
    filter = FilterSerializer(default=dict)
    sampling = OneOf(models.Sampling, required=False, help_text="Default: `random` with a size.")
    size = serializers.IntegerField(required=False, min_value=1, help_text="Of a sample.")
    seed = serializers.IntegerField(default=1, min_value=0)
    text = OneOf(models.Text, default="original")
    people = serializers.ListField(
        child=serializers.EmailField(), default=list, help_text="Members' emails."
    )
    reviews_per_summary = serializers.IntegerField(default=3, min_value=1)
    limit_per_person = serializers.IntegerField(required=False, min_value=1)
    mode = OneOf(MODES, default="blind")
    shows_passages = serializers.BooleanField(default=True)
    needs_error_type = serializers.BooleanField(default=False)
    needs_words = serializers.BooleanField(default=False)
    needs_quote = serializers.BooleanField(default=False)
    asks_omissions = serializers.BooleanField(
        default=False, help_text="Annotators also say what each summary leaves out."
    )
    practice = OneOf(models.Practice, default="none")
    gold_percent = serializers.IntegerField(default=0, min_value=0, max_value=50)
    guidelines = Text(required=False, allow_blank=True, help_text="Default: the shipped ones.")


class CampaignSettingsSerializer(Shape):
    """A PATCH changes only what it names."""

    name = Text(required=False, max_length=200)
    guidelines = Text(required=False, allow_blank=True)
    reviews_per_summary = serializers.IntegerField(required=False, min_value=1)
    limit_per_person = serializers.IntegerField(required=False, allow_null=True, min_value=1)


class ExtensionSerializer(Shape):
    size = serializers.IntegerField(min_value=1, help_text="How many more summaries to draw.")


class CampaignStateSerializer(Shape):
    state = OneOf(models.CampaignState)


class NewParticipantSerializer(Shape):
    email = serializers.EmailField(help_text="Of a member of the project.")
    standing = OneOf(models.ParticipantStatus, required=False)


class NewInvitationSerializer(Shape):
    places = serializers.IntegerField(default=1, min_value=1, max_value=500)
    only_for = Text(default="", allow_blank=True, help_text="An address or a domain.")


class InvitationSerializer(Shape):
    link = serializers.URLField()
    is_mailed = serializers.BooleanField()


class OverseenAssignmentSerializer(Shape):
    summary_key = serializers.CharField(source="item.summary.key")
    annotator = serializers.CharField(source="participant.pseudonym")
    status = OneOf(models.STATUSES)
    skip_reason = Maybe()
    submitted_at = serializers.DateTimeField(source="review.submitted_at", allow_null=True)


def _figure() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True)


class _Figures(Shape):
    sentences = serializers.IntegerField()
    raw_agreement = _figure()
    intervals = serializers.DictField(help_text="`[low, high]` or null, for each figure.")
    undefined = Maybe(help_text="Why a figure is null.")


class PairSerializer(_Figures):
    annotators = serializers.ListField(child=serializers.CharField())
    cohen_kappa = _figure()
    flagged_by_either = serializers.IntegerField()
    flagged_by_both = serializers.IntegerField()


class GroupAgreementSerializer(_Figures):
    krippendorff_alpha = _figure()
    fleiss_kappa = _figure()
    pairs = PairSerializer(many=True)


class FlagsSerializer(Shape):
    by_anyone = serializers.IntegerField()
    by_everyone = serializers.IntegerField()
    specific_agreement = _figure()
    intervals = serializers.DictField()


class AgreementSerializer(GroupAgreementSerializer):
    annotators = serializers.IntegerField()
    concealed = count_of_concealed()
    flags = FlagsSerializer()
    error_type = GroupAgreementSerializer()
