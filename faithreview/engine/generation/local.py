"""A summariser that runs here, such as BART or T5."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from faithreview.engine.errors import InputError
from faithreview.engine.files.rows import BadRow, Row
from faithreview.engine.generation.base import Writer
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.models.hardware import require_torch
from faithreview.engine.text.clauses import split_to_fit
from faithreview.engine.text.spans import Span

if TYPE_CHECKING:
    from faithreview.engine.generation.seq2seq import Seq2Seq


class LocalWriter(Writer):
    def __init__(self, system: str, model: str, prompt: str = "") -> None:
        super().__init__(system)
        self.model, self.prompt = model, prompt
        self._on_download: OnDownload | None = None

    def load(self, on_download: OnDownload | None = None) -> None:
        self._on_download = on_download
        self._network  # noqa: B018

    @property
    def revision(self) -> str:
        return self._network.revision

    def write(self, rows: Sequence[Row], on_progress: OnProgress) -> Iterator[Row | BadRow]:
        for row in rows:
            try:
                inputs = self._fitted(self._opening(row), row.context.plain.text)
                parts = [self._network.generate(each, on_progress) for each in inputs]
            except InputError as error:
                yield self._failed(row, str(error))
            else:
                yield self._finished(row, parts)

    @cached_property
    def _network(self) -> "Seq2Seq":
        require_torch("A local summariser")
        from faithreview.engine.generation.seq2seq import Seq2Seq
        from faithreview.engine.models import hub
        from faithreview.engine.models.runtime import Runtime

        return Seq2Seq(hub.fetch(self.model, self._on_download), Runtime.best())

    def _opening(self, row: Row) -> str:
        """A model that takes no prompt, such as BART, would summarise the question too."""
        if not self.prompt:
            return self._network.own_prompt
        return "".join(f"{each}\n\n" for each in (self.prompt, row.question) if each)

    def _fitted(self, opening: str, text: str) -> Iterator[str]:
        """Yield inputs that each fit the model, and that together hold all of the text."""
        context, taken = self._network.context, self._network.count(opening)
        if (needed := self._network.count(opening + text)) <= context:
            yield opening + text
            return
        if 2 * taken > context:
            raise InputError(f"the prompt takes over half of the model's {context:,} tokens")
        limit = max(len(text) * (context - taken) // (needed - taken), 1)
        for piece in split_to_fit(Span(text, 0, len(text)), limit):
            yield from self._fitted(opening, piece.text)
