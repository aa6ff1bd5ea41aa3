from apps.corpus.models.sentences import FAULTED, Decision, Placement, PlacementQuerySet, Sentence
from apps.corpus.models.summaries import (
    Batch,
    Origin,
    State,
    Summary,
    SummaryQuerySet,
    SummaryState,
)
from apps.corpus.models.texts import (
    UNCHECKED,
    Change,
    Revision,
    RevisionQuerySet,
    SearchEntry,
    Source,
)

__all__ = [
    "FAULTED",
    "UNCHECKED",
    "Batch",
    "Change",
    "Decision",
    "Origin",
    "Placement",
    "PlacementQuerySet",
    "Revision",
    "RevisionQuerySet",
    "SearchEntry",
    "Sentence",
    "Source",
    "State",
    "Summary",
    "SummaryQuerySet",
    "SummaryState",
]
