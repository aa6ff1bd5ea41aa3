from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import Request, project_for
from apps.accounts.models import Role
from apps.core import show_once
from apps.core.errors import RefusedError
from apps.core.paging import page_of
from apps.webhooks import hooks
from apps.webhooks.forms import WebhookForm
from apps.webhooks.models import DeliveryState
from apps.webhooks.tasks import LOG_KEPT_FOR
from faithreview.engine.text.canonical import canonical


def webhook_list(request: Request, key: str) -> HttpResponse:
    project = project_for(request.user, key, Role.OWNER)
    form = WebhookForm(request.POST or None)
    if not request.user.is_admin:
        del form.fields["may_be_private"]
    if form.is_valid():
        try:
            webhook = hooks.create(project, **form.cleaned_data, by=request.user)
            return show_once.redirect_with(request, webhook.secret)
        except RefusedError as refusal:
            form.add_error("url", str(refusal))
    context = {
        "project": project,
        "form": form,
        "secret": show_once.secret_for(request),
        "webhooks": [(each, each.deliveries.last()) for each in project.webhooks.order_by("pk")],
    }
    return show_once.forgetting(request, render(request, "webhooks/list.html", context))


def delivery_log(request: Request, key: str) -> HttpResponse:
    """Posting sends a test, or a delivery again. It shows no figures, which a campaign may hide."""
    webhook = hooks.webhook_for(request.user, key)
    if request.method == "POST":
        if again := canonical(request.POST.get("again", "")):
            hooks.send_again(webhook, again)
        else:
            hooks.ping(webhook)
        return redirect(webhook)
    page = page_of(webhook.deliveries.defer("data"), "-id", request.GET.get("page", ""))
    context = {"project": webhook.project, "webhook": webhook, "page": page, "kept": LOG_KEPT_FOR}
    context["is_waiting"] = any(each.state == DeliveryState.WAITING for each in page.rows)
    return render(request, "webhooks/log.html", context)


@require_POST
def delete(request: Request, key: str) -> HttpResponse:
    webhook = hooks.webhook_for(request.user, key)
    hooks.delete(webhook, by=request.user)
    messages.success(request, "The webhook is deleted.")
    return redirect("webhooks", webhook.project.key)
