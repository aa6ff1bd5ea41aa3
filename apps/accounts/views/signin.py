"""The ways into the site: the first account, an invitation, a password, and its reset."""

from http import HTTPStatus
from typing import Any

from allauth.account.utils import perform_login
from allauth.socialaccount.providers.openid_connect import views as oidc_views
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_safe
from requests import RequestException

from apps.accounts import invitations, resets, sso, users
from apps.accounts.forms import NewAccountForm, PasswordForm, ResetForm, SignInForm
from apps.accounts.models import User
from apps.core import mail


class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "claimed": users.site_is_claimed(),
            "provider": settings.IDENTITY_PROVIDER,
            "has_mail": mail.is_set_up(),
        }

    def form_valid(self, form: Any) -> HttpResponse:
        """allauth asks for the second factor, if the account has one."""
        response: HttpResponse = perform_login(
            self.request, form.get_user(), redirect_url=self.get_success_url()
        )
        return response


class ChangePassword(auth_views.PasswordChangeView):
    form_class = PasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("projects")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return _with_revoked(super().get_context_data(**kwargs))

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed. Other devices are signed out.")
        return super().form_valid(form)


class ResetPassword(auth_views.PasswordResetConfirmView):
    form_class = ResetForm
    template_name = "accounts/reset.html"
    token_generator = resets.generator
    success_url = reverse_lazy("sign-in")

    def get_user(self, uidb64: str) -> User | None:
        """Django's name for this part of the address. Here it is the account's key."""
        return User.objects.filter(key=uidb64, is_active=True).first()

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not context["validlink"]:
            return dead_link(self.request)
        return super().render_to_response(_with_revoked(context), **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is set. Sign in with it.")
        return super().form_valid(form)


def _with_revoked(context: dict[str, Any]) -> dict[str, Any]:
    """Add how many tokens and links a new password would revoke."""
    user = context["form"].user
    return context | {"tokens": user.tokens.count(), "links": invitations.made_by(user).count()}


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not users.opens_setup(token):
        return dead_link(request)
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        email, password = form.cleaned_data["email"], form.cleaned_data["password"]
        try:
            sign_in_new(request, users.create(email, password, is_admin=True, claims_site=True))
            return redirect("home")
        except ValidationError as error:
            form.add_error(None, ValidationError(error.messages))
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
@require_safe
def single_sign_on(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        response: HttpResponse = oidc_views.login(request, provider_id)
    except RequestException:
        return sso.refusal(request, "The identity provider cannot be reached. Try again shortly.")
    return response


def sign_in_new(request: HttpRequest, user: User) -> None:
    """For an account that was made a moment ago, and so has no second factor."""
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def dead_link(request: HttpRequest, cause: str = "") -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"cause": cause}, status=HTTPStatus.NOT_FOUND)
