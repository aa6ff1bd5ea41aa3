"""Which workers are alive."""

from datetime import datetime, timedelta

from django.utils import timezone

from apps.jobs.models import Worker

_SILENCE = timedelta(seconds=10)
_FORGOTTEN = timedelta(hours=1)


def mark_alive(name: str, lane: str) -> None:
    now = timezone.now()
    if not Worker.objects.filter(name=name).update(seen_at=now):
        Worker.objects.get_or_create(name=name, defaults={"lane": lane, "seen_at": now})


def mark_gone(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def forget_the_dead() -> None:
    dead = Worker.objects.filter(seen_at__lt=timezone.now() - _FORGOTTEN)
    # Looking first spares SQLite's one write lock.
    if dead.exists():
        dead.delete()


def is_alive(name: str, *, since: datetime) -> bool:
    recently = max(since, timezone.now() - _SILENCE)
    return Worker.objects.filter(name=name, seen_at__gt=recently).exists()


def lanes_at_work() -> set[str]:
    alive = Worker.objects.filter(seen_at__gt=timezone.now() - _SILENCE)
    return set(alive.values_list("lane", flat=True))
