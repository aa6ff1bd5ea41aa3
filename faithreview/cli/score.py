"""`faithreview score`: one metric over a file, with no database."""

import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

from faithreview.cli import measuring, options
from faithreview.cli.gating import Gating, gate_options
from faithreview.cli.terminal import printable, say, write
from faithreview.engine.assessment.outcomes import Outcome
from faithreview.engine.files import writers
from faithreview.engine.files.options import ReadOptions
from faithreview.engine.files.rows import BadRow, Row

if TYPE_CHECKING:
    from faithreview.engine.metrics.base import Measurement, Metric

_OMISSIONS_SHOWN = 3


@click.command()
@click.argument("file", type=options.FILE)
@options.reading_options
@measuring.metric_options
@measuring.against_option
@options.format_option("jsonl", "text")
@gate_options
def score(
    file: Path,
    reading: ReadOptions,
    against: str | None,
    format_: str,
    gating: Gating,
    **choice: Any,
) -> None:
    """Score every row of FILE with one metric. The pass rate goes to stderr.

    Exits with 2 when a row could not be checked, and with 1 when a gate fails.
    """
    from faithreview.engine.checking import score_rows
    from faithreview.engine.files.reader import count_rows, read_rows

    total = count_rows(file, reading)
    metric = measuring.Choice(**choice).load_for(file, reading, against)
    gating.require_alike(metric.name, metric.against)
    describe = _as_jsonl if format_ == "jsonl" else _as_text
    outcomes: list[Outcome] = []
    batches = measuring.in_batches(read_rows(file, reading), total, bar=not sys.stdout.isatty())
    with measuring.saying_spending(metric):
        for batch in batches:
            rows = [row for row in batch if isinstance(row, Row)]
            bad = [row for row in batch if isinstance(row, BadRow)]
            for row, measured in measuring.with_results(rows, partial(score_rows, metric)):
                write([describe(row, measured, metric)])
                outcomes.append(Outcome.of_score(row, measured, metric.threshold))
                if measured.error:
                    say(str(row.rejected(measured.error)))
            outcomes += map(Outcome.of_bad_row, bad)
            for each in bad:
                say(str(each))
        say(f"{measuring.heading(metric)}\n{_summed_up(outcomes)}")
    status = 2 if any(each.error for each in outcomes) else 0
    sys.exit(gating.conclude(outcomes, measuring.heading(metric), status))


def _summed_up(outcomes: list[Outcome]) -> str:
    scores = [(each.score, each.passed) for each in outcomes if each.score is not None]
    problems, total = sum(bool(each.error) for each in outcomes), len(outcomes)
    left_out = f"Could not be checked: {problems:,}. No claim: {total - len(scores) - problems:,}."
    if not scores:
        return f"No row has a score. {left_out}"
    passes, mean = sum(passed for _, passed in scores), fmean(value for value, _ in scores)
    rate = f"{passes / len(scores):.3f} ({passes:,} of {len(scores):,})"
    return f"Pass rate: {rate}. Mean: {mean:.3f}. {left_out}"


def _as_jsonl(row: Row, measured: "Measurement", metric: "Metric") -> bytes:
    return writers.json_line(
        {
            "id": row.name,
            "metric": metric.name,
            "score": measured.score,
            "passed": measured.passed,
            "details": measured.details,
            "error": measured.error or None,
            "model": metric.model,
            "against": metric.against,
        }
    )


def _as_text(row: Row, measured: "Measurement", metric: "Metric") -> bytes:
    value = "no score" if measured.score is None else f"{measured.score:.3f}"
    outcome = "pass" if measured.passed else "FAIL"
    lines = [f"{value:>8}  {outcome}  {row.name}"]
    if metric.name == "diff" and not measured.error:
        lines += (f"{'':<16}{line}" for line in diff_lines(measured.details))
    return printable("\n".join(lines) + "\n").encode()


def diff_lines(details: Mapping[str, Any]) -> Iterator[str]:
    """Yield the counts, each claim that is not matched, and the first few omissions."""
    # A claim stands in one pair for each of its links, the closest first.
    claims: dict[int, Mapping[str, Any]] = {}
    for pair in details["matched_pairs"]:
        claims.setdefault(pair["output_start"], pair)
    changed = [pair for pair in claims.values() if pair["changed"]]
    extra, missed = details["extra_output_chunks"], details["missed_reference_chunks"]
    yield (
        f"{len(claims) - len(changed)} matched · {len(changed)} changed · {len(extra)} extra · "
        f"{len(missed)} left out"
    )
    for pair in changed:
        yield _line("changed", pair["output_text"])
        yield _line("  from", pair["reference_text"])
    yield from (_line("extra", chunk["output_text"]) for chunk in extra)
    yield from (_line("left out", chunk["reference_text"]) for chunk in missed[:_OMISSIONS_SHOWN])


def _line(label: str, text: str) -> str:
    return f"{label:<10}{' '.join(text.split())}"
