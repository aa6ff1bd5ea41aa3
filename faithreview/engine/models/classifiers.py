"""Any entailment model that Transformers can load, on torch: for a GPU, and for other designs."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from tokenizers import Encoding
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

from faithreview.engine.models.batches import OnProgress, by_length
from faithreview.engine.models.deberta import LeanDeberta
from faithreview.engine.models.forms import Form, is_deberta_v3
from faithreview.engine.models.hub import Checkpoint
from faithreview.engine.models.predictions import Output
from faithreview.engine.models.runtime import Runtime

#: From tokenised inputs to logits, and to the tokens' states where it offers them.
Network = Callable[..., tuple[Tensor, Tensor | None]]

# Kernels are compiled and kept for each shape, so lengths are rounded up to keep them few.
_LENGTH_STEP = 8
_ATTRIBUTES = {"input_ids": "ids", "token_type_ids": "type_ids", "attention_mask": "attention_mask"}


class TorchClassifier:
    def __init__(
        self, checkpoint: Checkpoint, runtime: Runtime, form: Form, adapter: Path | None
    ) -> None:
        self._runtime = runtime
        self._tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
        with torch.no_grad():
            self._network = _network(checkpoint, form, runtime, adapter)
        config = AutoConfig.from_pretrained(checkpoint.folder)
        positions = getattr(config, "max_position_embeddings", 512)
        longest = min(self._tokenizer.model_max_length, positions - 2)
        self.longest: int = longest - longest % _LENGTH_STEP

    def encode(self, inputs: Sequence[tuple[str, ...]]) -> list[Encoding]:
        return list(self._tokenizer(*map(list, zip(*inputs, strict=True))).encodings)

    def run(self, encodings: Sequence[Encoding], on_progress: OnProgress) -> Iterator[Output]:
        for batch in by_length([len(each) for each in encodings], self._runtime.batch_tokens):
            on_progress()
            inputs = {
                name: [getattr(encodings[at], _ATTRIBUTES[name]) for at in batch]
                for name in self._tokenizer.model_input_names
            }
            padded = self._tokenizer.pad(
                inputs, pad_to_multiple_of=_LENGTH_STEP, return_tensors="pt"
            )
            with torch.inference_mode():
                logits, states = self._network(**padded.to(self._runtime.device))
            for row, at in enumerate(batch):
                own = None if states is None else states[row].float().cpu().numpy()
                yield Output(at, logits[row].float().cpu().numpy(), own)


def _network(checkpoint: Checkpoint, form: Form, runtime: Runtime, adapter: Path | None) -> Network:
    if form.answers:
        return _first_answer_token(checkpoint, form, runtime)
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint.folder)
    if adapter:
        from peft import PeftModel

        model = PeftModel.from_pretrained(model, adapter, torch_device="cpu").merge_and_unload()
    if is_deberta_v3(checkpoint.read_config()):
        return LeanDeberta(model, runtime).eval()
    runtime.adopt(model)
    return lambda **inputs: (model(**inputs).logits, None)


def _first_answer_token(checkpoint: Checkpoint, form: Form, runtime: Runtime) -> Network:
    model = AutoModelForSeq2SeqLM.from_pretrained(checkpoint.folder)
    runtime.adopt(model)

    def logits(input_ids: Tensor, attention_mask: Tensor, **_: Tensor) -> tuple[Tensor, None]:
        start = torch.full_like(input_ids[:, :1], model.config.decoder_start_token_id)
        output: Tensor = model(input_ids, attention_mask, decoder_input_ids=start).logits
        return output[:, 0, list(form.answers)], None

    return logits
