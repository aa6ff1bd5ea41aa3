"""The answers that count for each sentence, and those that are known to be right."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet, Sum

from apps.campaigns.models import Assignment, ItemQuerySet, Ruling
from apps.campaigns.outcomes import Outcome, Vote
from apps.corpus.models import Decision, Placement, Sentence
from apps.review.models import Judgment
from faithreview.engine.assessment.votes import Votes


@dataclass(slots=True)
class SentenceVotes(Outcome):
    item: int
    position: int
    sentence: int
    serial: int
    #: The checker's verdict, or "".
    verdict: str

    def as_votes(self, names: Mapping[int, str]) -> Votes:
        """Those who saw no claim gave no verdict, and so are in no figure."""
        given = {names[who]: v for who, v in self.votes.items() if v.value != Decision.NO_CLAIM}
        return Votes(
            self.item,
            {name: vote.value for name, vote in given.items()},
            {name: vote.error_type for name, vote in given.items() if vote.error_type},
        )


def votes_on(items: ItemQuerySet) -> list[SentenceVotes]:
    """The votes on each sentence of the work among `items`. For figures, see `tables`."""
    items = items.work()
    votes = _votes_in(Assignment.objects.counted_on(items))
    rulings = Ruling.objects.filter(item__in=items).select_related("made_by")
    ruled = {(each.item_id, each.sentence_id): each for each in rulings}
    rows = sentences_in(items, "sentence", "sentence__serial", "sentence__verdict")
    return [
        SentenceVotes(votes.get((item, pk), {}), ruled.get((item, pk)), item, position, pk, *rest)
        for item, position, pk, *rest in rows.order_by("revision__campaign_items__pk", "position")
    ]


def sentences_in(items: ItemQuerySet, *fields: str) -> QuerySet[Placement, Any]:
    """For each sentence of the items: the item's id, its position, and these fields."""
    placed = Placement.objects.filter(revision__campaign_items__in=items).order_by()
    return placed.values_list("revision__campaign_items", "position", *fields)


def copy_answers(assignment: Assignment) -> None:
    """Call it whenever the answers that count in a submitted assignment may have changed."""
    own = Assignment.objects.filter(pk=assignment.pk)
    votes, item = _votes_in(own), assignment.item_id
    sentences = Placement.objects.filter(revision=assignment.review.revision_id)
    answers = (
        votes[item, pk][assignment.participant_id].word
        for pk in sentences.values_list("sentence", flat=True)
    )
    in_time = assignment.review.judgments.filter(is_afterthought=False)
    own.update(answers=" ".join(answers), **in_time.aggregate(active_ms=Sum("active_ms")))


def _votes_in(assignments: QuerySet[Assignment]) -> dict[tuple[int, int], dict[int, Vote]]:
    """By item and sentence, each participant's last answer that was no afterthought."""
    made = Judgment.objects.filter(review__assignment__in=assignments, is_afterthought=False)
    rows = made.order_by("pk").values_list(
        *("review__assignment__item", "sentence", "review__assignment__participant"),
        *("value", "error_type", "pk"),
    )
    votes: dict[tuple[int, int], dict[int, Vote]] = defaultdict(dict)
    for item, sentence, participant, *vote in rows:
        votes[item, sentence][participant] = Vote(*vote)
    return votes


def known_answers(revision_ids: Iterable[int]) -> dict[int, str]:
    """By sentence: the latest ruling in any campaign, else the label that it was imported with."""
    sentences = Sentence.objects.filter(placements__revision__in=revision_ids)
    labels = sentences.exclude(label=None).values_list("pk", "label")
    rulings = Ruling.objects.filter(sentence__in=sentences).order_by("made_at")
    imported = {pk: Decision.BACKED if label else Decision.NOT_BACKED for pk, label in labels}
    return {**imported, **dict(rulings.values_list("sentence", "value"))}
