"""The checker's speed, as a multiple of a stock float32 CrossEncoder's over all sentence pairs."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import torch
from sentence_transformers import CrossEncoder

from benchmarks.labelled import fingerprint, rows_of
from faithreview.engine.checker.findings import Case
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.checker.settings import CheckerSettings
from faithreview.engine.metrics.summac import SummaC
from faithreview.engine.models import hardware
from faithreview.engine.models.hub import fetch
from faithreview.engine.text.sentences import sentences_of

SETS = ("qags_cnndm", "ragtruth_summary")
_ROWS_PER_TURN = 4

Contender = Callable[[Sequence[Case]], object]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rows", default=12, help="Rows from each set, each about another source.")
@click.option("--set", "sets", type=click.Choice(SETS), multiple=True, default=SETS)
def main(data: Path, rows: int, sets: tuple[str, ...]) -> None:
    """Measure processor time on rows of DATA/sentences, with the contenders taking turns."""
    stock = CrossEncoder(
        str(fetch(SummaC.default_model).folder), model_kwargs={"dtype": torch.float32}
    )
    contenders: dict[str, Contender] = {
        "stock": partial(all_pairs, stock),
        "default": LocalChecker().check,
        "fast": LocalChecker(CheckerSettings(fast=True)).check,
    }
    machine = hardware.best()
    torch.set_num_threads(machine.threads or torch.get_num_threads())
    print(f"{machine}\n")
    print("| Set | Sentences | Stock, per sentence | Default | Fast |\n|---|---|---|---|---|")
    for name in sets:
        warm_up, *cases = _cases(data / "sentences" / f"{name}.jsonl", rows + 1)
        _race(contenders, [replace(warm_up, sentences=warm_up.sentences[:1])])
        seconds = _race(contenders, cases)
        count = sum(len(case.sentences) for case in cases)
        ratios = " | ".join(
            f"{seconds['stock'] / seconds[each]:.1f}×" for each in ("default", "fast")
        )
        print(f"| {name} | {count} | {seconds['stock'] / count:.2f} s | {ratios} |", flush=True)


def all_pairs(model: CrossEncoder, cases: Sequence[Case]) -> None:
    for case in cases:
        premises = sentences_of(case.source)
        pairs = [(premise.text, claim.text) for claim in case.sentences for premise in premises]
        model.predict(pairs, show_progress_bar=False)


def _cases(path: Path, count: int) -> list[Case]:
    """No two share a source, so no cache can help."""
    rows = rows_of(path)
    random.Random(0).shuffle(rows)
    distinct = list({fingerprint(row): row for row in rows}.values())[:count]
    return [Case(row.context, row.summary, row.sentences) for row in distinct]


def _race(contenders: dict[str, Contender], cases: list[Case]) -> dict[str, float]:
    seconds: dict[str, float] = dict.fromkeys(contenders, 0)
    for start in range(0, len(cases), _ROWS_PER_TURN):
        for name, contender in contenders.items():
            began = time.process_time()
            contender(cases[start : start + _ROWS_PER_TURN])
            seconds[name] += time.process_time() - began
    return seconds


if __name__ == "__main__":
    main()
