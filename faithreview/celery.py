"""One lane's Celery worker and sweeper, in a process that a supervisor starts and watches."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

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
    logs.capture_everything()
    django.setup()

    from apps.jobs.models import Lane
    from apps.jobs.runner import Runner
    from apps.jobs.sweeper import Sweeper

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
    threading.Thread(target=_exit_with_parent, args=[name], daemon=True).start()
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


def _exit_with_parent(name: str) -> None:
    """The supervisor holds the other end of stdin, which closes however the supervisor ends."""
    from faithreview.supervisor import dismiss

    os.read(sys.stdin.fileno(), 1)
    with suppress(Error):
        dismiss(name)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
