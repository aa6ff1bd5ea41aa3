"""`faithreview agreement`: how far people agree, with no database."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from faithreview.cli import measuring, options
from faithreview.cli.terminal import write
from faithreview.engine.files import writers

if TYPE_CHECKING:
    from faithreview.engine.assessment.votes import Report


@click.command()
@click.argument("file", type=options.FILE)
@options.format_option("text", "json")
def agreement(file: Path, format_: str) -> None:
    """Work out the agreement in a campaign's export, or in rows whose sentences have votes."""
    from faithreview.engine.assessment.vote_files import read_votes
    from faithreview.engine.assessment.votes import Report

    report = Report.of(read_votes(file))
    if format_ == "json":
        write([writers.json_line(report.as_dict())])
    else:
        click.echo("\n".join(_as_text(report)))


def _as_text(report: "Report") -> list[str]:
    return [
        f"Annotators: {report.people:,}.",
        "",
        *measuring.table([("", "Verdict", "Error type"), *report.figures]),
        "",
        report.flags_in_words,
        *_pairs(report),
        "",
        "Intervals are 95%, from resampling the summaries.",
    ]


def _pairs(report: "Report") -> list[str]:
    rows = [
        (
            f"{pair.first} and {pair.second}",
            f"{pair.sentences:,}",
            f"{pair.raw.value:.0%}",
            pair.kappa_in_words,
            f"{pair.flagged_by_both:,} of {pair.flagged_by_either:,}",
        )
        for pair, _ in report.busiest_pairs
    ]
    if not rows:
        return []
    lines = measuring.table([("Pair", "Sentences", "Raw", "Cohen's kappa", "Flags shared"), *rows])
    if report.may_have_more_pairs:
        lines.append("These pairs share the most sentences. --format json lists them all.")
    return ["", *lines]
