"""How much a person has done, in the terms that they are shown: gold is work like any other."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from typing import Self

from django.db.models import Count

from apps.campaigns.models import Campaign, Participant, ParticipantStatus, Progress, Use


@dataclass(frozen=True)
class Workload:
    participant: Participant
    #: Those that are neither submitted nor skipped.
    open: int
    practice: int
    #: All but practice, whatever became of them.
    given: int
    gold: int
    submitted: int
    skipped: int

    @classmethod
    def of(cls, participant: Participant) -> Self:
        rows = participant.assignments.living().values_list("use", "progress").annotate(Count("pk"))
        uses, progresses, real = Counter[str](), Counter[str](), Counter[str]()
        for use, progress, count in rows:
            uses[use] += count
            progresses[progress] += count
            real[progress] += count * (use != Use.PRACTICE)
        return cls(
            participant,
            open=progresses[Progress.OPEN],
            practice=uses[Use.PRACTICE],
            given=real.total(),
            gold=uses[Use.GOLD],
            submitted=real[Progress.SUBMITTED],
            skipped=real[Progress.SKIPPED],
        )

    @property
    def campaign(self) -> Campaign:
        return self.participant.campaign

    @property
    def is_at_limit(self) -> bool:
        limit = self.campaign.limit_per_person
        return limit is not None and self.given - self.skipped >= limit

    @property
    def expected(self) -> int:
        """An even share. An exact count of what is left would give the gold away."""
        campaign = self.campaign
        people = campaign.participants.filter(status=ParticipantStatus.ACTIVE).count()
        return max(
            even_share(campaign, campaign.items.work().living().count(), people), self.submitted
        )


def even_share(campaign: Campaign, summaries: int, people: int) -> int:
    """How many summaries each of so many people would judge, with the gold among them."""
    work = min(summaries * campaign.reviews_per_summary / max(people, 1), summaries)
    share = ceil(100 * work / (100 - campaign.gold_percent))
    return min(share, campaign.limit_per_person or share)
