"""Setting a forgotten password by a link."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timeuntil

from apps.accounts import audit, sign_ins
from apps.accounts.models import AuditEntry, User
from apps.core.errors import RefusedError


class _Generator(PasswordResetTokenGenerator):
    """Django's tokens end with a new password or a sign-in.

    These end with any audited change to the account, such as a newer link or a deactivation,
    and with a restore, which would otherwise bring back one that was used after the backup.
    """

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        entries = AuditEntry.objects.filter(project=None)
        changes = entries.filter(target=user.key).exclude(action__in=sign_ins.ACTIONS).count()
        restores = entries.filter(action="site.restored").order_by("pk")
        times = "".join(f":{each.created_at.isoformat()}" for each in restores)
        return f"{super()._make_hash_value(user, timestamp)}:{changes}{times}"


generator = _Generator()


@transaction.atomic
def issue_link(user: User, *, by: User | None) -> str:
    """Return a link that is stored nowhere, and so cannot be shown again."""
    if not user.is_active:
        raise RefusedError(f"{user} is deactivated. Reactivate the account first.")
    audit.record(None, "user.reset_issued", by=by, target=user)
    return link_for(user)


def link_for(user: User) -> str:
    return settings.SITE_URL + reverse("reset", args=[user.key, generator.make_token(user)])


def lifetime_in_words() -> str:
    now = timezone.now()
    return timeuntil(now + timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT), now)
