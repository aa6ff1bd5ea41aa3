"""The `faithreview` command.

Commands import what they need when they run, so that `--help` loads neither Django nor a model.
"""

import os

import click

from faithreview.cli.agreement import agreement
from faithreview.cli.backup import backup, restore
from faithreview.cli.check import check
from faithreview.cli.evaluate import evaluate
from faithreview.cli.exporting import export
from faithreview.cli.generate import generate
from faithreview.cli.importing import import_
from faithreview.cli.learning import checker
from faithreview.cli.pairs import pairs
from faithreview.cli.quotes import quotes
from faithreview.cli.read import read
from faithreview.cli.score import score
from faithreview.cli.selftest import selftest
from faithreview.cli.serve import serve, sweeper, worker
from faithreview.cli.terminal import CommandGroup
from faithreview.cli.tokens import token
from faithreview.cli.users import user


@click.group(
    cls=CommandGroup,
    commands=[
        serve,
        worker,
        sweeper,
        read,
        generate,
        check,
        score,
        quotes,
        pairs,
        evaluate,
        selftest,
        agreement,
        import_,
        export,
        checker,
        user,
        token,
        backup,
        restore,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="faithreview")
def main() -> None:
    """Check each sentence of a machine-written summary against its source."""
    # NumPy's sums here are small. Its own threads would only spin on the cores that models need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
