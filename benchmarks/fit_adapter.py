"""Teaches the base model the checker's standard, and writes the adapter into the package."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import click
import torch
from rich.progress import track
from torch.nn import functional
from transformers import get_linear_schedule_with_warmup

from benchmarks.lora import Pupil
from benchmarks.training import Example, adapter_sets
from faithreview.engine.checker.cascade import stages_for
from faithreview.engine.checker.inquirer import Inquirer
from faithreview.engine.checker.settings import (
    ADAPTER_FILE,
    DEFAULT_MODEL,
    DEFAULT_SETTINGS,
    SEARCH_MODEL,
)
from faithreview.engine.models.adapter import save_adapter
from faithreview.engine.models.batches import by_length, unwatched
from faithreview.engine.models.embedding import Embedder
from faithreview.engine.models.hub import fetch
from faithreview.engine.models.readings import Pair
from faithreview.engine.models.runtime import Runtime

CREDIT = (
    "Fitted on RAGTruth (Niu et al., 2024), SummEdits (Laban et al., 2023), BUMP (Ma et al., 2023) "
    "and FRANK (Pagnoni et al., 2021), as labelled by their annotators, and on our model-labelled "
    "planted cases."
)
_RATE = 1.2e-3
_BATCH_TOKENS = 800
# A batch holds lessons of one length, and so often of one set. A step mixes several.
_BATCHES_PER_STEP = 3
# The model is about twice as sure as it should be. Unlearning that would waste the first steps.
_TEMPERATURE = 2
# Some labels are wrong, and some evidence is not found.
_NOISE = 0.03
# In full, the change gains little more on planted cases and loses on people's labels.
_KEPT = 0.7


@dataclass(frozen=True, slots=True)
class Lesson:
    pair: Pair
    faithful: bool
    #: Makes the two labels of its set count alike.
    weight: float
    #: Shared by a sentence and its edits, which teach most when they are seen together.
    family: str


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    """Fit on the sets in DATA that allow it, and on the planted cases for teaching."""
    inquirer = Inquirer(Embedder(fetch(SEARCH_MODEL), Runtime.best()))
    lessons = [each for one in adapter_sets(data).values() for each in lessons_of(one, inquirer)]
    torch.manual_seed(0)
    pupil = Pupil(fetch(DEFAULT_MODEL))
    teach(pupil, lessons)
    kept = {name: (_KEPT * left, right) for name, (left, right) in pupil.adapter.items()}
    save_adapter(kept, ADAPTER_FILE, CREDIT)
    print(f"Fitted on {len(lessons):,} sentences. Now fit the pointer and the weights.")


def lessons_of(examples: Sequence[Example], inquirer: Inquirer) -> Iterator[Lesson]:
    """Give each example the evidence that the checker's first reading would have."""
    first, *_ = stages_for(DEFAULT_SETTINGS)
    inquiries = inquirer.inquire([example.claim for example in examples], unwatched)
    faithful = sum(example.faithful for example in examples) / len(examples)
    for example, inquiry in zip(examples, inquiries, strict=True):
        share = faithful if example.faithful else 1 - faithful
        family = example.original or example.claim.span.text
        yield Lesson(first.pair(inquiry), example.faithful, 0.5 / share, family)


def teach(pupil: Pupil, lessons: Sequence[Lesson]) -> None:
    batches = _batches(pupil, lessons)
    steps = [
        batches[at : at + _BATCHES_PER_STEP] for at in range(0, len(batches), _BATCHES_PER_STEP)
    ]
    factors = list(chain(*pupil.adapter.values()))
    optimiser = torch.optim.AdamW(factors, lr=_RATE)
    schedule = get_linear_schedule_with_warmup(optimiser, len(steps) // 15, len(steps))
    for step in track(steps, "Teaching"):
        for batch in step:
            (_loss(pupil, batch) * len(steps) / len(lessons)).backward()
        torch.nn.utils.clip_grad_norm_(factors, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()


def _batches(pupil: Pupil, lessons: Sequence[Lesson]) -> list[list[Lesson]]:
    families = defaultdict(list)
    for lesson in lessons:
        families[lesson.family].append(lesson)
    lengths = {
        family: max(pupil.length(lesson.pair) for lesson in members)
        for family, members in families.items()
    }
    ordered = list(chain(*families.values()))
    batches = list(by_length([lengths[lesson.family] for lesson in ordered], _BATCH_TOKENS))
    random.Random(0).shuffle(batches)
    return [[ordered[at] for at in batch] for batch in batches]


def _loss(pupil: Pupil, batch: Sequence[Lesson]) -> torch.Tensor:
    return functional.binary_cross_entropy_with_logits(
        pupil.log_odds([lesson.pair for lesson in batch]) / _TEMPERATURE,
        torch.tensor([1 - _NOISE if lesson.faithful else _NOISE for lesson in batch]),
        torch.tensor([lesson.weight for lesson in batch]),
        reduction="sum",
    )


if __name__ == "__main__":
    main()
