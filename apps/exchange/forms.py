from collections.abc import Mapping
from typing import Any

from django import forms

from apps.exchange.orders import Order
from apps.exchange.tables import CAMPAIGN_TABLES, REVISIONS, TABLES
from faithreview.engine.errors import InputError
from faithreview.engine.files import limits, parsing
from faithreview.engine.files.rows import Row
from faithreview.engine.files.writers import FORMATS


class _PastedText(forms.Field):
    """Left as it comes, for the reader that files go through to clean and to refuse."""

    widget = forms.Textarea(attrs={"rows": 12, "dir": "auto", "class": "prose"})


class PasteForm(forms.Form):
    source = _PastedText()
    summary = _PastedText()
    title = forms.Field(required=False, widget=forms.TextInput(attrs={"dir": "auto"}))

    row: Row

    def clean(self) -> None:
        if not self.errors:
            try:
                self.row = parsing.pair(**self.cleaned_data)
            except InputError as error:
                raise forms.ValidationError(str(error)) from error


class UploadForm(forms.Form):
    file = forms.FileField(
        label="CSV or JSONL file",
        help_text=(
            "Each row needs a source and a summary. It may also have an id, title, reference, "
            f"system, label and sentences. Up to {limits.FILE_BYTES // 1024**3} GB."
        ),
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.jsonl,.ndjson,.json"}),
    )


def _one_of(choices: Mapping[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=list(choices.items()),
        initial=next(iter(choices)),
        required=False,
        widget=forms.RadioSelect,
    )


class _OrderForm(forms.Form):
    format = _one_of({name: each.label for name, each in FORMATS.items()})

    field_order = ["table"]

    def order(self, **others: Any) -> Order:
        return Order(
            **{name: value for name, value in (self.cleaned_data | others).items() if value}
        )


class ExportForm(_OrderForm):
    table = _one_of({name: table.label for name, table in TABLES.items()})
    revision = _one_of(REVISIONS)
    run = forms.SlugField(required=False, widget=forms.HiddenInput)
    with_texts = forms.BooleanField(
        label="Add the whole summary and source to every verdict",
        required=False,
        help_text="The offsets index these texts. It makes the file much larger.",
    )


class CampaignExportForm(_OrderForm):
    table = _one_of({name: table.label for name, table in CAMPAIGN_TABLES.items()})
    with_emails = forms.BooleanField(
        label="Name people by email, not by pseudonym",
        required=False,
        help_text="Notes are exported as written, and may give someone away in any case.",
    )
