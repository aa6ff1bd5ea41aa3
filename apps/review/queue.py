"""Hands each editor their own summaries, and then the riskiest that is nobody else's."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from apps.accounts import projects
from apps.accounts.models import User
from apps.corpus.filters import SummaryFilter
from apps.corpus.models import State, Summary
from apps.review.models import Presence

QUEUED_STATES = [State.FLAGGED, State.TO_FIX, State.READY]
QUEUEABLE_STATES = [*QUEUED_STATES, State.PENDING, State.FAILED]
# Browsers wake a tab in the background only once a minute.
_ABSENCE = timedelta(seconds=90)


@dataclass(frozen=True)
class Position:
    """Such as "3 of 41". The total holds still as summaries leave, and grows as new ones come."""

    at: int = 0
    of: int = 0

    def advanced(self, remaining: int) -> "Position":
        at = max(self.at + 1, self.of - remaining + 1)
        return Position(at, at + remaining - 1)


def states_for(wanted: SummaryFilter) -> list[State]:
    """Summaries without verdicts join the queue only when the filter asks for them."""
    asked = wanted.data.get("state")
    return [state for state in QUEUEABLE_STATES if state == asked] if asked else QUEUED_STATES


def queued(wanted: SummaryFilter, user: User) -> QuerySet[Summary]:
    return _meant_for(wanted, user).filter(state__in=states_for(wanted))


@transaction.atomic
def take_next(wanted: SummaryFilter, user: User) -> Summary | None:
    projects.lock(wanted.project)
    taken = _present().exclude(user=user).values("summary")
    free, states = _meant_for(wanted, user).exclude(pk__in=taken), states_for(wanted)
    own = free.filter(assignee=user, state__in=states)
    summary = own.order_by(F("due").asc(nulls_last=True), "-risk", "pk").first()
    if summary is None:
        # State by state, each is the first entry of an index, however many are signed off.
        best = (free.filter(state=state).order_by("-risk", "pk").first() for state in states)
        summary = min(filter(None, best), key=lambda each: (-each.risk, each.pk), default=None)
    if summary:
        attend(summary, user)
    return summary


def _meant_for(wanted: SummaryFilter, user: User) -> QuerySet[Summary]:
    """A colleague's summaries come only to someone who asks for them by the filter."""
    summaries = wanted.summaries()
    if wanted.project.needs_second_person:
        summaries = summaries.exclude(first_signed_by=user)
    if wanted.data.get("assignee"):
        return summaries
    return summaries.filter(Q(assignee=None) | Q(assignee=user))


@transaction.atomic
def attend(summary: Summary, user: User) -> None:
    """Note that `user` has this summary open, and so has left any other."""
    # An owner may be deleting it. The lock waits for that, and then finds nothing to point to.
    if not Summary.objects.select_for_update(no_key=True).filter(pk=summary.pk).exists():
        return
    Presence.objects.bulk_create(
        [Presence(user=user, summary=summary, seen_at=timezone.now())],
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=["summary", "seen_at"],
    )


def others_at(summary: Summary, user: User) -> list[str]:
    others = _present().filter(summary=summary).exclude(user=user).order_by("user__email")
    return list(others.values_list("user__email", flat=True))


def _present() -> QuerySet[Presence]:
    return Presence.objects.filter(seen_at__gt=timezone.now() - _ABSENCE)
