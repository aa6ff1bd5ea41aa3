"""Accuracy on people's sentence labels and on planted defects, as Markdown tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from benchmarks.labelled import DATA, LANGUAGES, OTHERS, SUMMARIES, reported_sets, sample_sentences
from faithreview.engine.assessment.labels import Accuracy, Evaluation, Observation
from faithreview.engine.assessment.planted import SelfTest, Trial, pooled, read_planted
from faithreview.engine.checker.settings import unsure_range
from faithreview.engine.files.rows import Row
from faithreview.engine.metrics import METRICS
from faithreview.engine.metrics.base import Metric
from faithreview.engine.stats.bootstrap import Estimate, estimate, resamples
from faithreview.engine.stats.classification import Confusion, roc_auc

Statistic = Callable[[Sequence[Observation]], float | None]


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--planted", type=Path, default=DATA / "planted_heldout.jsonl")
@click.option("--metric", "name", type=click.Choice(list(METRICS)), default="fidelity")
@click.option("--fast", is_flag=True)
@click.option("--most", default=100, help="Sentences of each label to draw from each set.")
def main(data: Path | None, planted: Path, name: str, fast: bool, most: int) -> None:
    """Report on the planted cases, and on the labelled sentences in DATA when DATA is given."""
    metric = METRICS[name](fast=fast)
    for line in planted_table(metric, planted):
        print(line, flush=True)
    for names in (SUMMARIES, OTHERS, LANGUAGES) if data else ():
        sets = {name: observed(metric, reported_sets(data)[name], most) for name in names}
        print("", *sentence_table(sets, unsure_range(metric.threshold)), sep="\n", flush=True)


def planted_table(metric: Metric, path: Path) -> Iterator[str]:
    test = SelfTest(metric)
    test.add(read_planted(path))
    yield "| Kind | Sentences | Flagged | Type right |\n|---|---|---|---|"
    for name, by_kind in (("defects", test.defects), ("controls", test.controls)):
        for kind, trials in {**by_kind, f"**All {name}**": pooled(by_kind)}.items():
            flagged, typed = _share(trials, "flagged"), _share(trials, "typed")
            yield f"| {kind} | {len(trials)} | {flagged:.0%} | {typed:.0%} |"


def observed(metric: Metric, rows: Sequence[Row], most: int) -> list[Observation]:
    evaluation = Evaluation(metric)
    evaluation.add(sample_sentences(rows, most))
    if evaluation.bad_rows:
        raise click.ClickException(str(evaluation.bad_rows[0]))
    return evaluation.sentences


def sentence_table(
    sets: dict[str, list[Observation]], unsure: tuple[float, float]
) -> Iterator[str]:
    yield (
        "| Set | Faithful + not | ROC AUC | Balanced accuracy | False passes | False fails "
        "| Unsure | Mistakes among those |"
    )
    yield "|---" * 8 + "|"
    shares = {name: _unsure_shares(sentences, *unsure) for name, sentences in sets.items()}
    for name, sentences in sets.items():
        found = Accuracy.of(sentences)
        faithful = sum(each.faithful for each in sentences)
        rates = found.false_pass_rate.value, found.false_fail_rate.value, *shares[name]
        yield (
            f"| {name} | {faithful} + {found.count - faithful} | {found.roc_auc:.2f} "
            f"| {found.balanced_accuracy:.2f} | {_percentages(rates)} |"
        )
    auc, balanced = (_mean(list(sets.values()), each) for each in (_auc, _balanced))
    means = _percentages(np.mean(list(shares.values()), axis=0))
    yield f"| **Mean** | | {auc:.3f} | {balanced:.3f} | | | {means} |"


def _unsure_shares(sentences: list[Observation], low: float, high: float) -> tuple[float, float]:
    """The share of the sentences that would get a second opinion, and that of the mistakes."""
    mistakes = [each for each in sentences if each.passed != each.faithful]
    return (
        fmean(low <= each.score <= high for each in sentences),
        fmean(low <= each.score <= high for each in mistakes),
    )


def _percentages(shares: Iterable[float | None]) -> str:
    return " | ".join(f"{each:.0%}" for each in shares)


def _share(trials: list[Trial], outcome: str) -> Estimate:
    known = [trial for trial in trials if getattr(trial, outcome) is not None]
    outcomes = np.array([getattr(trial, outcome) for trial in known])
    families = [trial.family for trial in known]
    return estimate(lambda rows: fmean(outcomes[rows]) if len(rows) else None, families)


def _mean(sets: list[list[Observation]], statistic: Statistic) -> Estimate:
    """Average over the sets, resampling the sources within each."""

    def mean(drawn: Sequence[Sequence[Observation]]) -> float | None:
        values = [value for each in drawn if (value := statistic(each)) is not None]
        return fmean(values) if len(values) == len(drawn) else None

    draws = zip(*(resamples([each.source for each in one]) for one in sets), strict=False)
    resampled = (
        [[one[row] for row in rows] for one, rows in zip(sets, draw, strict=True)] for draw in draws
    )
    return Estimate.of(mean(sets), map(mean, resampled))


def _auc(observations: Sequence[Observation]) -> float | None:
    return roc_auc(_column(observations, "faithful"), _column(observations, "score"))


def _balanced(observations: Sequence[Observation]) -> float | None:
    columns = _column(observations, "faithful"), _column(observations, "passed")
    return Confusion.of(*columns).balanced_accuracy


def _column(observations: Sequence[Observation], name: str) -> np.ndarray:
    return np.array([getattr(each, name) for each in observations])


if __name__ == "__main__":
    main()
