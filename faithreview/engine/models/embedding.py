"""Sentence vectors, for finding text by its meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from faithreview.engine.models.batches import OnProgress, by_length
from faithreview.engine.models.hub import Checkpoint, loading
from faithreview.engine.models.runtime import Runtime
from faithreview.engine.text.clauses import split_to_fit
from faithreview.engine.text.spans import Span

_CHARACTERS_PER_TOKEN = 4
_DEFAULT_TOKENS = 256


class Embedder:
    def __init__(self, checkpoint: Checkpoint, runtime: Runtime) -> None:
        # Coarser vectors would rank near ties by what else happens to be in the batch.
        runtime = replace(runtime, dtype=torch.float32)
        with loading(checkpoint):
            self._model = SentenceTransformer(str(checkpoint.folder), device=str(runtime.device))
            runtime.adopt(self._model)
        self._batch_characters = 2 * runtime.batch_tokens * _CHARACTERS_PER_TOKEN

    def embed(self, texts: Sequence[str], on_progress: OnProgress) -> NDArray[np.float32]:
        """Return one row of unit length for each text."""
        vectors = np.empty((len(texts), self._model.get_embedding_dimension() or 0), np.float32)
        for batch in by_length([len(text) for text in texts], self._batch_characters):
            on_progress()
            vectors[batch] = self._model.encode(
                [texts[at] for at in batch],
                batch_size=len(batch),
                normalize_embeddings=True,
                show_progress_bar=False,
            )
        return vectors

    def embed_whole(self, texts: Sequence[str], on_progress: OnProgress) -> NDArray[np.float32]:
        """Like `embed`, but a text too long for the model gets the weighted mean of its pieces."""
        pieces = [self._fitting(text) for text in texts]
        flat = [piece for each in pieces for piece in each]
        weighted = self.embed(flat, on_progress) * [[len(piece)] for piece in flat]
        sums = np.add.reduceat(weighted, np.cumsum([0, *map(len, pieces)])[:-1])
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)

    def _fitting(self, text: str) -> list[str]:
        longest = self._model.max_seq_length or _DEFAULT_TOKENS
        if len(text) < 2 or len(self._model.tokenizer(text)["input_ids"]) <= longest:
            return [text]
        room = min(len(text) * 2 // 3, longest * _CHARACTERS_PER_TOKEN)
        pieces = split_to_fit(Span(text, 0, len(text)), room)
        return [fitting for piece in pieces for fitting in self._fitting(piece.text)]
