"""Puts sign-ins, failed ones and changes to a second factor into the audit trail."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.mfa import signals as mfa
from allauth.mfa.models import Authenticator
from django.contrib.auth import user_logged_in, user_login_failed
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from apps.accounts import access_changes, audit, sso
from apps.accounts.models import User

PASSWORD, SINGLE_SIGN_ON, SECOND_FACTOR = "password", "single sign-on", "second factor"
#: These say that someone tried the account, and not that it changed.
ACTIONS = ("user.signed_in", "user.sign_in_failed", "user.reset_requested")


def record_failure(request: HttpRequest | None, user: User | None, method: str) -> None:
    """What was typed is not kept: people type their password into the wrong field."""
    address = _address(request)
    audit.record(None, "user.sign_in_failed", by=None, target=user, method=method, address=address)


@transaction.atomic
def remove_second_factor(user: User, *, by: User | None) -> bool:
    """For someone who has lost their device and their codes. Say whether they had one."""
    if not Authenticator.objects.filter(user=user).delete()[0]:
        return False
    access_changes.note_second_factor(user)
    audit.record(None, "user.second_factor_removed", by=by, target=user)
    return True


@receiver(user_logged_in)
def _signed_in(request: HttpRequest, user: User, **_: Any) -> None:
    used = {each["method"] for each in get_authentication_records(request, user)}
    method = SINGLE_SIGN_ON if "socialaccount" in used else PASSWORD
    method += f" and {SECOND_FACTOR}" * ("mfa" in used)
    sso.link_pending(request, user)
    audit.record(
        None, "user.signed_in", by=user, target=user, method=method, address=_address(request)
    )


@receiver(user_login_failed)
def _wrong_password(credentials: dict[str, str], request: HttpRequest | None, **_: Any) -> None:
    user = User.objects.people().filter(email=credentials.get("username", "")).first()
    record_failure(request, user, PASSWORD)


@receiver(mfa.authentication_failed)
def _wrong_code(request: HttpRequest, user: User, **_: Any) -> None:
    record_failure(request, user, SECOND_FACTOR)


@receiver([mfa.authenticator_added, mfa.authenticator_removed])
def _second_factor_switched(signal: object, user: User, authenticator: Any, **_: Any) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        is_added = signal is mfa.authenticator_added
        action = "user.second_factor_added" if is_added else "user.second_factor_removed"
        audit.record(None, action, by=user, target=user)


@receiver(
    [
        mfa.authenticator_added,
        mfa.authenticator_removed,
        mfa.authenticator_reset,
        mfa.authenticator_used,
    ]
)
def _second_factor_changed(user: User, **_: Any) -> None:
    access_changes.note_second_factor(user)


def _address(request: HttpRequest | None) -> str:
    return str(request.META.get("REMOTE_ADDR", "")) if request else ""
