"""Sends mail in the background. A job holds an id, so no address or link waits in the database."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from apps.accounts import audit, resets
from apps.accounts.models import AuditEntry, User
from apps.core import mail
from apps.jobs import queue, retries
from apps.jobs.kinds import Kind, kind
from apps.jobs.leases import Lease
from apps.jobs.models import JobState, Lane, Priority
from apps.notifications.inbox import inbox_of
from apps.notifications.models import Notification

_PAUSES = [timedelta(minutes=each) for each in (1, 5, 30, 120, 480)]
_BETWEEN_RESETS = timedelta(minutes=5)


def queue_mail(sender: Kind, pk: int) -> None:
    queue.enqueue(sender, [[pk]], project=None, group="mail", priority=Priority.SOON)


@transaction.atomic
def request_reset(email: str) -> None:
    """The caller learns nothing, so nobody can find out who has an account.

    An account with no password signs in through the provider, and a reset would get around that.
    """
    user = User.objects.people().select_for_update().filter(email=email, is_active=True).first()
    if user is None or not user.has_usable_password():
        return
    recent = AuditEntry.objects.filter(
        target=user.key, created_at__gt=timezone.now() - _BETWEEN_RESETS
    )
    if not recent.filter(action="user.reset_requested").exists():
        audit.record(None, "user.reset_requested", by=None, target=user)
        queue_mail(mail_reset, user.pk)


@kind("mail_notification", Lane.WAITING)
def mail_notification(lease: Lease) -> None:
    found = Notification.objects.filter(pk__in=lease.job.items, is_read=False).first()
    if found and found.user.is_active and inbox_of(found.user).filter(pk=found.pk).exists():
        _send(lease, found.user, "notification", notification=found, site=settings.SITE_URL)
    else:
        lease.end(JobState.DONE)


@kind("mail_reset", Lane.WAITING)
def mail_reset(lease: Lease) -> None:
    if user := User.objects.filter(pk__in=lease.job.items, is_active=True).first():
        _send(lease, user, "reset", link=resets.link_for(user), lifetime=resets.lifetime_in_words())
    else:
        lease.end(JobState.DONE)


def _send(lease: Lease, to: User, template: str, **context: object) -> None:
    try:
        mail.send(to.email, template, **context)
    except mail.MailError as error:
        if not retries.back_off(lease, _PAUSES, str(error)):
            raise
    else:
        lease.end(JobState.DONE, error="")
