"""The reviews that a campaign cannot get from the people who are in it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

from django.db.models import Count, Q, QuerySet

from apps.campaigns.models import (
    Assignment,
    Campaign,
    ParticipantStatus,
    Progress,
    Use,
)


@dataclass(frozen=True)
class Shortfall:
    """Both figures are the least that will be lacking: a later skip can raise them."""

    reviews: int = 0
    #: How many newcomers it would take.
    people: int = 0
    #: Why those who are there cannot do them.
    has_skips: bool = False
    has_seen: bool = False
    has_paused: bool = False
    is_limited: bool = False

    def __bool__(self) -> bool:
        return self.reviews > 0

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        unfilled = campaign.slots.unfilled().living().values_list("item", flat=True)
        if not (wanted := Counter(unfilled)):
            return cls()
        given = Assignment.objects.filter(item__in=unfilled)
        room, seen = _room_left(campaign), _seen(campaign, unfilled)
        begun = given.filter(progress=Progress.OPEN).values_list("item", "participant__user")
        wanted -= Counter(given.in_reserve().values_list("item", flat=True))
        wanted -= Counter(item for item, user in set(begun) - seen if user in room)

        takers = {user for user, left in room.items() if left > 0}
        barred: dict[int, set[int]] = defaultdict(set)
        for item, user in seen.union(given.values_list("item", "participant__user")):
            if item in wanted and user in takers:
                barred[item].add(user)
        lacking = [max(n - len(takers) + len(barred[item]), 0) for item, n in wanted.items()]
        bars = Counter(user for users in barred.values() for user in users)
        capacity = sum(min(room[user], len(wanted) - bars[user]) for user in takers)

        reviews, limit = max(sum(lacking), wanted.total() - capacity), campaign.limit_per_person
        if not reviews:
            return cls()
        return cls(
            reviews=reviews,
            people=max(*lacking, ceil(reviews / limit) if limit else 1),
            has_skips=given.filter(progress=Progress.SKIPPED).exists(),
            has_seen=any(item in wanted and user in room for item, user in seen),
            has_paused=campaign.participants.filter(status=ParticipantStatus.PAUSED).exists(),
            is_limited=any(left < len(wanted) - bars[user] for user, left in room.items()),
        )


def _room_left(campaign: Campaign) -> dict[int, int]:
    """By the id of each active user, how many more summaries they may take."""
    active = campaign.participants.filter(status=ParticipantStatus.ACTIVE)
    if campaign.limit_per_person is None:
        return dict.fromkeys(active.values_list("user", flat=True), campaign.items.count())
    taken = Q(
        assignments__use__in=[Use.WORK, Use.GOLD],
        assignments__progress__in=[Progress.OPEN, Progress.SUBMITTED],
    )
    rows = active.values_list("user").annotate(taken=Count("assignments", filter=taken))
    return {user: campaign.limit_per_person - count for user, count in rows}


def _seen(campaign: Campaign, item_ids: QuerySet[Any, int]) -> set[tuple[int, int]]:
    """Each item with each user who could not judge it blind."""
    if not campaign.is_blind:
        return set()
    wanting = campaign.items.filter(pk__in=item_ids)
    items = dict(wanting.values_list("summary", "pk"))
    exposures = campaign.exposures.filter(
        user__in=campaign.participants.values("user"), summary__in=wanting.values("summary")
    )
    return {
        (items[pk], user) for pk, user in exposures.values_list("summary", "user") if pk in items
    }
