"""Keeps one worker's leases alive, takes over abandoned jobs, and wakes idle slots."""

import logging
import time
from collections.abc import Callable

from django.db import close_old_connections
from django.utils import timezone

from apps.jobs import leases, presence, setbacks
from apps.jobs.models import Job, Lane
from apps.jobs.runner import Runner

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_BETWEEN_SWEEPS = 3


class Sweeper:
    def __init__(self, runner: Runner, wake: Callable[[], object]) -> None:
        self.runner = runner
        self.wake = wake
        self._next_sweep = 0.0

    def run_forever(self) -> None:
        while True:
            try:
                self.tick()
            except Exception as error:  # noqa: BLE001 - the database or the broker may come back
                logger.warning("The sweeper will try again after %s", type(error).__name__)
                close_old_connections()
                time.sleep(1)
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    def tick(self) -> None:
        if time.monotonic() >= self._next_sweep:
            self._sweep()
            self._next_sweep = time.monotonic() + _SECONDS_BETWEEN_SWEEPS
        # A lost message costs nothing, since the next look sends another.
        idle = len(self.runner.jobs) < Lane(self.runner.lane).slots
        if idle and Job.objects.due(self.runner.lane).exists():
            self.wake()

    def _sweep(self) -> None:
        presence.mark_alive(self.runner.name, self.runner.lane)
        leases.renew(self.runner.name, self.runner.jobs.copy())
        abandoned = Job.objects.filter(lane=self.runner.lane, leased_until__lt=timezone.now())
        setbacks.fail_all(abandoned, "The worker stopped without finishing.")
