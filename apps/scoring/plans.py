"""What a run would do, worked out before it starts."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.models import Project, User
from apps.corpus.models import Revision
from apps.scoring import measuring
from apps.scoring.ledger import ProjectLedger
from apps.scoring.models import Run
from apps.scoring.recipes import Recipe
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.llm.ledger import Budget, Usage
from faithreview.engine.metrics.base import Metric

_SAMPLE = 50
_RESENT_WITHIN = timedelta(minutes=10)


@dataclass(frozen=True)
class Step:
    """One metric of a plan."""

    recipe: Recipe
    #: How many of the summaries have the text that it compares with, and how many lack it.
    count: int
    lacking: int
    #: Why it cannot run.
    obstacle: str = ""
    metric: Metric | None = None
    estimate: Usage | None = None


@dataclass(frozen=True)
class Plan:
    project: Project
    name: str
    revisions: QuerySet[Revision]
    thresholds: dict[Recipe, float]
    budget: Budget

    @cached_property
    def steps(self) -> list[Step]:
        return [self._step(recipe) for recipe in self.thresholds]

    @property
    def estimate(self) -> Usage | None:
        estimates = [step.estimate for step in self.steps if step.estimate]
        return sum(estimates, Usage()) if estimates else None

    @property
    def destinations(self) -> set[str]:
        return {s.metric.llm.endpoint.destination for s in self.steps if s.metric and s.metric.llm}

    @property
    def obstacles(self) -> list[str]:
        found = [f"{step.recipe.metric}: {step.obstacle}" for step in self.steps if step.obstacle]
        if self.budget.dollars is not None and self.estimate and self.estimate.cost is None:
            found.append("This LLM's price is unknown, so give the budget in tokens.")
        return found

    def twin(self, by: User) -> Run | None:
        """The same run, if this person started it a moment ago on the same texts."""
        wanted = [(asdict(recipe), threshold) for recipe, threshold in self.thresholds.items()]
        since = timezone.now() - _RESENT_WITHIN
        for run in self.project.runs.filter(created_by=by, name=self.name, created_at__gt=since):
            if (
                run.budget == self.budget
                and list(run.series.values_list("asked_for", "threshold")) == wanted
                and run.revisions.count() == self.revisions.count()
                and not self.revisions.exclude(runs=run).exists()
            ):
                return run
        return None

    def _step(self, recipe: Recipe) -> Step:
        from faithreview.engine.models import hub

        usable = self.revisions.exclude(**{recipe.against: None})
        count = usable.count()
        lacking = self.revisions.count() - count
        if not count:
            return Step(recipe, count, lacking, f"None of these summaries has a {recipe.against}.")
        try:
            metric = recipe.build(ProjectLedger(self.project))
            for name in metric.local_models:
                hub.require(name)
        except ModelUnavailableError as error:
            return Step(recipe, count, lacking, str(error))
        return Step(
            recipe, count, lacking, metric=metric, estimate=_estimate(metric, usable, count)
        )


def _estimate(metric: Metric, revisions: QuerySet[Revision], count: int) -> Usage | None:
    """Scale up from a sample. Fingerprints are hashes, so their order is a fair shuffle."""
    if not metric.llm:
        return None
    ids = list(revisions.order_by("summary__fingerprint").values_list("pk", flat=True)[:_SAMPLE])
    sample = metric.estimate(
        [measuring.case_of(r, metric.against) for r in measuring.with_texts(ids)]
    )
    scale = count / len(ids)
    cost = None if sample.cost is None else sample.cost * scale
    return Usage(round(sample.tokens_in * scale), round(sample.tokens_out * scale), cost)
