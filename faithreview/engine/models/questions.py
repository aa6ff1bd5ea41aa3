"""A model that writes questions, and one that answers them from a text."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer

from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.hub import Checkpoint, loading
from faithreview.engine.models.runtime import Runtime

_BATCH = 8
_QUESTION_TOKENS = 40
_WINDOW_TOKENS, _OVERLAP_TOKENS = 384, 96
_ANSWER_TOKENS = 16


class Asker:
    def __init__(self, checkpoint: Checkpoint, runtime: Runtime) -> None:
        self._device = runtime.device
        with loading(checkpoint), torch.no_grad():
            self._tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
            self._model = AutoModelForSeq2SeqLM.from_pretrained(checkpoint.folder)
            # Coarser arithmetic would word a question by what else is in its batch.
            self._model.to(runtime.device, torch.float32).eval()

    def ask(self, targets: Sequence[tuple[str, str]], on_progress: OnProgress) -> list[str]:
        """Write a question for each pair of a sentence and the answer within it."""
        prompts = [
            f'{sentence}\n\nWrite a question about the text above whose answer is "{answer}".'
            for sentence, answer in targets
        ]
        questions: list[str] = []
        for start in range(0, len(prompts), _BATCH):
            on_progress()
            batch = self._tokenizer(
                prompts[start : start + _BATCH], padding=True, return_tensors="pt"
            )
            written = self._model.generate(
                **batch.to(self._device), max_new_tokens=_QUESTION_TOKENS
            )
            questions += self._tokenizer.batch_decode(written, skip_special_tokens=True)
        return questions


class Answerer:
    def __init__(self, checkpoint: Checkpoint, runtime: Runtime) -> None:
        self._device = runtime.device
        with loading(checkpoint), torch.no_grad():
            self._tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
            self._model = AutoModelForQuestionAnswering.from_pretrained(checkpoint.folder)
            Runtime(runtime.device, torch.float32).adopt(self._model)

    @torch.inference_mode()
    def answer(self, question: str, text: str, on_progress: OnProgress) -> str:
        """Return the likeliest answer in any window of `text`, as an exact slice of it."""
        windows = self._tokenizer(
            question,
            text,
            max_length=_WINDOW_TOKENS,
            stride=_OVERLAP_TOKENS,
            truncation="only_second",
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        candidates = []
        for at, (ids, offsets) in enumerate(
            zip(windows["input_ids"], windows["offset_mapping"], strict=True)
        ):
            on_progress()
            logits = self._model(torch.tensor([ids], device=self._device))
            in_text = torch.tensor([side == 1 for side in windows.sequence_ids(at)])
            allowed = (in_text[:, None] & in_text[None, :]).triu().tril(_ANSWER_TOKENS)
            merit = (logits.start_logits[0, :, None] + logits.end_logits[0, None, :]).cpu()
            first, last = divmod(int(merit.masked_fill(~allowed, -torch.inf).argmax()), len(ids))
            candidates.append(
                (float(merit[first, last]), text[offsets[first][0] : offsets[last][1]])
            )
        return max(candidates)[1]
