"""The points that a revision leaves out: the checker's suggestions, under what people decided.

The screen, the diff, the proof, the API and the export all read these.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

from django.db.models import Prefetch, QuerySet

from apps.corpus.models import Revision, Sentence
from apps.review.carrying import found_in
from apps.review.chains import Passage
from apps.review.models import Omission, OmissionAction, OmissionDecision
from apps.scoring.models import Comparison


class Status(StrEnum):
    #: A person says that it matters. It holds up sign-off.
    OPEN = "open"
    SUGGESTED = "suggested"
    ADDED = "added"
    WAIVED = "waived"
    DISMISSED = "dismissed"


_STATUS_AFTER: Mapping[str, Status] = {
    OmissionAction.MARK: Status.OPEN,
    OmissionAction.WAIVE: Status.WAIVED,
    OmissionAction.DISMISS: Status.DISMISSED,
}


@dataclass(frozen=True)
class Point:
    against: str
    passage: Passage
    wording: str
    #: From 0 to 1, where the checker suggested it.
    importance: float | None = None
    #: None until a person acts on it.
    omission: Omission | None = None
    #: False once the source has been replaced by one without these words.
    is_placed: bool = True
    #: The marks, dismissals and waivers that were not taken back, oldest first.
    in_force: tuple[OmissionDecision, ...] = ()
    #: The addition whose words are in the revision, and those words as they now stand.
    addition: OmissionDecision | None = None
    sentences: tuple[Sentence, ...] = ()

    @classmethod
    def of(cls, omission: Omission, revision: Revision, placed: list[int]) -> Self:
        """`placed` has the ids of the revision's sentences, in order."""
        in_force: list[OmissionDecision] = []
        addition, sentences = None, list[Sentence]()
        for decision in omission.decisions.all():
            if decision.action == OmissionAction.UNDO:
                in_force.pop()
            elif decision.action != OmissionAction.ADD:
                in_force.append(decision)
            elif present := [each for each in decision.sentences.all() if each.pk in placed]:
                addition, sentences = decision, sorted(present, key=lambda s: placed.index(s.pk))
        passage = _passage_in(revision, omission)
        return cls(
            omission.against,
            passage or omission.passage,
            omission.wording,
            omission=omission,
            is_placed=passage is not None,
            in_force=tuple(in_force),
            addition=addition,
            sentences=tuple(sentences),
        )

    @property
    def status(self) -> Status:
        if self.addition:
            return Status.ADDED
        return _STATUS_AFTER[self.last.action] if self.last else Status.SUGGESTED

    @property
    def is_left_out(self) -> bool:
        """Whether it still calls for an editor's attention."""
        return self.status in (Status.OPEN, Status.SUGGESTED)

    @property
    def last(self) -> OmissionDecision | None:
        return self.in_force[-1] if self.in_force else None

    @property
    def mark(self) -> OmissionDecision | None:
        marks = (each for each in reversed(self.in_force) if each.action == OmissionAction.MARK)
        return next(marks, None)

    @property
    def waiver(self) -> OmissionDecision | None:
        return self.last if self.status is Status.WAIVED else None

    @property
    def dismissal(self) -> OmissionDecision | None:
        return self.last if self.status is Status.DISMISSED else None

    @property
    def added_text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def data(self) -> dict[str, Any]:
        """What the review screen's scripts need to know."""
        place = {"against": self.against} | {at: self.passage[at] for at in ("start", "end")}
        name = {"key": self.omission.key} if self.omission else place
        return {"name": name, "wording": self.wording}

    def covers(self, against: str, passage: Passage) -> bool:
        """Whether it has most of the passage. A new search may cut a point a little differently."""
        own = self.passage
        shared = min(own["end"], passage["end"]) - max(own["start"], passage["start"])
        is_same_text = self.is_placed and against == self.against
        return is_same_text and 2 * shared > passage["end"] - passage["start"]


def with_decisions(omissions: QuerySet[Omission]) -> QuerySet[Omission]:
    decisions = OmissionDecision.objects.select_related("author").prefetch_related("sentences")
    return omissions.prefetch_related(Prefetch("decisions", decisions)).order_by("pk")


def decided(revision: Revision, omissions: Iterable[Omission] | None = None) -> list[Point]:
    """The points on which a person's word stands. Given `omissions` come `with_decisions`."""
    if omissions is None:
        omissions = with_decisions(Omission.objects.filter(summary=revision.summary_id))
    if not (omissions := list(omissions)):
        return []
    placed = list(revision.placements.values_list("sentence", flat=True))
    points = (Point.of(omission, revision, placed) for omission in omissions)
    return [point for point in points if point.status is not Status.SUGGESTED]


def with_suggestions(points: list[Point], comparison: Comparison | None) -> list[Point]:
    """Add those that nobody has decided on. Open points come first, and then the most important."""
    if comparison:
        points = points + [
            Point(comparison.against, **suggestion)
            for suggestion in comparison.suggestions
            if not any(each.covers(comparison.against, suggestion["passage"]) for each in points)
        ]
    return sorted(points, key=lambda point: list(Status).index(point.status))


def _passage_in(revision: Revision, omission: Omission) -> Passage | None:
    if getattr(revision, f"{omission.against}_id") == omission.source_id:
        passage: Passage = omission.passage
        return passage
    other = getattr(revision, omission.against)
    found = other and found_in(other.document, omission.passage["text"])
    return asdict(found) if found else None
