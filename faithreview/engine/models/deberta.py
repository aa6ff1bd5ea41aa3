"""DeBERTa-v3's classifier, on torch, for training and for a GPU. It gives Transformers' logits.

The stock code projects all 512 relative positions again for every batch and layer, scores each
token against all of them, and gathers. Here they are projected once, only the distances that occur
are scored, and a strided view takes the place of the gather.
"""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from faithreview.engine.models.runtime import PlainLinear, Runtime


class LeanDeberta(nn.Module):
    def __init__(self, model: Any, runtime: Runtime) -> None:
        super().__init__()
        body, encoder = model.deberta, model.deberta.encoder
        # Half of all the weights, and only looked up, so they stay as small as they came.
        self._words = body.embeddings.word_embeddings.weight.detach().to(runtime.device, copy=True)
        self._norm = _Norm(body.embeddings.LayerNorm, runtime)
        self._dtype = runtime.dtype
        self._buckets, self._farthest = encoder.position_buckets, encoder.max_relative_positions
        encoder.rel_embeddings.float()
        getattr(encoder, "LayerNorm", nn.Identity()).float()
        positions = encoder.get_rel_embedding()
        self._layers = nn.ModuleList(_Layer(each, positions, runtime) for each in encoder.layer)
        head = nn.ModuleList([model.pooler, model.classifier])
        self._pooler, self._classifier = deepcopy(head).to(runtime.device, torch.float32)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, **_: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the logits, and the tokens' states before the last two layers.

        Those tell a token's own part in the verdict best: later ones all drift towards the verdict.
        """
        length = input_ids.shape[1]
        distances = torch.arange(1 - length, length, device=input_ids.device)
        buckets = make_log_bucket_position(distances, self._buckets, self._farthest).long()
        rows = (buckets + self._buckets).clamp(0, 2 * self._buckets - 1)
        padding = ((attention_mask - 1) * 1e9).to(self._dtype)[:, None]
        x = self._norm(self._words[input_ids].to(self._dtype))
        *early, penultimate, last = self._layers
        for layer in early:
            x = layer(x, rows, padding, length)
        # The classifier reads only the first token, so the last layer computes no other.
        first_token = last(penultimate(x, rows, padding, length), rows, padding, 1)
        return self._classifier(self._pooler(first_token.float())), x


class _Norm(nn.Module):
    def __init__(self, norm: nn.LayerNorm, runtime: Runtime) -> None:
        super().__init__()
        self._weight, self._bias = runtime.place(norm.weight), runtime.place(norm.bias)
        self._eps = norm.eps

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], self._weight, self._bias, self._eps)


class _Layer(nn.Module):
    def __init__(self, layer: Any, positions: Tensor, runtime: Runtime) -> None:
        super().__init__()
        attention = layer.attention.self
        query, key, value = attention.query_proj, attention.key_proj, attention.value_proj
        self._heads = attention.num_attention_heads
        self._scale = (3 * attention.attention_head_size) ** -0.5
        weight = torch.cat([query.weight, key.weight, value.weight])
        bias = torch.cat([query.bias, key.bias, value.bias])
        dense = [part.dense for part in (layer.attention.output, layer.intermediate, layer.output)]
        # The fast kernels have no gradient, so a layer that peft is training keeps its own.
        if any(type(each) is not nn.Linear for each in dense):
            self._project: nn.Module = PlainLinear(runtime.place(weight), runtime.place(bias))
            self._mix, self._up, self._down = dense
        else:
            self._project = runtime.linear(weight, bias)
            self._mix, self._up, self._down = (
                runtime.linear(each.weight, each.bias) for each in dense
            )
        self._position_queries, self._position_keys = (
            runtime.place(self._by_head(positions, each)) for each in (query, key)
        )
        self._attention_norm = _Norm(layer.attention.output.LayerNorm, runtime)
        self._output_norm = _Norm(layer.output.LayerNorm, runtime)

    def _by_head(self, positions: Tensor, projection: nn.Linear) -> Tensor:
        projected = functional.linear(positions, projection.weight.float(), projection.bias.float())
        return torch.unflatten(projected * self._scale, 1, (self._heads, -1)).transpose(0, 1)

    def forward(self, x: Tensor, rows: Tensor, padding: Tensor, kept: int) -> Tensor:
        attended = self._attend(x, rows, padding)[:, :kept].contiguous()
        x = self._attention_norm(self._mix(attended).add_(x[:, :kept]))
        output: Tensor = self._output_norm(self._down(functional.gelu(self._up(x))).add_(x))
        return output

    def _attend(self, x: Tensor, rows: Tensor, padding: Tensor) -> Tensor:
        # Each is heads × batch × tokens × features.
        query, key, value = (
            self._project(x).unflatten(2, (3, self._heads, -1)).permute(2, 3, 0, 1, 4).contiguous()
        )
        scores = _by_distance(key, self._position_queries[:, rows]).mT.contiguous()
        scores += _by_distance(query, self._position_keys[:, rows.flip(0)])
        scores += padding
        scores.flatten(0, 1).baddbmm_(query.flatten(0, 1), key.flatten(0, 1).mT, alpha=self._scale)
        attended: Tensor = scores.softmax(-1) @ value
        return attended.permute(1, 2, 0, 3).flatten(2)


def _by_distance(tokens: Tensor, distances: Tensor) -> Tensor:
    """Score token i against the distance to each token j, which is column j - i + length - 1."""
    heads, batch, length, _ = tokens.shape
    width = 2 * length - 1
    scores = torch.bmm(tokens.flatten(1, 2), distances.mT)
    strides = (batch * length * width, length * width, width - 1, 1)
    return scores.as_strided((heads, batch, length, length), strides, length - 1)
