"""One lane's Celery worker and sweeper, in a process that a supervisor starts and watches."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import django
from celery import Celery
from django.db import Error, connection
from kombu.exceptions import OperationalError

from faithreview import logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "faithreview.settings")

app = Celery("faithreview")
app.config_from_object("django.conf:settings", namespace="CELERY")

# A wake-up that nobody took in this time is stale, and the sweeper has sent others.
_WAKE_UP_SECONDS = 10


def main(lane: str, name: str) -> None:
    parent = _take_stdin()
    logs.capture_everything()
    django.setup()

    from apps.jobs.models import Lane
    from apps.jobs.runner import Runner
    from apps.jobs.sweeper import Sweeper

    if lane == Lane.MODEL and hasattr(os, "nice"):
        # The models use every core. Someone who is waiting for a page goes first.
        os.nice(5)
    runner = Runner(name, lane)
    queue = f"faithreview.{lane}"

    @app.task(name="faithreview.drain")
    def drain() -> None:
        runner.drain()

    def wake() -> None:
        try:
            drain.apply_async(queue=queue, expires=_WAKE_UP_SECONDS, retry=False)
        except OperationalError:
            # The rows say what to do, so work need not wait for the broker to come back.
            threading.Thread(target=_outside_celery, args=[runner.drain], daemon=True).start()
            raise

    Sweeper(runner, wake).start()
    threading.Thread(target=_exit_with_parent, args=[parent, name], daemon=True).start()
    # Threads, because a model must not be loaded before a fork, and Windows has none.
    app.WorkController(
        hostname=name,
        pool_cls="threads",
        concurrency=Lane(lane).slots,
        queues=[queue],
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def _outside_celery(work: Callable[[], None]) -> None:
    try:
        work()
    finally:
        connection.close()


def _take_stdin() -> int:
    """Move the supervisor's pipe off stdin, and return its new descriptor.

    On Windows, SciPy's import asks about stdin, and would wait for ever behind a pending read.
    """
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _exit_with_parent(pipe: int, name: str) -> None:
    """The supervisor holds the other end of the pipe, which closes however the supervisor ends."""
    from faithreview.supervisor import dismiss

    os.read(pipe, 1)
    with suppress(Error):
        dismiss(name)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
