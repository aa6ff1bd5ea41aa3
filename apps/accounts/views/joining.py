"""Sending an invitation, and using one."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.accounts import invitations, sso, users
from apps.accounts.forms import EmailForm, NewAccountForm
from apps.accounts.models import Invitation, User
from apps.accounts.views.signin import dead_link, sign_in_new
from apps.core import show_once
from apps.core.errors import RefusedError
from apps.core.mail import MailError
from apps.core.models import Keyed

Accept = Callable[[User], None]


def deliver_link(request: HttpRequest, invitation: Invitation, link: str) -> HttpResponse:
    try:
        if invitations.mail_link(invitation, link):
            messages.success(request, f"The link is mailed to {invitation.only_for}.")
    except MailError as error:
        messages.error(request, f"{error} Send the link yourself.")
    return show_once.redirect_with(request, link)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if invitation is None:
        return dead_link(request)
    return join_page(
        request, invitation, invitation.project, partial(invitations.accept, invitation)
    )


def join_page(
    request: HttpRequest, invitation: Invitation, destination: Keyed, accept: Accept
) -> HttpResponse:
    """Have the visitor, with a new account if need be, `accept` a place in `destination`."""
    user = request.user if isinstance(request.user, User) else None
    proven = invitations.proven_email(invitation, request.GET.get("proof", ""))
    context: dict[str, Any] = {"invitation": invitation, "destination": destination}
    context["provider"] = settings.IDENTITY_PROVIDER
    is_proven = (proven == user.email or sso.is_linked(user)) if user else bool(proven)
    if invitations.needs_proof(invitation) and not is_proven:
        return _ask_for_proof(request, invitation, user, context)
    known = proven or ("" if invitation.is_for_domain else invitation.only_for)
    form = NewAccountForm(request.POST or None, initial={"email": known})
    form.fields["email"].disabled = bool(known)
    try:
        if request.method == "POST" and _accept(request, user, form, accept):
            messages.success(request, f"You have joined {destination}.")
            return redirect(invitation.project)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    except RefusedError as refusal:
        return dead_link(request, str(refusal))
    return render(request, "accounts/join.html", context | {"form": form})


def _ask_for_proof(
    request: HttpRequest, invitation: Invitation, user: User | None, context: dict[str, Any]
) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = EmailForm(data, initial={"email": user.email if user else ""})
    form.fields["email"].disabled = bool(user)
    if form.is_valid():
        email = form.cleaned_data["email"]
        try:
            invitations.mail_proof(invitation, email, settings.SITE_URL + request.path)
            messages.success(request, f"A link is mailed to {email}. Open it to join.")
            return redirect(request.path)
        except (ValidationError, MailError) as error:
            form.add_error(None, error if isinstance(error, ValidationError) else str(error))
    return render(request, "accounts/join.html", context | {"form": form, "needs_proof": True})


def _accept(request: HttpRequest, user: User | None, form: NewAccountForm, accept: Accept) -> bool:
    if user:
        accept(user)
        return True
    if form.is_valid():
        with transaction.atomic():
            user = users.create(form.cleaned_data["email"], form.cleaned_data["password"])
            accept(user)
        sign_in_new(request, user)
    return form.is_valid()
