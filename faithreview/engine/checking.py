"""Checks rows, with no database."""

from collections.abc import Sequence

from faithreview.engine.checker.findings import Case
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.files.rows import Row
from faithreview.engine.results import Result, SentenceResult


def check_rows(checker: LocalChecker, rows: Sequence[Row], threshold: float) -> list[Result]:
    findings = checker.check([Case(row.context, row.summary, row.sentences) for row in rows])
    return [
        Result(row.context.text, row.summary, tuple(SentenceResult.of(f, threshold) for f in found))
        for row, found in zip(rows, findings, strict=True)
    ]


def check_rows_apart(checker: LocalChecker, rows: Sequence[Row], threshold: float) -> list[Result]:
    """Like `check_rows`, but a row that the checker chokes on fails alone instead of raising."""
    try:
        return check_rows(checker, rows, threshold)
    except ModelUnavailableError:
        raise
    except Exception as error:  # noqa: BLE001 - it is reported in the row's result
        if len(rows) > 1:
            return [check_rows_apart(checker, [row], threshold)[0] for row in rows]
        reason = f"The check failed with {type(error).__name__}: {error}"
        failures = tuple(SentenceResult.failed(each, reason) for each in rows[0].sentences)
        return [Result(rows[0].context.text, rows[0].summary, failures)]
