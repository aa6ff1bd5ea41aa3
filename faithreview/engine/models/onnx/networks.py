"""Runs the prepared graphs on texts."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.hardware import Hardware
from faithreview.engine.models.hub import Checkpoint, loading
from faithreview.engine.models.onnx.sessions import open_session
from faithreview.engine.models.predictions import Output


class OnnxClassifier:
    """A DeBERTa-v3 classifier."""

    def __init__(
        self, checkpoint: Checkpoint, hardware: Hardware, adapter: Path | None, *, keep: bool
    ) -> None:
        self._config = checkpoint.read_config()
        self.longest: int = self._config.max_position_embeddings - 2
        self._tokenizer = _tokenizer(checkpoint)
        self._session = open_session(
            "deberta",
            checkpoint,
            threads=hardware.threads,
            adapter=adapter,
            int8=hardware.precision != "float32",
            keep=keep,
        )

    def encode(self, inputs: Sequence[tuple[str, ...]]) -> list[Encoding]:
        return [self._tokenizer.encode(first, pair[0] if pair else None) for first, *pair in inputs]

    def run(self, encodings: Sequence[Encoding], on_progress: OnProgress) -> Iterator[Output]:
        for at, encoding in enumerate(encodings):
            on_progress()
            inputs = relative_positions(len(encoding), self._config)
            logits, states = self._session.run(None, inputs | {"ids": _ids(encoding)})
            yield Output(at, logits[0], states)


class OnnxEmbedder:
    """One of the checker's two search models: BERT, and the mean of its tokens' states."""

    def __init__(self, checkpoint: Checkpoint, hardware: Hardware) -> None:
        with loading(checkpoint):
            settings = json.loads((checkpoint.folder / "sentence_bert_config.json").read_bytes())
            self._width = checkpoint.read_config().hidden_size
            self._tokenizer = _tokenizer(checkpoint)
            self._tokenizer.enable_truncation(settings["max_seq_length"])
            self._session = open_session("bert", checkpoint, threads=hardware.threads)

    def embed(self, texts: Sequence[str], on_progress: OnProgress) -> NDArray[np.float32]:
        """Return one row of unit length for each text."""
        vectors = np.empty((len(texts), self._width), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            on_progress()
            [states] = self._session.run(None, {"ids": _ids(self._tokenizer.encode(text.strip()))})
            total = states.sum(axis=0)
            vector[:] = total / np.linalg.norm(total)
        return vectors


def relative_positions(length: int, config: Any) -> dict[str, NDArray[Any]]:
    """Say which rows of DeBERTa's table of distances a text needs, and where each pair's score is.

    Near distances have a row each. Beyond `exact`, ever more of them share one.
    """
    exact, farthest = config.position_buckets // 2, config.max_position_embeddings - 1
    distances = np.arange(1 - length, length)
    far = np.log(np.maximum(abs(distances), exact) / exact) / np.log(farthest / exact)
    buckets = np.minimum(abs(distances), exact) + np.ceil(far * (exact - 1)).astype(int)
    rows = np.clip(np.sign(distances) * buckets + 2 * exact, 0, 4 * exact - 1)
    first, end = rows[:1], rows[-1:] + 1
    tokens = np.arange(length)
    columns = (rows - first)[tokens[:, None] - tokens + length - 1]
    starts = tokens * (end - first)

    def for_each_head(indexes: NDArray[Any]) -> NDArray[np.int32]:
        return np.tile(indexes.astype(np.int32).ravel(), (config.num_attention_heads, 1))

    by_query, by_key = for_each_head(starts[:, None] + columns), for_each_head(starts + columns)
    return {"first": first, "end": end, "by_query": by_query, "by_key": by_key}


def _ids(encoding: Encoding) -> NDArray[np.int64]:
    return np.array(encoding.ids, np.int64)


def _tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer((checkpoint.folder / "tokenizer.json").read_bytes())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # A "[SEP]" in someone's text is text, and must not end the premise.
    tokenizer.encode_special_tokens = True
    return tokenizer
