from django import forms
from django.core.validators import URLValidator

from apps.webhooks.models import Event


class _AnyHostValidator(URLValidator):
    """Django's own wants a dot in the name, and a service beside this one may be just "hooks"."""

    regex = r"^https?://[^\s/?#@]+(?:[/?#]\S*)?\Z"


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Address",
        max_length=2000,
        validators=[_AnyHostValidator(message="Give an http or https address, with no password.")],
        widget=forms.URLInput,
    )
    events = forms.MultipleChoiceField(
        label="Send it when",
        choices=Event.choices,
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
    )
    may_be_private = forms.BooleanField(
        label="Allow a private address",
        required=False,
        help_text="This server can reach machines that the project's owners cannot.",
    )
