"""Reading the audit trail."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from apps.accounts.models import AuditEntry, Project, Token, User
from apps.campaigns.models import Campaign
from apps.corpus.access import concealed, record_seen
from apps.corpus.models import Batch, Summary
from apps.generation.models import System
from apps.operations.audit_messages import CODES, EMPTY, GONE, MESSAGES
from apps.scoring.models import Run, RunMetric

#: How each kind of target is named: the words, and the fields that fill them.
_NAMES = (
    (User, "{}", ["email"]),
    (Token, "the API token “{}” for {}", ["name", "user__email"]),
    (Summary, "“{}”", ["title"]),
    (Batch, "the batch “{}”", ["name"]),
    (Run, "the run “{}”", ["name"]),
    (RunMetric, "{} in the run “{}”", ["spec_fields__metric", "run__name"]),
    (System, "the system “{}”", ["name"]),
    (Campaign, "the campaign “{}”", ["name"]),
)


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    message: str


def entries_in(project: Project) -> QuerySet[AuditEntry]:
    """Rulings and notes name their summary as the target, so they are hidden with it."""
    entries = project.audit_trail.select_related("actor")
    if hidden := concealed(project):
        return entries.exclude(target__in=project.summaries.filter(hidden).values("key"))
    return entries


def entries_of_site() -> QuerySet[AuditEntry]:
    """What belongs to no project: accounts, sign-ins, tokens and deleted projects."""
    return AuditEntry.objects.filter(project=None).select_related("actor")


def lines_in(project: Project, entries: list[AuditEntry]) -> list[Line]:
    record_seen(project, [entry.target for entry in entries], "key")
    return lines_for(entries)


def lines_for(entries: list[AuditEntry]) -> list[Line]:
    keys = {each.target for each in entries}
    keys |= {each.details.get(name) or "" for each in entries for name in ("campaign", "person")}
    names = {
        key: words.format(*values)
        for model, words, fields in _NAMES
        for key, *values in model._base_manager.filter(key__in=keys).values_list("key", *fields)
    }
    return [Line(entry, _message(entry, names)) for entry in entries]


def _message(entry: AuditEntry, names: Mapping[str, str]) -> str:
    # An entry from an earlier release may lack a detail, or have an action that is gone.
    fields = defaultdict(lambda: "?", {n: _word(n, value) for n, value in entry.details.items()})
    subject = entry.action.partition(".")[0]
    fields["target"] = names.get(entry.target) or GONE.get(subject, "a deleted summary")
    fields["campaign"] = names.get(fields["campaign"]) or GONE["campaign"]
    fields["person"] = names.get(fields["person"], "nobody")
    return MESSAGES.get(entry.action, entry.action).format_map(fields)


def _word(name: str, value: object) -> str:
    if value in (None, ""):
        return EMPTY.get(name, "none")
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).replace("_", " ") if name in CODES else str(value)
