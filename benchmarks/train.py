"""Trains an adapter of the shipped checker, and writes it into the package."""

import random
from collections.abc import Iterable
from pathlib import Path

import click
from rich.progress import Progress

from benchmarks.training_sets import CREDIT, adapter_sets
from faithreview.engine.checker.retriever import Retriever
from faithreview.engine.checker.settings import (
    ADAPTERS,
    DEFAULT_MODEL,
    MULTILINGUAL_MODEL,
    SEARCH_MODEL,
    SECOND_MODEL,
)
from faithreview.engine.models import hardware
from faithreview.engine.models.batches import unwatched
from faithreview.engine.models.hub import fetch
from faithreview.engine.models.onnx.networks import OnnxEmbedder
from faithreview.engine.models.runtime import Runtime
from faithreview.engine.training.encoding import Input, inputs_for
from faithreview.engine.training.trainer import Trainer, TrainerSettings

MODELS = {
    "base": (DEFAULT_MODEL, TrainerSettings()),
    "large": (SECOND_MODEL, TrainerSettings(layers=10, learning_rate=6e-4)),
    # Its lower layers, which make the languages alike, are left as they are.
    "multilingual": (MULTILINGUAL_MODEL, TrainerSettings(layers=6)),
}
# At full strength it does worse on kinds of text that it was not trained on, such as chats.
_STRENGTHS = {"base": 9 / 16}
# The share of each set that a model sees, so that each takes about an hour on one core.
_SHARES = {
    "base": {"others": 1, "contrast/prose": 0.65},
    "multilingual": {"others": 0.8, "planted": 0.3, "contrast/prose": 0.4},
    "large": {
        "others": 0.25,
        "planted": 0,
        "sentences/wice": 0.5,
        "contrast/prose": 0.2,
        "contrast/briefs": 0.5,
        "contrast/dialogue": 0.6,
        "contrast/tables": 0.8,
        "contrast/answers": 0.8,
        "contrast/revised": 1,
        "contrast/disowned": 1,
    },
}
# Of the public sentences, this share is read with the wide window.
_WIDE = 0.25


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("size", type=click.Choice(list(MODELS)))
def main(data: Path, size: str) -> None:
    """Train on the sets in DATA that allow it, and on the contrast pairs."""
    runtime = Runtime.best()
    retriever = Retriever(OnnxEmbedder(fetch(SEARCH_MODEL), hardware.best()))
    inputs: list[Input] = []
    for name, examples in adapter_sets(data).items():
        evidence = retriever.retrieve([each.query for each in examples], unwatched)
        is_public = name.startswith(("sentences/", "summaries/"))
        inputs += share_of(inputs_for(examples, evidence, _WIDE * is_public), name, size)
    model, settings = MODELS[size]
    trainer = Trainer(fetch(model), settings, runtime)
    with Progress() as progress:
        task = progress.add_task("Training")
        for step in trainer.train(inputs):
            progress.update(task, completed=step.number, total=step.of)
    trainer.save(ADAPTERS[model], CREDIT, _STRENGTHS.get(size, 1))
    print(f"Trained on {len(inputs):,} sentences. Now fit the score.")


def share_of(inputs: Iterable[Input], name: str, size: str) -> list[Input]:
    share = _SHARES[size].get(name, _SHARES[size]["others"])
    return [each for each in inputs if random.Random(f"{size} {each.family}").random() < share]


if __name__ == "__main__":
    main()
