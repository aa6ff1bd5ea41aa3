"""The final label that follows from the votes on a sentence, and from a ruling."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from apps.campaigns.models import Ruling
from apps.corpus.models import Decision
from faithreview.engine.checker.findings import ErrorType

# An enumeration's member is slow to look up, and an export reads this for every sentence.
_NOT_BACKED = Decision.NOT_BACKED.value


class Vote(NamedTuple):
    value: str
    error_type: str = ""
    #: The id of the judgment, where that was read.
    judgment: int = 0

    @property
    def word(self) -> str:
        """How an assignment stores it. An error type implies "not backed"."""
        return self.error_type or self.value


class Dispute(IntEnum):
    """In the order in which they are adjudicated."""

    TIE = 1
    VERDICT = 2
    ERROR_TYPE = 3


@dataclass(slots=True)
class Outcome:
    #: By participant.
    votes: Mapping[int, Vote]
    ruling: Ruling | None
    #: The adjudicator's word, else the majority's. A tie has none.
    label: str = field(init=False)
    is_fault: bool = field(init=False)
    error_type: str = field(init=False, default="")

    def __post_init__(self) -> None:
        ruling = self.ruling
        self.label = ruling.value if ruling else _winner([v.value for v in self.votes.values()])
        self.is_fault = self.label == _NOT_BACKED
        if self.is_fault:
            self.error_type = (ruling and ruling.error_type) or _winner(self._error_types)

    @property
    def decided_by(self) -> str:
        if self.ruling:
            return "adjudicator"
        if not self.label:
            return ""
        return "majority" if len(self.votes) > 1 else "single_vote"

    @property
    def lacks_error_type(self) -> bool:
        """Whether people named error types, and neither they nor a ruling chose among them."""
        return self.is_fault and bool(self._error_types) and not self.error_type

    @property
    def is_settled(self) -> bool:
        return self.ruling is not None and not self.lacks_error_type

    @property
    def dispute(self) -> Dispute | None:
        values = [vote.value for vote in self.votes.values()]
        if len(set(values)) > 1:
            return Dispute.VERDICT if _winner(values) else Dispute.TIE
        return Dispute.ERROR_TYPE if len(set(self._error_types)) > 1 else None

    @property
    def split_in_words(self) -> str:
        """Such as "2 backed, 1 not backed"."""
        values = [vote.value.replace("_", " ") for vote in self.votes.values()]
        types = [ErrorType(each).label for each in self._error_types]
        counts = Counter(types if self.dispute is Dispute.ERROR_TYPE else values)
        return ", ".join(f"{count} {answer}" for answer, count in counts.most_common())

    @property
    def _error_types(self) -> list[str]:
        return [vote.error_type for vote in self.votes.values() if vote.error_type]


def _winner(answers: list[str]) -> str:
    """The most frequent answer, or "" where two are level."""
    if answers and answers.count(answers[0]) * 2 > len(answers):
        return answers[0]
    first, second, *_ = [*Counter(answers).most_common(2), ("", 0), ("", 0)]
    return first[0] if first[1] > second[1] else ""
