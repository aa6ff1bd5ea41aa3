"""`faithreview quotes`: what a source claims."""

from pathlib import Path

import click

from faithreview.cli import measuring, options
from faithreview.cli.terminal import printable, say, write
from faithreview.engine.errors import InputError
from faithreview.engine.files import limits, writers
from faithreview.engine.text.documents import Document


@click.command()
@click.argument("source", type=options.FILE)
@measuring.llm_option
@options.format_option("text", "json")
def quotes(source: Path, llm: str | None, format_: str) -> None:
    """List the claims that the author of SOURCE makes, each with its exact quote.

    Reported speech, questions, hints and requests aimed at an AI are skipped.
    """
    from faithreview.engine import authors_claims

    document = Document.of(options.read(source, limits.SOURCE_LENGTH))
    if not document.text:
        raise InputError("The source is empty.")
    if llm:
        found = authors_claims.by_llm(document, measuring.judge_named(llm))
    else:
        found = authors_claims.by_rules(document)
    if format_ == "json":
        rows = [
            {"claim": c.claim, "quote": c.quote.text, "start": c.quote.start, "end": c.quote.end}
            for c in found
        ]
        write([writers.json_line({"claims": rows})])
    else:
        quoted = (f"{c.quote.start:>7}  “{' '.join(c.quote.text.split())}”\n" for c in found)
        write(printable(line).encode() for line in quoted)
    say(f"Claims: {len(found):,}.")
