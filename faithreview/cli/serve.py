"""`faithreview serve`, `worker` and `sweeper`: the commands that keep running."""

import ipaddress
import os
import signal
import socket
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from faithreview.cli import readiness
from faithreview.cli.database import open_database
from faithreview.cli.terminal import CommandError, say

_SECONDS_BETWEEN_HEARTBEATS = 3

_heartbeat_option = click.option(
    "--heartbeat",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Touch this file every few seconds while all is well, for a health check.",
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--no-browser", is_flag=True, help="Do not open the site in a browser.")
@click.option("--no-worker", is_flag=True, help="Leave all jobs to `faithreview worker`.")
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    default=1,
    show_default=True,
    help="How many processes serve the pages. More than one need REDIS_URL.",
)
def serve(host: str, port: int, no_browser: bool, no_worker: bool, processes: int) -> None:
    """Migrate, then serve the pages and work the jobs."""
    if processes > 1 and not os.environ.get("REDIS_URL"):
        raise CommandError(
            "Several processes share their cache and rate limits through Redis. Set REDIS_URL."
        )
    listener = _listen(host, port)
    _default_address(listener)
    _start_service(uses_broker=not no_worker)

    from apps.jobs.models import Lane
    from faithreview import webserver
    from faithreview.supervisor import Supervisor

    server = webserver.server_on(listener)
    for _ in range(processes - 1):
        webserver.add_process(listener)
    with Supervisor([] if no_worker else list(Lane)):
        _announce(open_browser=not no_browser)
        server.run()


@click.command()
@click.option(
    "--lane",
    type=click.Choice(["model", "waiting"]),
    help="Take only model work, or only background tasks such as imports. Default: both.",
)
@_heartbeat_option
def worker(lane: str | None, heartbeat: Path | None) -> None:
    """Work jobs, as a Celery worker."""
    _start_service(uses_broker=True)

    from apps.jobs.models import Lane
    from apps.jobs.sweeper import repeat
    from faithreview.supervisor import Supervisor

    def beat() -> None:
        if heartbeat and supervisor.is_healthy():
            heartbeat.touch()

    supervisor = Supervisor([Lane(lane)] if lane else list(Lane))
    with supervisor, suppress(KeyboardInterrupt):
        say("Waiting for jobs. Press Ctrl-C to stop.")
        repeat("The heartbeat", beat, _SECONDS_BETWEEN_HEARTBEATS)


@click.command()
@_heartbeat_option
def sweeper(heartbeat: Path | None) -> None:
    """Take back the jobs of dead workers, even when no worker is left to do it."""
    _start_service(uses_broker=False)

    from apps.jobs.sweeper import SECONDS_BETWEEN_SWEEPS, repeat, sweep

    def sweep_and_beat() -> None:
        sweep()
        if heartbeat:
            heartbeat.touch()

    with suppress(KeyboardInterrupt):
        say("Watching for abandoned jobs. Press Ctrl-C to stop.")
        repeat("Sweeping", sweep_and_beat, SECONDS_BETWEEN_SWEEPS)


def _start_service(*, uses_broker: bool) -> None:
    from faithreview import logs

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    open_database(wait=True)
    if uses_broker:
        readiness.require_redis()
    logs.capture_everything()

    from apps.jobs.sweeper import repeat
    from apps.operations.backup import upgrading

    expire = partial(upgrading.delete_backups, upgrading.KEPT_FOR)
    threading.Thread(target=repeat, args=["Expiring backups", expire, 3600], daemon=True).start()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another with --port or --host."
        ) from error


def _default_address(listener: socket.socket) -> None:
    """Unless the operator gave the site an address, use the one that it listens on."""
    if os.environ.get("FAITHREVIEW_URL"):
        return
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        # Colleagues may know this machine by any name. Links never use the one in a request.
        os.environ.setdefault("FAITHREVIEW_ALLOWED_HOSTS", "*")
        host = socket.gethostname()
    os.environ["FAITHREVIEW_URL"] = f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _announce(*, open_browser: bool) -> None:
    from django.conf import settings

    from apps.accounts import users

    link = users.setup_link()
    click.echo(f"faithreview is running at {settings.SITE_URL}/")
    if link:
        click.echo(f"Create the first account with this one-time link: {link}")
    say(f"Data is kept in {settings.HOME}. Press Ctrl-C to stop.")
    if open_browser:
        # On some systems this call waits until the browser is closed.
        address = link or settings.SITE_URL
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
