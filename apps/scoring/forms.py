from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.db.models import QuerySet

from apps.accounts.models import Project
from apps.core.forms import TextField
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import Revision
from apps.scoring.models import Against, CheckerChoice
from apps.scoring.plans import Plan
from apps.scoring.specs import MetricSpec
from faithreview.engine.checker.settings import DEFAULT_THRESHOLD
from faithreview.engine.llm import endpoints
from faithreview.engine.llm.budgets import Budget
from faithreview.engine.metrics import METRICS
from faithreview.engine.metrics.base import LlmUse
from faithreview.engine.metrics.diff import Diff
from faithreview.engine.metrics.fidelity import Fidelity
from faithreview.engine.text.languages import KNOWN

_LANGUAGES = [(each.code, each.name) for each in KNOWN]


def _llms() -> list[tuple[str, str]]:
    return [(each.name, f"{each.name}, on {each.destination}") for each in endpoints.configured()]


def _threshold_field(**options: Any) -> forms.FloatField:
    return forms.FloatField(min_value=-1, max_value=1, **options)


class CheckerForm(forms.Form):
    llm = forms.ChoiceField(
        label="Checker",
        required=False,
        choices=lambda: [("", "The local checker"), *_llms()],
        help_text=(
            "An LLM is sent every summary that is added or fixed, with its source, as far "
            "as the monthly budget allows."
        ),
    )
    second_opinion = forms.ChoiceField(
        required=False,
        choices=lambda: [("", "None"), *_llms()],
        help_text=(
            "This LLM decides the sentences of which the local checker is unsure. It is sent "
            "those, the sentences before them and the source, as far as the monthly budget allows."
        ),
    )
    threshold = forms.FloatField(
        label="Flag sentences that score under",
        required=False,
        min_value=0.01,
        max_value=0.99,
        widget=forms.NumberInput(attrs={"step": "0.01", "placeholder": DEFAULT_THRESHOLD}),
        help_text=(
            "Higher catches more faults, and lower raises fewer false flags. Leave it empty for "
            f"the shipped {DEFAULT_THRESHOLD}. It applies to every summary, with no new check."
        ),
    )
    language = forms.ChoiceField(
        required=False,
        choices=[("", "Tell it from each text"), *sorted(_LANGUAGES, key=lambda each: each[1])],
        help_text="It settles texts that are too short to show their language, from now on.",
    )
    fast = forms.BooleanField(
        label="Check faster, and a little less accurately",
        required=False,
        help_text="It applies to text that the local checker gets from now on.",
    )

    @staticmethod
    def values_of(project: Project) -> dict[str, Any]:
        choice = CheckerChoice.of(project)
        values = {"llm": choice.llm, "threshold": choice.own_threshold, "fast": choice.fast}
        return values | {"second_opinion": choice.second_opinion, "language": project.language}

    def clean_second_opinion(self) -> str:
        name: str = self.cleaned_data["second_opinion"]
        if name and self.cleaned_data.get("llm"):
            raise forms.ValidationError("Only the local checker can have a second opinion.")
        return name


class ThresholdForm(forms.Form):
    threshold = _threshold_field()


class BudgetForm(forms.Form):
    budget_tokens = forms.IntegerField(
        label="Budget in tokens", required=False, min_value=1, max_value=10**12
    )
    budget_dollars = forms.FloatField(label="Budget in dollars", required=False, min_value=0)

    @classmethod
    def of(cls, budget: Budget, data: Mapping[str, Any] | None = None) -> "BudgetForm":
        return cls(data, initial={"budget_tokens": budget.tokens, "budget_dollars": budget.dollars})

    @property
    def budget(self) -> Budget:
        return Budget(self.cleaned_data["budget_tokens"], self.cleaned_data["budget_dollars"])


class MetricsForm(BudgetForm):
    """Its metrics come from the registry, each with a threshold and a comparison."""

    metrics = forms.MultipleChoiceField(
        choices=[(name, name) for name in METRICS], error_messages={"required": "Choose a metric."}
    )
    llm = forms.ChoiceField(label="LLM for the metrics", required=False, choices=_llms)
    llm_chunks = forms.BooleanField(
        label="Align the LLM's atomic facts, not clauses", required=False
    )
    reasons = forms.BooleanField(label="Ask for a reason for each claim", required=False)

    def __init__(
        self, project: Project, data: Mapping[str, Any] | None, texts: QuerySet[Any]
    ) -> None:
        """Each metric starts on a comparison that some of `texts` have."""
        super().__init__(data)
        self.project = project
        has = {each: texts.exclude(**{each: None}).exists() for each in Against.values}
        for name, kind in METRICS.items():
            usable = [each for each in kind.compares_with if has[each]]
            self.fields[f"threshold_{name}"] = _threshold_field(
                label=f"Threshold of {name}", initial=kind.default_threshold, required=False
            )
            self.fields[f"against_{name}"] = forms.ChoiceField(
                label=f"What {name} compares with",
                choices=Against.choices,
                initial=(usable or kind.compares_with)[0],
                required=False,
            )

    @property
    def has_llms(self) -> bool:
        return bool(_llms())

    def rows(self) -> Iterator[dict[str, Any]]:
        for name, kind in METRICS.items():
            yield {
                "name": name,
                "description": kind.description,
                "lacks_llm": kind.llm_use is LlmUse.ALWAYS and not self.has_llms,
                "is_chosen": name in (self["metrics"].value() or []),
                "against": self[f"against_{name}"],
                "threshold": self[f"threshold_{name}"],
            }

    @property
    def thresholds(self) -> dict[MetricSpec, float]:
        return {self._spec(n): self._value(f"threshold_{n}") for n in self.cleaned_data["metrics"]}

    def _value(self, name: str) -> Any:
        value = self.cleaned_data[name]
        return self.fields[name].initial if value in (None, "") else value

    def _spec(self, name: str) -> MetricSpec:
        choice, against = CheckerChoice.of(self.project), self._value(f"against_{name}")
        if name == Diff.name:
            return choice.diff_spec(against)
        data, use = self.cleaned_data, METRICS[name].llm_use
        asks = use is LlmUse.ALWAYS or (use is LlmUse.OPTIONAL and data["llm_chunks"])
        return MetricSpec(
            metric=name,
            against=against,
            llm=(data["llm"] or next((name for name, _ in _llms()), "")) if asks else "",
            fast=choice.fast,
            reasons=data["reasons"],
            tuning=choice.tuning if name == Fidelity.name else "",
        )


class RunForm(MetricsForm):
    name = TextField(required=False, max_length=200)
    revision = forms.ChoiceField(
        label="Text",
        required=False,
        choices=[("original", "As it came in"), ("current", "With editors' fixes")],
    )

    def __init__(self, wanted: SummaryFilter, data: Mapping[str, Any] | None) -> None:
        self.wanted = wanted
        super().__init__(wanted.project, data, self._revisions("original"))

    @property
    def plan(self) -> Plan:
        data = self.cleaned_data
        return Plan(
            project=self.project,
            name=data["name"] or ", ".join(dict.fromkeys(data["metrics"])),
            revisions=self._revisions(data["revision"]),
            thresholds=self.thresholds,
            budget=self.budget,
        )

    def _revisions(self, which: str) -> QuerySet[Revision]:
        every = Revision.objects.filter(summary__in=self.wanted.summaries())
        return every.current() if which == "current" else every.original()
