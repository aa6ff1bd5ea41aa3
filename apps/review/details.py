"""Lays out any metric's details, so that a new metric needs no template of its own."""

from dataclasses import dataclass
from typing import Any

from apps.scoring.models import Grade, Score
from faithreview.engine.metrics import METRICS


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Card:
    score: Score

    @property
    def threshold(self) -> float:
        return self.score.configuration.threshold

    @property
    def grade(self) -> Grade | None:
        return self.score.at(self.threshold)

    @property
    def description(self) -> str:
        return METRICS[self.score.configuration.metric].description

    @property
    def facts(self) -> list[tuple[str, str]]:
        details = self.score.details.items()
        return [
            (_label(name), _shown(value))
            for name, value in details
            if value != [] and not _is_table(value)
        ]

    @property
    def tables(self) -> list[Table]:
        return [
            Table(
                _label(name),
                list(map(_label, rows[0])),
                [list(map(_shown, r.values())) for r in rows],
            )
            for name, rows in self.score.details.items()
            if _is_table(rows)
        ]


def _is_table(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _shown(value: Any) -> str:
    match value:
        case None:
            return "not checked"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.2f}"
        case list():
            return " ".join(map(_shown, value))
        case {"text": text}:
            return f"“{text}”"
        case _:
            return str(value)
