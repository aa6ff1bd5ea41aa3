"""A low-rank change to a model's weights (LoRA; Hu et al., 2021), kept in a small file."""

from collections.abc import Mapping
from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

#: For each weight that changes, by name, two thin matrices whose product is added to it.
Adapter = Mapping[str, tuple[Tensor, Tensor]]


def adapt(model: nn.Module, path: Path) -> None:
    """Fold the change into the weights, so that it costs nothing to run."""
    stored = load_file(path)
    for name in {key.rpartition(".")[0] for key in stored}:
        weight = model.get_parameter(name)
        left, right = stored[f"{name}.left"].float(), stored[f"{name}.right"].float()
        weight.data = weight.data.float().addmm(left, right).to(weight.dtype)


def save_adapter(adapter: Adapter, path: Path, credit: str) -> None:
    stored = {
        f"{name}.{side}": factor.detach().half().contiguous()
        for name, factors in adapter.items()
        for side, factor in zip(("left", "right"), factors, strict=True)
    }
    save_file(stored, path, metadata={"credit": credit})
