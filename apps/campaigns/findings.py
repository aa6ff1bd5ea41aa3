"""What a campaign found: its progress, agreement, unfaithful rates and the checker's accuracy."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from apps.campaigns.access import items_of
from apps.campaigns.models import Campaign, ItemQuerySet
from apps.campaigns.tables import Chosen, SentenceTable, VoteTable
from apps.campaigns.votes import sentences_in
from apps.corpus.models import Decision
from faithreview.engine.assessment.votes import Report
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.stats.bootstrap import Estimate, Numbers
from faithreview.engine.stats.rates import balanced_accuracy, rate
from faithreview.engine.stats.ratings import coded

_VERDICTS = (Decision.BACKED.value, Decision.NOT_BACKED.value)


@dataclass(frozen=True)
class Rate:
    name: str
    #: The plain count behind the estimate, which is weighted.
    hits: int
    of: int
    estimate: Estimate


@dataclass(frozen=True)
class SystemRates:
    sentences: Rate
    summaries: Rate


@dataclass(frozen=True)
class CheckerAccuracy:
    false_passes: Rate
    false_fails: Rate
    balanced: Estimate


class Findings:
    def __init__(self, campaign: Campaign, *, with_emails: bool = False) -> None:
        self.campaign = campaign
        self._with_emails = with_emails

    @cached_property
    def agreement(self) -> Report:
        """Those who saw no claim gave no verdict, and so are in no figure."""
        # The votes are read first, so that whoever gave one has a name.
        votes, names = self._votes, names_in(self.campaign, with_emails=self._with_emails)
        return Report(
            votes.ratings(names, lambda vote: vote.value if vote.value in _VERDICTS else ""),
            votes.ratings(names, attrgetter("error_type")),
        )

    @cached_property
    def sentence_count(self) -> int:
        return sentences_in(self._work).count()

    @cached_property
    def ties(self) -> int:
        return int(self._sentences.where(lambda each: each.votes and not each.label).sum())

    @cached_property
    def counts(self) -> dict[str, int]:
        """The sentences, by how their final label came about."""
        decided_by = self._sentences.column(attrgetter("decided_by"))
        names = ("majority", "single_vote", "adjudicator")
        found = {name: int((decided_by == name).sum()) for name in names} | {"tied": self.ties}
        return found | {"unjudged": self.sentence_count - sum(found.values())}

    @property
    def labelled(self) -> int:
        return int(self._labelled.sum())

    @cached_property
    def weights(self) -> dict[int, float]:
        """How many summaries of the population each item with a label stands for."""
        return self._weights_of(self._labelled)

    @property
    def unreached_strata(self) -> list[str]:
        """The parts of the population for which no label stands yet."""
        reached = {self._strata[item] for item in self.weights}
        return sorted(set(self.campaign.population) - reached)

    @cached_property
    def rates(self) -> list[SystemRates]:
        """For all systems together, and then for each if any is named."""
        named = dict(self._work.exclude(summary__system="").values_list("pk", "summary__system"))
        places, systems = coded(["", *named.values()])
        system = self._sentences.by_item(dict(zip(named, places[1:].tolist(), strict=True)))
        present = np.unique(system[self._labelled]).tolist()
        return [
            self._rates("All", self._labelled),
            *(
                self._rates(systems[at] or "No system", self._labelled & (system == at))
                for at in (present if any(present) else [])
            ),
        ]

    @cached_property
    def by_error_type(self) -> list[Rate]:
        """As shares of all labelled sentences, so that they add up to the unfaithful rate."""
        types = self._sentences.column(attrgetter("error_type"))
        labels = {each.value: each.label for each in ErrorType} | {"": "no type agreed"}
        return [
            self._rate(label, self._labelled, hits, self._weight)
            for name, label in labels.items()
            if (hits := self._faulty & (types == name)).any()
        ]

    @cached_property
    def checker(self) -> CheckerAccuracy | None:
        # Most sentences pass, so only the others are read.
        others = sentences_in(self._work, "sentence__verdict")
        found = list(others.exclude(sentence__verdict=Decision.BACKED))
        passed = ~self._sentences.among([row[:2] for row in found])
        flagged = self._sentences.among([row[:2] for row in found if row[2]])
        if not (checked := self._labelled & (passed | flagged)).any():
            return None
        faulty, weight = self._faulty, self._weight
        is_right, items = faulty == flagged, self._sentences.item
        return CheckerAccuracy(
            false_passes=self._rate("False passes", checked & faulty, passed, weight),
            false_fails=self._rate("False fails", checked & ~faulty, flagged, weight),
            balanced=balanced_accuracy(
                faulty[checked], is_right[checked], items[checked], weight[checked]
            ),
        )

    @cached_property
    def _work(self) -> ItemQuerySet:
        return items_of(self.campaign).work()

    @cached_property
    def _votes(self) -> VoteTable:
        return VoteTable.counted_on(self._work)

    @cached_property
    def _sentences(self) -> SentenceTable:
        return SentenceTable(self._work, self._votes)

    @cached_property
    def _labelled(self) -> Chosen:
        return self._sentences.where(lambda each: each.label in _VERDICTS)

    @cached_property
    def _faulty(self) -> Chosen:
        return self._sentences.where(attrgetter("is_fault"))

    @cached_property
    def _weight(self) -> Numbers:
        return self._sentences.by_item(self.weights)

    @cached_property
    def _strata(self) -> dict[int, str]:
        stratified = self.campaign.items.work().exclude(stratum="")
        return defaultdict(str, stratified.values_list("pk", "stratum"))

    @cached_property
    def _summaries(self) -> tuple[Chosen, Chosen, Numbers]:
        """A sentence to stand for each summary that is all decided, its fault, and its weight.

        Counting one with a tie only where it has another fault would bias the rate upwards.
        """
        item = self._sentences.item
        undecided = item[~self._sentences.where(attrgetter("label"))]
        rows = np.flatnonzero(self._labelled & ~np.isin(item, undecided))
        first = np.zeros(len(item), dtype=bool)
        first[rows[np.unique(item[rows], return_index=True)[1]]] = True
        weights = self._sentences.by_item(self._weights_of(first))
        return first, np.isin(item, item[self._faulty]), weights

    def _weights_of(self, chosen: Chosen) -> dict[int, float]:
        items = np.unique(self._sentences.item[chosen]).tolist()
        return weights_of(self.campaign, {item: self._strata[item] for item in items})

    def _rates(self, name: str, chosen: Chosen) -> SystemRates:
        first, has_fault, weights = self._summaries
        return SystemRates(
            self._rate(name, chosen, self._faulty, self._weight),
            self._rate(name, chosen & first, has_fault, weights),
        )

    def _rate(self, name: str, chosen: Chosen, hits: Chosen, weights: Numbers) -> Rate:
        estimate = rate(hits[chosen], self._sentences.item[chosen], weights[chosen])
        return Rate(name, int(hits[chosen].sum()), int(chosen.sum()), estimate)


def names_in(campaign: Campaign, *, with_emails: bool) -> dict[int, str]:
    people = campaign.participants.select_related("user")
    return {each.pk: each.user.email if with_emails else each.pseudonym for each in people}


def weights_of(campaign: Campaign, strata: Mapping[int, str]) -> dict[int, float]:
    """How many summaries of the population each of these items stands for, given its stratum."""
    if not campaign.is_stratified:
        return dict.fromkeys(strata, 1)
    sampled = Counter(strata.values())
    return {item: campaign.population[name] / sampled[name] for item, name in strata.items()}
