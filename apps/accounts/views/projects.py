from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts import projects
from apps.accounts.access import Request, may_create_projects, project_for, projects_of
from apps.accounts.forms import ProjectForm, RulesForm
from apps.accounts.models import Role
from apps.core.errors import RefusedError
from apps.core.forms import valid


@require_safe
def home(request: Request) -> HttpResponse:
    own = list(projects_of(request.user)[:2])
    return redirect(own[0]) if len(own) == 1 else redirect("projects")


def project_list(request: Request) -> HttpResponse:
    may_create = may_create_projects(request.user)
    if request.method == "POST" and not may_create:
        raise PermissionDenied("Only admins and project owners can create a project.")
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(projects.create(form.cleaned_data["name"], by=request.user))
        except RefusedError as refusal:
            form.add_error("name", str(refusal))
    context = {"projects": projects_of(request.user), "form": form, "may_create": may_create}
    return render(request, "accounts/projects.html", context)


def project_settings(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    form = ProjectForm(request.POST or None, initial={"name": project.name})
    if form.is_valid():
        try:
            projects.rename(project, form.cleaned_data["name"], by=request.user)
            messages.success(request, "The project is renamed.")
            return redirect("project-settings", key)
        except RefusedError as refusal:
            project.refresh_from_db()
            form.add_error("name", str(refusal))
    rules = RulesForm(initial=model_to_dict(project, list(RulesForm.base_fields)))
    context = {"project": project, "form": form, "rules": rules}
    return render(request, "accounts/settings.html", context)


@require_POST
def set_rules(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    projects.set_rules(project, **valid(RulesForm(request.POST)).cleaned_data, by=request.user)
    messages.success(request, "The rules are saved.")
    return redirect("project-settings", key)
