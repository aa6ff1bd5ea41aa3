from collections.abc import Mapping
from typing import Any

from django import forms

from apps.accounts.access import members_with
from apps.accounts.forms import AddressOrDomainField
from apps.accounts.models import Role, User
from apps.campaigns import guidelines
from apps.campaigns.models import (
    MODES,
    Campaign,
    CampaignState,
    ParticipantStatus,
    Practice,
    Sampling,
    Text,
)
from apps.campaigns.plans import Plan
from apps.campaigns.practice import EXERCISES
from apps.core.forms import TextField
from apps.core.models import ERROR_TYPES
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import Decision
from apps.review.models import Mode
from faithreview.engine.files.limits import NOTE_LENGTH

_MOST_SUMMARIES = 10**7
_MODE_HINTS = {
    Mode.BLIND: "no verdict is ever shown",
    Mode.JUDGE_FIRST: "after submitting, they see where the checker disagrees",
    Mode.ASSISTED: "the checker's verdicts and reasons from the start",
}


class SettingsForm(forms.Form):
    """What can still be changed once people are at work."""

    name = TextField(max_length=200)
    reviews_per_summary = forms.IntegerField(min_value=1, max_value=20, initial=3)
    limit_per_person = forms.IntegerField(
        min_value=1,
        max_value=_MOST_SUMMARIES,
        required=False,
        help_text="In summaries. Leave it empty for no limit.",
    )
    guidelines = TextField(
        required=False,
        max_length=50_000,
        initial=guidelines.default,
        widget=forms.Textarea(attrs={"rows": 14, "dir": "auto"}),
        help_text="In Markdown. Annotators have them at hand while they judge.",
    )


class CampaignForm(SettingsForm):
    sampling = forms.ChoiceField(label="Take", choices=Sampling.choices, initial=Sampling.ALL)
    size = forms.IntegerField(
        label="Sample size", min_value=1, max_value=_MOST_SUMMARIES, required=False
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31 - 1, initial=1)
    text = forms.ChoiceField(choices=Text.choices, initial=Text.ORIGINAL)
    people = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label="Members who take part",
        required=False,
        to_field_name="key",
        widget=forms.CheckboxSelectMultiple,
        help_text="You get a link for others next. Those who take part cannot see a summary "
        "at the desk until they have judged it. In a blind campaign, nobody gets one that they "
        "have seen.",
    )
    mode = forms.ChoiceField(
        choices=[(mode, f"{label}: {_MODE_HINTS[Mode(mode)]}") for mode, label in MODES],
        initial=Mode.BLIND,
        widget=forms.RadioSelect,
    )
    shows_passages = forms.BooleanField(
        label="Point to likely passages of the source", required=False, initial=True
    )
    needs_error_type = forms.BooleanField(label="“Not backed” needs an error type", required=False)
    needs_words = forms.BooleanField(label="“Not backed” needs the words at fault", required=False)
    needs_quote = forms.BooleanField(label="“Backed” needs a quote", required=False)
    asks_omissions = forms.BooleanField(
        label="Also ask what important points each summary leaves out",
        required=False,
        help_text="Annotators mark passages of the source, or say that nothing important is "
        "missing. Tell them in the guidelines what counts as important.",
    )
    practice = forms.ChoiceField(
        label="Practice round",
        choices=Practice.choices,
        initial=Practice.PLANTED,
        help_text=f"{EXERCISES} summaries, with feedback after each.",
    )
    gold_percent = forms.IntegerField(
        label="Hidden gold, in percent",
        min_value=0,
        max_value=50,
        initial=0,
        help_text="From summaries with sentence labels or adjudicated answers.",
    )

    def __init__(self, wanted: SummaryFilter, data: Mapping[str, Any] | None) -> None:
        super().__init__(data)
        self.wanted = wanted
        fields: dict[str, Any] = self.fields
        fields["people"].queryset = members_with(wanted.project, Role.ANNOTATOR)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("sampling", Sampling.ALL) != Sampling.ALL and data.get("size", 0) is None:
            self.add_error("size", "Say how many summaries the sample should have.")

    @property
    def has_plan(self) -> bool:
        """A name is not needed for it, so that the preview is there before one is typed."""
        return self.is_bound and self.errors.keys() <= {"name"}

    @property
    def plan(self) -> Plan:
        fields = dict(self.cleaned_data)
        people, size = fields.pop("people"), fields.pop("size")
        campaign = Campaign(project=self.wanted.project, filter=self.wanted.query, **fields)
        return Plan(campaign, None if campaign.sampling == Sampling.ALL else size, list(people))


class ExtensionForm(forms.Form):
    size = forms.IntegerField(label="More summaries", min_value=1, max_value=_MOST_SUMMARIES)


class StateForm(forms.Form):
    state = forms.TypedChoiceField(choices=CampaignState.choices, coerce=CampaignState)


class StatusForm(forms.Form):
    status = forms.TypedChoiceField(choices=ParticipantStatus.choices, coerce=ParticipantStatus)


class MemberForm(forms.Form):
    member = forms.ModelChoiceField(User.objects.none(), to_field_name="key", empty_label=None)

    def __init__(self, campaign: Campaign, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data)
        self.candidates = members_with(campaign.project, Role.ANNOTATOR).exclude(
            participations__campaign=campaign
        )
        fields: dict[str, Any] = self.fields
        fields["member"].queryset = self.candidates


class LinkForm(forms.Form):
    only_for = AddressOrDomainField()
    places = forms.IntegerField(
        label="People who may use it", min_value=1, max_value=500, initial=10
    )


class SkipForm(forms.Form):
    reason = TextField(max_length=NOTE_LENGTH)


class RulingForm(forms.Form):
    value = forms.ChoiceField(choices=Decision.choices, required=False)
    error_type = forms.ChoiceField(choices=[("", "The annotators'"), *ERROR_TYPES], required=False)
    note = TextField(
        required=False,
        max_length=NOTE_LENGTH,
        widget=forms.TextInput(attrs={"dir": "auto", "autocomplete": "off"}),
    )
