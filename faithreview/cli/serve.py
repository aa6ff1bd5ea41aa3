"""`faithreview serve` and `faithreview worker`: the commands that keep running."""

import ipaddress
import os
import signal
import socket
import threading
import webbrowser
from contextlib import suppress

import click

from faithreview.cli.database import open_database
from faithreview.cli.terminal import CommandError, say

_WEB_THREADS = 8


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--no-browser", is_flag=True, help="Do not open the site in a browser.")
@click.option("--no-worker", is_flag=True, help="Leave all jobs to `faithreview worker`.")
def serve(host: str, port: int, no_browser: bool, no_worker: bool) -> None:
    """Migrate, then serve the pages and work the jobs."""
    listener = _listen(host, port)
    _default_address(listener)
    open_database()

    from django.conf import settings
    from waitress.server import create_server

    from apps.jobs.models import Lane
    from faithreview.engine.files import limits
    from faithreview.supervisor import Supervisor
    from faithreview.wsgi import application

    server = create_server(
        application,
        sockets=[listener],
        threads=_WEB_THREADS,
        ident="faithreview",
        max_request_body_size=limits.FILE_BYTES + 1024**2,
        # Behind a proxy, the scheme comes from the site's address and never from a header.
        url_scheme=settings.SITE_URL.partition(":")[0],
    )
    _stop_on_sigterm()
    with Supervisor([] if no_worker else list(Lane)):
        _announce(open_browser=not no_browser)
        server.run()


@click.command()
@click.option(
    "--lane",
    type=click.Choice(["model", "waiting"]),
    help="Take only model work, or only waiting work such as imports. Default: both.",
)
def worker(lane: str | None) -> None:
    """Work jobs, as a Celery worker."""
    open_database()

    from apps.jobs.models import Lane
    from faithreview.supervisor import Supervisor

    _stop_on_sigterm()
    with Supervisor([Lane(lane)] if lane else list(Lane)), suppress(KeyboardInterrupt):
        say("Waiting for jobs. Press Ctrl-C to stop.")
        threading.Event().wait()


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


def _stop_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
