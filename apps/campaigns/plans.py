"""What a campaign would ask for, worked out before anything is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.http import QueryDict

from apps.accounts.models import User
from apps.campaigns.models import Campaign, Item, Practice, Sampling, Text, Use
from apps.campaigns.practice import EXERCISES
from apps.campaigns.workload import even_share
from apps.core.wording import counted
from apps.corpus.access import all_summaries_of, summaries_of
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import UNCHECKED, Decision, Placement, Revision, Summary
from faithreview.engine.stats.sampling import allocate, rank

SECONDS_PER_SENTENCE = 30
# Where gold has to come out of the campaign's own summaries, this share at most may go.
_MOST_HELD_OUT = 0.25


class Candidate(NamedTuple):
    revision: int
    summary: int
    fingerprint: str
    sentences: int
    stratum: str


@dataclass(frozen=True)
class Draw:
    work: list[Candidate]
    gold: list[Candidate]
    exercises: list[Candidate]
    #: How many of the last two would otherwise have been work.
    held_out: int


@dataclass(frozen=True)
class Plan:
    """For a new campaign, or for more summaries in one that is stored."""

    campaign: Campaign
    #: How many summaries to draw. None takes all that pass the campaign's filter.
    size: int | None
    people: Sequence[User]

    @cached_property
    def draw(self) -> Draw:
        sample = self._sample()
        chosen = {each.summary for each in sample}
        wanted_gold, wanted_exercises = self._known_wanted(len(sample))
        usable = self._known()
        own = [each for each in usable if each.summary in chosen]
        spare = [each for each in usable if each.summary not in chosen]
        known = [*spare, *own[: int(len(sample) * _MOST_HELD_OUT)]][
            : wanted_exercises + wanted_gold
        ]
        gone = {each.summary for each in known} & chosen
        return Draw(
            work=[each for each in sample if each.summary not in gone],
            gold=known[wanted_exercises:],
            exercises=known[:wanted_exercises],
            held_out=len(gone),
        )

    @property
    def population(self) -> dict[str, int]:
        sizes = self._pinned + Counter(each.stratum for each in self._pool)
        if self.campaign.pk:
            set_aside = self.campaign.items.exclude(use=Use.WORK).filter(
                summary__in=self._matching()
            )
            sizes.update(set_aside.values_list("stratum", flat=True))
        return dict(sizes)

    @property
    def strata(self) -> list[tuple[str, int, int]]:
        """Each stratum's name, the number drawn from it, and its size."""
        drawn = Counter(each.stratum for each in self.draw.work)
        return [(name, drawn[name], size) for name, size in sorted(self.population.items())]

    @property
    def reviews(self) -> int:
        return len(self.draw.work) * self.campaign.reviews_per_summary

    @property
    def judgments(self) -> int:
        return sum(each.sentences for each in self.draw.work) * self.campaign.reviews_per_summary

    @property
    def hours(self) -> float:
        return self.judgments * SECONDS_PER_SENTENCE / 3600

    @property
    def people_needed(self) -> int:
        campaign = self.campaign
        limit = (campaign.limit_per_person or 0) * (100 - campaign.gold_percent) / 100
        return max(campaign.reviews_per_summary, ceil(self.reviews / limit) if limit else 0)

    @property
    def share(self) -> int:
        people = max(len(self.people), self.people_needed)
        return even_share(self.campaign, len(self.draw.work), people)

    @property
    def errors(self) -> list[str]:
        if not self.draw.work:
            return ["There is no summary to add."]
        if self._known_wanted(0)[1] and not self.draw.exercises:
            return ["Too few summaries have sentence labels to practise on."]
        return []

    @property
    def warnings(self) -> list[str]:
        campaign, found = self.campaign, []
        if self.size and self.size > len(self._pool):
            found.append(f"There are only {counted(len(self._pool), 'summary', 'summaries')}.")
        if campaign.gold_percent and not self.draw.gold:
            found.append("No sentence labels are to hand, so gold begins once you adjudicate.")
        if unsampled := sum(not drawn for _, drawn, _ in self.strata):
            found.append(f"The sample is too small to reach {unsampled:,} of the strata.")
        unchecked = self._revisions(self._matching()).filter(_UNCHECKED)
        if not campaign.is_blind and unchecked.exists():
            found.append("Some summaries are not checked yet, and so have no verdicts to show.")
        return [*found, *self._seen_by_people()]

    def _seen_by_people(self) -> Iterator[str]:
        drawn = {each.summary for each in self.draw.work}
        exposures = self.campaign.exposures.filter(summary__project=self.campaign.project)
        outcome = (
            "and will not get them, since this campaign is blind"
            if self.campaign.is_blind
            else "which the data card will say"
        )
        for user in self.people:
            if seen := drawn & set(exposures.filter(user=user).values_list("summary", flat=True)):
                yield f"{user} has already seen {len(seen):,} of these summaries, {outcome}."

    @cached_property
    def _pool(self) -> list[Candidate]:
        return self._shuffled(self._revisions(self._matching()))

    @cached_property
    def _pinned(self) -> Counter[str]:
        if not self.campaign.pk:
            return Counter()
        return Counter(self.campaign.items.work().values_list("stratum", flat=True))

    def _sample(self) -> list[Candidate]:
        if self.size is None:
            return self._pool
        by_stratum: dict[str, list[Candidate]] = defaultdict(list)
        for each in self._pool:
            by_stratum[each.stratum].append(each)
        room = {name: len(members) for name, members in by_stratum.items()}
        shares = allocate(self.size, room, self._pinned)
        chosen = [each for name, share in shares.items() for each in by_stratum[name][:share]]
        # Shuffled anew, or the members of small strata would all come last.
        return self._in_order(chosen, "order")

    def _known_wanted(self, summaries: int) -> tuple[int, int]:
        """Everyone gets the same gold, so it has to last for one person who takes all they can."""
        campaign = self.campaign
        gold = ceil(even_share(campaign, summaries, 1) * campaign.gold_percent / 100)
        is_due = campaign.practice == Practice.LABELLED and not campaign.pk
        return gold, EXERCISES if is_due else 0

    def _known(self) -> list[Candidate]:
        """The summaries that have a sentence whose right answer is known."""
        campaign = self.campaign
        if not (campaign.gold_percent or campaign.practice == Practice.LABELLED):
            return []
        known = self._revisions(all_summaries_of(campaign.project)).filter(_KNOWN)
        if campaign.practice == Practice.LABELLED:
            # Feedback would give away what another campaign is still asking.
            asked = Item.objects.filter(
                campaign__project=campaign.project, campaign__closed_at=None
            )
            known = known.exclude(summary__in=asked.exclude(use=Use.PRACTICE).values("summary"))
        # In modes that show verdicts, annotators could tell gold by its having none.
        return self._shuffled(known if campaign.is_blind else known.exclude(_UNCHECKED))

    def _matching(self) -> QuerySet[Summary]:
        project = self.campaign.project
        # A preview must leave out summaries that the lead may not see. Extending shows no preview.
        among = all_summaries_of(project) if self.campaign.pk else summaries_of(project)
        return SummaryFilter(project, QueryDict(self.campaign.filter)).among(among)

    def _revisions(self, summaries: QuerySet[Summary]) -> QuerySet[Revision]:
        if self.campaign.pk:
            summaries = summaries.exclude(pk__in=self.campaign.items.values("summary"))
        every = Revision.objects.filter(summary__in=summaries)
        return every.current() if self.campaign.text == Text.CURRENT else every.original()

    def _shuffled(self, revisions: QuerySet[Revision]) -> list[Candidate]:
        rows = revisions.values_list(
            *("pk", "summary", "summary__fingerprint", "summary__sentence_count"),
            _STRATA.get(self.campaign.sampling, Value("")),
        )
        return self._in_order([Candidate(*row) for row in rows], "draw")

    def _in_order(self, candidates: list[Candidate], purpose: str) -> list[Candidate]:
        seed = f"{self.campaign.seed}:{purpose}"
        return sorted(candidates, key=lambda each: rank(seed, each.fingerprint))


def _has(*conditions: Q, **fields: object) -> Exists:
    return Exists(Placement.objects.filter(*conditions, revision=OuterRef("pk"), **fields))


_KNOWN = _has(Q(sentence__label__isnull=False) | Q(sentence__rulings__isnull=False))
_UNCHECKED = _has(sentence__status__in=UNCHECKED)
_STRATA: dict[str, F | Case] = {
    Sampling.BY_SYSTEM: F("summary__system"),
    Sampling.BY_VERDICT: Case(
        When(_has(sentence__verdict=Decision.NOT_BACKED), then=Value("flagged")),
        When(_UNCHECKED, then=Value("not checked")),
        default=Value("passed"),
    ),
}
