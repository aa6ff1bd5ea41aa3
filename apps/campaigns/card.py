"""The data card: what a reader of the exported labels needs to know of how they were made."""

from collections import Counter

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils import timezone

from apps.campaigns.access import count_owed
from apps.campaigns.findings import Findings
from apps.campaigns.models import Assignment, Campaign, Standing
from apps.campaigns.progress import Completion
from apps.corpus.filters import SummaryFilter


def data_card(campaign: Campaign) -> str:
    """In Markdown, and with pseudonyms only."""
    assignments = Assignment.objects.filter(participant__campaign=campaign)
    drawn = Counter(campaign.items.work().values_list("stratum", flat=True))
    context = {
        "campaign": campaign,
        "today": timezone.localdate(),
        "filter": SummaryFilter(campaign.project, QueryDict(campaign.filter)).in_words,
        "strata": [(name, drawn[name], size) for name, size in sorted(campaign.population.items())],
        "population": sum(campaign.population.values()),
        "completion": Completion.of(campaign),
        "statuses": Counter(a.status for a in assignments.select_related("participant", "slot")),
        "excluded": campaign.participants.filter(standing=Standing.EXCLUDED).count(),
        "findings": Findings(campaign),
        "concealed": count_owed(campaign),
    }
    return render_to_string("campaigns/card.md", context)
