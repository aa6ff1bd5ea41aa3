"""Hands each editor the riskiest summary that nobody else has open."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts import projects
from apps.accounts.models import Project, User
from apps.corpus.models import State, Summary
from apps.review.models import Presence

QUEUED_STATES = [State.FLAGGED, State.TO_FIX, State.READY]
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


def queued(summaries: QuerySet[Summary]) -> QuerySet[Summary]:
    return summaries.filter(state__in=QUEUED_STATES)


@transaction.atomic
def take_next(project: Project, summaries: QuerySet[Summary], user: User) -> Summary | None:
    projects.lock(project)
    taken = _present().exclude(user=user).values("summary")
    summary = queued(summaries).exclude(pk__in=taken).order_by("-risk", "pk").first()
    if summary:
        attend(summary, user)
    return summary


def attend(summary: Summary, user: User) -> None:
    """Note that `user` has this summary open, and so has left any other."""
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
