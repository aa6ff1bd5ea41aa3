"""Serves the site with waitress, in one process or in several that share a socket."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from importlib import import_module
from typing import Any

from django.conf import settings
from waitress.server import create_server

from faithreview import logs
from faithreview.engine.files import limits

logger = logging.getLogger("apps.core")

_THREADS = 8
# Each browser keeps up to six open, so waitress's 100 would turn the seventeenth person away.
_CONNECTIONS = 500


def server_on(listener: socket.socket) -> Any:
    from faithreview.engine.text.languages.detection import identifier
    from faithreview.wsgi import application

    # Each takes a second, for which the first people to come would otherwise wait.
    import_module(settings.ROOT_URLCONF)
    threading.Thread(target=identifier, daemon=True).start()
    return create_server(
        application,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        ident="faithreview",
        max_request_body_size=limits.FILE_BYTES + 1024**2,
        **_proxy_options(),
    )


def add_process(listener: socket.socket) -> None:
    """Keep one more process answering on the socket, for as long as this one lives."""
    threading.Thread(target=_keep_running, args=[listener], daemon=True).start()


def _keep_running(listener: socket.socket) -> None:
    while True:
        spawning = multiprocessing.get_context("spawn")
        child = spawning.Process(target=_serve_as_child, args=[listener], daemon=True)
        child.start()
        child.join()
        # The pause also avoids a restart while this process is itself shutting down.
        time.sleep(1)
        logger.warning("A web process ended with status %s, and is restarted", child.exitcode)


def _serve_as_child(listener: socket.socket) -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    # Ctrl-C is for the parent.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    logs.capture_everything()
    server_on(listener).run()


def _proxy_options() -> dict[str, Any]:
    # The scheme comes from the site's address and never from a header.
    options: dict[str, Any] = {"url_scheme": settings.SITE_URL.partition(":")[0]}
    if settings.PROXIES:
        # Otherwise everyone has the proxy's address, and a stranger could lock any account.
        options.update(
            trusted_proxy="*",
            trusted_proxy_count=settings.PROXIES,
            trusted_proxy_headers={"x-forwarded-for"},
        )
    return options
