from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import Request
from apps.accounts.forms import EmailForm
from apps.core import mail
from apps.core.paging import page_of
from apps.notifications import inbox, tasks


def unread_count(request: Request) -> dict[str, Any]:
    """A context processor. Only the top bar asks, so a fragment costs no query."""

    def count() -> int:
        has_any = request.user.notifications.filter(is_read=False).exists()
        return inbox.inbox_of(request.user).filter(is_read=False).count() if has_any else 0

    return {"unread": SimpleLazyObject(count)}


def inbox_page(request: Request) -> HttpResponse:
    """Posting marks all as read."""
    own = inbox.inbox_of(request.user)
    if request.method == "POST":
        inbox.mark_read(own)
        return redirect("inbox")
    page = page_of(inbox.for_showing(own), "-id", request.GET.get("page", ""))
    inbox.record_shown(request.user, page.rows)
    return render(request, "notifications/inbox.html", {"page": page, "has_mail": mail.is_set_up()})


@require_safe
def open_notification(request: Request, key: str) -> HttpResponse:
    own = request.user.notifications.filter(key=key)
    notification = get_object_or_404(own)
    inbox.mark_read(own)
    return redirect(notification.destination)


@require_POST
def set_mail(request: Request) -> HttpResponse:
    inbox.set_wants_mail(request.user, "wanted" in request.POST)
    messages.success(request, f"Mail is {'on' if request.user.wants_mail else 'off'}.")
    return redirect("inbox")


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    if not mail.is_set_up():
        return redirect("sign-in")
    form = EmailForm(request.POST or None)
    if form.is_valid():
        tasks.request_reset(form.cleaned_data["email"])
        messages.success(request, "If that address has a password here, a link is on its way.")
        return redirect("sign-in")
    return render(request, "notifications/forgot_password.html", {"form": form})
