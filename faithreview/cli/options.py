"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from faithreview.cli.terminal import progress
from faithreview.engine.checker.settings import DEFAULT_MODEL, DEFAULT_THRESHOLD, CheckerSettings

if TYPE_CHECKING:
    from faithreview.engine.checker.local import LocalChecker

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

model_option = click.option(
    "--model",
    default=DEFAULT_MODEL,
    envvar="FAITHREVIEW_MODEL",
    show_default=True,
    help="The model that judges: a name on the Hugging Face hub, or a folder.",
)
threshold_option = click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=DEFAULT_THRESHOLD,
    show_default=True,
    help="Flag sentences that score lower. Raise it to catch more.",
)
fast_option = click.option("--fast", is_flag=True, help="Trade some accuracy for speed.")


def format_option(*choices: str) -> Callable[[Command], Command]:
    """A `--format` option whose default is the first choice."""
    return click.option(
        "--format", "format_", type=click.Choice(choices), default=choices[0], show_default=True
    )


def load_checker(settings: CheckerSettings) -> "LocalChecker":
    from faithreview.engine.checker.local import LocalChecker

    checker = LocalChecker(settings)
    with progress() as report:
        checker.load(
            lambda at: report(f"Downloading {at.model} (MB)", at.done // 10**6, at.total // 10**6)
        )
    return checker
