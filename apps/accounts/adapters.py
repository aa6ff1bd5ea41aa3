"""Where django-allauth asks this site to decide."""

from typing import Any
from urllib.parse import urlencode

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.contrib import auth, messages
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse

from apps.accounts import sign_ins, sso
from apps.accounts.models import User
from apps.core.errors import RefusedError


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def reauthenticate(self, user: User, password: str) -> bool:
        """As the sign-in page does, so that the same lockout counts the guesses."""
        return auth.authenticate(self.request, username=user.email, password=password) == user

    def add_message(
        self, request: HttpRequest, level: int, name: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if name != "account/messages/logged_in.txt":
            super().add_message(request, level, name, *args, **kwargs)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        going_to = sociallogin.state.get("next") or ""
        # A link with "process=connect" would otherwise tie an identity to whoever is signed in.
        sociallogin.state["process"] = "login"
        try:
            user = self._account(request, sociallogin, going_to)
        except sso.PasswordNeededError as advice:
            messages.info(request, str(advice))
            sign_in = f"{reverse('sign-in')}?{urlencode({'next': going_to})}"
            raise ImmediateHttpResponse(redirect(sign_in)) from advice
        except RefusedError as refusal:
            known = sociallogin.user if sociallogin.is_existing else None
            sign_ins.record_failure(request, known, sign_ins.SINGLE_SIGN_ON)
            raise ImmediateHttpResponse(sso.refusal(request, str(refusal))) from refusal
        # The provider's claims, such as a name and a picture, are not ours to keep.
        SocialAccount.objects.filter(user=user).update(extra_data={})
        sociallogin.user = user

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        sign_ins.record_failure(request, None, sign_ins.SINGLE_SIGN_ON)
        cause = "It was cancelled or took too long, or the identity provider refused it."
        raise ImmediateHttpResponse(sso.refusal(request, cause))

    def _account(self, request: HttpRequest, login: SocialLogin, going_to: str) -> User:
        if not login.is_existing:
            data = login.account.extra_data
            claims = data.get("id_token", {}) | data.get("userinfo", {})
            return sso.account_for(request, login.account, claims, going_to)
        user: User = login.user
        if not user.is_active:
            raise RefusedError("This account is deactivated. Ask an admin.")
        return user
