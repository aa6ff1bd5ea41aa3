"""The queue of disagreements, and the rulings that settle them."""

from django.db import transaction
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import User
from apps.campaigns import tasks
from apps.campaigns.access import items_of
from apps.campaigns.ballots import Ballot, ballots_of
from apps.campaigns.models import Campaign, Item, ItemQuerySet
from apps.corpus.models import Decision, Sentence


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
