"""The filter that the list, the queue and the export share. It lives in the address."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact

from apps.accounts.access import members_with
from apps.accounts.models import Project, Role, User
from apps.core.forms import DateInput, TextField
from apps.core.models import ERROR_TYPES
from apps.corpus import originals, search
from apps.corpus.access import batches_of, summaries_of
from apps.corpus.columns import ColumnText, columns_of
from apps.corpus.models import FAULTED, Batch, Decision, Sentence, State, Summary

_FLAGGED, _OBJECTED = Q(verdict=Decision.NOT_BACKED), Q(judgment=Decision.NOT_BACKED)
_OVERRULED = _FLAGGED & Q(judgment__in=[Decision.BACKED, Decision.NO_CLAIM])
_MISSED = _OBJECTED & (Q(verdict=Decision.BACKED) | Q(status="no_claim"))
#: How a person's judgment of a sentence stands to the checker's verdict.
AGREEMENTS = {
    "disagree": ("Disagree with the checker", _OVERRULED | _MISSED),
    "upheld": ("Upheld a flag", _FLAGGED & _OBJECTED),
    "overruled": ("Overruled a flag", _OVERRULED),
    "missed": ("Found a fault it missed", _MISSED),
}
_PEOPLE = [(name, label) for name, (label, _) in AGREEMENTS.items()]
_FLAGS = [("flagged", "Any flag"), *((name, f"Flag: {label}") for name, label in ERROR_TYPES)]
_ANY = [("", "Any")]
_SYSTEMS_OFFERED = 200


class SummaryFilter(forms.Form):
    q = TextField(label="Search", required=False, max_length=200, widget=forms.SearchInput)
    state = forms.ChoiceField(required=False, choices=_ANY + State.choices)
    error_type = forms.ChoiceField(required=False, choices=_ANY + ERROR_TYPES)
    system = TextField(required=False, widget=forms.Select)
    batch = forms.ModelChoiceField(Batch.objects.none(), required=False, to_field_name="key")
    reviewer = forms.ModelChoiceField(User.objects.none(), required=False, to_field_name="key")
    assignee = forms.ModelChoiceField(
        User.objects.none(), required=False, to_field_name="key", label="Assigned to"
    )
    people = forms.ChoiceField(required=False, choices=_ANY + _PEOPLE)
    original = forms.ChoiceField(
        label="Before any fix", required=False, choices=_ANY + _FLAGS + _PEOPLE
    )
    since = forms.DateField(label="From", required=False, widget=DateInput)
    until = forms.DateField(label="To", required=False, widget=DateInput)
    column = TextField(label="Your column", required=False, strip=False, widget=forms.Select)
    value = TextField(label="Its value", required=False, strip=False)

    def __init__(self, project: Project, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.project = project
        fields: dict[str, Any] = self.fields
        # Most filters are never shown, so a list of choices is made only when it is needed.
        fields["system"].widget.choices = cache(self._systems)
        fields["column"].widget.choices = cache(self._columns)
        for name, rows in _ROWS.items():
            if data.get(name):
                fields[name].queryset = rows(project)
            fields[name].widget.choices = cache(partial(self._choices, rows))

    def _choices(self, rows: Callable[[Project], QuerySet[Any]]) -> list[tuple[str, str]]:
        return _ANY + [(row.key, str(row)) for row in rows(self.project)]

    def _systems(self) -> list[tuple[str, str]]:
        return _ANY + [(name, name) for name in systems_in(summaries_of(self.project))]

    def _columns(self) -> list[tuple[str, str]]:
        return [("", "None"), *((name, name) for name in columns_of(self.project))]

    def clean(self) -> None:
        if self.cleaned_data.get("value") and not self.cleaned_data.get("column"):
            self.add_error("value", "Name the column that should have it.")

    @property
    def shown_fields(self) -> list[forms.BoundField]:
        return [each for each in self if each.name != "assignee" or self.project.is_team]

    @property
    def given(self) -> dict[str, str]:
        return {name: self.data[name] for name in self.fields if self.data.get(name)}

    @property
    def query(self) -> str:
        """The filter as a query string, which is empty when nothing is filtered."""
        return urlencode(self.given)

    @property
    def in_words(self) -> str:
        """The filter for a reader outside the site, who must learn nobody's email."""
        if not self.is_valid():
            return "no longer valid"
        people = [name for name in ("reviewer", "assignee") if self.data.get(name)]
        shown = self.cleaned_data | dict.fromkeys(people, "one editor")
        return "; ".join(f"{self[name].label}: {value}" for name, value in shown.items() if value)

    def summaries(self) -> QuerySet[Summary]:
        """What passes the filter. Nothing passes one that is not valid."""
        return self.among(summaries_of(self.project))

    def among(self, summaries: QuerySet[Summary]) -> QuerySet[Summary]:
        if not self.is_valid():
            return summaries.none()
        wanted = dict(self.cleaned_data)
        column, text = wanted.pop("column"), wanted.pop("value")
        if column:
            summaries = summaries.filter(Exact(ColumnText(column), text))
        return summaries.filter(
            *(_condition(name, value) for name, value in wanted.items() if value)
        )


def _reviewers_of(project: Project) -> QuerySet[User]:
    """Not the members, since the judgments of those who have left stay."""
    entries = project.audit_trail.filter(action__in=["review.begun", "summary.signed_off"])
    return User.objects.filter(Exists(entries.filter(actor=OuterRef("pk"))))


_ROWS: dict[str, Callable[[Project], QuerySet[Any]]] = {
    "batch": batches_of,
    "reviewer": _reviewers_of,
    "assignee": partial(members_with, role=Role.EDITOR),
}


def systems_in(summaries: QuerySet[Summary]) -> list[str]:
    names = summaries.filter(system__gt="").order_by("system").values_list("system", flat=True)
    return list(names.distinct()[:_SYSTEMS_OFFERED])


def _condition(name: str, value: Any) -> Q:
    match name:
        case "q":
            return search.matching(value)
        case "error_type":
            return _has_fault(Q(error_type=value) | Q(judged_error_type=value))
        case "reviewer":
            judged = Sentence.objects.filter(judged_by=value, summary=OuterRef("pk"))
            return Q(Exists(judged)) | Q(signed_off_by=value)
        case "people":
            return _has_fault(AGREEMENTS[value][1])
        case "original":
            return originals.has(value)
        case "since":
            return Q(date__gte=value)
        case "until":
            return Q(date__lte=value)
        case _:
            return Q((name, value))


def _has_fault(condition: Q) -> Q:
    """Sentences that have since been fixed count too."""
    return Q(pk__in=Sentence.objects.filter(FAULTED, condition).values("summary"))
