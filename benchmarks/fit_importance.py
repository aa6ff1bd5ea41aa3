"""Fits the weights with which omissions are ranked, on model-labelled sentences."""

import json
from collections.abc import Iterator
from functools import partial

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.labelled import DATA, rows_of
from faithreview.engine.checker.settings import MULTILINGUAL_SEARCH_MODEL, SEARCH_MODEL
from faithreview.engine.diff.coverage import share_in, wording_of
from faithreview.engine.diff.importance import WEIGHTS_FILE, Rater, Vectors
from faithreview.engine.diff.points import points_of
from faithreview.engine.models import hardware
from faithreview.engine.models.batches import unwatched
from faithreview.engine.models.hub import fetch
from faithreview.engine.models.onnx.networks import OnnxEmbedder

_GRADES = {"noise": 0.0, "minor": 0.15, "main": 0.6, "critical": 1.0}
# A sentence that has this share of its words in the summary is taken for a main point.
_SUMMARISED = 0.4


@click.command()
def main() -> None:
    texts, grades = zip(*graded_sentences(), strict=True)
    weights = {}
    for model in (SEARCH_MODEL, MULTILINGUAL_SEARCH_MODEL):
        embedder = OnnxEmbedder(fetch(model), hardware.best())
        rater = Rater(model, partial(embedder.embed, on_progress=unwatched))
        graded, plain = (rater.features(t, rater.embed(t)) for t in (texts, list(statements())))
        weights[model] = fit(graded, np.array(grades), plain)
    WEIGHTS_FILE.write_text(json.dumps(weights) + "\n")
    print(f"Fitted on {len(texts)} sentences, and wrote {WEIGHTS_FILE}.")


def graded_sentences() -> Iterator[tuple[str, float]]:
    for line in (DATA / "importance.jsonl").read_bytes().splitlines():
        genre = json.loads(line)
        yield from ((text, grade) for name, grade in _GRADES.items() for text in genre[name])
    for row in rows_of(DATA / "omissions.jsonl"):
        stems = wording_of(row.summary).stems
        for claim in (point.claim for point in points_of(row.context)):
            if any(claim.text in each or each in claim.text for each in row.own_columns["omitted"]):
                name = "critical"
            elif any(claim.text in each for each in row.own_columns["noise"]):
                name = "noise"
            else:
                name = "main" if share_in(stems, claim) >= _SUMMARISED else "minor"
            yield claim.text, _GRADES[name]


def statements() -> Iterator[str]:
    """Plain statements of many kinds, lest every short or unfamiliar sentence pass for noise."""
    for path in sorted((DATA / "contrast").glob("*.jsonl")):
        for line in path.read_bytes().splitlines():
            pair = json.loads(line)["pairs"][0]
            yield pair.get("backed") or pair["claim"]


def fit(rows: Vectors, grades: Vectors, plain: Vectors) -> dict[str, list[float]]:
    _, kinds, counts = np.unique(grades, return_inverse=True, return_counts=True)
    # Each grade counts alike, though minor details far outnumber critical ones.
    balance = (counts.mean() / counts)[kinds]
    # A grade of 0.6 is a row that is important with weight 0.6, and unimportant with the rest.
    importance = LogisticRegression(C=2, fit_intercept=False, max_iter=1000).fit(
        np.vstack([rows, rows]),
        np.repeat([True, False], len(rows)),
        sample_weight=np.concatenate([balance * grades, balance * (1 - grades)]),
    )
    noise = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(
        np.vstack([rows, plain]), np.append(grades == 0, [False] * len(plain))
    )
    return {
        name: [round(float(weight), 3) for weight in model.coef_[0]]
        for name, model in {"importance": importance, "noise": noise}.items()
    }


if __name__ == "__main__":
    main()
