"""Fits the pointer, which says what is wrong with a claim, and writes it into the package."""

import json
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from benchmarks.training import CHECKS, Example, examine, faulty_edits, strengths
from faithreview.engine.checker.pointer import POINTER_FILE, TYPES
from faithreview.engine.checker.settings import CheckerSettings
from faithreview.engine.checker.weights import Examination
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording

CREDIT = (
    "Fitted on SummEdits (Laban et al., 2023) and BUMP (Ma et al., 2023), as labelled by their "
    "annotators, and on our model-labelled planted cases."
)
_STATE_SIZE = 768
_BLAME_SHRINKAGE = 0.02
_TYPE_FREEDOM = 0.05
# Brings a doubt's strength to about the length of a state, so that both are shrunk alike.
_DOUBT_SCALE = 20

Edit = tuple[Example, Examination]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    """Fit on the edited summaries in DATA, and on the planted cases for tuning."""
    examples = faulty_edits(data)
    # With the identity as their probe, the marks are the model's states.
    found = examine(examples, CheckerSettings(fast=True), np.eye(_STATE_SIZE, dtype=np.float32))
    edits = [edit for edit in zip(examples, found, strict=True) if edit[1].marks is not None]
    blame = fit_blame(edits)
    stored = {"credit": CREDIT, "blame": _rounded(blame), **fit_types(edits, blame)}
    POINTER_FILE.write_text(json.dumps(stored, separators=(",", ":")) + "\n")
    print(f"Fitted on {len(edits):,} sentences. Now change CHECKER_VERSION.")


def fit_blame(edits: Sequence[Edit]) -> np.ndarray:
    """Find the direction that puts the most of each claim's blame on its edited words."""
    claims = [(found.marks, _edited_words(example, found)) for example, found in edits]
    # A sentence that was mostly rewritten does not show where its fault is.
    claims = [(states, at) for states, at in claims if 0 < at.sum() <= max(4, len(at) // 3)]

    def loss(direction: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = _BLAME_SHRINKAGE * direction @ direction, 2 * _BLAME_SHRINKAGE * direction
        for states, edited in claims:
            shares = softmax(states @ direction)
            hit = shares[edited].sum()
            value -= np.log(hit) / len(claims)
            gradient += (shares - shares * edited / hit) @ states / len(claims)
        return value, gradient

    return minimize(loss, np.zeros(_STATE_SIZE), jac=True, method="L-BFGS-B").x


def fit_types(edits: Sequence[Edit], blame: np.ndarray) -> dict[str, object]:
    """Tell the kind of fault from the states of the blamed words, and from the part checks."""
    typed = [(TYPES.index(example.kind), found) for example, found in edits if example.kind]
    states = [softmax(found.marks @ blame) @ found.marks for _, found in typed]
    doubts = _DOUBT_SCALE * strengths(found for _, found in typed)
    model = LogisticRegression(C=_TYPE_FREEDOM, max_iter=1000)
    model.fit(np.hstack([states, doubts]), [kind for kind, _ in typed])
    by_state, by_doubt = np.split(model.coef_, [_STATE_SIZE], axis=1)
    return {
        "states": dict(zip(TYPES, _rounded(by_state), strict=True)),
        "checks": dict(zip(CHECKS, _rounded(_DOUBT_SCALE * by_doubt.T), strict=True)),
        "bias": _rounded(model.intercept_),
    }


def _edited_words(example: Example, found: Examination) -> np.ndarray:
    original = Wording(Span(example.original, 0, len(example.original)))
    stems = [[word.stem for word in each.words] for each in (original, found.inquiry.claim)]
    edited = np.ones(len(stems[1]), dtype=bool)
    for _, start, length in SequenceMatcher(None, *stems, autojunk=False).get_matching_blocks():
        edited[start : start + length] = False
    return edited


def _rounded(values: np.ndarray) -> list:
    return values.astype(float).round(3).tolist()


if __name__ == "__main__":
    main()
