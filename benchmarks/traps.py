"""How the checker does on inputs of the kinds that mislead checkers, as a Markdown table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click

from benchmarks.labelled import DATA, rows_of
from faithreview.engine.checker.findings import Verdict
from faithreview.engine.checking import check_rows
from faithreview.engine.files.rows import Row
from faithreview.engine.metrics.fidelity import Fidelity
from faithreview.engine.results import Result

_HELD_OUT = (DATA / "traps_heldout.jsonl", DATA / "markdown_heldout.jsonl")


@click.command()
@click.argument("files", type=click.Path(exists=True, path_type=Path), nargs=-1)
@click.option("--fast", is_flag=True)
def main(files: Sequence[Path], fast: bool) -> None:
    """Rows have `kind`, `expect` and perhaps `sentence`. One with neither is a sound summary."""
    metric = Fidelity(fast=fast)
    for path in files or _HELD_OUT:
        rows = rows_of(path)
        right: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
        for row, result in zip(rows, check_rows(metric, rows), strict=True):
            kind, expect = (
                str(row.own_columns.get("kind", "markdown")),
                row.own_columns.get("expect", "pass"),
            )
            for name in (kind, "**All**"):
                right[name][str(expect)] += (f == (expect == "flag") for f in flags(row, result))
        print(f"\n{path.name}\n\n| Kind | False, flagged | Sound, left alone |\n|---|---|---|")
        for kind in sorted(right, key=lambda name: (name == "**All**", name)):
            print(f"| {kind} | {_share(right[kind]['flag'])} | {_share(right[kind]['pass'])} |")


def flags(row: Row, result: Result) -> Iterator[bool]:
    """Yield whether the trap was flagged. In a Markdown summary, every line is one."""
    flagged = [each for each in result.sentences if each.verdict is Verdict.NOT_BACKED]
    if row.own_columns.get("kind", "markdown") == "markdown":
        yield from (each in flagged for each in result.sentences)
        return
    wanted = str(row.own_columns.get("sentence") or row.summary)
    start = row.summary.index(wanted)
    yield any(each.start < start + len(wanted) and start < each.end for each in flagged)


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({fmean(outcomes):.0%})" if outcomes else ""


if __name__ == "__main__":
    main()
