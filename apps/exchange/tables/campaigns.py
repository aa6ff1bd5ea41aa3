"""What a campaign's people said, and the final labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from apps.campaigns.findings import Findings, names_in
from apps.campaigns.models import Assignment, Campaign, Use
from apps.campaigns.votes import SentenceVotes, votes_on
from apps.corpus.models import Decision, Placement, Revision
from apps.exchange.tables.base import STRUCTURES, Record, Table, texts_of
from apps.exchange.tables.judgments import JUDGMENT_FIELDS, place_of, said_in
from apps.review.models import Judgment, Mode

_AS_LABEL: dict[str, int] = {Decision.BACKED: 1, Decision.NOT_BACKED: 0}


@dataclass(frozen=True, kw_only=True)
class CampaignTable(Table):
    campaign: Campaign
    with_emails: bool = False

    def revisions_of(self, summary_ids: list[int]) -> QuerySet[Revision]:
        items = self.campaign.items.filter(summary__in=summary_ids).exclude(use=Use.PRACTICE)
        # As a list. Before it has analysed new rows, PostgreSQL takes minutes over deep subqueries.
        return Revision.objects.filter(pk__in=list(items.values_list("revision", flat=True)))

    @cached_property
    def names(self) -> dict[int, str]:
        return names_in(self.campaign, with_emails=self.with_emails)


class Answers(CampaignTable):
    label = "Judgments: a row for each person and sentence"
    fields = ("annotator", "status", *JUDGMENT_FIELDS, "unsure", "later_judgment", "skip_reason")
    passages = frozenset({"spans", "quotes"})

    def records_of(self, revisions: QuerySet[Revision]) -> Iterator[Record]:
        assignments = Assignment.objects.filter(
            item__campaign=self.campaign, item__revision__in=revisions
        )
        chains: dict[tuple[int, int], list[Judgment]] = defaultdict(list)
        for made in Judgment.objects.filter(review__assignment__in=assignments).order_by("pk"):
            chains[made.review_id, made.sentence_id].append(made)
        placements = _placements_by_revision(revisions)
        related = assignments.select_related("participant", "slot", "item")
        related = related.prefetch_related("item__summary")
        for each in related.order_by("item__summary", "participant__number"):
            shared = self.about(each.item.summary) | {
                "annotator": self.names.get(each.participant_id),
                "status": each.status,
                "skip_reason": each.skip_reason or None,
            }
            answered = [
                shared | _answer(chain, placement) | mode_of(each)
                for placement in placements[each.item.revision_id]
                if (chain := chains[each.review_id, placement.sentence_id])
            ]
            yield from answered or [shared] * bool(each.skip_reason)


class Labels(CampaignTable):
    label = "Final labels: a row for each sentence, with its texts"
    fields = (
        *("revision", "position", "sentence", "start", "end", "label", "final_verdict"),
        *("error_type", "decided_by", "note", "votes", "error_types", "verdict"),
        *("stratum", "weight", "summary_label", "summary", "source", "reference"),
        *STRUCTURES,
    )

    def records_of(self, revisions: QuerySet[Revision]) -> Iterator[Record]:
        ids = list(revisions.values_list("pk", flat=True))
        items = self.campaign.items.work().filter(revision__in=ids)
        sentences: dict[int, list[SentenceVotes]] = defaultdict(list)
        for voted in votes_on(items):
            sentences[voted.item].append(voted)
        placements = _placements_by_revision(revisions)
        related = items.select_related("summary", "revision__source", "revision__reference")
        for item in related.order_by("summary"):
            shared = self.about(item.summary) | texts_of(item.revision)
            shared |= {
                "stratum": item.stratum or None,
                "weight": self._weights.get(item.pk) if self.campaign.is_stratified else 1,
                "summary_label": _label_of_whole(sentences[item.pk]),
            }
            for voted, placement in zip(
                sentences[item.pk], placements[item.revision_id], strict=False
            ):
                yield shared | place_of(placement) | self._outcome(voted)

    def _outcome(self, voted: SentenceVotes) -> Record:
        votes = voted.as_votes(self.names)
        return {
            "label": _AS_LABEL.get(voted.label),
            "final_verdict": voted.label or None,
            "error_type": voted.error_type or None,
            "decided_by": voted.decided_by or None,
            "note": (voted.ruling and voted.ruling.note) or None,
            "votes": {name: _AS_LABEL[value] for name, value in sorted(votes.verdicts.items())},
            "error_types": dict(sorted(votes.error_types.items())),
            "verdict": voted.verdict or None,
        }

    @cached_property
    def _weights(self) -> dict[int, float]:
        return Findings(self.campaign).weights


def _placements_by_revision(revisions: QuerySet[Revision]) -> dict[int, list[Placement]]:
    placements = defaultdict(list)
    # Joined, each of 2,000 sentences would bring its own copy of the summary's text.
    placed = Placement.objects.filter(revision__in=revisions).prefetch_related("revision")
    for each in placed.select_related("sentence"):
        placements[each.revision_id].append(each)
    return placements


def _answer(chain: Sequence[Judgment], placement: Placement) -> Record:
    """The answer that counts, with the time that it took and any later change of mind."""
    in_time = [each for each in chain if not each.is_afterthought]
    has_changed = chain[-1].value != in_time[-1].value
    return said_in(in_time[-1], placement) | {
        "unsure": in_time[-1].unsure,
        "active_seconds": sum(each.active_ms for each in in_time) / 1000,
        "later_judgment": chain[-1].value if has_changed else None,
    }


def mode_of(assignment: Assignment) -> Record:
    """Whoever had seen the summary elsewhere judged as an editor does, whatever was intended."""
    return {"mode": Mode.FULL.value} if assignment.seen_before else {}


def _label_of_whole(sentences: Sequence[SentenceVotes]) -> int | None:
    labels = {voted.label for voted in sentences}
    if Decision.NOT_BACKED in labels:
        return 0
    return 1 if Decision.BACKED in labels and "" not in labels else None
