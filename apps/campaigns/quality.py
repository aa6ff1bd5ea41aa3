"""How each participant is doing: on gold, in pace, and beside the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

import numpy as np
from django.db.models import F

from apps.campaigns.models import (
    Assignment,
    Campaign,
    Item,
    Participant,
    ParticipantStatus,
    Progress,
    Ruling,
    Use,
    status_of,
)
from apps.campaigns.tables import VOTES, VoteTable, votes_of
from apps.campaigns.votes import known_answers, sentences_in
from apps.corpus.models import Decision
from faithreview.engine.stats.bootstrap import numbered, sums_by
from faithreview.engine.stats.ratings import coded


@dataclass
class Tally:
    hits: int = 0
    of: int = 0

    def __bool__(self) -> bool:
        return self.of > 0

    def add(self, hit: bool) -> None:
        self.hits, self.of = self.hits + hit, self.of + 1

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


class _Given(NamedTuple):
    """An assignment."""

    item: int
    participant: int
    answers: str
    active_ms: int
    use: str
    progress: str
    slot: int | None


def records_of(campaign: Campaign) -> list[Record]:
    """Those who are excluded are measured too, so that the lead can think again."""
    assignments = Assignment.objects.filter(item__in=campaign.living_items)
    rows = assignments.values_list(*_Given._fields)
    by_kind: dict[tuple[str, str], list[_Given]] = defaultdict(list)
    for each in map(_Given._make, rows):
        by_kind[each.use, each.progress].append(each)
    # Read last, so that nobody who has an assignment is missing.
    records = {each.pk: Record(each) for each in campaign.participants.select_related("user")}
    _count_statuses(records, by_kind)
    work, on_gold, practice = (
        by_kind[use, Progress.SUBMITTED] for use in (Use.WORK, Use.GOLD, Use.PRACTICE)
    )
    aided = set(assignments.filter(seen_before=True).values_list("item", "participant"))
    for given, answer, truth in _beside_truth([each for each in on_gold if each[:2] not in aided]):
        records[given.participant].gold.add(answer, truth)
    for given, answer, truth in _beside_truth(practice):
        records[given.participant].practice.add(answer, truth)
    _mark_adjudicated(records, campaign, [each for each in work if each[:2] not in aided])
    _compare(records, work + [each for each in on_gold if each.slot])
    for each in work + on_gold:
        if each.active_ms:
            sentences = each.answers.count(" ") + 1
            records[each.participant].paces.append(each.active_ms / sentences / 1000)
    return list(records.values())


def _count_statuses(
    records: dict[int, Record], by_kind: dict[tuple[str, str], list[_Given]]
) -> None:
    for (use, progress), given in by_kind.items():
        for (who, has_slot), count in Counter((g.participant, bool(g.slot)) for g in given).items():
            record = records[who]
            status = status_of(record.participant, use, progress, has_slot=has_slot)
            record.statuses[status] += count
            if (use, progress) == (Use.PRACTICE, Progress.SKIPPED):
                record.skipped_exercises += count


def _beside_truth(submitted: list[_Given]) -> Iterator[tuple[_Given, str, str]]:
    items = Item.objects.filter(pk__in={each.item for each in submitted})
    known = known_answers(items.values_list("revision", flat=True))
    truths = {(item, at): known.get(pk) for item, at, pk in sentences_in(items, "sentence")}
    for each in submitted:
        for at, vote in enumerate(votes_of(each.answers)):
            if truth := truths.get((each.item, at)):
                yield each, vote.value, truth


def _mark_adjudicated(records: dict[int, Record], campaign: Campaign, work: list[_Given]) -> None:
    """Whoever causes every disagreement has judged all that is adjudicated, so gets no gold."""
    rulings = defaultdict(list)
    placed = Ruling.objects.filter(
        item__campaign=campaign, sentence__placements__revision=F("item__revision")
    )
    for item, position, value, made_by in placed.values_list(
        "item", "sentence__placements__position", "value", "made_by"
    ):
        rulings[item].append((position, value, made_by))
    for each in work:
        for position, value, made_by in rulings.get(each.item, ()):
            record = records[each.participant]
            if record.participant.user_id != made_by:
                record.gold.add(votes_of(each.answers)[position].value, value)


def _compare(records: dict[int, Record], submitted: list[_Given]) -> None:
    votes = VoteTable(each[:3] for each in submitted)
    excluded = [
        pk for pk, r in records.items() if r.participant.status == ParticipantStatus.EXCLUDED
    ]
    counts = ~np.isin(votes.participant, excluded)
    values, kinds = coded([vote.value for vote in VOTES])
    sentence = numbered(votes.sentence)
    answer = sentence * len(kinds) + values[votes.vote]
    # For each answer: how many of the others, whose answers count, gave the same one, and any.
    table = np.column_stack([np.bincount(by, counts)[by] - counts for by in (answer, sentence)])
    people = np.unique(votes.participant).tolist()
    for who, (hits, of) in zip(people, sums_by(votes.participant, table).tolist(), strict=True):
        records[who].agreement = Tally(int(hits), int(of))
