"""Keeps leases alive, takes over abandoned jobs, and wakes idle slots."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from typing import NoReturn

from django.db import connection
from django.utils import timezone

from apps.jobs import endings, leases, presence, retries, signal_file
from apps.jobs.models import Job, Lane
from apps.jobs.runner import Runner

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS = 3
_SECONDS_BETWEEN_LOOKS = 0.2


def sweep(lanes: Iterable[str] = Lane) -> None:
    """Tidy up after workers that died. Any number of processes may do it at once."""
    abandoned = Job.objects.filter(lane__in=list(lanes), leased_until__lt=timezone.now())
    retries.fail_all(abandoned, "The worker stopped without finishing.")
    presence.forget_the_dead()
    endings.announce_missed()


def repeat(name: str, step: Callable[[], object], seconds: float) -> NoReturn:
    """Take a step every few seconds, through any outage, of which only the ends are logged."""
    failing = False
    while True:
        try:
            step()
        except Exception:
            if not failing:
                logger.warning("%s failed, and keeps trying", name, exc_info=True)
            failing = True
            connection.close()
        else:
            if failing:
                logger.info("%s works again", name)
            failing = False
        time.sleep(max(seconds, 1) if failing else seconds)


class Sweeper:
    """The one inside each worker."""

    def __init__(self, runner: Runner, wake: Callable[[], object]) -> None:
        self.runner = runner
        self.wake = wake
        self._may_have_work = threading.Event()
        self._may_have_work.set()
        self._touched = 0

    def start(self) -> None:
        # A thread each, so that a broker that hangs cannot hold up the leases.
        for task in (
            ("Renewing leases", self.renew, SECONDS_BETWEEN_SWEEPS),
            ("Waking the worker", self.look, _SECONDS_BETWEEN_LOOKS),
        ):
            threading.Thread(target=repeat, args=task, daemon=True).start()

    def renew(self) -> None:
        presence.mark_alive(self.runner.name, self.runner.lane)
        leases.renew(self.runner.name, self.runner.jobs.copy())
        # Only its own lane: when a laptop wakes, the other worker has yet to renew its leases.
        sweep([self.runner.lane])
        # Nothing signals that a delayed job has become due.
        self._may_have_work.set()

    def look(self) -> None:
        if (touched := signal_file.last_touched()) != self._touched:
            self._touched = touched
            self._may_have_work.set()
        if self._may_have_work.is_set() and len(self.runner.jobs) < Lane(self.runner.lane).slots:
            self._may_have_work.clear()
            if Job.objects.due(self.runner.lane).exists():
                # A lost message costs nothing, since the next look sends another.
                self._may_have_work.set()
                self.wake()
