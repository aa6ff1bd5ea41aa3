"""Fits the checker's weights, and writes them into the package."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.training import CHECKS, Example, examine, score_sets, strengths
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.checker.pointer import Pointer
from faithreview.engine.checker.settings import CheckerSettings
from faithreview.engine.checker.weights import WEIGHTS_FILE, Examination, Weights

CREDIT = (
    "Fitted on RAGTruth (Niu et al., 2024), SummEdits (Laban et al., 2023) and FRANK (Pagnoni et "
    "al., 2021), as labelled by their annotators, and on our model-labelled planted cases."
)
# Only the planted cases are labelled as strictly as a verdict is defined, so they count for half.
_SHARES = {"planted": 3}
# The public sets' annotators seldom count a dropped or loosely named speaker as a fault.
_UNLABELLED_IN_PUBLIC = ("saying", "speaker")
# A rule raises a flag unless the models are sure, as rules err more on real text than on planted.
_STRONGEST_VETO = 0.35
# What a check is taken to be worth until the examples show otherwise.
_PRIOR_VETO, _SHRINKAGE = _STRONGEST_VETO, 3e-3


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    """Fit on the sets in DATA that allow it, and on the planted cases for tuning."""
    sets = score_sets(data)
    examples = [example for each in sets.values() for example in each]
    profiles = {}
    for name, fast in (("default", False), ("fast", True)):
        found = examine(examples, CheckerSettings(fast=fast), Pointer.shipped().probe)
        profiles[name] = asdict(fit(examples, found, importance(sets)))
    WEIGHTS_FILE.write_text(json.dumps({"credit": CREDIT, **profiles}, indent=2) + "\n")
    print(f"Fitted on {len(examples):,} sentences. Now change CHECKER_VERSION.")


def importance(sets: dict[str, list[Example]]) -> np.ndarray:
    """Weigh the examples so that each set's two labels count alike, whatever their numbers."""
    weights = [
        _SHARES.get(name, 1) / sum(other.faithful is example.faithful for other in examples)
        for name, examples in sets.items()
        for example in examples
    ]
    return np.array(weights) / sum(weights)


def fit(examples: Sequence[Example], found: Sequence[Examination], weights: np.ndarray) -> Weights:
    """Find the likeliest weights for the formula in `Weights.backed`."""
    names = list(found[0].signals)
    signals = np.array([list(each.signals.values()) for each in found])
    doubts = strengths(found)
    public = np.array([not example.kind for example in examples])
    doubts[np.ix_(public, [CHECKS.index(check) for check in _UNLABELLED_IN_PUBLIC])] = 0
    faithful = np.array([example.faithful for example in examples])

    def loss(parameters: np.ndarray) -> float:
        slopes, vetoes = np.split(parameters, [len(names)])
        backed = expit(signals @ slopes) * (1 - (doubts * vetoes).max(axis=1))
        likelihood = np.where(faithful, backed, 1 - backed).clip(min=1e-9)
        return float(
            -weights @ np.log(likelihood) + _SHRINKAGE * ((vetoes - _PRIOR_VETO) ** 2).sum()
        )

    start = [0.0] * len(names) + [_STRONGEST_VETO / 2] * len(CHECKS)
    bounds = [(None, None)] * len(names) + [(0, _STRONGEST_VETO)] * len(CHECKS)
    best = minimize(loss, start, bounds=bounds).x.round(3).tolist()
    return Weights(
        signals=dict(zip(names, best[: len(names)], strict=True)),
        vetoes=dict(zip(CHECKS, best[len(names) :], strict=True)),
        precisions={check: _precision(check, examples, found) for check in CHECKS},
    )


def _precision(check: str, examples: Sequence[Example], found: Sequence[Examination]) -> float:
    doubts = [
        (doubt.strength, doubt.fault.error_type == example.kind)
        for example, each in zip(examples, found, strict=True)
        if example.kind in set(ErrorType) and (doubt := each.doubts.get(check))
    ]
    right = sum(strength for strength, is_right in doubts if is_right)
    # One more right and one more wrong keep a rare check from 0 and from 1.
    return round((right + 1) / (sum(strength for strength, _ in doubts) + 2), 3)


if __name__ == "__main__":
    main()
