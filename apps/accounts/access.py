"""Access to a project. Outsiders get 404, so they cannot tell that it exists."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from apps.accounts.models import Project, Role, User


class Request(HttpRequest):
    """A request that has passed the sign-in middleware."""

    user: User
    htmx: HtmxDetails


def projects_of(user: User) -> QuerySet[Project]:
    projects = Project.objects.filter(deleted_at=None).order_by("name")
    return projects if user.is_admin else projects.filter(memberships__user=user)


def project_for(user: User, key: str, needs: Role) -> Project:
    return admit(user, get_object_or_404(Project, key=key), needs)


def admit(user: User, project: Project, needs: Role) -> Project:
    """Return `project` with the user's role on it, or raise."""
    role = role_in(project, user)
    if role is None or project.deleted_at:
        raise Http404
    project.viewer, project.role = user, role
    return require_role(project, needs)


def require_role(project: Project, needs: Role) -> Project:
    """For a project that someone has been admitted to."""
    if not project.role.covers(needs):
        raise PermissionDenied(f"This needs the {needs} role, and yours is {project.role}.")
    return project


def role_to(method: str | None) -> Role:
    """The least role for a route that reads on GET, and changes something on any other method."""
    return Role.VIEWER if method in ("GET", "HEAD") else Role.EDITOR


def admit_operator(project: Project) -> Project:
    """For commands. Whoever can run one can read the database too, so nothing is hidden."""
    project.viewer, project.role = None, Role.OWNER
    return project


def require_exporter(project: Project) -> Project:
    if not project.may_export:
        raise PermissionDenied("In this project, only owners may export.")
    return project


def members_with(project: Project, role: Role) -> QuerySet[User]:
    """The active members who have at least this role, and an admin who is looking."""
    members = project.memberships.filter(role__in=[each for each in Role if each.covers(role)])
    known = Q(pk__in=members.values("user"))
    if viewer := viewer_of(project):
        known |= Q(pk=viewer.pk, is_admin=True)
    return User.objects.filter(known, is_active=True).order_by("email")


def viewer_of(project: Project) -> User | None:
    """Whoever was admitted to the project, or None for the operator."""
    if "viewer" not in vars(project):
        raise RuntimeError("Nobody has been admitted to this project, so nothing may be shown.")
    return project.viewer


def role_in(project: Project, user: User) -> Role | None:
    if user.is_admin:
        return Role.OWNER
    role = project.memberships.filter(user=user).values_list("role", flat=True).first()
    return Role(role) if role else None


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise PermissionDenied("Only admins may do this.")


def account_for(user: User, key: str) -> User:
    require_admin(user)
    return get_object_or_404(User.objects.people(), key=key)


def may_create_projects(user: User) -> bool:
    return user.is_admin or user.memberships.filter(role=Role.OWNER).exists()
