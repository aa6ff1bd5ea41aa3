"""How many summaries leave something out, and how far people agree on that."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef

from apps.campaigns.access import items_of
from apps.campaigns.findings import Rate, names_in, weights_of
from apps.campaigns.models import Campaign, ItemQuerySet, OmissionAnswer
from apps.campaigns.omissions.votes import OmissionVotes, omission_votes_on
from faithreview.engine.stats.agreement import NO_VARIATION, Agreement, Flags
from faithreview.engine.stats.rates import rate
from faithreview.engine.stats.ratings import Ratings, Unit

_MISSING, _COMPLETE = "missing", "complete"


@dataclass(frozen=True)
class OmissionRates:
    #: None for all systems together.
    system: str | None
    by_majority: Rate
    by_anyone: Rate


def answered_items(campaign: Campaign) -> ItemQuerySet:
    """The items that the lead may see, and on which an answer about omissions counts."""
    counted = OmissionAnswer.objects.filter(
        assignment__slot__item=OuterRef("pk"), assignment__slot__free_at=None
    )
    return items_of(campaign).work().filter(Exists(counted))


class OmissionFindings:
    def __init__(self, campaign: Campaign, *, with_emails: bool = False) -> None:
        self.campaign = campaign
        self._with_emails = with_emails

    @cached_property
    def votes(self) -> dict[int, OmissionVotes]:
        names = names_in(self.campaign, with_emails=self._with_emails)
        found = omission_votes_on(items_of(self.campaign), names)
        return {item: voted for item, voted in found.items() if item in self._items}

    @property
    def ties(self) -> int:
        return len(self.votes) - len(self._by_majority)

    @cached_property
    def weights(self) -> dict[int, float]:
        """How many summaries of the population each item with a majority stands for."""
        return self._weights_of(self._by_majority)

    @property
    def unreached_strata(self) -> list[str]:
        """The parts of the population in which no summary has a majority yet."""
        reached = {self._items[item][0] for item in self.weights}
        return sorted(set(self.campaign.population) - reached)

    @cached_property
    def rates(self) -> list[OmissionRates]:
        """For all systems together, and then for each if any is named."""
        own = defaultdict(list)
        for item in self.votes:
            own[self._items[item][1]].append(item)
        groups = [(None, list(self.votes)), *(sorted(own.items()) if any(own) else [])]
        by_anyone = {item: voted.missing_for > 0 for item, voted in self.votes.items()}
        all_weights = self._weights_of(by_anyone)
        return [
            OmissionRates(
                system,
                by_majority=_rate(system, items, self._by_majority, self.weights),
                by_anyone=_rate(system, items, by_anyone, all_weights),
            )
            for system, items in groups
        ]

    @cached_property
    def agreement(self) -> Agreement:
        """On whether something is missing. Its `sentences` counts summaries."""
        return Agreement.of(self._ratings)

    @cached_property
    def flags(self) -> Flags:
        return Flags.of(self._ratings, _MISSING)

    @property
    def figures(self) -> list[tuple[str, str]]:
        """The name of each figure of agreement, and how it reads."""
        agreement = self.agreement
        alpha, kappa = (
            f"undefined: {NO_VARIATION.lower()}" if each.value is None else f"{each:.3f}"
            for each in (agreement.alpha, agreement.fleiss)
        )
        return [
            ("Summaries compared", f"{agreement.sentences:,}"),
            ("Raw agreement", f"{agreement.raw:.1%}"),
            ("Krippendorff's alpha", alpha),
            ("Fleiss' kappa", kappa),
            ("Chance that a second person shares a “missing”", f"{self.flags.shared:.0%}"),
        ]

    @cached_property
    def _ratings(self) -> Ratings:
        return Ratings.of(
            Unit(item, {who: _MISSING if own else _COMPLETE for who, own in voted.passages.items()})
            for item, voted in self.votes.items()
        )

    @cached_property
    def _by_majority(self) -> dict[int, bool]:
        return {i: v.has_omission for i, v in self.votes.items() if v.has_omission is not None}

    @cached_property
    def _items(self) -> dict[int, tuple[str, str]]:
        rows = self.campaign.items.work().values_list("pk", "stratum", "summary__system")
        return {pk: (stratum, system) for pk, stratum, system in rows}

    def _weights_of(self, items: Iterable[int]) -> dict[int, float]:
        return weights_of(self.campaign, {item: self._items[item][0] for item in items})


def _rate(
    system: str | None, items: list[int], labels: Mapping[int, bool], weights: Mapping[int, float]
) -> Rate:
    labelled = [item for item in items if item in labels]
    hits = [labels[item] for item in labelled]
    name = "All" if system is None else system or "No system"
    return Rate(name, sum(hits), len(hits), rate(hits, labelled, [weights[i] for i in labelled]))
