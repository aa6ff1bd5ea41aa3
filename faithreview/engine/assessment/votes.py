"""People's votes on sentences, and the report on how far they agree."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from faithreview.engine.checker.findings import Verdict
from faithreview.engine.stats.agreement import Agreement, Flags, Pair, Unit, pairs_in
from faithreview.engine.stats.bootstrap import Estimate


@dataclass(frozen=True, slots=True)
class Votes:
    """The verdicts on one sentence by person, and the error types of those who gave one."""

    summary: Hashable
    verdicts: dict[str, str] = field(default_factory=dict)
    error_types: dict[str, str] = field(default_factory=dict)
    #: False when the names are only places in a list, so that no two people can be compared.
    is_named: bool = True


@dataclass(frozen=True, slots=True)
class Report:
    people: int
    verdict: Agreement
    flags: Flags
    pairs: list[Pair]
    #: Among people who found the same sentence not backed.
    error_type: Agreement
    error_type_pairs: list[Pair]

    @classmethod
    def of(cls, votes: Iterable[Votes]) -> Self:
        every = list(votes)
        verdicts = [Unit(each.summary, each.verdicts) for each in every]
        types = [Unit(each.summary, each.error_types) for each in every]
        is_named = all(each.is_named for each in every)
        return cls(
            people=len({person for each in every for person in each.verdicts}),
            verdict=Agreement.of(verdicts),
            flags=Flags.of(verdicts, Verdict.NOT_BACKED),
            pairs=pairs_in(verdicts, Verdict.NOT_BACKED) if is_named else [],
            error_type=Agreement.of(types),
            error_type_pairs=pairs_in(types) if is_named else [],
        )

    @property
    def figures(self) -> list[tuple[str, str, str]]:
        """Each figure's name, and how it reads for the verdict and for the error type."""
        columns = map(_in_words, (self.verdict, self.error_type))
        names = ("Sentences compared", "Raw agreement", "Krippendorff's alpha", "Fleiss' kappa")
        return list(zip(names, *columns, strict=True))

    @property
    def pairs_with_types(self) -> list[tuple[Pair, Pair | None]]:
        on_types = {(pair.first, pair.second): pair for pair in self.error_type_pairs}
        return [(pair, on_types.get((pair.first, pair.second))) for pair in self.pairs]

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
            "pairs": list(map(_pair, self.pairs)),
            "error_type": {
                **_agreement(self.error_type),
                "pairs": list(map(_pair, self.error_type_pairs)),
            },
        }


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
