"""Asks a model whether premises back claims."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Protocol

import numpy as np
from cachetools import LRUCache
from tokenizers import Encoding

from faithreview.engine.models.adapter import probe_of
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.forms import Form, form_of, is_deberta_v3
from faithreview.engine.models.hardware import Hardware, require_torch
from faithreview.engine.models.hub import Checkpoint, loading
from faithreview.engine.models.predictions import Output, Pair, Prediction, TokenScores
from faithreview.engine.text.clauses import split_to_fit
from faithreview.engine.text.spans import Span

_PAIRS_AT_ONCE = 2048
_PAIRS_CACHED = 20_000


class Classifier(Protocol):
    #: The most tokens that it can read.
    longest: int

    def encode(self, inputs: Sequence[tuple[str, ...]]) -> list[Encoding]: ...

    def run(self, encodings: Sequence[Encoding], on_progress: OnProgress) -> Iterator[Output]: ...


class EntailmentModel:
    def __init__(
        self,
        checkpoint: Checkpoint,
        hardware: Hardware,
        form: Form | None = None,
        adapter: Path | None = None,
        *,
        keep: bool = True,
    ) -> None:
        """Without `keep`, nothing that is made from the adapter stays on the disk."""
        self._probe = probe_of(adapter) if adapter else None
        self._cache: LRUCache[bytes, Prediction] = LRUCache(_PAIRS_CACHED)
        self._form = form or form_of(checkpoint)
        with loading(checkpoint):
            self._classifier = _classifier(checkpoint, hardware, self._form, adapter, keep)
        self._longest = self._form.longest or self._classifier.longest

    def read(self, pairs: Sequence[Pair], on_progress: OnProgress) -> list[Prediction]:
        """Judge each pair. One that is too long for the model is read in pieces, never cut."""
        known = {pair: self._cache.get(_digest(pair)) for pair in pairs}
        predictions = {pair: prediction for pair, prediction in known.items() if prediction}
        new = [pair for pair in known if pair not in predictions]
        for start in range(0, len(new), _PAIRS_AT_ONCE):
            predictions |= self._read(new[start : start + _PAIRS_AT_ONCE], on_progress)
        self._cache.update({_digest(pair): predictions[pair] for pair in new})
        return [predictions[pair] for pair in pairs]

    def _read(self, pairs: list[Pair], on_progress: OnProgress) -> dict[Pair, Prediction]:
        encoded = self._classifier.encode([self._form.ask(*pair) for pair in pairs])
        fitting = [at for at, each in enumerate(encoded) if len(each) <= self._longest]
        predictions: dict[Pair, Prediction] = {}
        for output in self._classifier.run([encoded[at] for at in fitting], on_progress):
            at = fitting[output.position]
            predictions[pairs[at]] = self._prediction(output, encoded[at])
        return predictions | {
            pair: self._read_in_halves(pair, on_progress)
            for pair in pairs
            if pair not in predictions
        }

    def _read_in_halves(self, pair: Pair, on_progress: OnProgress) -> Prediction:
        """Any part of a premise may back a claim, but every part of a claim must be backed."""
        premise, claim = pair
        if len(premise) >= len(claim):
            parts = self.read([(part, claim) for part in _halves(premise)], on_progress)
            return max(parts, key=lambda prediction: prediction.log_odds)
        parts = self.read([(premise, part) for part in _halves(claim)], on_progress)
        return replace(min(parts, key=lambda prediction: prediction.log_odds), token_scores=None)

    def _prediction(self, output: Output, encoding: Encoding) -> Prediction:
        logits, form = output.logits, self._form
        log_odds = logits[form.backed] - np.logaddexp.reduce(np.delete(logits, form.backed))
        shares = np.exp(logits - np.logaddexp.reduce(logits))
        against = 0 if form.contradicted is None else shares[form.contradicted]
        if self._probe is None or output.states is None:
            return Prediction(float(log_odds), float(against))
        claim = [at for at, text in enumerate(encoding.sequence_ids) if text == 1]
        weight, bias = self._probe
        # `@` would wake the threads of BLAS, which then spin on the cores that the model needs.
        values = np.einsum("tf,of->to", output.states[claim], weight) + bias
        scores = TokenScores(np.array(encoding.offsets, np.int32)[claim], values)
        return Prediction(float(log_odds), float(against), scores)


def _digest(pair: Pair) -> bytes:
    return blake2b("\0".join(pair).encode(), digest_size=16).digest()


def _halves(text: str) -> list[str]:
    return [span.text for span in split_to_fit(Span(text, 0, len(text)), len(text) * 2 // 3 + 1)]


def _classifier(
    checkpoint: Checkpoint, hardware: Hardware, form: Form, adapter: Path | None, keep: bool
) -> Classifier:
    files = (checkpoint.folder / name for name in ("model.safetensors", "tokenizer.json"))
    if (
        hardware.suits_onnx
        and is_deberta_v3(checkpoint.read_config())
        and all(map(Path.exists, files))
    ):
        from faithreview.engine.models.onnx.networks import OnnxClassifier

        return OnnxClassifier(checkpoint, hardware, adapter, keep=keep)

    require_torch(f'The model "{checkpoint.name}"')
    from faithreview.engine.models.classifiers import TorchClassifier
    from faithreview.engine.models.runtime import Runtime

    return TorchClassifier(checkpoint, Runtime.on(hardware), form, adapter)
