"""Who judged or changed what, and when."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from itertools import takewhile

from apps.accounts.models import User
from apps.corpus.models import Change, Revision, Sentence, Summary
from apps.review.chains import Passage, judgments_of
from apps.review.models import CLEARED, Action, Judgment

_MILESTONES = {
    "summary.signed_off": "signed it off",
    "summary.first_signed": "signed it, for a second person to sign off",
    "summary.assigned": "assigned it",
    "summary.unassigned": "took back its assignment",
    "summary.reopened": "reopened it with a change",
    "summary.reopened_by_flag": "withdrew the sign-off, because of a new flag",
    "summary.held": "put it on hold",
    "summary.released": "released the hold",
    "omission.marked": "marked an omission that matters",
    "omission.unmarked": "took back the mark on an omission",
    "omission.dismissed": "dismissed a suggested omission",
    "omission.waived": "waived an omission",
    "omission.added": "added a point that was left out",
    "omission.restored": "took back their waiver or dismissal of an omission",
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
    message: str
    note: str = ""
    quotes: Sequence[Passage] = ()
    sentence: Sentence | None = None
    verdict: Judgment | None = None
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
    """Each shows what it changed, so that a note is not read as a verdict given anew."""
    made = judgments_of(summary.sentences.values("pk")).select_related("review__user", "sentence")
    earlier: dict[tuple[int, int], Judgment] = {}
    for each in made:
        before = earlier.get((each.sentence_id, each.author_id)) or Judgment(value=CLEARED)
        earlier[each.sentence_id, each.author_id] = each
        is_whole = each.action in (Action.UNDO, Action.CARRY, Action.IMPORT)
        yield Event(
            each.created_at,
            each.review.user,
            _message(each, before),
            note=each.note if is_whole or each.note != before.note else "",
            quotes=[quote for quote in each.quotes if is_whole or quote not in before.quotes],
            sentence=each.sentence,
            verdict=each if each.decision and each.action != Action.ANNOTATE else None,
        )


def _message(judgment: Judgment, before: Judgment) -> str:
    match judgment.action:
        case Action.JUDGE:
            return "judged a sentence" if judgment.decision else "took the verdict off a sentence"
        case Action.UPHOLD:
            return "upheld a flag by fixing the sentence"
        case Action.UNDO:
            return "undid their last change" + ("" if judgment.is_blank else ", and went back to")
        case Action.CARRY:
            return f"made an edit that carried over what {judgment.author} had said"
        case Action.IMPORT:
            return "had said, in the imported file"
    changes = {
        "added a note": judgment.note and not before.note,
        "changed their note": judgment.note and before.note not in ("", judgment.note),
        "removed their note": before.note and not judgment.note,
        "attached a quote": any(quote not in before.quotes for quote in judgment.quotes),
        "removed a quote": any(quote not in judgment.quotes for quote in before.quotes),
    }
    return " and ".join(name for name, made in changes.items() if made) or "annotated a sentence"


def _revisions(summary: Summary) -> Iterator[Event]:
    before = ""
    for each in summary.revisions.select_related("created_by").order_by("number"):
        diff = word_diff(before, each.text) if before not in ("", each.text) else None
        message = Change(each.change).label
        yield Event(each.created_at, each.created_by, message, revision=each, diff=diff)
        before = each.text


def _milestones(summary: Summary) -> Iterator[Event]:
    entries = summary.project.audit_trail.filter(target=summary.key, action__in=_MILESTONES)
    for each in entries.select_related("actor"):
        note, passage = each.details.get("note", ""), each.details.get("passage")
        quotes = [passage] if passage else []
        yield Event(each.created_at, each.actor, _MILESTONES[each.action], note, quotes)
