"""Where models run and in what arithmetic: the settings, and defaults for what they leave open."""

import os
import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Self

from faithreview.engine.errors import InputError, ModelUnavailableError

DEVICES = ("cpu", "cuda", "mps")
PRECISIONS = ("int8", "bfloat16", "float32")


@dataclass(frozen=True, slots=True)
class Hardware:
    device: str = "cpu"
    #: Empty for the fastest that the model is known to bear.
    precision: str = ""
    #: Zero for all cores.
    threads: int = 0

    @classmethod
    def configured(cls) -> Self:
        threads = _setting("FAITHREVIEW_THREADS")
        if threads and not (threads.isdecimal() and int(threads)):
            raise InputError(f'FAITHREVIEW_THREADS must be 1 or more, not "{threads}".')
        device = _setting("FAITHREVIEW_DEVICE", *DEVICES)
        precision = _setting("FAITHREVIEW_PRECISION", *PRECISIONS)
        if precision == "int8" and device not in ("", "cpu"):
            raise InputError("FAITHREVIEW_PRECISION=int8 needs FAITHREVIEW_DEVICE=cpu.")
        return cls(device, precision, int(threads or 0))

    def resolved(self) -> "Hardware":
        """Choose the device if the settings name none. That may import torch."""
        if self.device:
            return self
        device = "cuda" if self.precision != "int8" and _has_cuda() else "cpu"
        return Hardware(device, self.precision, self.threads)

    @property
    def suits_onnx(self) -> bool:
        return self.device == "cpu" and self.precision != "bfloat16" and has_onnx()


def best() -> Hardware:
    return Hardware.configured().resolved()


def has_onnx() -> bool:
    """Python 3.15 has no build of ONNX Runtime."""
    return find_spec("onnxruntime") is not None


def require_torch(purpose: str) -> None:
    if find_spec("torch") is None:
        raise ModelUnavailableError(
            f"{purpose} needs PyTorch, which is not installed. There is none for Intel Macs."
        )


def _setting(name: str, *choices: str) -> str:
    value = os.environ.get(name, "").strip().lower()
    if value and choices and value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}.")
    return value


def _has_cuda() -> bool:
    # Importing torch takes seconds, so it is only asked where NVIDIA's driver is installed.
    if not (shutil.which("nvidia-smi") and find_spec("torch")):
        return False
    import torch

    return torch.cuda.is_available()
