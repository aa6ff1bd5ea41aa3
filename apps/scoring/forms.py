from django import forms

from faithreview.engine.checker.settings import DEFAULT_THRESHOLD


class CheckerForm(forms.Form):
    threshold = forms.FloatField(
        label="Flag sentences that score under",
        required=False,
        min_value=0.01,
        max_value=0.99,
        widget=forms.NumberInput(attrs={"step": "0.01", "placeholder": DEFAULT_THRESHOLD}),
        help_text=(
            "Higher catches more faults, and lower raises fewer false flags. Leave it empty for "
            f"the shipped {DEFAULT_THRESHOLD}. It applies to every summary, with no new check."
        ),
    )
    fast = forms.BooleanField(
        label="Check faster, and a little less accurately",
        required=False,
        help_text="It applies to text that is checked from now on.",
    )
