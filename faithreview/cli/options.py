"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from faithreview.engine.errors import InputError
from faithreview.engine.files import decoding

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def format_option(*choices: str) -> Callable[[Command], Command]:
    """A `--format` option whose default is the first choice."""
    return click.option(
        "--format", "format_", type=click.Choice(choices), default=choices[0], show_default=True
    )


def read(path: Path, limit: int) -> str:
    try:
        return decoding.read_text(path, limit)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
