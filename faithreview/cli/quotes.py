"""`faithreview quotes`: what a source claims."""

from dataclasses import asdict
from pathlib import Path

import click

from faithreview.cli import measuring, options
from faithreview.cli.terminal import printable, quoted, say, write
from faithreview.engine.files import limits, writers


@click.command()
@click.argument("source", type=options.FILE)
@measuring.llm_option
@options.format_option("text", "json")
def quotes(source: Path, llm: str | None, format_: str) -> None:
    """List the claims that the author of SOURCE makes, each with its exact quote.

    Reported speech, questions, hints and requests aimed at an AI are skipped.
    """
    from faithreview.engine import authors_claims

    document = options.read([source], limits.SOURCE_LENGTH)
    if llm:
        found = authors_claims.by_llm(document, measuring.judge_named(llm))
    else:
        found = authors_claims.by_rules(document)
    cited = [(each.claim, document.cite(each.quote)) for each in found]
    if format_ == "json":
        rows = [{"claim": claim, **asdict(quote)} for claim, quote in cited]
        write([writers.json_line({"claims": [{"quote": row.pop("text"), **row} for row in rows]})])
    else:
        lines = (f"{quote.start:>7}  {' '.join(quoted(quote).split())}\n" for _, quote in cited)
        write(printable(line).encode() for line in lines)
    say(f"Claims: {len(found):,}.")
