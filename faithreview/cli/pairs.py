"""`faithreview pairs`: a labelled set for metrics that compare with a reference."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from faithreview.cli import options
from faithreview.cli.terminal import say, write
from faithreview.engine.errors import InputError
from faithreview.engine.files import writers
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.rows import BadRow, Row


@click.command()
@click.argument("file", type=options.FILE)
@options.reading_options
def pairs(file: Path, reading: ReadOptions) -> None:
    """Pair each labelled summary in FILE with a faithful one of the same source, as JSONL.

    An unfaithful summary should fail beside that reference, and another faithful one should pass.
    """
    from faithreview.engine.assessment.pairs import pairs_of
    from faithreview.engine.files.reader import read_rows

    bad: list[BadRow] = []

    def usable() -> Iterator[Row]:
        for row in read_rows(file, reading):
            if isinstance(row, BadRow):
                bad.append(row)
                say(str(row))
            else:
                yield row

    found = list(pairs_of(usable()))
    if not found:
        raise InputError(
            'No source has both a summary with the "label" 1 and another labelled one.'
        )
    write(map(writers.json_line, found))
    faithful = sum(pair["label"] == 1 for pair in found)
    say(f"Pairs that should fail: {len(found) - faithful:,}. That should pass: {faithful:,}.")
    sys.exit(2 if bad else 0)
