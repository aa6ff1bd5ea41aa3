"""The numbers on the project's home page. Each bar knows the filter that lists its summaries."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.db.models import Count, Q

from apps.accounts.models import Project
from apps.corpus.access import concealed
from apps.corpus.filters import AGREEMENTS
from apps.corpus.models import Decision, Sentence, SentenceQuerySet, State
from faithreview.engine.results import Status

_SYSTEMS_SHOWN = 12


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    out_of: int
    query: str
    tone: str = ""

    @property
    def percent(self) -> int:
        return round(100 * self.count / self.out_of) if self.out_of else 0


def progress(states: dict[str, int]) -> list[Bar]:
    total = sum(states.values())
    return [
        Bar(state.label, states[state], total, urlencode({"state": state.value}), state.value)
        for state in State
        if state in states
    ]


def flags_by_error_type(project: Project) -> list[Bar]:
    flags = _originals(project).filter(verdict=Decision.NOT_BACKED).exclude(error_type="")
    counts = flags.values_list("error_type").annotate(flags=Count("pk")).order_by("-flags")
    total = sum(count for _, count in counts)
    return [Bar(name, count, total, urlencode({"error_type": name})) for name, count in counts]


def flags_by_system(project: Project) -> list[Bar]:
    """The flagged share of checked sentences, for the systems that have the most."""
    counts = (
        _originals(project)
        .filter(status=Status.CHECKED)
        .exclude(summary__system="")
        .values_list("summary__system")
        .annotate(flags=Count("pk", filter=Q(verdict=Decision.NOT_BACKED)), checked=Count("pk"))
        .order_by("-checked", "summary__system")[:_SYSTEMS_SHOWN]
    )
    bars = [
        Bar(name, flags, checked, urlencode({"system": name})) for name, flags, checked in counts
    ]
    return sorted(bars, key=lambda bar: -bar.count / bar.out_of)


def people_and_checker(project: Project) -> list[Bar]:
    """How editors ruled on the flags that they judged, and the faults that they found besides."""
    names = ("upheld", "overruled", "missed")
    counts = _sentences(project).aggregate(
        **{name: Count("pk", filter=AGREEMENTS[name][1]) for name in names}
    )
    judged = counts["upheld"] + counts["overruled"]
    return [
        Bar(name.capitalize(), counts[name], judged, urlencode({"people": name})) for name in names
    ]


def _originals(project: Project) -> SentenceQuerySet:
    """Figures about a system use its own words, so that editors' fixes don't flatter it."""
    return _sentences(project).original()


def _sentences(project: Project) -> SentenceQuerySet:
    return Sentence.objects.filter(summary__project=project).exclude(concealed(project, "summary"))
