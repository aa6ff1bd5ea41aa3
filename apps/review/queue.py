"""Hands each editor their own summaries, and then the riskiest that is nobody else's."""

from dataclasses import dataclass
from datetime import datetime, timedelta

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
_NOTED_EVERY = timedelta(seconds=15)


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


class Queue:
    def __init__(self, wanted: SummaryFilter, user: User) -> None:
        self._project, self._user, self._states = wanted.project, user, states_for(wanted)
        self._summaries = wanted.summaries()
        if wanted.project.needs_second_person:
            self._summaries = self._summaries.exclude(first_signed_by=user)
        # A colleague's summaries come only to someone who asks for them by the filter.
        if not wanted.data.get("assignee"):
            self._summaries = self._summaries.filter(Q(assignee=None) | Q(assignee=user))

    @property
    def summaries(self) -> QuerySet[Summary]:
        return self._summaries.filter(state__in=self._states)

    @transaction.atomic
    def take_next(self) -> Summary | None:
        projects.lock(self._project)
        taken = _present().exclude(user=self._user).values("summary")
        free = self._summaries.exclude(pk__in=taken)
        own = free.filter(assignee=self._user, state__in=self._states)
        summary = own.order_by(F("due").asc(nulls_last=True), "-risk", "pk").first()
        if summary is None:
            # State by state, each is the first entry of an index, however many are signed off.
            best = (
                free.filter(state=each).order_by("-risk", "pk").first() for each in self._states
            )
            summary = min(filter(None, best), key=lambda each: (-each.risk, each.pk), default=None)
        if summary:
            _note_presence(summary, self._user)
        return summary


def attend(summary: Summary, user: User) -> list[str]:
    """Note that an editor has this summary open, and so has left any other. Return who else has."""
    present = _present_at(summary)
    last = present.pop(user.email, None)
    # An open page polls every few seconds, and each write waits for the disk.
    if summary.project.may_edit and (last is None or last < timezone.now() - _NOTED_EVERY):
        _note_presence(summary, user)
    return list(present)


@transaction.atomic(savepoint=False)
def _note_presence(summary: Summary, user: User) -> None:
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
    return [email for email in _present_at(summary) if email != user.email]


def _present_at(summary: Summary) -> dict[str, datetime]:
    return dict(sorted(_present().filter(summary=summary).values_list("user__email", "seen_at")))


def _present() -> QuerySet[Presence]:
    return Presence.objects.filter(seen_at__gt=timezone.now() - _ABSENCE)
