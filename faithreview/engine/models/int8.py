"""A linear layer in 8-bit integers, for x86 processors that have no bfloat16.

A few of DeBERTa's features are so much larger than the rest that plain rounding wipes the rest out.
Turning the inputs and the weights by the same rotation leaves their product as it was, and spreads
each such feature over many. Every token then gets a scale of its own.
"""

import math
from functools import cache

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

# Features that are rotated together. More would spread outliers further, but take longer.
_BLOCK = 64
_LARGEST = 127
# The kernel is only fast with unsigned inputs, so this one stands for zero.
_ZERO = 128
_SMALLEST_SCALE = 1e-12


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        rotated = _rotated(weight.detach().float())
        # AVX2 adds each two neighbouring products in 16 bits, so their sum has to fit as well.
        pairs = rotated[:, ::2] + rotated[:, 1::2]
        scales = torch.maximum(_scales(rotated), _scales(pairs))
        integers = rotated.div_(scales).round_().to(torch.int8)
        self._weight = torch.ops.onednn.qlinear_prepack(integers, None)
        self._scales = scales.flatten()
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._bias = bias.detach().to(torch.float32, copy=True)

    def forward(self, x: Tensor) -> Tensor:
        rotated = _rotated(x)
        scales = _scales(rotated)
        # The cast rounds down, and the half makes that a rounding to the nearest.
        integers = rotated.div_(scales).add_(_ZERO + 0.5).to(torch.uint8)
        inputs, weights = (integers, 1.0, _ZERO), (self._weight, self._scales, self._zeros)
        as_plain_floats: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(*inputs, *weights, None, *as_plain_floats)
        return torch.addcmul(self._bias, product, scales, out=product)


def _scales(rows: Tensor) -> Tensor:
    largest = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
    return largest.div_(_LARGEST).clamp_(min=_SMALLEST_SCALE)


def _rotated(rows: Tensor) -> Tensor:
    block = math.gcd(rows.shape[-1], _BLOCK)
    return (rows.reshape(-1, block) @ _rotation(block)).view(rows.shape)


@cache
def _rotation(size: int) -> Tensor:
    """Without the mixed signs, an offset that all features share would pile up in the first."""
    signs = 2 * torch.randint(2, (size, 1), generator=torch.Generator().manual_seed(0)) - 1
    return torch.from_numpy(hadamard(size)).float() * signs / math.sqrt(size)
