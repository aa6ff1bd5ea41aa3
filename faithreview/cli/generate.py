"""`faithreview generate`: writes a summary of each source in a file, with no database."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from apps.core.bundling import bundled
from faithreview.cli import options, spending
from faithreview.cli.terminal import progress, say, write
from faithreview.engine.files import names, writers
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.text.documents import Document

if TYPE_CHECKING:
    from faithreview.engine.generation.base import Writer
    from faithreview.engine.llm.budgets import Budget
    from faithreview.engine.llm.endpoints import Endpoint

_ROWS_PER_BATCH = 16


@click.command()
@click.argument("file", type=options.FILE)
@click.option(
    "--model",
    required=True,
    metavar="NAME",
    help="A configured LLM, or a summariser on the hub or in a folder.",
)
@click.option(
    "--prompt", default="", metavar="TEXT", help="What to ask for. The source follows it."
)
@click.option("--temperature", type=click.FloatRange(0, 2), default=0, help="For an LLM.")
@click.option("--budget-tokens", type=click.IntRange(1), help="Stop an LLM at this.")
@click.option("--budget-dollars", type=click.FloatRange(0), help="Stop an LLM at this.")
@options.reading_options
def generate(
    file: Path,
    model: str,
    prompt: str,
    temperature: float,
    budget_tokens: int | None,
    budget_dollars: float | None,
    reading: ReadOptions,
) -> None:
    """Write a summary of each source in FILE, and print rows that `score` and `import` read.

    Their system is --system, or else the model. Exits with 2 when a source got no summary.
    """
    from faithreview.engine.files.reader import count_rows, read_rows
    from faithreview.engine.generation.base import PARTS_COLUMN
    from faithreview.engine.llm import endpoints
    from faithreview.engine.llm.budgets import Budget

    system, reading = reading.system or model, replace(reading, system="", sources_only=True)
    total, written, split = count_rows(file, reading), 0, 0
    if llm := next(
        (each for each in endpoints.configured() if model in (each.name, each.model)), None
    ):
        opened = _llm(system, llm, prompt, temperature, Budget(budget_tokens, budget_dollars))
    elif temperature:
        raise click.BadParameter("only an LLM takes one.", param_hint="--temperature")
    else:
        opened = _local(system, model, prompt)
    with opened as writer, progress(bar=not sys.stdout.isatty()) as report:
        for batch in bundled(read_rows(file, reading), lambda _: 1, _ROWS_PER_BATCH):
            for bad in (row for row in batch if isinstance(row, BadRow)):
                say(str(bad))
            for row in writer.write([row for row in batch if isinstance(row, Row)], lambda: None):
                if isinstance(row, BadRow):
                    say(str(row))
                else:
                    write([_as_jsonl(row)])
                    written, split = written + 1, split + (PARTS_COLUMN in row.own_columns)
                report("Writing", row.ordinal, total)
    say(f"Summaries written: {written:,} of {total:,}.")
    if split:
        say(f"Sources that were too long for the model, and were summarised in parts: {split:,}.")
    sys.exit(0 if written == total else 2)


@contextmanager
def _local(system: str, model: str, prompt: str) -> Iterator["Writer"]:
    from faithreview.engine.generation.local import LocalWriter

    writer = LocalWriter(system, model, prompt)
    with progress() as report:
        writer.load(lambda at: report(at.label, *at.megabytes))
    yield writer


@contextmanager
def _llm(
    system: str, endpoint: "Endpoint", prompt: str, temperature: float, budget: "Budget"
) -> Iterator["Writer"]:
    from faithreview.engine.generation.llm import DEFAULT_PROMPT, LlmWriter
    from faithreview.engine.llm.sending import Sender

    ledger = spending.open_ledger(endpoint, budget)
    with spending.reported(ledger):
        yield LlmWriter(system, Sender(endpoint, ledger), prompt or DEFAULT_PROMPT, temperature)


def _as_jsonl(row: Row) -> bytes:
    fields = {
        "id": row.name,
        "system": row.system,
        "title": row.title,
        "question": row.question,
        "source": _text_of(row.source),
        "summary": row.summary,
        "reference": _text_of(row.reference),
    }
    # A column such as "gpt_summary" would make whoever reads the rows ask which one is meant.
    own = {
        name: value for name, value in row.own_columns.items() if names.field_of(name) != "summary"
    }
    given = {name: value for name, value in fields.items() if value}
    return writers.json_line(given | {k: v for k, v in own.items() if k.lower() not in given})


def _text_of(document: Document | None) -> str | list[str] | None:
    if document and document.parts:
        return [document.text[start:end] for start, end in document.stretches]
    return document.text if document else None
