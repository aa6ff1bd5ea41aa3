"""The answers that count for each sentence, and the final label that follows from them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from django.db.models import QuerySet

from apps.campaigns.models import Assignment, ItemQuerySet, Ruling
from apps.corpus.models import Decision, Placement
from apps.review.models import Judgment
from faithreview.engine.assessment.votes import Votes
from faithreview.engine.checker.findings import ErrorType

# An enumeration's member is slow to look up, and these are read for every vote.
_NOT_BACKED, _NO_CLAIM = Decision.NOT_BACKED.value, Decision.NO_CLAIM.value


class Vote(NamedTuple):
    judgment: int
    value: str
    error_type: str


class Dispute(IntEnum):
    """In the order in which they are adjudicated."""

    TIE = 1
    VERDICT = 2
    ERROR_TYPE = 3


@dataclass(slots=True)
class SentenceVotes:
    item: int
    sentence: int
    serial: int
    #: The checker's verdict, or "".
    verdict: str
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

    def as_votes(self, names: Mapping[int, str]) -> Votes:
        """Those who saw no claim gave no verdict, and so are in no figure."""
        verdicts, error_types = {}, {}
        for who, (_, value, error_type) in self.votes.items():
            if value != _NO_CLAIM:
                verdicts[names[who]] = value
                if error_type:
                    error_types[names[who]] = error_type
        return Votes(self.item, verdicts, error_types)

    @property
    def _error_types(self) -> list[str]:
        return [vote.error_type for vote in self.votes.values() if vote.error_type]


def votes_on(items: ItemQuerySet) -> list[SentenceVotes]:
    """The votes on each sentence of the work among `items`, in a fixed number of queries."""
    items = items.work()
    votes = votes_in(Assignment.objects.counted_on(items))
    rulings = Ruling.objects.filter(item__in=items).select_related("made_by")
    ruled = {(each.item_id, each.sentence_id): each for each in rulings}
    sentences = (
        Placement.objects.filter(revision__campaign_items__in=items)
        .values_list(
            "revision__campaign_items", "sentence", "sentence__serial", "sentence__verdict"
        )
        .order_by("revision__campaign_items__pk", "position")
    )
    return [SentenceVotes(*row, votes.get(row[:2], {}), ruled.get(row[:2])) for row in sentences]


def votes_in(assignments: QuerySet[Assignment]) -> dict[tuple[int, int], dict[int, Vote]]:
    """By item and sentence, each participant's last answer that was no afterthought."""
    made = Judgment.objects.filter(review__assignment__in=assignments, is_afterthought=False)
    rows = made.order_by("pk").values_list(
        *("review__assignment__item", "sentence", "review__assignment__participant"),
        *("pk", "value", "error_type"),
    )
    votes: dict[tuple[int, int], dict[int, Vote]] = defaultdict(dict)
    for item, sentence, participant, judgment, value, error_type in rows:
        votes[item, sentence][participant] = Vote(judgment, value, error_type)
    return votes


def _winner(answers: list[str]) -> str:
    """The most frequent answer, or "" where two are level."""
    if answers and answers.count(answers[0]) * 2 > len(answers):
        return answers[0]
    first, second, *_ = [*Counter(answers).most_common(2), ("", 0), ("", 0)]
    return first[0] if first[1] > second[1] else ""
