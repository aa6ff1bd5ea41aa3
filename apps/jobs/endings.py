"""Tells other apps when a group of jobs has no work left."""

from django.db import transaction
from django.dispatch import Signal

from apps.jobs.models import Job

#: Sent with `group`, once, in a transaction. A group that is retried ends again.
group_ended = Signal()


def announce(group: str) -> None:
    own = Job.objects.filter(group=group)
    if own.active().exists():
        return
    with transaction.atomic():
        # Two workers may see the same end. Only one's UPDATE finds rows to change.
        if own.unannounced().update(is_announced=True):
            group_ended.send(Job, group=group)


def announce_missed() -> None:
    """For groups that were cancelled, or whose worker died between its last job and `announce`."""
    for group in set(Job.objects.unannounced().values_list("group", flat=True).distinct()):
        announce(group)
