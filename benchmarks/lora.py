"""Teaches a DeBERTa-v3 judge on a CPU, by a low-rank change to its upper layers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from faithreview.engine.models.adapter import Adapter
from faithreview.engine.models.deberta import LeanDeberta
from faithreview.engine.models.forms import form_of
from faithreview.engine.models.hub import Checkpoint
from faithreview.engine.models.readings import Pair
from faithreview.engine.models.runtime import Runtime, loading

_RANK = 4
# Nothing is propagated back through the layers below, which saves a fifth of the time.
_FIRST_LAYER = 4
_CHANGED = re.compile(r"\.layer\.(\d+)\..*\.dense\.weight$")


class Pupil:
    """The very network that the checker runs, with a gradient for its adapter."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        with loading(checkpoint):
            model = AutoModelForSequenceClassification.from_pretrained(checkpoint.folder)
            self._tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
        model.requires_grad_(False)
        best = Runtime.best()
        names = {weight: name for name, weight in model.named_parameters() if _changes(name)}
        runtime = _Teaching(best.device, best.dtype, names=names)
        self._network = LeanDeberta(model, runtime).eval()
        self._backed = form_of(checkpoint, model.config).backed
        self._device = best.device
        self.adapter: Adapter = runtime.adapter

    def length(self, pair: Pair) -> int:
        return len(self._tokenizer(*pair).input_ids)

    def log_odds(self, pairs: Sequence[Pair]) -> Tensor:
        premises, claims = map(list, zip(*pairs, strict=True))
        inputs = self._tokenizer(
            premises, claims, padding=True, pad_to_multiple_of=8, return_tensors="pt"
        )
        logits: Tensor = self._network(**inputs.to(self._device))[0]
        return (logits[:, self._backed] - logits[:, 1 - self._backed]).cpu()


def _changes(name: str) -> bool:
    found = _CHANGED.search(name)
    return found is not None and int(found[1]) >= _FIRST_LAYER


@dataclass(frozen=True, slots=True)
class _Teaching(Runtime):
    """Trades the kernels that have no gradient for plain ones."""

    names: dict[Tensor, str] = field(default_factory=dict)
    adapter: dict[str, tuple[Tensor, Tensor]] = field(default_factory=dict)

    def coarse_linear(self, weight: Tensor, bias: Tensor) -> nn.Module:
        if name := self.names.get(weight):
            outputs, inputs = weight.shape
            left = torch.zeros(outputs, _RANK, device=self.device)
            right = torch.randn(_RANK, inputs, device=self.device) / inputs**0.5
            self.adapter[name] = left.requires_grad_(), right.requires_grad_()
        return _Linear(self.place(weight), self.place(bias), self.adapter.get(name or ""))


class _Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, change: tuple[Tensor, Tensor] | None) -> None:
        super().__init__()
        self._weight, self._bias, self._change = weight, bias, change

    def forward(self, x: Tensor) -> Tensor:
        result = functional.linear(x, self._weight, self._bias)
        if self._change is None:
            return result
        left, right = (factor.to(x.dtype) for factor in self._change)
        return result + x @ right.T @ left.T
