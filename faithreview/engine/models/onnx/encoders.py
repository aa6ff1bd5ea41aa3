"""DeBERTa-v3's classifier and BERT's encoder as graphs. They give what Transformers' do.

Each reads one text at a time. Nothing is then padded, and rounding in int8 cannot depend on what
else is in a batch.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from safetensors import safe_open
from safetensors.numpy import load_file

from faithreview.engine.models.hub import Checkpoint
from faithreview.engine.models.onnx.graph import Array, Graph, rotated

Layer = tuple[Array, Array]


def deberta(graph: Graph, checkpoint: Checkpoint, adapter: Path | None) -> bytes:
    return _Deberta(graph, checkpoint, adapter).build()


def bert(graph: Graph, checkpoint: Checkpoint, adapter: Path | None) -> bytes:
    return _Bert(graph, checkpoint, adapter).build()


class _Encoder:
    """What the two have in common."""

    def __init__(self, graph: Graph, checkpoint: Checkpoint, adapter: Path | None) -> None:
        self.graph = graph
        self.config: Any = checkpoint.read_config()
        self.heads, self.width = self.config.num_attention_heads, self.config.hidden_size
        self._file = checkpoint.folder / "model.safetensors"
        self._lora = load_file(adapter / "adapter_model.safetensors") if adapter else {}
        if adapter:
            settings = json.loads((adapter / "adapter_config.json").read_bytes())
            self._strength = settings["lora_alpha"] / settings["r"]

    def stored(self, name: str) -> Array:
        # Opened for each tensor. A file that stayed mapped would count as memory, all of it.
        with safe_open(self._file, "numpy") as file:
            tensor: Array = file.get_tensor(name)
        return tensor

    def layer(self, name: str) -> Layer:
        """Return the weight and the bias, with the adapter folded in so that it costs nothing."""
        weight, bias = (self.stored(f"{name}.{part}").astype("f") for part in ("weight", "bias"))
        down, up = (self._lora.get(f"base_model.model.{name}.lora_{x}.weight") for x in "AB")
        if down is not None and up is not None:
            weight += self._strength * up.astype("f") @ down.astype("f")
        return weight, bias

    def looked_up(self, table: str) -> str:
        rows = self.graph("Gather", self.stored(f"{table}.weight"), "ids")
        return self.graph("Cast", rows, to=onnx.TensorProto.FLOAT)

    def normalised(self, x: str, name: str) -> str:
        weights = self.layer(f"{name}.LayerNorm")
        return self.graph("LayerNormalization", x, *weights, epsilon=self.config.layer_norm_eps)

    def by_head(self, x: str, *layers: Layer) -> list[str]:
        """Apply each layer, and give its result as heads × tokens × features."""
        graph = self.graph
        projected = graph.linear(x, *(np.concatenate(each) for each in zip(*layers, strict=True)))
        split = graph("Reshape", projected, [0, len(layers), self.heads, -1])
        stacked = graph("Transpose", split, perm=(1, 2, 0, 3))
        return [graph("Gather", stacked, np.array(at)) for at in range(len(layers))]

    def attended(self, scores: str, values: str) -> str:
        mixed = self.graph("MatMul", self.graph("Softmax", scores), values)
        return self.graph("Reshape", self.graph("Transpose", mixed, perm=(1, 0, 2)), [0, -1])

    def fed_forward(self, x: str, attention: str, name: str) -> str:
        graph = self.graph
        x = self.normalised(graph("Add", attention, x), f"{name}.attention.output")
        wide = graph("Gelu", graph.linear(x, *self.layer(f"{name}.intermediate.dense")))
        narrow = graph.linear(wide, *self.layer(f"{name}.output.dense"))
        return self.normalised(graph("Add", narrow, x), f"{name}.output")


class _Bert(_Encoder):
    def build(self) -> bytes:
        graph = self.graph
        places = self.stored("embeddings.position_embeddings.weight")
        places = (places + self.stored("embeddings.token_type_embeddings.weight")[0]).astype("f")
        used = graph("Slice", places, [0], graph("Shape", "ids"))
        x = graph("Add", self.looked_up("embeddings.word_embeddings"), used)
        x = self.normalised(x, "embeddings")
        for depth in range(self.config.num_hidden_layers):
            x = self._layer(x, f"encoder.layer.{depth}")
        return graph.serialised({"ids": np.int64}, {"states": x})

    def _layer(self, x: str, name: str) -> str:
        parts = (self.layer(f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        query, key, value = self.by_head(x, *parts)
        scale = (self.width / self.heads) ** -0.5
        scores = self.graph("FusedMatMul", query, key, transB=1, alpha=scale)
        mix = self.layer(f"{name}.attention.output.dense")
        return self.fed_forward(x, self.graph.linear(self.attended(scores, value), *mix), name)


class _Deberta(_Encoder):
    """The stock code projects all 512 relative positions again for every text and layer, and
    scores each token against all of them. Here they are projected once, and only the distances
    that occur are scored. `networks.relative_positions` makes the inputs that say which.
    """

    def build(self) -> bytes:
        graph, depth = self.graph, self.config.num_hidden_layers
        words = self.looked_up("deberta.embeddings.word_embeddings")
        states, positions = [self.normalised(words, "deberta.embeddings")], self._positions()
        for at in range(depth):
            name = f"deberta.encoder.layer.{at}"
            states.append(self._layer(states[-1], name, positions, is_last=at == depth - 1))
        pooled = graph("Gelu", graph("Gemm", states[-1], *self.layer("pooler.dense"), transB=1))
        logits = graph("Gemm", pooled, *self.layer("classifier"), transB=1)
        inputs = dict.fromkeys(("ids", "first", "end"), np.int64)
        indexes = dict.fromkeys(("by_query", "by_key"), np.int32)
        # The states before the last two layers tell a token's own part in the verdict best.
        return graph.serialised(inputs | indexes, {"logits": logits, "states": states[-3]})

    def _positions(self) -> Array:
        rows = self.stored("deberta.encoder.rel_embeddings.weight").astype("f")
        weight, bias = self.layer("deberta.encoder.LayerNorm")
        spread = np.sqrt(rows.var(axis=1, keepdims=True) + self.config.layer_norm_eps)
        normalised: Array = (rows - rows.mean(axis=1, keepdims=True)) / spread * weight + bias
        return normalised

    def _layer(self, x: str, name: str, positions: Array, *, is_last: bool) -> str:
        graph, scale = self.graph, (3 * self.width / self.heads) ** -0.5
        to_query, to_key, to_value = (
            self.layer(f"{name}.attention.self.{part}_proj") for part in ("query", "key", "value")
        )
        mix = self.layer(f"{name}.attention.output.dense")
        if graph.int8:
            # A head is one block wide, so rotating its values also rotates what attention returns.
            to_value = rotated(to_value[0].T).T, rotated(to_value[1])
            mix = rotated(mix[0]), mix[1]
        query, key, value = self.by_head(x, to_query, to_key, to_value)

        def by_distance(tokens: str, projection: Layer, indexes: str) -> str:
            table = (positions @ projection[0].T + projection[1]) * scale
            occurring = graph(
                "Slice", table.T.reshape(self.heads, -1, len(table)), "first", "end", [2]
            )
            scores = graph("Reshape", graph("MatMul", tokens, occurring), [self.heads, -1])
            return graph("GatherElements", scores, indexes, axis=1)

        content = graph("FusedMatMul", query, key, transB=1, alpha=scale)
        relative = graph(
            "Add", by_distance(query, to_key, "by_query"), by_distance(key, to_query, "by_key")
        )
        scores = graph("Add", content, graph("Reshape", relative, graph("Shape", content)))
        attended = self.attended(scores, value)
        if is_last:
            # The classifier reads only the first token.
            attended, x = (graph("Slice", each, [0], [1]) for each in (attended, x))
        return self.fed_forward(x, graph.linear(attended, *mix, rotate=False), name)
