"""The latest change to each password, account, role and token, in a file beside the database.

A token that is revoked on Tuesday still works in Monday's backup. A restore learns of it from
here, even when the database itself is lost.
"""

import json
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from filelock import FileLock

from apps.accounts.models import AuditEntry, User
from apps.core.drafts import drafting
from apps.core.errors import RefusedError

FILE_NAME = "access-changes.json"


class Kind(StrEnum):
    #: The hash of an account's password.
    PASSWORD = "password"  # noqa: S105
    #: Whether an account is active.
    ACTIVE = "active"
    #: A member's role, or None once they are removed.
    ROLE = "role"
    #: Whether a token works.
    TOKEN = "token"  # noqa: S105
    #: The type and the data of each of an account's authenticators.
    SECOND_FACTOR = "second_factor"
    #: Whether an account has been erased.
    ERASED = "erased"


class Subject(NamedTuple):
    kind: str
    #: The key of the account or the token.
    key: str
    #: The key of the project, for a role.
    project: str = ""


class Change(NamedTuple):
    at: datetime
    value: Any


Changes = dict[Subject, Change]

_SWITCHES = {
    "token.created": (Kind.TOKEN, True),
    "token.resumed": (Kind.TOKEN, True),
    "token.revoked": (Kind.TOKEN, False),
    "user.deactivated": (Kind.ACTIVE, False),
    "user.erased": (Kind.ERASED, True),
    "user.reactivated": (Kind.ACTIVE, True),
}
_ROLE_ACTIONS = ("member.joined", "member.role_set", "member.removed")
_PASSWORD_ACTIONS = ("user.password_changed", "user.password_reset", "user.password_kept")


def note(changes: Changes) -> None:
    # With a full data folder, a token must still be revoked. The failure is logged.
    transaction.on_commit(lambda: save(changes), robust=True)


def note_entry(entry: AuditEntry) -> None:
    project = entry.project.key if entry.project else ""
    if changes := _changes_in(entry.action, entry.target, project, entry.details, entry.created_at):
        note(changes)


def note_password(user: User) -> None:
    note({Subject(Kind.PASSWORD, user.key): Change(timezone.now(), user.password)})


def note_second_factor(user: User) -> None:
    rows = list(Authenticator.objects.filter(user=user).values("type", "data"))
    note({Subject(Kind.SECOND_FACTOR, user.key): Change(timezone.now(), rows)})


def in_database() -> Changes:
    """Read them from the audit trail. This names only columns that every release has."""
    changes: Changes = {}
    passwords_set: dict[str, datetime] = {}
    actions = [*_SWITCHES, *_ROLE_ACTIONS, *_PASSWORD_ACTIONS, "token.suspended"]
    entries = AuditEntry.objects.filter(action__in=actions).order_by("pk")
    rows = entries.values_list("action", "target", "project__key", "details", "created_at")
    for action, target, project, details, at in rows:
        if action in _PASSWORD_ACTIONS:
            passwords_set[target] = at
        elif action == "token.suspended":
            changes.pop(Subject(Kind.TOKEN, target), None)
        else:
            changes |= _changes_in(action, target, project, details, at)
    for key, password, created_at in User.objects.values_list("key", "password", "created_at"):
        changes[Subject(Kind.PASSWORD, key)] = Change(passwords_set.get(key, created_at), password)
    return changes


def in_file() -> Changes:
    try:
        rows = json.loads(_path().read_bytes())
        return {Subject(*s): Change(datetime.fromisoformat(at), value) for s, at, value in rows}
    except FileNotFoundError:
        return {}
    except (OSError, TypeError, ValueError) as error:
        raise RefusedError(f"{_path()} cannot be read ({error}). Move it away.") from error


def latest_of(first: Changes, second: Changes) -> Changes:
    later = {s: each for s, each in second.items() if s not in first or each.at >= first[s].at}
    return first | later


def save(changes: Changes) -> None:
    with FileLock(_path().with_suffix(".lock")):
        merged = latest_of(in_file(), changes)
        rows = [(subject, at.isoformat(), value) for subject, (at, value) in merged.items()]
        with drafting(_path()) as file:
            file.write(json.dumps(rows).encode())


def _changes_in(
    action: str, target: str, project: str | None, details: Mapping[str, Any], at: datetime
) -> Changes:
    if action in _ROLE_ACTIONS:
        return {Subject(Kind.ROLE, target, project or ""): Change(at, details.get("role"))}
    if action in _SWITCHES:
        kind, value = _SWITCHES[action]
        return {Subject(kind, target): Change(at, value)}
    return {}


def _path() -> Path:
    return Path(settings.HOME, FILE_NAME)
