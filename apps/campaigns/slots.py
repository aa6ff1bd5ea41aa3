"""Leases on slots.

Each is taken by an update that is conditional on the slot's own columns. That is what both SQLite
and PostgreSQL settle rightly when people ask at the same moment.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from apps.campaigns.models import ALWAYS, Assignment, Campaign, Participant, Slot, SlotQuerySet

#: How long a slot stays its holder's after their last judgment.
LEASE = timedelta(minutes=30)


def add(campaign: Campaign, item_ids: Iterable[int]) -> None:
    """Give each item the slots that it lacks."""
    numbers = range(1, campaign.reviews_per_summary + 1)
    Slot.objects.bulk_create(
        (Slot(campaign=campaign, item_id=pk, number=n) for pk in item_ids for n in numbers),
        ignore_conflicts=True,
    )


def unfilled_for(participant: Participant) -> SlotQuerySet:
    campaign = participant.campaign
    allowed = campaign.items.new_to(participant).countable_for(participant)
    return campaign.slots.unfilled().filter(Exists(allowed.filter(pk=OuterRef("item"))))


def take(candidates: SlotQuerySet) -> Slot | None:
    """Lease the first free slot, for the caller to name its holder in the same transaction.

    Everyone takes items in the one order, so those that were begun are completed first.
    """
    while slot := _first(candidates.free().order_by("item", "number")):
        if Slot.objects.free().filter(pk=slot.pk).update(assignment=None, free_at=_lease_end()):
            return slot
    return None


def take_for(participant: Participant) -> Slot | None:
    """Like `take`, but a slot for which finished work is waiting goes to that work."""
    while slot := take(unfilled_for(participant)):
        waiting = next(_reserve([slot.item_id]), None)
        if waiting is None:
            return slot
        Slot.objects.filter(pk=slot.pk).update(assignment=waiting, free_at=None)
    return None


def hold(assignment: Assignment) -> bool:
    """Renew the lease, or take another slot of the item if it was handed on. Say if that worked."""
    return _occupy(assignment, _lease_end())


def fill(assignment: Assignment) -> bool:
    """Make submitted work count. Without a slot to fill, it stays in reserve."""
    return _occupy(assignment, None)


def vacate(slots: SlotQuerySet) -> None:
    """Free the slots, and give them to work that is in reserve where there is some."""
    item_ids = list(slots.values_list("item", flat=True))
    slots.update(assignment=None, free_at=ALWAYS)
    fill_from_reserve(item_ids)


def fill_from_reserve(item_ids: Iterable[int]) -> None:
    for assignment in _reserve(item_ids):
        fill(assignment)


def _first(slots: SlotQuerySet) -> Slot | None:
    """Fifty people who start together would otherwise all queue for the same row, fifty times."""
    unlocked = slots.select_for_update(skip_locked=True, of=["self"], no_key=True)
    return unlocked.first() or slots.first()


def _reserve(item_ids: Iterable[int]) -> Iterator[Assignment]:
    submitted = Assignment.objects.in_reserve().filter(item__in=item_ids)
    for assignment in submitted.select_for_update(of=["self"], no_key=True).order_by("pk"):
        # Another request may have given this assignment a slot while we waited for its lock.
        if not Slot.objects.filter(assignment=assignment).exists():
            yield assignment


def _occupy(assignment: Assignment, until: datetime | None) -> bool:
    if Slot.objects.unfilled().filter(assignment=assignment).update(free_at=until):
        return True
    if slot := take(Slot.objects.filter(item=assignment.item_id)):
        Slot.objects.filter(pk=slot.pk).update(assignment=assignment, free_at=until)
    return slot is not None


def _lease_end() -> datetime:
    return timezone.now() + LEASE
