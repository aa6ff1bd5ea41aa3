"""`faithreview check`: verdicts with no database."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from faithreview.cli import measuring, options
from faithreview.cli.gating import Gating, gate_options
from faithreview.cli.terminal import printable, quoted, say, write
from faithreview.engine.assessment.outcomes import Outcome
from faithreview.engine.checker.findings import Verdict
from faithreview.engine.errors import InputError
from faithreview.engine.files import limits, writers
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.results import Result, SentenceResult, Status, first_failure

_TABLE = writers.Layout(
    fields=(
        *("summary_id", "sentence", "start", "end", "status", "verdict", "score"),
        *("error_type", "reason", "spans", "quotes", "caveat", "against", "unread_pages"),
        *("suggested_fix", "miscitation"),
    ),
    passages=frozenset({"spans", "quotes"}),
)

Results = Iterable[tuple[str, Result]]


@click.command()
@click.argument("file", type=options.FILE, required=False)
@click.option(
    "--source",
    type=options.FILE,
    multiple=True,
    help="A document. Repeat it for a source in parts.",
)
@click.option("--summary", type=options.FILE, help="A document that holds the summary.")
@click.option("--question", default="", help="What that summary answers.")
@click.option("--language", default="", help="Its language, if it is too short to show that.")
@options.reading_options
@options.format_option("text", "jsonl", "csv", "json")
@measuring.metric_options
@gate_options
def check(
    file: Path | None,
    source: tuple[Path, ...],
    summary: Path | None,
    question: str,
    language: str,
    reading: ReadOptions,
    format_: str,
    gating: Gating,
    **choice: Any,
) -> None:
    """Check every row of FILE (CSV, XLSX, JSON or JSONL), or one --source and --summary.

    Exits with 0 when all is backed, 1 when something is not, and 2 on bad input or a failed check.
    With --min-pass-rate or --baseline, it exits with 1 only when one of those fails.
    """
    gating.require_alike(choice["name"])
    tally = _Tally(measuring.Choice(**choice))
    if file and not (source or summary):
        if format_ == "json":
            raise click.UsageError("--format json is for one pair. Use jsonl for a file.")
        if name := (question and "question") or (language and "language"):
            raise click.UsageError(f"--{name} is for one pair. Give a file a {name} column.")
        results = tally.check_file(file, reading)
    elif source and summary and not file:
        results = tally.check_pair(source, summary, question=question, language=language)
    else:
        raise click.UsageError("Give either a FILE, or both --source and --summary.")
    write(_WRITERS[format_](results))
    say(str(tally))
    sys.exit(gating.conclude(tally.outcomes, tally.heading, tally.exit_status))


class _Tally:
    """Checks rows, and counts how they came out."""

    def __init__(self, choice: measuring.Choice) -> None:
        self.choice = choice
        self.sentences: Counter[str] = Counter()
        self.unchecked_rows = 0
        self.outcomes: list[Outcome] = []
        self.heading = ""

    def __str__(self) -> str:
        counts = [
            f"{self.sentences[Verdict.BACKED]:,} backed",
            f"{self.sentences[Verdict.NOT_BACKED]:,} not backed",
            f"{self.sentences[Status.NO_CLAIM]:,} with no claim",
            f"{self.sentences[Status.FAILED]:,} failed",
        ]
        rows = f" Rows without a result: {self.unchecked_rows:,}." if self.unchecked_rows else ""
        return f"Sentences: {', '.join(counts)}.{rows}"

    @property
    def exit_status(self) -> int:
        return 2 if self.unchecked_rows else 1 if self.sentences[Verdict.NOT_BACKED] else 0

    def check_pair(self, source: Iterable[Path], summary: Path, **fields: str) -> Results:
        from faithreview.engine.files.parsing import pair

        row = pair(
            options.read(source, limits.SOURCE_LENGTH),
            options.read([summary], limits.SUMMARY_LENGTH),
            **fields,
        )
        [(_, result)] = self._check([row], total=1)
        if result.score is None:
            raise InputError(f"No verdict was reached: {_why_unchecked(result)}")
        return [("", result)]

    def check_file(self, path: Path, reading: ReadOptions) -> Results:
        from faithreview.engine.files.reader import count_rows, read_rows

        total = count_rows(path, reading)
        for row, result in self._check(read_rows(path, reading), total):
            if result.score is None:
                self._reject(row.rejected(_why_unchecked(result)))
            yield row.name, result

    def _check(self, rows: Iterable[Row | BadRow], total: int) -> Iterator[tuple[Row, Result]]:
        from faithreview.engine.checking import check_rows

        metric = self.choice.load(against="source")
        self.heading = measuring.heading(metric)
        with measuring.saying_spending(metric):
            for batch in measuring.in_batches(rows, total, bar=not sys.stdout.isatty()):
                for bad in (row for row in batch if isinstance(row, BadRow)):
                    self._reject(bad)
                    self.outcomes.append(Outcome.of_bad_row(bad))
                good = [row for row in batch if isinstance(row, Row)]
                for row, result in measuring.with_results(good, partial(check_rows, metric)):
                    self.sentences.update(s.verdict or s.status for s in result.sentences)
                    self.outcomes.append(Outcome.of_check(row, result))
                    yield row, result

    def _reject(self, row: BadRow) -> None:
        self.unchecked_rows += 1
        say(str(row))


def _why_unchecked(result: Result) -> str:
    return first_failure(result) or "the summary claims nothing."


def _as_text(results: Results) -> Iterator[bytes]:
    for name, result in results:
        lines = [f"== {name}"] if name else []
        lines += ["(against the reference, as there is no source)"] * (result.against != "source")
        lines += [f"(not read: {page})" for page in result.unread_pages]
        lines += [line for sentence in result.sentences for line in _describe(sentence)]
        yield printable("\n".join(lines) + "\n\n").encode()


def _describe(sentence: SentenceResult) -> Iterator[str]:
    outcome = (sentence.verdict or sentence.status).replace("_", " ")
    kind = f"{sentence.error_type}: " if sentence.error_type else ""
    shows_claims = sentence.verdict is Verdict.NOT_BACKED and len(sentence.claims) > 1
    details = [
        f"{kind}{sentence.reason or ''}",
        *(f"claim ({claim.score:.2f}): {claim.text}" for claim in sentence.claims if shows_claims),
        *map(quoted, sentence.quotes),
        f"suggested fix: {sentence.suggested_fix}" if sentence.suggested_fix else "",
        sentence.miscitation or "",
        sentence.caveat or "",
    ]
    shown = outcome if sentence.verdict is Verdict.BACKED else outcome.upper()
    yield f"{shown:<12}{' '.join(sentence.text.split())}"
    yield from (f"{'':<14}{' '.join(detail.split())}" for detail in details if detail)


def _as_json(results: Results) -> Iterator[bytes]:
    for _, result in results:
        unsupported = [{"sentence": each.text, **asdict(each)} for each in result.unsupported]
        yield writers.json_line({"unsupported": unsupported, **result.as_dict()})


def _as_jsonl(results: Results) -> Iterator[bytes]:
    return (writers.json_line({"id": name, **result.as_dict()}) for name, result in results)


def _as_csv(results: Results) -> Iterator[bytes]:
    records = (
        {
            "summary_id": name,
            "against": result.against,
            "unread_pages": "; ".join(result.unread_pages),
            "sentence": sentence.text,
            **asdict(sentence),
        }
        for name, result in results
        for sentence in result.sentences
    )
    return writers.write_csv(_TABLE, records)


_WRITERS = {"text": _as_text, "json": _as_json, "jsonl": _as_jsonl, "csv": _as_csv}
