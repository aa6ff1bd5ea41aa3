"""Trains an adapter for a DeBERTa-v3 judge with peft. A CPU is enough."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting
from peft.utils import SAFETENSORS_WEIGHTS_NAME
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

from faithreview.engine.checker import probe
from faithreview.engine.models.adapter import PROBE_FILE, probe_of
from faithreview.engine.models.deberta import LeanDeberta
from faithreview.engine.models.forms import form_of
from faithreview.engine.models.hub import Checkpoint, loading
from faithreview.engine.models.runtime import Runtime
from faithreview.engine.training.encoding import Input, batches_of

_BATCH_TOKENS = 800
# A batch holds inputs of one length, and so often of one set. A step mixes several.
_BATCHES_PER_STEP = 3
# The stock models are twice as sure as they should be. Unlearning that would waste the first steps.
_TEMPERATURE = 2
# Some labels are wrong, and some evidence is not found.
_NOISE = 0.03
_PROBE_RATE, _PROBE_SHARE = 3e-3, 0.15
_LONGEST = 512


@dataclass(frozen=True, slots=True)
class TrainerSettings:
    #: How many of the upper layers change. No gradient goes through the others, which saves time.
    layers: int = 8
    rank: int = 8
    learning_rate: float = 1e-3


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    of: int
    #: Its inputs, with the log odds that the model gave each before it learnt from them.
    predictions: list[tuple[Input, float]]


class Trainer:
    def __init__(
        self,
        checkpoint: Checkpoint,
        settings: TrainerSettings,
        runtime: Runtime,
        adapter: Path | None = None,
    ) -> None:
        """Given an `adapter`, go on from that. Its layers and its rank are then kept."""
        torch.manual_seed(0)
        self._checkpoint, self._settings = checkpoint, settings
        self._runtime = runtime
        with loading(checkpoint):
            model = AutoModelForSequenceClassification.from_pretrained(checkpoint.folder)
            self._tokenizer = AutoTokenizer.from_pretrained(
                checkpoint.folder, model_max_length=_LONGEST
            )
        for layer in model.deberta.encoder.layer[-settings.layers :]:
            layer.to(runtime.device, runtime.dtype)
        self._model: Any = (
            PeftModel.from_pretrained(model, adapter, is_trainable=True, torch_device="cpu")
            if adapter
            else get_peft_model(model, self._new_config(model.config.num_hidden_layers))
        )
        # It is several times as fast as the stock one.
        self._network = LeanDeberta(model, runtime).eval()
        self._probe = nn.Linear(model.config.hidden_size, probe.OUTPUTS, device=runtime.device)
        nn.init.zeros_(self._probe.weight)
        if adapter:
            # A team's examples hold no topic or courtesy, so the probe would unlearn those.
            weight, bias = map(torch.from_numpy, probe_of(adapter))
            self._probe.requires_grad_(False).load_state_dict({"weight": weight, "bias": bias})
        self._backed = form_of(checkpoint).backed

    def train(self, inputs: Sequence[Input], done: int = 0) -> Iterator[Step]:
        """Go through the inputs once. The caller may stop after any step, and skip those `done`."""
        batches = batches_of(inputs, self._tokenizer, _BATCH_TOKENS)
        starts = range(0, len(batches), _BATCHES_PER_STEP)
        lora = [each for each in self._model.parameters() if each.requires_grad]
        optimiser = torch.optim.AdamW(lora, self._settings.learning_rate, fused=True)
        optimiser.add_param_group({"params": self._probe.parameters(), "lr": _PROBE_RATE})
        for group in optimiser.param_groups:
            group["initial_lr"] = group["lr"]
        schedule = get_linear_schedule_with_warmup(
            optimiser, len(starts) // 20, len(starts), last_epoch=done - 1
        )
        for number, start in enumerate(starts[done:], done + 1):
            predictions: list[tuple[Input, float]] = []
            for batch in batches[start : start + _BATCHES_PER_STEP]:
                loss, log_odds = self._loss(batch)
                (loss * len(starts) / len(inputs)).backward()
                predictions += zip(batch, log_odds.tolist(), strict=True)
            for group in optimiser.param_groups:
                nn.utils.clip_grad_norm_(group["params"], 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            yield Step(number, len(starts), predictions)

    def save(self, folder: Path, credit: str, strength: float = 1) -> None:
        """`credit` names the data, and is kept with the weights.

        A `strength` under 1 leaves the model part of the way between the stock and the trained one.
        """
        config = self._model.peft_config["default"]
        replace(
            config,
            base_model_name_or_path=self._checkpoint.name,
            lora_alpha=round(config.lora_alpha * strength),
        ).save_pretrained(folder)
        for name, tensors in (
            (
                SAFETENSORS_WEIGHTS_NAME,
                get_peft_model_state_dict(self._model, None, "default", False, False),
            ),
            (PROBE_FILE, self._probe.state_dict()),
        ):
            halves = {key: tensor.half().cpu() for key, tensor in tensors.items()}
            save_file(halves, folder / name, {"format": "pt", "credit": credit})

    def _new_config(self, depth: int) -> LoraConfig:
        changed = "|".join(map(str, range(depth - self._settings.layers, depth)))
        return LoraConfig(
            r=self._settings.rank,
            lora_alpha=2 * self._settings.rank,
            target_modules=rf".*\.layer\.({changed})\..*\.dense",
            revision=self._checkpoint.revision or None,
        )

    def _loss(self, batch: Sequence[Input]) -> tuple[Tensor, Tensor]:
        premises, hypotheses = map(list, zip(*(each.pair for each in batch), strict=True))
        encoded = self._tokenizer(
            premises, hypotheses, padding=True, pad_to_multiple_of=8, return_tensors="pt"
        )
        device, dtype = self._runtime.device, self._runtime.dtype
        is_mixed = dtype is not torch.float32
        with (
            torch.autocast(device.type, torch.bfloat16, enabled=is_mixed),
            disable_input_dtype_casting(self._model),
        ):
            logits, states = self._network(**encoded.to(device))
        logits = logits.float().cpu()
        others = logits[:, torch.arange(logits.shape[1]) != self._backed]
        log_odds = logits[:, self._backed] - others.logsumexp(1)
        # A line that claims nothing counts as backed, so that it is never flagged.
        targets = torch.tensor([_NOISE if each.backed is False else 1 - _NOISE for each in batch])
        weights = torch.tensor([each.weight for each in batch])
        loss = functional.binary_cross_entropy_with_logits(
            log_odds / _TEMPERATURE, targets, weights, reduction="sum"
        )
        outputs = self._probe(states.float()).cpu()
        for each, encoding, rows in zip(batch, encoded.encodings, outputs, strict=True):
            loss = loss + _PROBE_SHARE * _probe_loss(each, encoding, rows)
        return loss, log_odds


def _probe_loss(example: Input, encoding: Any, outputs: Tensor) -> Tensor:
    tokens = [at for at, text in enumerate(encoding.sequence_ids) if text == 1]
    rows = outputs[tokens]
    is_no_claim = torch.tensor(float(example.backed is None))
    loss = functional.binary_cross_entropy_with_logits(rows[:, probe.NO_CLAIM].mean(), is_no_claim)
    blame = rows[:, probe.BLAME].log_softmax(0)
    offsets = encoding.offsets
    at_fault = [
        row
        for row, token in enumerate(tokens)
        if any(
            start < offsets[token][1] and offsets[token][0] < end for start, end in example.at_fault
        )
    ]
    if at_fault:
        # The first loss term asks for one faulty word to score high, and the second for all.
        loss = loss - (blame[at_fault].logsumexp(0) + blame[at_fault].mean()) / 2
    if example.error_type:
        votes = blame.detach().exp() @ rows[:, probe.VOTES]
        loss = loss - votes.log_softmax(0)[probe.TYPES.index(example.error_type)]
    return loss
