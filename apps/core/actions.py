"""Runs an action for a page, and tells the user when it is refused."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from apps.core.errors import RefusedError


@contextmanager
def reporting(request: HttpRequest) -> Iterator[None]:
    """Turn a refusal within the block into a message on the next page."""
    try:
        yield
    except RefusedError as refusal:
        messages.error(request, str(refusal))
