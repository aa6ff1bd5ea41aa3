from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.accounts import activation, members, resets, sign_ins
from apps.accounts.access import Request, account_for, require_admin
from apps.accounts.models import User
from apps.core import show_once
from apps.core.actions import reporting
from apps.core.paging import page_of
from apps.operations import erasure
from faithreview.engine.text.canonical import canonical


@require_safe
def account_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    search = canonical(request.GET.get("q", "")).strip()
    projects = Count("memberships", filter=Q(memberships__project__deleted_at=None))
    accounts = (
        User.objects.people()
        .filter(email__icontains=search)
        .annotate(
            project_count=projects,
            has_second_factor=Exists(Authenticator.objects.filter(user=OuterRef("pk"))),
        )
    )
    context = {"page": page_of(accounts, "email", request.GET.get("page", "")), "search": search}
    return render(request, "operations/accounts.html", context)


def deactivate(request: Request, key: str) -> HttpResponse:
    """It asks first, because tokens and invitations do not come back."""
    account = account_for(request.user, key)
    if request.method != "POST":
        context = {"account": account, "ownerless": members.projects_owned_only_by(account)}
        return render(request, "operations/deactivate.html", context)
    with reporting(request):
        activation.deactivate(account, by=request.user)
        messages.success(request, f"{account} is deactivated. Their judgments stay.")
    return redirect("accounts")


@require_POST
def reactivate(request: Request, key: str) -> HttpResponse:
    account = account_for(request.user, key)
    activation.reactivate(account, by=request.user)
    messages.success(request, f"{account} can sign in again.")
    return redirect("accounts")


def issue_reset(request: Request, key: str) -> HttpResponse:
    account = account_for(request.user, key)
    if request.method != "POST":
        link = show_once.secret_for(request)
        context = {"account": account, "link": link, "lifetime": resets.lifetime_in_words()}
        return show_once.forgetting(request, render(request, "operations/reset_link.html", context))
    with reporting(request):
        return show_once.redirect_with(request, resets.issue_link(account, by=request.user))
    return redirect("accounts")


def erase(request: Request, key: str) -> HttpResponse:
    account = account_for(request.user, key)
    if request.method == "POST":
        with reporting(request):
            pseudonym = erasure.erase_confirmed(
                account, request.POST.get("email", ""), by=request.user
            )
            messages.success(request, f"The account is erased. Its judgments are by “{pseudonym}”.")
            return redirect("accounts")
    context = {"account": account, "ownerless": members.projects_owned_only_by(account)}
    return render(request, "operations/erase.html", context)


@require_POST
def remove_second_factor(request: Request, key: str) -> HttpResponse:
    account = account_for(request.user, key)
    sign_ins.remove_second_factor(account, by=request.user)
    messages.success(request, f"{account} can sign in without a code, and set up a new device.")
    return redirect("accounts")
