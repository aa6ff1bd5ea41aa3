"""Puts models on torch's device, with the fastest linear layers that the machine has."""

import logging
import os
from dataclasses import dataclass
from typing import Self

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from faithreview.engine.errors import InputError
from faithreview.engine.models import hardware as machine
from faithreview.engine.models.hardware import Hardware


@dataclass(frozen=True, slots=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def best(cls) -> Self:
        return cls.on(machine.best())

    @classmethod
    def on(cls, hardware: Hardware) -> Self:
        device = torch.device(hardware.device)
        if not torch.get_device_module(device).is_available():
            raise InputError(f"FAITHREVIEW_DEVICE is {device}, but torch finds no such device.")
        if hardware.threads:
            torch.set_num_threads(hardware.threads)
        # oneDNN keeps a compiled kernel for each shape that it meets, by default a thousand.
        for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(cache, "64")
        transformers.logging.disable_progress_bar()
        for library in ("transformers", "sentence_transformers"):
            logging.getLogger(library).setLevel(logging.ERROR)
        is_faster = not hardware.precision and device.type == "cpu" and _cpu_has_bfloat16()
        is_short = is_faster or hardware.precision == "bfloat16"
        return cls(device, torch.bfloat16 if is_short else torch.float32)

    @property
    def batch_tokens(self) -> int:
        """A CPU is fastest while a batch stays in its cache; a GPU wants all it can get."""
        return 640 if self.device.type == "cpu" else 16_384

    def place(self, tensor: Tensor) -> Tensor:
        # A copy, so that nothing keeps the whole mapped file of weights in memory.
        return tensor.detach().to(self.device, self.dtype, copy=True)

    def linear(self, weight: Tensor, bias: Tensor | None) -> nn.Module:
        if weight.itemsize < self.dtype.itemsize:
            # 16-bit weights stay as they came, and each is widened only while it is used.
            weight = weight.detach().to(self.device, copy=True)
        elif self._has_onednn:
            # Laid out for the kernel once, instead of at every call.
            weight = torch.ops.mkldnn._reorder_linear_weight(self.place(weight), self.batch_tokens)
        else:
            weight = self.place(weight)
        kind = _OneDnnLinear if self._has_onednn else PlainLinear
        return kind(weight, None if bias is None else self.place(bias))

    def adopt(self, model: nn.Module) -> None:
        """Move `model` here, and give it the faster linear layers."""
        model.to(self.device, self.dtype).eval()
        for module in list(model.modules()):
            for name, child in module.named_children():
                if type(child) is nn.Linear:
                    setattr(module, name, self.linear(child.weight, child.bias))

    @property
    def _has_onednn(self) -> bool:
        return _runs_onednn(self.device) and (self.dtype is torch.float32 or _cpu_has_bfloat16())


class PlainLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias

    def forward(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight.to(x.dtype), self.bias)


class _OneDnnLinear(PlainLinear):
    """torch's default for float32 is MKL, which runs at a third of this speed on AMD processors."""

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight if self.weight.is_mkldnn else self.weight.to(x.dtype)
        result: Tensor = torch.ops.mkldnn._linear_pointwise(x, weight, self.bias, "none", [], "")
        return result


def _runs_onednn(device: torch.device) -> bool:
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and is_x86 and hasattr(torch.ops.mkldnn, "_linear_pointwise")


def _cpu_has_bfloat16() -> bool:
    """Without instructions of its own, bfloat16 is emulated and several times slower."""
    is_avx512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return is_avx512 and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
