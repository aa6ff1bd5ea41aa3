"""Runs a model that turns one text into another."""

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from faithreview.engine.errors import InputError, ModelUnavailableError
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.hub import Checkpoint, loading
from faithreview.engine.models.runtime import Runtime

_LONGEST_SUMMARY = 400
# A tokenizer that names no limit gives 1e30, and T5's relative positions set none.
_NO_LIMIT = 10**6
_USUAL_CONTEXT = 512


class Seq2Seq:
    def __init__(self, checkpoint: Checkpoint, runtime: Runtime) -> None:
        self.revision = checkpoint.revision
        self._device = runtime.device
        with loading(checkpoint), torch.no_grad():
            config = AutoConfig.from_pretrained(checkpoint.folder)
            if not config.is_encoder_decoder:
                raise ModelUnavailableError(
                    f'"{checkpoint.name}" is no summariser such as BART or T5. '
                    "Serve a chat model, and configure it as an LLM."
                )
            self._tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
            self._model = AutoModelForSeq2SeqLM.from_pretrained(checkpoint.folder)
            # Coarser arithmetic would word a summary by the machine that it is written on.
            self._model.to(runtime.device, torch.float32).eval()
        positions = getattr(config, "max_position_embeddings", _NO_LIMIT)
        longest: int = min(self._tokenizer.model_max_length, positions)
        #: The most tokens that an input may have.
        self.context = longest if longest < _NO_LIMIT else _USUAL_CONTEXT
        tasks = getattr(config, "task_specific_params", None) or {}
        #: What it was trained to find before a text to summarise, such as "summarize: ".
        self.own_prompt: str = tasks.get("summarization", {}).get("prefix", "")

    def count(self, text: str) -> int:
        return len(self._encode(text))

    def generate(self, text: str, on_progress: OnProgress) -> str:
        """Raises InputError rather than return a summary that is cut off."""
        on_progress()
        ids = torch.tensor([self._encode(text)], device=self._device)
        [written] = self._model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            max_length=_LONGEST_SUMMARY,
            do_sample=False,
            num_return_sequences=1,
        )
        if len(written) >= _LONGEST_SUMMARY:
            raise InputError(f"the model had not finished after {_LONGEST_SUMMARY} tokens")
        return str(self._tokenizer.decode(written, skip_special_tokens=True))

    def _encode(self, text: str) -> list[int]:
        """Nothing in the text ends it or masks a word, not even "</s>" or "<mask>"."""
        tokenizer = self._tokenizer
        # T5's vocabulary has these as ordinary pieces, so `split_special_tokens` is not enough.
        for token in set(tokenizer.all_special_tokens):
            text = text.replace(token, f"{token[0]} {token[1:]}")
        ids: list[int] = tokenizer(text, verbose=False)["input_ids"]
        return ids
