"""Joining a project by a link."""

import ipaddress
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.core import signing
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from apps.accounts import audit, hashing, projects
from apps.accounts.models import Invitation, Project, Role, User
from apps.core import mail
from apps.core.errors import RefusedError

LIFETIME = timedelta(days=7)
_SECONDS_BETWEEN_PROOFS = 60


@transaction.atomic
def create(
    project: Project,
    role: Role,
    *,
    places: int = 1,
    only_for: str = "",
    by: User,
    route: str = "join",
) -> tuple[Invitation, str]:
    """Return the invitation with its link to `route`, which cannot be shown again."""
    token = hashing.new_secret()
    invitation = project.invitations.create(
        role=role,
        places=1 if "@" in only_for else places,
        only_for=only_for,
        token_hash=hashing.hash_of(token),
        expires_at=timezone.now() + LIFETIME,
        created_by=by,
    )
    audit.record(
        project, "invitation.created", by=by, target=invitation, role=role, places=invitation.places
    )
    return invitation, settings.SITE_URL + reverse(route, args=[token])


def mail_link(invitation: Invitation, link: str) -> bool:
    """Say whether there was an address to send it to, and a server. Raises MailError.

    It is sent at once, since a job would have to keep the link in the database.
    """
    if "@" not in invitation.only_for or not mail.is_set_up():
        return False
    mail.send(invitation.only_for, "invitation", invitation=invitation, link=link)
    return True


def require_admitted(invitation: Invitation, email: str) -> None:
    if not invitation.admits(email):
        whom = (
            f"addresses at {invitation.only_for}" if invitation.is_for_domain else "another address"
        )
        raise ValidationError(f"This invitation is for {whom}, and not for {email}.")


def needs_proof(invitation: Invitation) -> bool:
    """Anyone could type an address in the domain, so where mail can be sent they must prove it."""
    return invitation.is_for_domain and mail.is_set_up()


def mail_proof(invitation: Invitation, email: str, link: str) -> None:
    """Send the link again, with a signature that ties it to this address."""
    require_admitted(invitation, email)
    name = f"proof:{invitation.key}:{hashing.hash_of(email)}"
    # While Redis is down `add` gives None, and the mail must still go out.
    if cache.add(name, True, _SECONDS_BETWEEN_PROOFS) is False:
        return
    query = urlencode({"proof": signing.Signer(salt=invitation.key).sign(email)})
    mail.send(email, "invitation", invitation=invitation, link=f"{link}?{query}")


def proven_email(invitation: Invitation, proof: str) -> str:
    try:
        return signing.Signer(salt=invitation.key).unsign(proof)
    except signing.BadSignature:
        return ""


def find(token: str) -> Invitation | None:
    usable = Invitation.objects.usable().select_related("project", "created_by")
    return usable.filter(token_hash=hashing.hash_of(token)).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Add `user` to the project. A member keeps a higher role, and then takes no place."""
    require_admitted(invitation, user.email)
    project = invitation.project
    projects.lock(project)
    # A link that was withdrawn while this request waited for the lock has no row to refer to.
    if not Invitation.objects.usable().filter(pk=invitation.pk).exists():
        raise RefusedError(
            "This invitation has just been used up or withdrawn. Ask for a new link."
        )
    invitation.used_by.add(user)
    member = project.memberships.filter(user=user).first()
    if member and Role(member.role).covers(Role(invitation.role)):
        return
    _require_no_later_decision(invitation, user)
    Invitation.objects.filter(pk=invitation.pk).update(taken=F("taken") + 1)
    project.memberships.update_or_create(user=user, defaults={"role": invitation.role})
    audit.record(project, "member.joined", by=user, target=user, role=invitation.role)


def _require_no_later_decision(invitation: Invitation, user: User) -> None:
    """Someone who was removed on Tuesday cannot come back by any link from Monday."""
    decisions = invitation.project.audit_trail.filter(
        target=user.key,
        action__in=["member.removed", "member.role_set"],
        created_at__gte=invitation.created_at,
    )
    if decisions.exists():
        raise RefusedError(
            "An owner has changed your access to this project since the link was made. "
            "Ask for a new link."
        )


@transaction.atomic
def revoke(invitation: Invitation, *, by: User | None) -> None:
    projects.lock(invitation.project)
    audit.record(invitation.project, "invitation.revoked", by=by, target=invitation)
    invitation.delete()


def revoke_all(invitations: QuerySet[Invitation], *, by: User | None) -> int:
    found = list(invitations.select_related("project").order_by("project", "pk"))
    for invitation in found:
        revoke(invitation, by=by)
    return len(found)


def made_by(user: User) -> QuerySet[Invitation]:
    return Invitation.objects.usable().filter(created_by=user)


def links_work_only_here() -> bool:
    host = urlsplit(settings.SITE_URL).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
