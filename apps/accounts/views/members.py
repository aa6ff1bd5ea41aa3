from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import invitations, projects
from apps.accounts.access import Request, project_for
from apps.accounts.forms import InvitationForm, RoleForm
from apps.accounts.models import Role
from apps.core.errors import RefusedError
from apps.core.forms import first_error


def members(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    form = InvitationForm(request.POST or None)
    link = None
    if form.is_valid():
        link = invitations.create(project, **form.cleaned_data, by=request.user)
    context = {
        "project": project,
        "form": form,
        "link": link,
        "lifetime": invitations.LIFETIME,
        "only_here": invitations.links_work_only_here(),
        "roles": Role.choices,
        "members": project.memberships.select_related("user").order_by("user__email"),
        "invitations": project.invitations.usable().select_related("created_by").order_by("pk"),
    }
    return render(request, "accounts/members.html", context)


@require_POST
def set_role(request: Request, key: str, member_key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    member = get_object_or_404(project.memberships, key=member_key)
    form = RoleForm(request.POST)
    try:
        if not form.is_valid():
            raise RefusedError(first_error(form))
        projects.set_role(member, form.cleaned_data["role"], by=request.user)
        messages.success(request, f"{member.user} is now an {member.role}.")
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    return redirect("home") if member.user == request.user else redirect("members", key)


@require_POST
def remove_member(request: Request, key: str, member_key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    member = get_object_or_404(project.memberships, key=member_key)
    try:
        projects.remove(member, by=request.user)
        messages.success(request, f"{member.user} is removed. Their judgments stay.")
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    return redirect("home") if member.user == request.user else redirect("members", key)


@require_POST
def revoke_invitation(request: Request, key: str, invitation_key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    invitations.revoke(get_object_or_404(project.invitations, key=invitation_key), by=request.user)
    messages.success(request, "That link no longer works.")
    return redirect("members", key)
