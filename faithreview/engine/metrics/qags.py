"""QAGS (Wang et al., 2020): do the two texts answer the same questions in the same way?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING

from faithreview.engine.checker.findings import Case
from faithreview.engine.metrics.base import Measurement, Metric, claim_positions
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.models.hardware import require_torch
from faithreview.engine.text.clauses import split_to_fit
from faithreview.engine.text.figures import figures_in
from faithreview.engine.text.spans import Span
from faithreview.engine.text.words import words_of

if TYPE_CHECKING:
    from faithreview.engine.models.questions import Answerer, Asker

_ANSWERING_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
_QUESTIONS_PER_SENTENCE = 4
_LONGEST_SENTENCE = 600
_ARTICLES = {"a", "an", "the"}


class Qags(Metric):
    name = "qags"
    description = "Asks questions about the summary, and compares the two texts' answers by F1."
    default_model = "google/flan-t5-base"
    default_threshold = 0.5
    effort = 8

    _asker: "Asker"
    _answerer: "Answerer"

    @property
    def local_models(self) -> list[str]:
        return [self.model, _ANSWERING_MODEL]

    def load(self, on_download: OnDownload | None = None) -> None:
        require_torch(f"The metric {self.name}")
        from faithreview.engine.models.hub import fetch
        from faithreview.engine.models.questions import Answerer, Asker
        from faithreview.engine.models.runtime import Runtime

        if not hasattr(self, "_answerer"):
            asking, answering = (fetch(name, on_download) for name in self.local_models)
            self._asker = Asker(asking, Runtime.best())
            self._answerer = Answerer(answering, Runtime.best())
            self.revision = asking.revision

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        return [self._measure(case, on_progress) for case in cases]

    def _measure(self, case: Case, on_progress: OnProgress) -> Measurement:
        if not (claims := [case.prose[at] for at in claim_positions(case)]):
            return self.measured(None)
        answered = [
            (question, own, self._answerer.answer(question, case.source.prose.text, on_progress))
            for question, own in self._questions(claims, on_progress).items()
        ]
        if not answered:
            return Measurement.failed("No question could be asked about this summary.")
        scores = [_f1(own, other) for _, own, other in answered]
        rows = [
            {"question": question, "summary_answer": own, "other_answer": other, "f1": score}
            for (question, own, other), score in zip(answered, scores, strict=True)
        ]
        differing = [row for row, score in zip(rows, scores, strict=True) if score < 1]
        return self.measured(
            fmean(scores),
            questions=len(rows),
            answering_model=_ANSWERING_MODEL,
            differing_answers=differing,
        )

    def _questions(self, claims: list[Span], on_progress: OnProgress) -> dict[str, str]:
        """Return questions with the summary's answers, less those that miss what they aimed at."""
        pieces = [piece for claim in claims for piece in split_to_fit(claim, _LONGEST_SENTENCE)]
        targets = [(piece.text, answer) for piece in pieces for answer in _likely_answers(piece)]
        kept: dict[str, str] = {}
        for (sentence, aim), question in zip(
            targets, self._asker.ask(targets, on_progress), strict=True
        ):
            answer = self._answerer.answer(question, sentence, on_progress)
            if _f1(answer, aim) > 0:
                kept.setdefault(question, answer)
        return kept


def _likely_answers(sentence: Span) -> list[str]:
    """Figures first, then names, then the longest runs of words that carry content."""
    figures = [figure.amount.text for figure in figures_in(sentence)]
    runs = sorted(_content_runs(sentence), key=lambda run: (run[1:].islower(), -len(run)))
    return list(dict.fromkeys(figures + runs))[:_QUESTIONS_PER_SENTENCE]


def _content_runs(sentence: Span) -> Iterator[str]:
    whole = sentence.shifted(-sentence.start)
    # A past form is nearly always the verb, which ends a noun phrase.
    for is_content, run in groupby(
        words_of(whole), lambda w: w.is_content and w.lower[-2:] != "ed"
    ):
        if is_content and (words := list(run)):
            yield whole.text[words[0].start : words[-1].end]


def _f1(one: str, other: str) -> float:
    own, others = (
        Counter(w.lower for w in words_of(Span(text, 0, len(text))) if w.lower not in _ARTICLES)
        for text in (one, other)
    )
    shared = (own & others).total()
    return 2 * shared / (own.total() + others.total()) if shared else 0
