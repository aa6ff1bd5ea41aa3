"""The options by which `score` and `check` pass or fail a build."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import click

from apps.core.wording import as_markdown
from faithreview.cli import options
from faithreview.cli.terminal import CommandError, say
from faithreview.engine.assessment.outcomes import Outcome

if TYPE_CHECKING:
    from faithreview.engine.assessment.gate import Baseline, Gate

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# These keep a report within the 65,536 characters of a comment on GitHub.
_ROWS_LISTED, _FAULTS_LISTED, _LONGEST_LINE = 15, 3, 280

_OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@dataclass(frozen=True)
class Gating:
    min_pass_rate: float | None
    baseline: "Baseline | None"
    junit: Path | None
    report: Path | None

    @property
    def is_wanted(self) -> bool:
        return self.decides or bool(self.junit or self.report)

    @property
    def decides(self) -> bool:
        return self.min_pass_rate is not None or self.baseline is not None

    def require_alike(self, metric: str, against: str | None = None) -> None:
        if self.baseline:
            self.baseline.require_alike(metric, against)

    def conclude(self, outcomes: Sequence[Outcome], heading: str, status: int) -> int:
        """Write the reports, and return the exit status. `status` is the one without a gate."""
        if not self.is_wanted:
            return status
        from faithreview.engine.assessment.gate import Gate

        gate = Gate(outcomes, self.min_pass_rate, self.baseline)
        for each in gate.conditions:
            say(f"{'pass' if each.holds else 'FAIL'}  {each.name}: {each.message}")
        for path, write in ((self.junit, _as_junit), (self.report, _as_markdown)):
            if path:
                _save(path, write(gate, heading))
        if not self.decides:
            return status
        return 2 if len(gate.checked) < len(outcomes) else 0 if gate.holds else 1


def gate_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of a gate, and hand them to the command as `gating`."""

    @click.option(
        "--min-pass-rate",
        type=click.FloatRange(0, 1),
        help="Exit with 1 only if a smaller share of the summaries passes.",
    )
    @click.option(
        "--baseline",
        type=options.FILE,
        help="An earlier result as JSONL. Exit with 1 only on a drop that is more than noise.",
    )
    @click.option("--junit", type=_OUTPUT, help="Also write the results as JUnit XML.")
    @click.option("--report", type=_OUTPUT, help="Also write a report in Markdown.")
    @wraps(command)
    def with_gating(
        *args: Any,
        min_pass_rate: float | None,
        baseline: Path | None,
        junit: Path | None,
        report: Path | None,
        **rest: Any,
    ) -> None:
        if math.isnan(min_pass_rate or 0):
            raise click.BadParameter("it must lie between 0 and 1.", param_hint="--min-pass-rate")
        inputs = [each for each in (baseline, *rest.values()) if isinstance(each, Path)]
        for path in filter(None, (junit, report)):
            if path.exists() and any(map(path.samefile, inputs)):
                raise click.UsageError(f"{path} is an input, which a report would overwrite.")
        earlier = _read(baseline) if baseline else None
        command(*args, gating=Gating(min_pass_rate, earlier, junit, report), **rest)

    return with_gating


def _read(path: Path) -> "Baseline":
    from faithreview.engine.assessment.gate import Baseline

    return Baseline.read(path)


def _save(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise CommandError(f"{path} could not be written: {error.strerror}.") from error


def _as_junit(gate: "Gate", heading: str) -> str:
    root = Element("testsuites", name="faithreview")
    if gate.conditions:
        suite = SubElement(root, "testsuite", name="Gate")
        for each in gate.conditions:
            case = SubElement(suite, "testcase", classname="faithreview.gate", name=each.name)
            if not each.holds:
                SubElement(case, "failure", message=each.message)
    suite = SubElement(root, "testsuite", name=heading)
    for row in gate.outcomes:
        case = SubElement(suite, "testcase", classname="faithreview.summaries", name=row.id)
        if not row.passed:
            problem = SubElement(case, "error" if row.error else "failure", message=row.in_words)
            problem.text = "\n".join(row.faults)
    for group in (root, *root):
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            group.set(name, str(len(list(group.iter(tag)))))
    indent(root)
    body = _NOT_IN_XML.sub(" ", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _as_markdown(gate: "Gate", heading: str) -> str:
    regressed = {each.id for each in gate.regressions}
    others = [each for each in gate.checked if not each.passed and each.id not in regressed]
    unchecked = [each for each in gate.outcomes if each.error]
    outcome = "incomplete" if unchecked else "passed" if gate.holds else "failed"
    lines = [
        f"## faithreview: {outcome}" if gate.conditions else "## faithreview",
        "",
        f"{gate.tally} by {as_markdown(heading)}.",
        *[""] * bool(gate.conditions),
        *(f"- {'✅' if c.holds else '❌'} **{c.name}:** {c.message}" for c in gate.conditions),
        *_listed("Passed in the baseline, and no longer do", gate.regressions),
        *_listed("Do not pass", sorted(others, key=lambda each: each.score or 0)),
        *_listed("Could not be checked", unchecked),
    ]
    return "\n".join(lines) + "\n"


def _listed(title: str, rows: Sequence[Outcome]) -> Iterator[str]:
    if rows:
        yield f"\n### {title} ({len(rows):,})\n"
    for row in rows[:_ROWS_LISTED]:
        yield f"- **{_short(row.id)}**: {_short(row.in_words)}"
        yield from (f"  - {_short(fault)}" for fault in row.faults[:_FAULTS_LISTED])
    if rows[_ROWS_LISTED:]:
        yield f"- and {len(rows) - _ROWS_LISTED:,} more"


def _short(text: str) -> str:
    return as_markdown(text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…")
