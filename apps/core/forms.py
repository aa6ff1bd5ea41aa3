from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting

from apps.core.errors import RefusedError
from faithreview.engine.text.canonical import canonical

Form = TypeVar("Form", bound=forms.Form)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class DateInput(forms.DateInput):
    input_type = "date"


class TextField(forms.CharField):
    """Text in the form in which it is stored. Pasted NULs are dropped, not refused."""

    def to_python(self, value: Any) -> str:
        return canonical(super().to_python(value) or "")


def valid(form: Form) -> Form:
    if not form.is_valid():
        raise RefusedError(first_error(form))
    return form


def first_error(form: forms.BaseForm) -> str:
    name, errors = next(iter(form.errors.items()))
    return f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
