"""How far a campaign has got."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Count, Q
from django.utils import timezone

from apps.accounts.access import viewer_of
from apps.campaigns.models import Assignment, Campaign, Progress


@dataclass(frozen=True)
class Completion:
    summaries: int
    #: Summaries that have all of their reviews.
    complete: int
    reviews: int
    submitted: int
    leased: int

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        # Counting the lead's own lease would tell them whether they hold work or gold.
        own = Assignment.objects.filter(
            participant__user=viewer_of(campaign.project), progress=Progress.OPEN
        )
        counts = campaign.slots.filter(item__in=campaign.living_items).aggregate(
            summaries=Count("pk", filter=Q(number=1)),
            wanting=Count("item", distinct=True, filter=Q(free_at__isnull=False)),
            reviews=Count("pk"),
            submitted=Count("pk", filter=Q(free_at=None)),
            leased=Count("pk", filter=Q(free_at__gt=timezone.now()) & ~Q(assignment__in=own)),
        )
        return cls(complete=counts["summaries"] - counts.pop("wanting"), **counts)

    @property
    def missing(self) -> int:
        return self.reviews - self.submitted

    @property
    def incomplete(self) -> int:
        return self.summaries - self.complete
