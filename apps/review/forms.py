from collections.abc import Mapping
from typing import Any

from django import forms

from apps.accounts.access import members_with
from apps.accounts.models import Project, Role, User
from apps.core.forms import DateInput, TextField
from apps.core.models import ERROR_TYPES
from apps.core.uploads import DocumentsField
from apps.corpus.models import Decision, Sentence
from apps.review.answers import Answer
from apps.review.judgments import Envelope
from apps.review.models import JUDGMENT_CHOICES
from apps.review.queue import Position
from faithreview.engine.files import limits
from faithreview.engine.files.limits import NOTE_LENGTH
from faithreview.engine.text.documents import Document
from faithreview.engine.text.spans import Span

_PASSAGES = 20
_ANSWER_FIELDS = ("value", "error_type", "spans", "quotes", "note", "kept", "unsure")
_LONGEST_ACTIVE_MS = 3_600_000


class OffsetsField(forms.JSONField):
    """A JSON list of `[start, end]` pairs."""

    def to_python(self, value: Any) -> Any:
        try:
            pairs: object = super().to_python(value) or []
        except (ValueError, RecursionError):
            pairs = None
        if not isinstance(pairs, list) or not all(map(self._is_pair, pairs)):
            raise forms.ValidationError("Give a list of [start, end] offsets.")
        if len(pairs) > _PASSAGES:
            raise forms.ValidationError(f"There may be {_PASSAGES} at most.")
        return sorted({(start, end) for start, end in pairs})

    @staticmethod
    def _is_pair(pair: object) -> bool:
        return isinstance(pair, list) and [type(offset) for offset in pair] == [int, int]


class EnvelopeForm(forms.Form):
    """What comes with every answer that may have waited in the browser."""

    key = forms.UUIDField()
    replaces = forms.UUIDField(required=False)
    active_ms = forms.IntegerField(required=False, min_value=0)

    @property
    def envelope(self) -> Envelope:
        data = self.cleaned_data
        active_ms = min(data["active_ms"] or 0, _LONGEST_ACTIVE_MS)
        return Envelope(data["key"], data["replaces"], active_ms, data.get("gives_verdict"))


class JudgmentForm(EnvelopeForm):
    #: One's own judgment that this takes back. At the desk the answer is then the server's to fill.
    undoes = forms.UUIDField(required=False)
    gives_verdict = forms.NullBooleanField(required=False)
    value = forms.ChoiceField(choices=JUDGMENT_CHOICES)
    error_type = forms.ChoiceField(choices=ERROR_TYPES, required=False)
    spans = OffsetsField(label="Words at fault", required=False)
    quotes = OffsetsField(required=False)
    note = TextField(required=False, max_length=NOTE_LENGTH)
    kept = forms.BooleanField(required=False)
    unsure = forms.BooleanField(required=False)

    def __init__(self, sentence: Sentence, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.sentence = sentence

    def clean_spans(self) -> list[Span]:
        return _slices(Document(self.sentence.text), self.cleaned_data["spans"])

    def clean_quotes(self) -> list[Span]:
        if not self.cleaned_data["quotes"]:
            return []
        # Every revision that holds a sentence compares it with the same text.
        revision = self.sentence.placements.select_related("revision")[0].revision
        return _slices(revision.context.document, self.cleaned_data["quotes"])

    def clean(self) -> None:
        data = self.cleaned_data
        is_fault = data.get("value") == Decision.NOT_BACKED
        if data.get("kept") and not (is_fault and data.get("note")):
            raise forms.ValidationError("To keep a sentence that is not backed, say why in a note.")
        if not is_fault and (data.get("error_type") or data.get("spans")):
            raise forms.ValidationError("Only a sentence that is not backed has a fault.")

    @property
    def answer(self) -> Answer:
        return Answer(**{name: self.cleaned_data[name] for name in _ANSWER_FIELDS})


class OwnJudgmentForm(JudgmentForm):
    """In a campaign there is no sign-off to allow."""

    def clean_kept(self) -> bool:
        return False


def _slices(document: Document, offsets: list[tuple[int, int]]) -> list[Span]:
    for start, end in offsets:
        if not any(first <= start < end <= last for first, last in document.stretches):
            raise forms.ValidationError("A passage must lie within the text, and within one part.")
    return [document.cite(Span.of(document.text, start, end)) for start, end in offsets]


def passage_of(document: Document, start: int, end: int) -> Span:
    """A passage that someone marks as left out."""
    [passage] = _slices(document, [(start, end)])
    if not passage.text.strip():
        raise forms.ValidationError("A passage must have words in it.")
    return passage


class FixForm(forms.Form):
    text = TextField(label="Sentence", required=False, max_length=limits.SUMMARY_LENGTH)


class SplitForm(forms.Form):
    offset = forms.IntegerField(min_value=0, max_value=limits.SUMMARY_LENGTH)


class SeenForm(forms.Form):
    """Names the revision that the editor was looking at."""

    seen = forms.IntegerField(label="Revision", min_value=1)


class RestoreForm(SeenForm):
    is_undo = forms.BooleanField(required=False)


class SignOffForm(SeenForm):
    release_hold = forms.BooleanField(required=False)


class AssignForm(forms.Form):
    assignee = forms.ModelChoiceField(
        User.objects.none(),
        label="Assign to",
        required=False,
        to_field_name="key",
        empty_label="Nobody",
    )
    due = forms.DateField(label="Due on", required=False, widget=DateInput, help_text="Optional.")

    def __init__(self, project: Project, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["assignee"].queryset = members_with(project, Role.EDITOR)


class HoldForm(forms.Form):
    note = TextField(max_length=NOTE_LENGTH)


class SourceForm(forms.Form):
    source = TextField(
        label="New source",
        required=False,
        widget=forms.Textarea(attrs={"rows": 20, "dir": "auto", "class": "prose"}),
    )
    documents = DocumentsField(label="Or take it from documents", limit=limits.SOURCE_LENGTH)

    def clean_source(self) -> Document:
        text = self.cleaned_data["source"]
        if not (text or self.files):
            raise forms.ValidationError("The source is empty.")
        if len(text) > limits.SOURCE_LENGTH:
            raise forms.ValidationError(f"The limit is {limits.SOURCE_LENGTH:,} characters.")
        return Document.of(text)

    @property
    def document(self) -> Document:
        document: Document = self.cleaned_data["documents"] or self.cleaned_data["source"]
        return document


class PositionForm(forms.Form):
    at = forms.IntegerField(min_value=1, max_value=10**9)
    of = forms.IntegerField(min_value=1, max_value=10**9)

    @property
    def position(self) -> Position | None:
        """None when the summary was not opened from the queue."""
        return Position(**self.cleaned_data) if self.is_valid() else None
