"""Writes an ONNX graph. Weights go straight to a file, so that a model is never in memory whole."""

import math
import os
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from faithreview.engine.models.onnx.sessions import WEIGHTS_FILE

Array = NDArray[Any]
#: An operator's input: the name of another's output, or a constant.
Input = str | Array | list[int]

_MICROSOFT = "com.microsoft"
_MICROSOFT_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu"}
# ONNX Runtime maps a tensor into memory if it starts on such a boundary, and copies any other.
_ALIGNMENT = 1 << 16
_LARGEST_INT8 = 127
_SMALLEST_SCALE = np.array(1e-9, np.float32)
#: How many features are rotated together. More would spread outliers further, but take longer.
BLOCK = 64


class Graph:
    def __init__(self, weights_file: IO[bytes], *, int8: bool = False) -> None:
        self._file, self.int8 = weights_file, int8
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: Input, **attributes: Any) -> str:
        """Add an operator, and return the name of its output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self._nodes)}"
        domain = _MICROSOFT if operator in _MICROSOFT_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def linear(self, x: str, weight: Array, bias: Array, *, rotate: bool = True) -> str:
        """A linear layer on rows of tokens.

        A few of DeBERTa's features are so much larger than the rest that rounding to 8 bits wipes
        the rest out. Turning the inputs and the weights by the same rotation leaves their product
        as it was, and spreads each such feature over many. Each token is also scaled by itself.
        """
        if not self.int8:
            return self("Add", self("MatMul", x, weight.T), bias)
        if rotate:
            blocks = self("MatMul", self("Reshape", x, [-1, BLOCK]), _ROTATION)
            x, weight = self("Reshape", blocks, [-1, weight.shape[1]]), rotated(weight)
        scale = self("Max", self("ReduceMax", self("Abs", x), [1]), _SMALLEST_SCALE)
        scaled = self("Mul", x, self("Reciprocal", scale))
        product = self("DynamicQuantizeMatMul", scaled, *_in_int8(weight))
        return self("Add", self("Mul", product, scale), bias)

    def serialised(self, inputs: Mapping[str, type], outputs: Mapping[str, str]) -> bytes:
        naming = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            [*self._nodes, *naming],
            "model",
            [_described(name, kind) for name, kind in inputs.items()],
            [_described(name, np.float32) for name in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        return bytes(model.SerializeToString())

    def _constant(self, value: Array | list[int]) -> str:
        array, name = np.asarray(value), f"constant_{len(self._constants)}"
        if array.nbytes < _ALIGNMENT:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        offset = self._file.seek(-self._file.tell() % _ALIGNMENT, os.SEEK_CUR)
        self._file.write(np.ascontiguousarray(array).data)
        place = {"location": WEIGHTS_FILE, "offset": offset, "length": array.nbytes}
        self._constants.append(
            onnx.TensorProto(
                name=name,
                dims=array.shape,
                data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
                data_location=onnx.TensorProto.EXTERNAL,
                external_data=[{"key": key, "value": str(each)} for key, each in place.items()],
            )
        )
        return name


def rotated(rows: Array) -> Array:
    turned: Array = rows.reshape(-1, BLOCK) @ _ROTATION
    return turned.reshape(rows.shape)


def _in_int8(weight: Array) -> tuple[Array, Array]:
    """Return the integers, with a column for each output, and each column's scale."""
    # AVX2 adds each two neighbouring products in 16 bits, so their sum has to fit as well.
    pairs = weight[:, ::2] + weight[:, 1::2]
    largest = np.maximum(abs(weight).max(axis=1), abs(pairs).max(axis=1))
    scales = np.maximum(largest / _LARGEST_INT8, _SMALLEST_SCALE)
    return np.rint(weight / scales[:, None]).astype(np.int8).T, scales


def _described(name: str, kind: type) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(
        name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None
    )


def _hadamard_rotation() -> Array:
    """Without the mixed signs, an offset that all features share would pile up in the first."""
    at = np.arange(BLOCK)
    hadamard = 1.0 - 2 * (np.bitwise_count(at[:, None] & at) % 2)
    signs = np.random.RandomState(0).choice([-1, 1], (BLOCK, 1))
    return np.asarray(hadamard * signs / math.sqrt(BLOCK), np.float32)


_ROTATION = _hadamard_rotation()
