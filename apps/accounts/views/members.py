from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import invitations, members
from apps.accounts.access import Request, project_for, role_in
from apps.accounts.forms import InvitationForm, RoleForm
from apps.accounts.models import Project, Role
from apps.accounts.views.joining import deliver_link
from apps.core import show_once
from apps.core.actions import reporting
from apps.core.forms import valid
from apps.core.wording import counted


def member_list(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        made = invitations.create(project, **form.cleaned_data, by=request.user)
        return deliver_link(request, *made)
    context = {
        "project": project,
        "form": form,
        "link": show_once.secret_for(request),
        "lifetime": invitations.LIFETIME,
        "only_here": invitations.links_work_only_here(),
        "roles": Role.choices,
        "members": project.memberships.select_related("user").order_by("user__email"),
        "invitations": project.invitations.usable().select_related("created_by").order_by("pk"),
    }
    return show_once.forgetting(request, render(request, "accounts/members.html", context))


@require_POST
def set_role(request: Request, key: str, member_key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    member = get_object_or_404(project.memberships, key=member_key)
    with reporting(request):
        role = valid(RoleForm(request.POST)).cleaned_data["role"]
        withdrawn = members.set_role(member, role, by=request.user)
        messages.success(request, f"{member.user} is now {role.with_article}.")
        if withdrawn:
            links = counted(withdrawn, "invitation link")
            messages.info(request, f"This withdrew {links} that they made or joined by.")
    return _back_to_members(request, project)


def remove_member(request: Request, key: str, member_key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    member = get_object_or_404(project.memberships, key=member_key)
    with reporting(request):
        if request.method != "POST":
            members.require_another_owner(member)
            links = members.links_held_by(member).count()
            context = {"project": project, "member": member, "links": links}
            return render(request, "accounts/remove_member.html", context)
        members.remove(member, by=request.user)
        messages.success(request, f"{member.user} is removed. Their judgments stay.")
    return _back_to_members(request, project)


@require_POST
def revoke_invitation(request: Request, key: str, invitation_key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    invitations.revoke(get_object_or_404(project.invitations, key=invitation_key), by=request.user)
    messages.success(request, "That link no longer works.")
    return redirect("members", key)


def _back_to_members(request: Request, project: Project) -> HttpResponse:
    is_owner = role_in(project, request.user) == Role.OWNER
    return redirect("members", project.key) if is_owner else redirect("home")
