"""Changing a member's role, and removing them."""

from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts import audit, invitations, projects
from apps.accounts.models import Invitation, Membership, Project, Role, User
from apps.core.errors import RefusedError


@transaction.atomic
def set_role(member: Membership, role: Role, *, by: User | None, force: bool = False) -> int:
    """Return how many links this withdrew.

    `force` lets the last owner go, after which only admins manage the project.
    """
    _lock(member)
    if role == member.role:
        return 0
    if role != Role.OWNER and not force:
        require_another_owner(member)
    withdrawn, is_lower = 0, not role.covers(Role(member.role))
    if is_lower:
        withdrawn = invitations.revoke_all(links_held_by(member, keeping=role), by=by)
    member.role = role
    member.save(update_fields=["role"])
    for tidy_up in projects.ON_DEMOTION if is_lower else ():
        tidy_up(member)
    audit.record(member.project, "member.role_set", by=by, target=member.user, role=role)
    return withdrawn


@transaction.atomic
def remove(member: Membership, *, by: User | None, force: bool = False) -> None:
    """End someone's access. What they judged stays."""
    _lock(member)
    if not force:
        require_another_owner(member)
    invitations.revoke_all(links_held_by(member), by=by)
    for tidy_up in projects.ON_LEAVING:
        tidy_up(member)
    audit.record(member.project, "member.removed", by=by, target=member.user)
    member.delete()


def links_held_by(member: Membership, *, keeping: Role | None = None) -> QuerySet[Invitation]:
    """The links that they made, and those that they used which give more than they keep.

    With one of these, they could join again under another address.
    """
    more = [role for role in Role if not (keeping and keeping.covers(role))]
    held = Q(created_by=member.user) | Q(used_by=member.user, role__in=more)
    return member.project.invitations.usable().filter(held).distinct()


def require_another_owner(member: Membership) -> None:
    others = _active_owners().filter(project=member.project).exclude(pk=member.pk)
    if member.role == Role.OWNER and not others.exists():
        raise RefusedError("A project needs an active owner. Make someone else an owner first.")


def projects_owned_only_by(user: User) -> QuerySet[Project]:
    own = Project.objects.filter(
        deleted_at=None, memberships__in=_active_owners().filter(user=user)
    )
    return own.exclude(memberships__in=_active_owners().exclude(user=user)).order_by("name")


def _active_owners() -> QuerySet[Membership]:
    return Membership.objects.filter(role=Role.OWNER, user__is_active=True)


def _lock(member: Membership) -> None:
    # Two owners may remove each other, or the same member, at the same moment.
    projects.lock(member.project)
    try:
        member.refresh_from_db(fields=["role"])
    except Membership.DoesNotExist:
        raise RefusedError(f"{member.user} has been removed already.") from None
