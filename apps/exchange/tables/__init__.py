"""The tables that can be exported. docs/files.md describes their columns."""

from apps.exchange.tables.base import REVISIONS, Table
from apps.exchange.tables.scores import Chunks, Scores, Traces
from apps.exchange.tables.verdicts import Verdicts

__all__ = ["REVISIONS", "TABLES"]

TABLES: dict[str, type[Table]] = {
    "verdicts": Verdicts,
    "scores": Scores,
    "traces": Traces,
    "chunks": Chunks,
}
