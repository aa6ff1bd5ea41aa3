"""What deleting summaries does to the campaigns that use them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db.models import Max, QuerySet
from django.utils import timezone

from apps.accounts.models import Project
from apps.campaigns.models import Assignment, Campaign, ItemQuerySet, Progress, Ruling, Slot
from apps.core.wording import counted
from apps.corpus.models import Summary


@dataclass(frozen=True)
class Loss:
    """What has been deleted from a campaign's results."""

    summaries: int
    reviews: int
    last_at: datetime | None

    def __bool__(self) -> bool:
        return self.summaries > 0

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        """With what still waits to be erased, which is already out of the figures."""
        deleted = list(campaign.project.batches.exclude(deleted_at=None))
        return cls.after(campaign, campaign.items.filter(summary__batch__in=deleted))

    @classmethod
    def after(cls, campaign: Campaign, to_erase: ItemQuerySet) -> Self:
        work, last_at = to_erase.work(), campaign.last_deletion_at
        if not (summaries := work.count()):
            return cls(campaign.deleted_summaries, campaign.deleted_reviews, last_at)
        at = work.aggregate(at=Max("summary__batch__deleted_at"))["at"] or timezone.now()
        return cls(
            campaign.deleted_summaries + summaries,
            campaign.deleted_reviews + Slot.objects.filled().filter(item__in=work).count(),
            max(at, last_at or at),
        )


def consequences(project: Project, summaries: QuerySet[Summary]) -> Iterator[str]:
    for campaign in project.campaigns.order_by("pk"):
        items = campaign.items.filter(summary__in=summaries)
        if count := items.count():
            reviews = Assignment.objects.filter(item__in=items, progress=Progress.SUBMITTED)
            rulings = Ruling.objects.filter(item__in=items)
            yield (
                f"{counted(count, 'summary', 'summaries')}, {counted(reviews.count(), 'review')} "
                f"and {counted(rulings.count(), 'ruling')} of the campaign “{campaign}”"
            ) + ". It is closed, and its labels and figures will change" * campaign.is_closed


def prepare(project: Project, summary_ids: list[int]) -> None:
    """Hold up the annotators, or one would save an answer to a sentence that is half erased."""
    using = project.campaigns.filter(items__summary__in=summary_ids).distinct().order_by("pk")
    for campaign in using:
        campaign.lock()
        loss = Loss.after(campaign, campaign.items.filter(summary__in=summary_ids))
        Campaign.objects.filter(pk=campaign.pk).update(
            deleted_summaries=loss.summaries,
            deleted_reviews=loss.reviews,
            last_deletion_at=loss.last_at,
        )
