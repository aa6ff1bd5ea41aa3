"""Who judged or changed what, and when."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from itertools import takewhile

from apps.accounts.models import User
from apps.corpus.models import Change, Revision, Summary
from apps.review.models import Judgment

_DEEDS = {
    "summary.signed_off": "signed it off",
    "summary.reopened": "reopened it with a change",
    "summary.held": "put it on hold",
    "summary.released": "released the hold",
    "omission.marked": "marked an omission that matters",
    "omission.unmarked": "took back the mark on an omission",
}
# A word or a figure, whole. Scripts that leave no spaces go by the character.
_TOKEN = re.compile(r"\s+|[^\W\u3000-\u9fff]+(?:[.,:'’]\d+|['’]\w+)*|.")
_TOKENS_AROUND = 24

#: Text, and the element that shows what became of it: "del", "ins", or "" when it stayed.
Diff = list[tuple[str, str]]


@dataclass(frozen=True)
class Event:
    at: datetime
    by: User | None
    deed: str
    note: str = ""
    judgment: Judgment | None = None
    revision: Revision | None = None
    diff: Diff | None = None


def events_of(summary: Summary) -> list[Event]:
    """Return the events, newest first."""
    events = [*_judgments(summary), *_revisions(summary), *_milestones(summary)]
    return sorted(events, key=lambda event: event.at, reverse=True)


def word_diff(before: str, after: str) -> Diff:
    """Compare two texts word by word, keeping a few words around the changes."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    # Edits are local and the matcher is quadratic, so it gets only the stretch that differs.
    head = _count_alike(old, new)
    tail = _count_alike(old[head:][::-1], new[head:][::-1])
    lead, rest = old[:head], old[len(old) - tail :]
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    diff = [("…" * (head > _TOKENS_AROUND) + "".join(lead[-_TOKENS_AROUND:]), "")]
    for action, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new
    ).get_opcodes():
        gone, come = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        diff += [(gone, "")] if action == "equal" else [(gone, "del"), (come, "ins")]
    diff.append(("".join(rest[:_TOKENS_AROUND]) + "…" * (tail > _TOKENS_AROUND), ""))
    return [(text, fate) for text, fate in diff if text]


def _count_alike(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _judgments(summary: Summary) -> Iterator[Event]:
    made = Judgment.objects.filter(sentence__summary=summary).at_desk()
    for each in made.select_related("review__user", "author", "sentence"):
        undecided = "annotated a sentence" if each.note or each.quotes else "cleared a sentence"
        deed = "judged a sentence" if each.decision else undecided
        if each.author != each.review.user:
            deed = f"brought back the judgment of {each.author}"
        yield Event(each.created_at, each.review.user, deed, each.note, judgment=each)


def _revisions(summary: Summary) -> Iterator[Event]:
    before = ""
    for each in summary.revisions.select_related("created_by").order_by("number"):
        diff = word_diff(before, each.text) if before not in ("", each.text) else None
        deed = Change(each.change).label
        yield Event(each.created_at, each.created_by, deed, revision=each, diff=diff)
        before = each.text


def _milestones(summary: Summary) -> Iterator[Event]:
    entries = summary.project.audit_trail.filter(target=summary.key, action__in=_DEEDS)
    for each in entries.select_related("actor"):
        yield Event(each.created_at, each.actor, _DEEDS[each.action], each.details.get("note", ""))
