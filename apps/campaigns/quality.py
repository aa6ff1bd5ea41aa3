"""How each participant is doing: on gold, in pace, and beside the others."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations
from statistics import median

from django.db.models import Count, Q, QuerySet, Sum

from apps.campaigns import gold
from apps.campaigns.models import (
    Assignment,
    Campaign,
    Participant,
    ParticipantStatus,
    Progress,
    Ruling,
    Use,
    status_of,
)
from apps.campaigns.votes import Vote, votes_in
from apps.corpus.models import Decision
from apps.review.models import Judgment


@dataclass
class Tally:
    hits: int = 0
    of: int = 0

    def __bool__(self) -> bool:
        return self.of > 0

    def add(self, hit: bool, times: int = 1) -> None:
        self.hits, self.of = self.hits + hit * times, self.of + times

    @property
    def rate(self) -> float | None:
        return self.hits / self.of if self.of else None


@dataclass
class Detection:
    """Answers beside the right ones. One share of both kinds would reward passing everything."""

    #: The faults that were flagged, and the sound sentences that were flagged.
    caught: Tally = field(default_factory=Tally)
    false_flags: Tally = field(default_factory=Tally)

    def add(self, answer: str, truth: str) -> None:
        tally = self.caught if truth == Decision.NOT_BACKED else self.false_flags
        tally.add(answer == Decision.NOT_BACKED)


@dataclass
class Record:
    participant: Participant
    #: Their assignments by status.
    statuses: Counter[str] = field(default_factory=Counter)
    #: On gold, and on their own work where someone else has since ruled on it.
    gold: Detection = field(default_factory=Detection)
    practice: Detection = field(default_factory=Detection)
    skipped_exercises: int = 0
    #: Their answers against each other person's to the same sentence.
    agreement: Tally = field(default_factory=Tally)
    #: Seconds a sentence, for each summary that they submitted.
    paces: list[float] = field(default_factory=list)

    @property
    def pace(self) -> float | None:
        return median(self.paces) if self.paces else None


def records_of(campaign: Campaign) -> list[Record]:
    """Those who are excluded are measured too, so that the lead can think again."""
    records = {each.pk: Record(each) for each in campaign.participants.select_related("user")}
    assignments = Assignment.objects.living().filter(participant__in=records)
    submitted = assignments.filter(progress=Progress.SUBMITTED)
    _count_statuses(records, assignments)
    unaided = submitted.exclude(seen_before=True)
    for who, vote, truth in _beside_truth(unaided.filter(use=Use.GOLD)):
        records[who].gold.add(vote.value, truth)
    for who, vote, truth in _beside_truth(submitted.filter(use=Use.PRACTICE)):
        records[who].practice.add(vote.value, truth)
    _mark_adjudicated(records, campaign, unaided.filter(use=Use.WORK))
    _compare(records, submitted.filter(Q(use=Use.WORK) | Q(slot__isnull=False)))
    _time(records, submitted.exclude(use=Use.PRACTICE))
    return list(records.values())


def _count_statuses(records: dict[int, Record], assignments: QuerySet[Assignment]) -> None:
    kinds = assignments.annotate(has_slot=Q(slot__isnull=False))
    counts = kinds.values_list("participant", "use", "progress", "has_slot").annotate(Count("pk"))
    for who, use, progress, has_slot, count in counts:
        record = records[who]
        record.statuses[status_of(record.participant, use, progress, has_slot=has_slot)] += count
        if (use, progress) == (Use.PRACTICE, Progress.SKIPPED):
            record.skipped_exercises += count


def _beside_truth(assignments: QuerySet[Assignment]) -> list[tuple[int, Vote, str]]:
    known = gold.known_answers(assignments.values_list("item__revision", flat=True))
    return [
        (who, vote, known[sentence])
        for (_, sentence), votes in votes_in(assignments).items()
        for who, vote in votes.items()
        if sentence in known
    ]


def _mark_adjudicated(
    records: dict[int, Record], campaign: Campaign, work: QuerySet[Assignment]
) -> None:
    """Whoever causes every disagreement has judged all that is adjudicated, so gets no gold."""
    rulings = Ruling.objects.filter(item__campaign=campaign)
    votes = votes_in(work.filter(item__in=rulings.values("item")))
    for ruling in rulings:
        for who, vote in votes.get((ruling.item_id, ruling.sentence_id), {}).items():
            if records[who].participant.user_id != ruling.made_by_id:
                records[who].gold.add(vote.value, ruling.value)


def _compare(records: dict[int, Record], assignments: QuerySet[Assignment]) -> None:
    meetings = Counter(
        (who, other, own.value == theirs.value)
        for votes in votes_in(assignments).values()
        for (who, own), (other, theirs) in permutations(votes.items(), 2)
    )
    for (who, other, agreed), times in meetings.items():
        if records[other].participant.status != ParticipantStatus.EXCLUDED:
            records[who].agreement.add(agreed, times)


def _time(records: dict[int, Record], assignments: QuerySet[Assignment]) -> None:
    spent = (
        Judgment.objects.filter(review__assignment__in=assignments, is_afterthought=False)
        .values_list("review__assignment__participant", "review")
        .annotate(ms=Sum("active_ms"), sentences=Count("pk", filter=Q(replaces=None)))
    )
    for who, _, milliseconds, sentences in spent.filter(ms__gt=0):
        records[who].paces.append(milliseconds / sentences / 1000)
