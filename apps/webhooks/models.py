import secrets
from base64 import b64encode
from urllib.parse import urlsplit

from django.db import models
from django.urls import reverse

from apps.accounts.models import Project, User
from apps.core.models import Keyed
from apps.corpus.models import Summary

SECRET_PREFIX = "whsec_"  # noqa: S105
#: Sent only when someone asks for a test.
PING = "ping"


class Event(models.TextChoices):
    CHECK = "check.finished", "A pasted or fixed summary was checked"
    RUN = "run.finished", "A run has finished, such as the check of an import"
    SIGN_OFF = "summary.signed_off", "A summary was signed off"


def new_secret() -> str:
    return SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


class Webhook(Keyed):
    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.TextField()
    events = models.JSONField()
    secret = models.CharField(max_length=64, default=new_secret)
    #: Only an admin can set this, since the server can reach machines that its users cannot.
    may_be_private = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        """The rest of an address is often a secret."""
        return urlsplit(self.url).hostname or ""

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.key])


class DeliveryState(models.TextChoices):
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(Keyed):
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    event = models.CharField(max_length=32)
    #: What it tells of, so that it goes when that is deleted.
    summary = models.ForeignKey(Summary, models.CASCADE, null=True, related_name="+")
    data = models.JSONField()
    state = models.CharField(
        max_length=16, choices=DeliveryState.choices, default=DeliveryState.WAITING
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True)
    #: Of the last attempt, such as "HTTP 204". Nothing else of a reply is read.
    outcome = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return f"{self.event} {self.key}"
