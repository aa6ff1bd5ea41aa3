from apps.scoring.models.checkers import Against, CheckerChoice, Configuration, SelfTest
from apps.scoring.models.results import Comparison, Grade, Score, Trace, Verdict
from apps.scoring.models.runs import Run, RunMetric, StopCause
from apps.scoring.models.spending import (
    LlmReply,
    ProjectBudget,
    Reservation,
    ReservationQuerySet,
    start_of_month,
)

__all__ = [
    "Against",
    "CheckerChoice",
    "Comparison",
    "Configuration",
    "Grade",
    "LlmReply",
    "ProjectBudget",
    "Reservation",
    "ReservationQuerySet",
    "Run",
    "RunMetric",
    "Score",
    "SelfTest",
    "StopCause",
    "Trace",
    "Verdict",
    "start_of_month",
]
