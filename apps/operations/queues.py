"""How much work waits in each lane."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, Q
from django.utils import timezone

from apps.jobs import presence
from apps.jobs.models import Job, JobState, Lane


@dataclass(frozen=True)
class Queue:
    lane: Lane
    has_worker: bool
    running: int
    #: Jobs that could start now. Only these are a backlog.
    due: int
    due_since: datetime | None
    #: Jobs that wait for something, such as a model that cannot be downloaded.
    held_up: int
    held_up_by: str | None
    #: Jobs whose time has not come, such as erasing an export after a day.
    scheduled: int


def by_lane() -> list[Queue]:
    at_work = presence.lanes_at_work()
    return [_queue(lane, has_worker=lane in at_work) for lane in Lane]


def _queue(lane: Lane, *, has_worker: bool) -> Queue:
    waiting, later = Q(state=JobState.WAITING), Q(available_at__gt=timezone.now())
    due, held_up = waiting & ~later & Q(obstacle=""), waiting & ~Q(obstacle="")
    figures = (
        Job.objects.active()
        .filter(lane=lane)
        .aggregate(
            running=Count("pk", filter=~waiting),
            due=Count("pk", filter=due),
            due_since=Min("available_at", filter=due),
            held_up=Count("pk", filter=held_up),
            held_up_by=Min("obstacle", filter=held_up),
            scheduled=Count("pk", filter=waiting & later & ~held_up),
        )
    )
    return Queue(lane, has_worker, **figures)
