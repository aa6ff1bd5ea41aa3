"""What a campaign found: its progress, agreement, unfaithful rates and the checker's accuracy."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from apps.campaigns.access import items_of
from apps.campaigns.models import Campaign
from apps.campaigns.votes import SentenceVotes, votes_on
from apps.corpus.models import Decision
from faithreview.engine.assessment.votes import Report
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.stats.bootstrap import Estimate
from faithreview.engine.stats.rates import balanced_accuracy, rate

_VERDICTS = (Decision.BACKED.value, Decision.NOT_BACKED.value)
_is_fault = attrgetter("is_fault")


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
    def sentences(self) -> list[SentenceVotes]:
        return votes_on(items_of(self.campaign))

    @cached_property
    def agreement(self) -> Report:
        names = names_in(self.campaign, with_emails=self._with_emails)
        return Report(voted.as_votes(names) for voted in self.sentences)

    @cached_property
    def counts(self) -> dict[str, int]:
        """The sentences, by how their final label came about."""
        found = Counter(b.decided_by or ("tied" if b.votes else "unjudged") for b in self.sentences)
        names = ("majority", "single_vote", "adjudicator", "tied", "unjudged")
        return {name: found[name] for name in names}

    @cached_property
    def labelled(self) -> list[SentenceVotes]:
        return [voted for voted in self.sentences if voted.label in _VERDICTS]

    @cached_property
    def weights(self) -> dict[int, float]:
        """How many summaries of the population each item with a label stands for."""
        return self._weights_of(self.labelled)

    def _weights_of(self, sentences: Sequence[SentenceVotes]) -> dict[int, float]:
        strata = {voted.item: self._items[voted.item][0] for voted in sentences}
        return weights_of(self.campaign, strata)

    @property
    def unreached_strata(self) -> list[str]:
        """The parts of the population for which no label stands yet."""
        reached = {self._items[item][0] for item in self.weights}
        return sorted(set(self.campaign.population) - reached)

    @cached_property
    def rates(self) -> list[SystemRates]:
        """For all systems together, and then for each if any is named."""
        own = defaultdict(list)
        for voted in self.labelled:
            own[self._items[voted.item][1]].append(voted)
        systems = sorted(own) if any(own) else []
        return [
            self._rates("All", self.labelled),
            *(self._rates(system or "No system", own[system]) for system in systems),
        ]

    @cached_property
    def by_error_type(self) -> list[Rate]:
        """As shares of all labelled sentences, so that they add up to the unfaithful rate."""
        found = Counter(each.error_type for each in self.labelled if _is_fault(each))
        return [self._type_rate(name) for name in (*ErrorType, "") if name in found]

    @cached_property
    def checker(self) -> CheckerAccuracy | None:
        checked = [voted for voted in self.labelled if voted.verdict]
        if not checked:
            return None
        faulty, sound = ([b for b in checked if _is_fault(b) is kind] for kind in (True, False))
        return CheckerAccuracy(
            false_passes=_rate("False passes", faulty, _is_wrong, self.weights),
            false_fails=_rate("False fails", sound, _is_wrong, self.weights),
            balanced=balanced_accuracy(
                [_is_fault(voted) for voted in checked],
                [not _is_wrong(voted) for voted in checked],
                [voted.item for voted in checked],
                [self.weights[voted.item] for voted in checked],
            ),
        )

    @cached_property
    def _items(self) -> dict[int, tuple[str, str]]:
        rows = self.campaign.items.work().values_list("pk", "stratum", "summary__system")
        return {pk: (stratum, system) for pk, stratum, system in rows}

    @cached_property
    def _worst(self) -> dict[int, SentenceVotes]:
        """A fault, else any sentence, of each summary whose sentences are all decided.

        Counting one with a tie only where it has another fault would bias the rate upwards.
        """
        undecided = {voted.item for voted in self.sentences if not voted.label}
        return {b.item: b for b in sorted(self.labelled, key=_is_fault) if b.item not in undecided}

    @cached_property
    def _summary_weights(self) -> dict[int, float]:
        return self._weights_of(list(self._worst.values()))

    def _rates(self, name: str, sentences: Sequence[SentenceVotes]) -> SystemRates:
        worst = [voted for voted in sentences if self._worst.get(voted.item) is voted]
        return SystemRates(
            _rate(name, sentences, _is_fault, self.weights),
            _rate(name, worst, _is_fault, self._summary_weights),
        )

    def _type_rate(self, name: str) -> Rate:
        return _rate(
            ErrorType(name).label if name else "no type agreed",
            self.labelled,
            lambda voted: voted.is_fault and voted.error_type == name,
            self.weights,
        )


def names_in(campaign: Campaign, *, with_emails: bool) -> dict[int, str]:
    people = campaign.participants.select_related("user")
    return {each.pk: each.user.email if with_emails else each.pseudonym for each in people}


def weights_of(campaign: Campaign, strata: Mapping[int, str]) -> dict[int, float]:
    """How many summaries of the population each of these items stands for, given its stratum."""
    if not campaign.is_stratified:
        return dict.fromkeys(strata, 1)
    sampled = Counter(strata.values())
    return {item: campaign.population[name] / sampled[name] for item, name in strata.items()}


def _rate(
    name: str,
    sentences: Sequence[SentenceVotes],
    test: Callable[[SentenceVotes], bool],
    weights: dict[int, float],
) -> Rate:
    hits, items = list(map(test, sentences)), [voted.item for voted in sentences]
    return Rate(name, sum(hits), len(hits), rate(hits, items, [weights[i] for i in items]))


def _is_wrong(voted: SentenceVotes) -> bool:
    return voted.verdict != voted.label
