"""The data card: what a reader of the exported labels needs to know of how they were made."""

from collections import Counter

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils import timezone

from apps.campaigns.access import count_to_judge
from apps.campaigns.deletions import Loss
from apps.campaigns.findings import Findings
from apps.campaigns.models import Assignment, Campaign, ParticipantStatus, Progress, Use
from apps.campaigns.omissions.findings import OmissionFindings
from apps.campaigns.progress import Completion
from apps.campaigns.quality import records_of
from apps.corpus.filters import SummaryFilter


def data_card(campaign: Campaign) -> str:
    """In Markdown, and with pseudonyms only."""
    assignments = Assignment.objects.living().filter(participant__campaign=campaign)
    counted = assignments.filter(progress=Progress.SUBMITTED, slot__isnull=False)
    drawn = Counter(campaign.items.work().living().values_list("stratum", flat=True))
    context = {
        "campaign": campaign,
        "today": timezone.localdate(),
        "filter": SummaryFilter(campaign.project, QueryDict(campaign.filter)).in_words,
        "strata": [(name, drawn[name], size) for name, size in sorted(campaign.population.items())],
        "population": sum(campaign.population.values()),
        "completion": Completion.of(campaign),
        "statuses": sum((each.statuses for each in records_of(campaign)), Counter()),
        "seen_before": counted.filter(seen_before=True).count(),
        "maybe_seen_before": counted.filter(seen_before=None).count(),
        "gold": assignments.filter(use=Use.GOLD, progress=Progress.SUBMITTED, slot=None).count(),
        "exercises": Counter(
            assignments.filter(use=Use.PRACTICE).values_list("progress", flat=True)
        ),
        "loss": Loss.of(campaign),
        "excluded": campaign.participants.filter(status=ParticipantStatus.EXCLUDED).count(),
        "findings": Findings(campaign),
        "omissions": OmissionFindings(campaign),
        "concealed": count_to_judge(campaign),
    }
    return render_to_string("campaigns/card.md", context)
