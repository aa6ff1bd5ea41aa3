"""The tables that can be exported. docs/exports.md describes their columns."""

from apps.exchange.tables.base import REVISIONS, Table
from apps.exchange.tables.campaign_omissions import OmissionAnswers
from apps.exchange.tables.campaigns import Answers, CampaignTable, Labels
from apps.exchange.tables.judgments import Judgments
from apps.exchange.tables.omissions import Omissions
from apps.exchange.tables.scores import Chunks, Scores, Traces
from apps.exchange.tables.summaries import Summaries
from apps.exchange.tables.verdicts import Verdicts

__all__ = ["CAMPAIGN_TABLES", "REVISIONS", "TABLES", "Table"]

#: In both, the first is the default.
TABLES: dict[str, type[Table]] = {
    "verdicts": Verdicts,
    "summaries": Summaries,
    "judgments": Judgments,
    "omissions": Omissions,
    "scores": Scores,
    "traces": Traces,
    "chunks": Chunks,
}
CAMPAIGN_TABLES: dict[str, type[CampaignTable]] = {
    "labels": Labels,
    "judgments": Answers,
    "omissions": OmissionAnswers,
}
