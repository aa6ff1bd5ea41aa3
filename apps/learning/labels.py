"""Reads what a project's people have said of its sentences, as labels to learn from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from apps.accounts.models import Project
from apps.campaigns.models import CampaignState, Item
from apps.corpus.access import all_summaries_of
from apps.corpus.models import Decision, Placement, Sentence
from apps.review.models import Judgment
from faithreview.engine.results import Status
from faithreview.engine.training.samples import Label, Sample, Stratum


@dataclass(frozen=True, slots=True)
class _Row:
    pk: int
    summary: int
    first_id: int
    source: str
    is_current: bool
    is_signed_off: bool
    verdict: str
    judgment: str
    campaign_label: str
    # These describe the editor's judgment that counts.
    seen_verdict: str | None
    unsure: bool | None

    @property
    def value(self) -> str:
        """Whoever signs a summary off accepts the sentences in it that the checker passed."""
        accepted = self.verdict if self.is_signed_off and self.is_current else ""
        return self.judgment or self.campaign_label or accepted

    def stratum(self, *, is_read_through: bool) -> Stratum:
        if ((self.judgment and self.seen_verdict) or self.verdict) == Decision.NOT_BACKED:
            return Stratum.FLAGGED
        is_picked = self.judgment and not (is_read_through or self.campaign_label)
        return Stratum.PICKED if is_picked else Stratum.PASSED


def sample_of(project: Project) -> Sample:
    labels: list[Label] = []
    unlabelled: Counter[Stratum] = Counter()
    for _, of_summary in groupby(_rows(project), attrgetter("summary")):
        rows = list(of_summary)
        is_read_through = all(row.value for row in rows if row.is_current)
        # An edit has a sentence checked again as a copy. The last that has a label stands for all.
        by_label = sorted(rows, key=lambda row: (bool(row.value), row.pk))
        for row in {(row.first_id, row.source): row for row in by_label}.values():
            stratum = row.stratum(is_read_through=is_read_through)
            if not row.value:
                unlabelled[stratum] += 1
            elif row.value != Decision.NO_CLAIM and not (row.judgment and row.unsure):
                labels.append(Label(row.pk, row.source, row.value == Decision.BACKED, stratum))
    return Sample.of(labels, unlabelled)


def _rows(project: Project) -> Iterator[_Row]:
    # A checker that had learnt the desk's answers would show them to those who have yet to judge.
    items = Item.objects.filter(campaign__project=project)
    undecided = items.exclude(campaign__state=CampaignState.CLOSED).values("summary")
    summaries = all_summaries_of(project).exclude(pk__in=undecided)

    placed = Placement.objects.filter(sentence=OuterRef("pk"))
    source = Coalesce("revision__source__sha256", "revision__reference__sha256")
    made = Judgment.objects.at_desk().filter(sentence=OuterRef("pk"), author=OuterRef("judged_by"))
    deciding = made.order_by("-pk")
    rows = (
        Sentence.objects.filter(summary__in=summaries, status=Status.CHECKED)
        .annotate(is_current=Exists(placed.current()))
        .exclude(is_current=False, judgment="", campaign_label="")
        .order_by("summary")
        .values(
            *("pk", "summary", "is_current", "verdict", "judgment", "campaign_label"),
            first_id=Coalesce("copy_of", "pk"),
            source=Subquery(placed.values(hash=source)[:1]),
            is_signed_off=Q(summary__signed_off_at__isnull=False),
            seen_verdict=Subquery(deciding.values("seen_verdict")[:1]),
            unsure=Subquery(deciding.values("unsure")[:1]),
        )
    )
    return (_Row(**row) for row in rows.iterator())
