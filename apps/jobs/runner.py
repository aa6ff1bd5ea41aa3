"""Does jobs."""

import logging
import threading
import time
from contextlib import suppress

from django.db import Error, InterfaceError, OperationalError, connection

from apps.core.errors import RefusedError
from apps.jobs import endings, retries
from apps.jobs.kinds import KINDS, PostponedError
from apps.jobs.leases import Lease, LeaseLostError
from apps.jobs.models import Lane
from faithreview.engine.errors import InputError

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_RECONNECTIONS = 1


class Runner:
    """The working part of one worker process, shared by its threads."""

    def __init__(self, name: str, lane: str) -> None:
        self.name = name
        self.lane = lane
        #: The jobs in hand. Only their leases are renewed, so one that is dropped is taken over.
        self.jobs: set[int] = set()
        self._slots = threading.Semaphore(Lane(lane).slots)

    def drain(self) -> None:
        """Do the best waiting job, again and again until there is none, if a slot is free."""
        if not self._slots.acquire(blocking=False):
            return
        try:
            while lease := Lease.claim(self.lane, self.name):
                self._hold(lease)
        finally:
            self._slots.release()

    def _hold(self, lease: Lease) -> None:
        self.jobs.add(lease.job.pk)
        try:
            with suppress(LeaseLostError):
                _perform(lease)
            endings.announce(lease.job.group)
        except Error as error:
            if not _is_disconnection(error):
                raise
            logger.warning("%s lost its database, and goes on when that is back", lease.job)
            _release_on_reconnecting(lease)
        finally:
            self.jobs.discard(lease.job.pk)


def _perform(lease: Lease) -> None:
    try:
        KINDS[lease.job.kind].work(lease)
    except LeaseLostError:
        raise
    except PostponedError as reason:
        # The cause may be the reply of an LLM, which may quote a user's text.
        logger.warning("%s is put off, and its project's pages say why", lease.job)
        retries.postpone(lease, str(reason), reason.cause)
    except (InputError, RefusedError) as error:
        retries.fail(lease, str(error), for_good=True)
    except Exception as error:
        if _is_disconnection(error):
            raise
        logger.exception("%s failed", lease.job)
        retries.fail(lease, f"{type(error).__name__}: {error}")


def _is_disconnection(error: Exception) -> bool:
    """Whether PostgreSQL has gone away, as opposed to refusing a statement."""
    # No state means that no reply came. Class 08 is a broken connection, and 57P a shutdown.
    state = getattr(error.__cause__, "sqlstate", "")
    is_about_connection = state is None or state.startswith(("08", "57P"))
    return is_about_connection and isinstance(error, OperationalError | InterfaceError)


def _release_on_reconnecting(lease: Lease) -> None:
    while True:
        connection.close()
        with suppress(OperationalError, InterfaceError):
            return retries.release(lease.held)
        time.sleep(_SECONDS_BETWEEN_RECONNECTIONS)
