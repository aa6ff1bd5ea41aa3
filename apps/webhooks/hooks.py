"""Adding, removing and testing webhooks, and queueing their deliveries."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404

from apps.accounts import audit, projects
from apps.accounts.access import admit
from apps.accounts.models import Project, Role, User
from apps.core.errors import RefusedError
from apps.corpus.models import Summary
from apps.jobs import queue
from apps.jobs.models import Priority
from apps.webhooks import tasks
from apps.webhooks.models import PING, Delivery, DeliveryState, Webhook

_MOST = 10


def webhook_for(user: User, key: str) -> Webhook:
    webhook = get_object_or_404(Webhook.objects.select_related("project"), key=key)
    admit(user, webhook.project, Role.OWNER)
    return webhook


def create(
    project: Project, url: str, events: list[str], *, may_be_private: bool = False, by: User
) -> Webhook:
    from apps.webhooks import sending

    if may_be_private and not by.is_admin:
        raise PermissionDenied("Only an admin can allow a private address.")
    sending.addresses_of(url, may_be_private=may_be_private)
    with transaction.atomic():
        projects.lock(project)
        if project.webhooks.filter(url=url).exists():
            raise RefusedError("This project has a webhook for that address already.")
        if project.webhooks.count() >= _MOST:
            raise RefusedError(f"A project may have {_MOST} webhooks.")
        webhook = project.webhooks.create(
            url=url, events=events, may_be_private=may_be_private, created_by=by
        )
        audit.record(
            project,
            "webhook.created",
            by=by,
            target=webhook,
            host=str(webhook),
            private=may_be_private,
        )
    return webhook


@transaction.atomic
def delete(webhook: Webhook, *, by: User) -> None:
    audit.record(webhook.project, "webhook.deleted", by=by, target=webhook, host=str(webhook))
    webhook.delete()


def ping(webhook: Webhook) -> Delivery:
    return queue_delivery(webhook, PING, {})


@transaction.atomic
def queue_delivery(
    webhook: Webhook, event: str, data: dict[str, Any], summary: Summary | None = None
) -> Delivery:
    data = {"project": webhook.project.key} | data
    delivery = webhook.deliveries.create(event=event, data=data, summary=summary)
    _queue(delivery)
    return delivery


@transaction.atomic
def send_again(webhook: Webhook, key: str) -> Delivery:
    """It keeps its id, by which the receiver can tell that it has had it."""
    delivery = get_object_or_404(webhook.deliveries.select_for_update(), key=key)
    if delivery.state != DeliveryState.WAITING:
        delivery.state = DeliveryState.WAITING
        delivery.save(update_fields=["state"])
        _queue(delivery)
    return delivery


def _queue(delivery: Delivery) -> None:
    # With no project, or every page of it would show work as waiting for a receiver that is down.
    # Behind imports and exports, which a receiver that hangs must not hold up.
    queue.enqueue(
        tasks.deliver, [[delivery.pk]], project=None, group="webhooks", priority=Priority.NORMAL
    )
