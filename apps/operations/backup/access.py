"""Keeps a restore from giving back access that ended after the backup was made."""

from dataclasses import dataclass

from allauth.mfa.models import Authenticator
from django.db import connection
from django.utils import timezone

from apps.accounts import access_changes, activation, audit, members, tokens
from apps.accounts.access_changes import Changes, Kind, Subject
from apps.accounts.models import AuditEntry, Invitation, Membership, Role, Token, User
from apps.operations import erasure


@dataclass
class Outcome:
    """How many of each the restore left otherwise than the backup had them."""

    ended_links: int = 0
    revoked_tokens: int = 0
    suspended_tokens: int = 0
    kept_passwords: int = 0
    deactivated_accounts: int = 0
    erased_accounts: int = 0
    ended_roles: int = 0
    #: Active accounts of which this machine knew nothing, and which so are as in the backup.
    unknown_accounts: int = 0
    lost_every_admin: bool = False


def known_changes() -> Changes:
    """What the data folder knows, and the database that is about to be erased."""
    if AuditEntry._meta.db_table in connection.introspection.table_names():
        access_changes.save(access_changes.in_database())
    return access_changes.in_file()


def end_again(known: Changes, *, keep_tokens: bool) -> Outcome:
    """Repeat on the restored data what has happened since. It never widens anyone's access."""
    restored = access_changes.in_database()
    latest = access_changes.latest_of(restored, known)
    outcome = Outcome()
    # A link's places may have been taken since, and a new link is soon made.
    outcome.ended_links = Invitation.objects.usable().update(expires_at=timezone.now())
    _end_tokens(known, keep_tokens, outcome)
    _end_accounts(latest, outcome)
    _end_roles(latest, outcome)
    active = User.objects.filter(is_active=True)
    keys = active.values_list("key", flat=True)
    outcome.unknown_accounts = sum(Subject(Kind.PASSWORD, key) not in known for key in keys)
    if outcome.deactivated_accounts or outcome.erased_accounts:
        outcome.lost_every_admin = not active.filter(is_admin=True).exists()
    return outcome


def _end_tokens(known: Changes, keep_unknown: bool, outcome: Outcome) -> None:
    for token in Token.objects.all():
        change = known.get(Subject(Kind.TOKEN, token.key))
        if change and not change.value:
            tokens.revoke(token, by=None)
            outcome.revoked_tokens += 1
        elif not (change or keep_unknown):
            tokens.suspend(token)
            outcome.suspended_tokens += 1


def _end_accounts(latest: Changes, outcome: Outcome) -> None:
    for user in User.objects.people():
        if Subject(Kind.ERASED, user.key) in latest:
            erasure.erase(user, by=None, force=True)
            outcome.erased_accounts += 1
            continue
        if factors := latest.get(Subject(Kind.SECOND_FACTOR, user.key)):
            Authenticator.objects.filter(user=user).delete()
            Authenticator.objects.bulk_create(
                Authenticator(user=user, **each) for each in factors.value
            )
        password = latest[Subject(Kind.PASSWORD, user.key)].value
        if password != user.password:
            User.objects.filter(pk=user.pk).update(password=password)
            audit.record(None, "user.password_kept", by=None, target=user)
            outcome.kept_passwords += 1
        change = latest.get(Subject(Kind.ACTIVE, user.key))
        if user.is_active and change and not change.value:
            activation.deactivate(user, by=None, force=True)
            outcome.deactivated_accounts += 1


def _end_roles(latest: Changes, outcome: Outcome) -> None:
    for member in Membership.objects.select_related("project", "user"):
        change = latest.get(Subject(Kind.ROLE, member.user.key, member.project.key))
        if change is None or (change.value and Role(change.value).covers(Role(member.role))):
            continue
        if change.value:
            members.set_role(member, Role(change.value), by=None, force=True)
        else:
            members.remove(member, by=None, force=True)
        outcome.ended_roles += 1
