"""Runs each lane's worker as a child process.

Inference then never stalls a page, and a model that crashes or hangs takes nothing else down.
"""

import logging
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from apps.jobs import presence, retries
from apps.jobs.models import Job, Lane

logger = logging.getLogger("apps.jobs")

_SECONDS_BETWEEN_LOOKS = 2


class Supervisor:
    def __init__(self, lanes: Iterable[Lane], *, quiet: bool = False) -> None:
        self._first_lanes = list(lanes)
        self._environment = os.environ | ({"FAITHREVIEW_LOG_LEVEL": "error"} if quiet else {})
        self._children: dict[Lane, _Child] = {}
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        for lane in self._first_lanes:
            self.add(lane)
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._watcher.join()
        for child in self._children.values():
            child.kill()
            with suppress(Error):
                dismiss(child.name)

    def add(self, lane: Lane) -> None:
        if lane not in self._children:
            self._children[lane] = _Child(lane, self._environment)

    def is_healthy(self) -> bool:
        """Whether every worker has finished starting, and is in touch with the database."""
        children = list(self._children.values())
        return all(presence.is_alive(each.name, since=each.started_at) for each in children)

    def _watch(self) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                for lane, child in list(self._children.items()):
                    if child.ended():
                        dismiss(child.name)
                        self._children[lane] = _Child(lane, self._environment)
            except (Error, OSError) as error:
                logger.warning("The supervisor will try again after %s", type(error).__name__)
                connection.close()
        connection.close()


def dismiss(worker: str) -> None:
    """Tidy up after a worker that has stopped. The jobs that it still held lose no attempt."""
    retries.release(Job.objects.filter(worker=worker))
    presence.mark_gone(worker)


class _Child:
    def __init__(self, lane: Lane, environment: dict[str, str]) -> None:
        self.name = f"{lane}-{secrets.token_hex(4)}@{socket.gethostname()}"
        # It counts as alive while it starts, so that pages raise no false alarm.
        presence.mark_alive(self.name, lane)
        self.started_at = timezone.now()
        self._process = subprocess.Popen(  # noqa: S603 - our own module, with our own arguments
            # -P keeps a folder named `apps` in the working directory from hiding ours.
            [sys.executable, "-P", "-m", "faithreview.celery", lane, self.name],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            env=environment,
            # Ctrl-C is for the supervisor, which then stops its children in good order.
            # A session of its own would do that too, but Linux would then ignore its niceness.
            process_group=0,
        )
        #: When each job was first seen at its latest sign of progress.
        self._unchanged_since: dict[tuple[int, datetime | None], float] = {}

    def ended(self) -> bool:
        """Say whether the process crashed or had to be killed, and charge the jobs at fault."""
        jobs = Job.objects.filter(worker=self.name)
        if (status := self._process.poll()) is not None:
            logger.warning(
                "The worker %s ended with status %s, and is restarted", self.name, status
            )
            retries.fail_all(jobs, "The worker crashed, perhaps for lack of memory.")
        elif stalled := self._stalled():
            self.kill()
            seconds = settings.JOB_DEADLINE.total_seconds()
            retries.fail_all(jobs.filter(pk__in=stalled), f"No progress for {seconds:g} seconds.")
        return self._process.returncode is not None

    def kill(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _stalled(self) -> list[int]:
        # Timed by this process's own clock, which stands still while a laptop sleeps.
        now = time.monotonic()
        marks = Job.objects.running().filter(worker=self.name).values_list("pk", "progressed_at")
        self._unchanged_since = {mark: self._unchanged_since.get(mark, now) for mark in marks}
        limit = now - settings.JOB_DEADLINE.total_seconds()
        return [pk for (pk, _), since in self._unchanged_since.items() if since < limit]
