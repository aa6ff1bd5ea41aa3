"""The answers that count for each summary, and the passages that people marked in common."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import NamedTuple

from apps.campaigns.models import Assignment, Item, ItemQuerySet, OmissionAnswer
from apps.review.chains import Passage
from faithreview.engine.text.spans import Span


class Mark(NamedTuple):
    """A passage as one person marked it, with their note."""

    annotator: str
    passage: Passage


class Overlap(NamedTuple):
    """Words of the source that all of `marks` cover. Each mark is another person's."""

    start: int
    end: int
    marks: list[Mark]


class SharedPassage(NamedTuple):
    """An overlap with its words and their place."""

    passage: Passage
    marks: list[Mark]

    @property
    def marked_by(self) -> int:
        return len(self.marks)


@dataclass(frozen=True)
class OmissionVotes:
    #: The passages of each person whose answer counts. With none, they said nothing is missing.
    passages: Mapping[str, list[Passage]]

    @property
    def answered_by(self) -> int:
        return len(self.passages)

    @property
    def missing_for(self) -> int:
        """How many say that something is missing."""
        return sum(map(bool, self.passages.values()))

    @property
    def has_omission(self) -> bool | None:
        """What most people say. None for a tie."""
        margin = 2 * self.missing_for - self.answered_by
        return margin > 0 if margin else None

    @property
    def overlaps(self) -> list[Overlap]:
        """The passages, those that most people marked first.

        People seldom select the same words. If Ann marks a paragraph, Bob its first sentence and
        Cai its last, that is two passages with two people each, and not one with three.
        """
        marks = [Mark(name, each) for name, own in self.passages.items() for each in own]
        starts = {mark.passage["start"] for mark in marks}
        found = []
        for start in sorted(starts):
            here = [m for m in marks if m.passage["start"] <= start < m.passage["end"]]
            end = min(mark.passage["end"] for mark in here)
            # If another mark starts before any of these ends, they are counted with that one.
            if not any(start < other < end for other in starts):
                found.append(Overlap(start, end, here))
        return sorted(found, key=lambda overlap: -len(overlap.marks))

    def counts_for(self, annotator: str | None) -> dict[int, int]:
        """By the start of each of their passages, the most people who share words of it."""
        return {
            mark.passage["start"]: len(overlap.marks)
            for overlap in reversed(self.overlaps)
            for mark in overlap.marks
            if mark.annotator == annotator
        }

    def marked_in(self, item: Item) -> list[SharedPassage]:
        source = item.revision.context.document
        return [
            SharedPassage(asdict(source.cite(Span.of(source.text, start, end))), marks)
            for start, end, marks in self.overlaps
        ]


def omission_votes_on(items: ItemQuerySet, names: Mapping[int, str]) -> dict[int, OmissionVotes]:
    """By item, each counted annotator's last answer that was no afterthought."""
    counted = Assignment.objects.counted_on(items.work())
    rows = (
        OmissionAnswer.objects.filter(assignment__in=counted, is_afterthought=False)
        .order_by("assignment__item_id", "assignment__participant__number", "pk")
        .values_list("assignment__item", "assignment__participant", "passages")
    )
    found: dict[int, dict[str, list[Passage]]] = defaultdict(dict)
    for item, participant, passages in rows:
        # Someone may have joined and submitted since `names` was read.
        if participant in names:
            found[item][names[participant]] = passages
    return {item: OmissionVotes(passages) for item, passages in found.items()}
