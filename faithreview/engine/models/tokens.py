"""A vector for each token of a text, in its context."""

from collections.abc import Iterator

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer

from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.hub import Checkpoint, loading
from faithreview.engine.models.runtime import Runtime

_LONGEST = 512
# These spell "Ferry" at the start of a text with other tokens than " Ferry" within it. BERTScore
# puts a space in front, so that the first word is like any other.
_NEED_PREFIX_SPACE = {"roberta", "gpt2"}


class TokenEncoder:
    def __init__(self, checkpoint: Checkpoint, runtime: Runtime, layers: int | None) -> None:
        """Use the model's first `layers` layers, or all of them."""
        self._device = runtime.device
        with loading(checkpoint), torch.no_grad():
            config = AutoConfig.from_pretrained(checkpoint.folder)
            self.layers = config.num_hidden_layers = layers or config.num_hidden_layers
            self._tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
            self._prefix = " " if config.model_type in _NEED_PREFIX_SPACE else ""
            self._model = AutoModel.from_pretrained(checkpoint.folder, config=config)
            # Scores differ in their second decimal, which bfloat16 does not hold.
            Runtime(runtime.device, torch.float32).adopt(self._model)

    def encode(self, text: str, on_progress: OnProgress) -> Iterator[tuple[Tensor, Tensor]]:
        """Yield each window's unit vectors, and which are of the text and not [CLS] or [SEP]."""
        windows = self._tokenizer(
            self._prefix + text.strip(),
            max_length=min(self._tokenizer.model_max_length, _LONGEST),
            truncation=True,
            return_overflowing_tokens=True,
            return_special_tokens_mask=True,
        )
        for ids, special in zip(windows["input_ids"], windows["special_tokens_mask"], strict=True):
            on_progress()
            with torch.inference_mode():
                states = self._model(torch.tensor([ids], device=self._device)).last_hidden_state[0]
                vectors = torch.nn.functional.normalize(states.cpu(), dim=1)
            yield vectors, torch.tensor(special) == 0
