"""People's votes on sentences, and the report on how far they agree."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from faithreview.engine.checker.findings import Verdict
from faithreview.engine.stats.agreement import (
    Agreement,
    Flags,
    Names,
    Pair,
    busiest_pairs,
    pairs_in,
)
from faithreview.engine.stats.bootstrap import Estimate
from faithreview.engine.stats.ratings import Ratings, Unit

PAIRS_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Votes:
    """The verdicts on one sentence by person, and the error types of those who gave one."""

    summary: Hashable
    verdicts: dict[str, str] = field(default_factory=dict)
    error_types: dict[str, str] = field(default_factory=dict)
    #: False when the names are only places in a list, so that no two people can be compared.
    is_named: bool = True


class Report:
    """Each part is worked out when it is first wanted, since many pairs take a while."""

    def __init__(self, verdicts: Ratings, error_types: Ratings, *, is_named: bool = True) -> None:
        self.people = len(np.unique(verdicts.person))
        self._verdicts, self._types, self._is_named = verdicts, error_types, is_named

    @classmethod
    def of(cls, votes: Sequence[Votes]) -> Self:
        return cls(
            Ratings.of(Unit(each.summary, each.verdicts) for each in votes),
            Ratings.of(Unit(each.summary, each.error_types) for each in votes),
            is_named=all(each.is_named for each in votes),
        )

    @cached_property
    def verdict(self) -> Agreement:
        return Agreement.of(self._verdicts)

    @cached_property
    def error_type(self) -> Agreement:
        """Among people who found the same sentence not backed."""
        return Agreement.of(self._types)

    @cached_property
    def flags(self) -> Flags:
        return Flags.of(self._verdicts, Verdict.NOT_BACKED)

    @cached_property
    def busiest_pairs(self) -> list[tuple[Pair, Pair | None]]:
        """Each pair on the verdict, and on the error type."""
        busiest = busiest_pairs(self._verdicts, PAIRS_SHOWN)
        on_types = {(pair.first, pair.second): pair for pair in self._pairs(self._types, busiest)}
        pairs = self._pairs(self._verdicts, busiest)
        return [(pair, on_types.get((pair.first, pair.second))) for pair in pairs]

    @property
    def may_have_more_pairs(self) -> bool:
        return len(self.busiest_pairs) == PAIRS_SHOWN

    @property
    def figures(self) -> list[tuple[str, str, str]]:
        """Each figure's name, and how it reads for the verdict and for the error type."""
        columns = map(_in_words, (self.verdict, self.error_type))
        names = ("Sentences compared", "Raw agreement", "Krippendorff's alpha", "Fleiss' kappa")
        return list(zip(names, *columns, strict=True))

    @property
    def flags_in_words(self) -> str:
        flags = self.flags
        if not flags.by_anyone:
            return "Nobody flagged a shared sentence."
        return (
            f"{flags.by_everyone:,} of {flags.by_anyone:,} flags shared by all who judged the "
            f"sentence. The chance that a second person shares a flag is {flags.shared:.0%}."
        )

    def as_dict(self) -> dict[str, Any]:
        flags = {
            "by_anyone": self.flags.by_anyone,
            "by_everyone": self.flags.by_everyone,
            **_plain({"specific_agreement": self.flags.shared}),
        }
        return {
            "annotators": self.people,
            **_agreement(self.verdict),
            "flags": flags,
            "pairs": list(map(_pair, self._pairs(self._verdicts))),
            "error_type": {
                **_agreement(self.error_type),
                "pairs": list(map(_pair, self._pairs(self._types))),
            },
        }

    def _pairs(self, ratings: Ratings, only: set[Names] | None = None) -> list[Pair]:
        return pairs_in(ratings, Verdict.NOT_BACKED, only) if self._is_named else []


def _in_words(agreement: Agreement) -> list[str]:
    undefined = f"undefined: {agreement.why_undefined.lower()}"
    return [
        f"{agreement.sentences:,}",
        f"{agreement.raw:.1%}" if agreement.sentences else agreement.why_undefined,
        *(
            undefined if each.value is None else f"{each:.3f}"
            for each in (agreement.alpha, agreement.fleiss)
        ),
    ]


def _agreement(agreement: Agreement) -> dict[str, Any]:
    estimates = {
        "raw_agreement": agreement.raw,
        "krippendorff_alpha": agreement.alpha,
        "fleiss_kappa": agreement.fleiss,
    }
    return {
        "sentences": agreement.sentences,
        **_plain(estimates),
        "undefined": agreement.why_undefined or None,
    }


def _pair(pair: Pair) -> dict[str, Any]:
    return {
        "annotators": [pair.first, pair.second],
        "sentences": pair.sentences,
        **_plain({"raw_agreement": pair.raw, "cohen_kappa": pair.cohen}),
        "undefined": pair.why_undefined or None,
        "flagged_by_either": pair.flagged_by_either,
        "flagged_by_both": pair.flagged_by_both,
    }


def _plain(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    """Each figure as a plain number under its name, with the intervals beside them."""
    intervals = {
        name: None if each.low is None else [each.low, each.high]
        for name, each in estimates.items()
    }
    return {name: each.value for name, each in estimates.items()} | {"intervals": intervals}
