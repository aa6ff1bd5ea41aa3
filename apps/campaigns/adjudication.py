"""The queue of disagreements, and the rulings that settle them."""

from typing import NamedTuple

from django.core.cache import cache
from django.db import transaction
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import User
from apps.campaigns import tasks
from apps.campaigns.access import items_of
from apps.campaigns.ballots import Ballot, ballots_of
from apps.campaigns.models import Campaign, Item, ItemQuerySet, Ruling
from apps.corpus.models import Decision, Sentence

_REMEMBERED_SECONDS = 300


class Place(NamedTuple):
    item_key: str
    serial: int


def adjudicable(campaign: Campaign) -> ItemQuerySet:
    """A summary waits for all of its reviews, unless no more will come."""
    items = items_of(campaign).work()
    if campaign.is_closed:
        return items
    return items.complete() | items.filter(pk__in=items.filter(rulings__isnull=False))


def disputes_in(campaign: Campaign) -> list[Ballot]:
    """Ties first. Those that are settled keep their place, so that a ruling can be revisited."""
    found = [each for each in ballots_of(adjudicable(campaign)) if each.dispute or each.ruling]
    return sorted(found, key=lambda ballot: ballot.dispute or 0)


def queue_of(campaign: Campaign, disputes: list[Ballot] | None = None) -> list[Place]:
    """The places of `disputes`, which are remembered: finding them reads every answer."""
    name = f"disputes:{campaign.key}:{campaign.project.viewer and campaign.project.viewer.key}"
    if disputes is None and (kept := cache.get(name)) is not None:
        return list(kept)
    keys = dict(campaign.items.values_list("pk", "key"))
    found = disputes_in(campaign) if disputes is None else disputes
    places = [Place(keys[each.item], each.serial) for each in found]
    cache.set(name, places, _REMEMBERED_SECONDS)
    return places


def ruled_in(campaign: Campaign) -> set[Place]:
    rulings = Ruling.objects.filter(item__campaign=campaign)
    return set(map(Place._make, rulings.values_list("item__key", "sentence__serial")))


@transaction.atomic
def rule(
    item: Item, sentence: Sentence, *, value: str, error_type: str, note: str, by: User
) -> None:
    """Give the final label. With no value, withdraw the ruling."""
    if value:
        ruling = {"value": value, "note": note, "made_by": by, "made_at": timezone.now()}
        ruling["error_type"] = error_type if value == Decision.NOT_BACKED else ""
        item.rulings.update_or_create(sentence=sentence, defaults=ruling)
    else:
        item.rulings.filter(sentence=sentence).delete()
    campaign = item.campaign
    # Locked, so that this ruling is either seen by a closing or sees it.
    campaign.refresh_from_db(
        fields=["state"], from_queryset=Campaign.objects.select_for_update(no_key=True)
    )
    if campaign.is_closed:
        tasks.publish([item.summary_id])
    audit.record(
        campaign.project,
        "campaign.ruled",
        by=by,
        target=item.summary,
        campaign=campaign.key,
        sentence=sentence.serial,
        value=value,
    )
