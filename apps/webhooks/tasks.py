"""Delivers webhooks in the background."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from apps.jobs import retries
from apps.jobs.kinds import kind
from apps.jobs.leases import Lease
from apps.jobs.models import JobState, Lane
from apps.webhooks.models import Delivery, DeliveryState

_PAUSES = [timedelta(seconds=each) for each in (10, 60, 600, 3600, 6 * 3600, 16 * 3600)]
LOG_KEPT_FOR = timedelta(days=30)


@kind("deliver_webhook", Lane.WAITING)
def deliver(lease: Lease) -> None:
    from apps.webhooks import sending

    own = Delivery.objects.filter(pk__in=lease.job.items, webhook__project__deleted_at=None)
    delivery = own.filter(state=DeliveryState.WAITING).select_related("webhook").first()
    if delivery is None:
        lease.end(JobState.DONE)
        return
    try:
        state, outcome = DeliveryState.DELIVERED, sending.send(delivery)
    except sending.DeliveryError as error:
        state, outcome = DeliveryState.FAILED, str(error)
    with lease.writing():
        if state is DeliveryState.FAILED and retries.back_off(lease, _PAUSES, outcome):
            state = DeliveryState.WAITING
        else:
            lease.end(JobState.DONE, error="")
        now = timezone.now()
        own.update(state=state, outcome=outcome, attempts=F("attempts") + 1, attempted_at=now)
        delivery.webhook.deliveries.filter(created_at__lt=now - LOG_KEPT_FOR).delete()
