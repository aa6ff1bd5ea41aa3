"""The queue of disagreements, and the rulings that settle them."""

from operator import attrgetter

import numpy as np
from django.core.cache import cache
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.access import viewer_of
from apps.accounts.models import User
from apps.campaigns import tasks
from apps.campaigns.access import items_of
from apps.campaigns.models import Campaign, Item, ItemQuerySet, Progress, Ruling
from apps.campaigns.tables import Place, SentenceTable
from apps.campaigns.votes import SentenceVotes, copy_answers, votes_on
from apps.core.errors import RefusedError
from apps.corpus.models import Decision, Sentence
from apps.review.models import Judgment, Mode

_REMEMBERED_SECONDS = 300


def adjudicable(campaign: Campaign) -> ItemQuerySet:
    """A summary waits for all of its reviews, unless no more will come."""
    items = items_of(campaign).work()
    if campaign.is_closed:
        return items
    waiting = campaign.slots.unfilled().filter(item=OuterRef("pk"))
    return items.filter(~Exists(waiting) | Exists(Ruling.objects.filter(item=OuterRef("pk"))))


def disputes_in(campaign: Campaign) -> list[Place]:
    """Ties first. Those that are settled keep their place, so that a ruling can be revisited."""
    table = SentenceTable(adjudicable(campaign))
    rows = np.flatnonzero(table.where(lambda each: each.dispute or each.ruling))
    kinds = table.column(lambda each: each.dispute or 0)[rows]
    places = table.places(rows[kinds.argsort(kind="stable")])
    cache.set(_cache_name(campaign), places, _REMEMBERED_SECONDS)
    return places


def queue_of(campaign: Campaign) -> list[Place]:
    """The disputes as they were last found, so that each ruling need not read every answer."""
    return cache.get(_cache_name(campaign)) or disputes_in(campaign)


def settled_in(campaign: Campaign) -> set[Place]:
    table = SentenceTable(campaign.items.ruled())
    return set(table.places(table.where(attrgetter("is_settled"))))


@transaction.atomic
def rule(
    item: Item, sentence: Sentence, *, value: str, error_type: str, note: str, by: User
) -> None:
    """Give the final label. With no value, withdraw the ruling."""
    campaign = item.campaign
    # So that an answer, a closing or a deletion either sees this ruling or is seen by it.
    campaign.lock()
    own = campaign.items.filter(pk=item.pk)
    if not own.exists():
        raise RefusedError("This summary has been deleted.")
    if value:
        ruling = {"value": value, "note": note, "made_by": by, "made_at": timezone.now()}
        ruling["error_type"] = error_type if value == Decision.NOT_BACKED else ""
        item.rulings.update_or_create(sentence=sentence, defaults=ruling)
        _require_error_type(campaign, next(v for v in votes_on(own) if v.sentence == sentence.pk))
    elif item.rulings.filter(sentence=sentence).delete()[0]:
        _count_later_answers(item, sentence)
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


def _require_error_type(campaign: Campaign, voted: SentenceVotes) -> None:
    if voted.lacks_error_type:
        raise RefusedError("The annotators are split on the error type. Choose one.")
    if campaign.needs_error_type and voted.label == Decision.NOT_BACKED and not voted.error_type:
        raise RefusedError("In this campaign, “not backed” needs an error type. Choose one.")


def _count_later_answers(item: Item, sentence: Sentence) -> None:
    """Annotators never learn of a ruling, so without it their changes count like any others."""
    seen = item.campaign.exposures.filter(
        user=OuterRef("author"), summary=item.summary_id, seen_at__lte=OuterRef("created_at")
    )
    later = Judgment.objects.filter(
        review__assignment__item=item, sentence=sentence, is_afterthought=True
    )
    if later.exclude(mode=Mode.JUDGE_FIRST).filter(~Exists(seen)).update(is_afterthought=False):
        for assignment in item.assignments.filter(progress=Progress.SUBMITTED):
            copy_answers(assignment)


def _cache_name(campaign: Campaign) -> str:
    viewer = viewer_of(campaign.project)
    return f"disputed:{campaign.key}:{viewer and viewer.key}"
