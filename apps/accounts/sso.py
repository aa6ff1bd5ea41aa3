"""Single sign-on: which account belongs to someone whom the identity provider vouches for."""

from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve

from apps.accounts import audit, invitations, users
from apps.accounts.models import User
from apps.core.errors import RefusedError

_PENDING = "identity_to_link"


class PasswordNeededError(RefusedError):
    """An account has the address already, and its holder must first show that it is theirs."""


def is_linked(user: User) -> bool:
    return bool(SocialAccount.objects.filter(user=user).exists())


@transaction.atomic
def account_for(request: HttpRequest, identity: SocialAccount, claims: Any, going_to: str) -> User:
    """Make the account of someone who comes for the first time. Raises RefusedError."""
    email = _verified_email(claims)
    if existing := User.objects.filter(email=email).first():
        if not existing.has_usable_password():
            raise RefusedError(f"The account {email} belongs to another identity. Ask an admin.")
        # Nobody checked the address of an account with a password. Whoever made it may have typed
        # a colleague's, and would get all that the colleague is later given.
        request.session[_PENDING] = [email, identity.provider, identity.uid]
        raise PasswordNeededError(
            f"There is an account for {email} already. Sign in with its password once, "
            "and single sign-on opens it from then on."
        )
    if not (_is_in_own_domain(email) or _is_invited(email, going_to)):
        raise RefusedError(f"{email} has no account here. Ask a project's owner for an invitation.")
    try:
        user = users.create(email, None)
    except ValidationError as error:
        raise RefusedError(" ".join(error.messages)) from error
    _link(user, identity.provider, identity.uid)
    return user


def link_pending(request: HttpRequest, user: User) -> None:
    """Call it once someone has signed in."""
    email, provider, uid = request.session.pop(_PENDING, ("", "", ""))
    if email == user.email:
        _link(user, provider, uid)


def refusal(request: HttpRequest, cause: str) -> HttpResponse:
    context = {"cause": cause}
    return render(request, "accounts/sso_failed.html", context, status=HTTPStatus.FORBIDDEN)


def _link(user: User, provider: str, uid: str) -> None:
    if SocialAccount.objects.get_or_create(provider=provider, uid=uid, defaults={"user": user})[1]:
        audit.record(None, "user.sso_linked", by=user, target=user)


def _verified_email(claims: Any) -> str:
    """Entra ID never says whether an address is verified, so one's own domains are trusted."""
    email = str(claims.get("email") or "").lower()
    if not email:
        raise RefusedError("The identity provider gave no email address. Ask its admin to.")
    if claims.get("email_verified", _is_in_own_domain(email)) not in (True, "true"):
        raise RefusedError(f"The identity provider has not verified the address {email}.")
    return email


def _is_in_own_domain(email: str) -> bool:
    return email.rpartition("@")[2] in settings.OIDC_DOMAINS


def _is_invited(email: str, going_to: str) -> bool:
    with suppress(Resolver404):
        invitation = invitations.find(resolve(urlsplit(going_to).path).kwargs.get("token", ""))
        return bool(invitation and invitation.admits(email))
    return False
