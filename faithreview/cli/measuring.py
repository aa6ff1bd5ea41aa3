"""What the commands that judge a metric share."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import click

from faithreview.cli import options
from faithreview.cli.terminal import printable, progress, say

if TYPE_CHECKING:
    from faithreview.engine.metrics.base import Metric

Item = TypeVar("Item")

_ROWS_PER_BATCH = 16


def metric_options(command: options.Command) -> options.Command:
    for option in reversed(
        [
            click.option("--metric", "name", default="fidelity", show_default=True, metavar="NAME"),
            click.option("--model", help="A name on the Hugging Face hub, or a folder."),
            click.option("--threshold", type=float, help="Scores this high pass."),
            options.fast_option,
        ]
    ):
        command = option(command)
    return command


def load_metric(name: str, model: str | None, threshold: float | None, fast: bool) -> "Metric":
    """Load a metric. What is not chosen is the metric's own default, or the configured checker."""
    from faithreview.engine.metrics import METRICS

    if name not in METRICS:
        raise click.BadParameter(f"choose from {', '.join(METRICS)}.", param_hint="--metric")
    configured = os.environ.get("FAITHREVIEW_MODEL") if name == "fidelity" else None
    metric = METRICS[name](model or configured, threshold, fast=fast)
    with progress() as report:
        metric.load(
            lambda at: report(f"Downloading {at.model} (MB)", at.done // 10**6, at.total // 10**6)
        )
    if metric.caveat:
        say(metric.caveat)
    return metric


def settings_of(metric: "Metric") -> dict[str, object]:
    return {
        "metric": metric.name,
        "model": metric.model,
        "threshold": metric.threshold,
        "fast": metric.fast,
    }


def heading(metric: "Metric") -> str:
    speed = ", fast" if metric.fast else ""
    return f"{metric.name} with {metric.model}{speed}, at threshold {metric.threshold:g}"


def in_batches(items: Iterable[Item], total: int) -> Iterator[list[Item]]:
    """Yield `items` a batch at a time, and show how far the work on them has got."""
    remaining, done = iter(items), 0
    with progress() as report:
        while batch := list(islice(remaining, _ROWS_PER_BATCH)):
            report("Checking", done, total)
            yield batch
            done += len(batch)


def table(rows: Sequence[Sequence[object]]) -> list[str]:
    """Lay out plain text, with the first column to the left and the others to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, values, widths)]).rstrip()
        for name, *values in cells
    ]
