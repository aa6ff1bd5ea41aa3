"""The checker that runs on this machine. Importing this loads no model."""

from collections.abc import Callable, Sequence
from typing import Any

from faithreview.engine.checker.findings import Case, ErrorType, Fault, Finding
from faithreview.engine.checker.settings import CheckerSettings
from faithreview.engine.errors import InputError
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span
from faithreview.engine.text.words import words_of


class LocalChecker:
    def __init__(self, settings: CheckerSettings = CheckerSettings()) -> None:  # noqa: B008
        self.settings = settings
        self.revision = ""
        self._models: tuple[Any, Any] | None = None

    def load(self, on_download: OnDownload | None = None) -> None:
        if self._models:
            return
        import transformers
        from sentence_transformers import CrossEncoder, SentenceTransformer

        from faithreview.engine.models.hub import fetch

        transformers.logging.disable_progress_bar()
        judge = fetch(self.settings.model, on_download)
        embedder = fetch("sentence-transformers/all-MiniLM-L6-v2", on_download)
        self._models = SentenceTransformer(str(embedder.folder)), CrossEncoder(str(judge.folder))
        self.revision = judge.revision

    def check(
        self, cases: Sequence[Case], on_progress: Callable[[], None] | None = None
    ) -> list[list[Finding]]:
        if any(not case.source.text or not case.summary for case in cases):
            raise InputError("The source or the summary is empty.")
        self.load()
        return [self._check(case, on_progress or (lambda: None)) for case in cases]

    def _check(self, case: Case, on_progress: Callable[[], None]) -> list[Finding]:
        assert self._models  # noqa: S101
        embedder, judge = self._models
        passages = [
            span.shifted(start)
            for start, end in case.source.stretches
            for span in split_sentences(case.source.text[start:end])
        ]
        vectors = embedder.encode([passage.text for passage in passages])
        stems = [_stems(passage) for passage in passages]
        findings = []
        for sentence in (case.sentences[position] for position in case.positions):
            on_progress()
            wanted = _stems(sentence)
            overlap = [len(wanted & found) / (len(wanted) or 1) for found in stems]
            best = (vectors @ embedder.encode(sentence.text) + overlap).argsort()[::-1][:2]
            pairs = [(passages[index].text, sentence.text) for index in best]
            scores = judge.predict(pairs, apply_softmax=True)[:, 1]
            fault = Fault(ErrorType.EXTRA, "The source does not say this.", (sentence,))
            quotes = (passages[best[scores.argmax()]],)
            findings.append(Finding(sentence, float(scores.max()), quotes, fault))
        return findings


def _stems(span: Span) -> set[str]:
    return {word.stem for word in words_of(span) if word.is_content}
