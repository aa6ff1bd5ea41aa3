from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.core.errors import RefusedError
from apps.operations import retention


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label="Delete summaries after so many days",
        required=False,
        min_value=1,
        max_value=retention.LONGEST,
        help_text="Counted from when each was added. Leave it empty to keep them.",
    )
    confirmed = forms.BooleanField(label="Delete now what is older than that", required=False)


def retention_settings(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    form = RetentionForm(request.POST or None, initial={"days": project.retention_days})
    if form.is_valid():
        try:
            retention.set_period(project, **form.cleaned_data, by=request.user)
            messages.success(request, "The retention period is saved.")
            return redirect("project-settings", key)
        except RefusedError as refusal:
            form.add_error(None, str(refusal))
    if not form.non_field_errors():
        del form.fields["confirmed"]
    return render(request, "operations/retention.html", {"project": project, "form": form})
