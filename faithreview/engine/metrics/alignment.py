"""Matches the chunks of two texts, and tests each match with the checker."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from faithreview.engine.alignment.chunks import Chunk, clause_chunks
from faithreview.engine.alignment.trace import Trace
from faithreview.engine.checker.findings import Case, Verdict
from faithreview.engine.checker.settings import CHECKER_VERSION, DEFAULT_THRESHOLD, CheckerSettings
from faithreview.engine.llm import claims, prompts
from faithreview.engine.llm.budgets import Usage
from faithreview.engine.llm.judge import Question
from faithreview.engine.metrics.base import LlmUse, Measurement, claim_positions
from faithreview.engine.metrics.similarity import EmbeddingMetric
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.text.sentences import prose_of
from faithreview.engine.text.spans import Span

LEAST_COSINE = 0.6

if TYPE_CHECKING:
    from faithreview.engine.checker.local import LocalChecker


class Alignment(EmbeddingMetric):
    name = "alignment"
    description = "Matches the texts' chunks one to one. F1, or against a source, precision."
    version = f"1-{CHECKER_VERSION}"
    compares_with = ("reference", "source")
    llm_use = LlmUse.OPTIONAL
    effort = 1.5

    @cached_property
    def _checker(self) -> "LocalChecker":
        from faithreview.engine.checker.local import LocalChecker

        return LocalChecker.shared(CheckerSettings(fast=self.fast))

    @property
    def local_models(self) -> list[str]:
        return [self.model, CheckerSettings().model]

    @property
    def settings(self) -> dict[str, object]:
        by_llm = (
            {"llm": self.llm.endpoint.model, "prompt": prompts.CLAIMS.version} if self.llm else {}
        )
        return super().settings | {"fast": self.fast} | by_llm

    def load(self, on_download: OnDownload | None = None) -> None:
        super().load(on_download)
        self._checker.load(on_download)

    def estimate(self, cases: Sequence[Case]) -> Usage:
        questions = [question for case in cases for question in _questions(case)]
        return self.llm.estimate(questions) if self.llm else Usage()

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        return [self._measure(case, on_progress) for case in cases]

    def _measure(self, case: Case, on_progress: OnProgress) -> Measurement:
        others = prose_of(case.source)
        if self.llm:
            listings = self.llm.ask(_questions(case), on_progress)
            if failure := next(filter(None, map(claims.first_failure, listings)), ""):
                return Measurement.failed(failure)
            own, other = (
                [Chunk(claim.text, claim.sentence) for claim in claims.claims_in(*side)]
                for side in zip(listings, (case.prose, others), strict=True)
            )
        else:
            own = clause_chunks(case.prose[at] for at in claim_positions(case))
            other = clause_chunks(others)
        own = [Chunk(each.text, case.document.prose.back(each.place)) for each in own]
        other = [Chunk(each.text, case.source.prose.back(each.place)) for each in other]
        return self._align(case, own, other, on_progress)

    def _align(
        self, case: Case, own: list[Chunk], other: list[Chunk], on_progress: OnProgress
    ) -> Measurement:
        vectors = self.embedder.embed([chunk.text for chunk in own + other], on_progress)
        cosines = vectors[: len(own)] @ vectors[len(own) :].T
        pairs = match(cosines)
        trace = Trace(own, other, cosines, pairs, self._changes(case, own, pairs, on_progress))
        rates = trace.rates()
        # Against a source, missed chunks are omissions and not faults.
        score = rates["precision" if self.against == "source" else "f1"]
        return self.measured(
            score if own else None,
            **rates,
            plain_f1=trace.rates(plain=True)["f1"],
            **{f"token_{name}": rate for name, rate in trace.rates(weighted=True).items()},
            **trace.entries(),
        )

    def _changes(
        self, case: Case, own: list[Chunk], pairs: dict[int, int], on_progress: OnProgress
    ) -> dict[int, str]:
        """Embeddings match "rose 5%" with "rose 50%", so each matched chunk is checked too."""
        if not pairs:
            return {}
        texts = [chunk.text for chunk in own]
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        spans = tuple(Span(t, at, at + len(t)) for t, at in zip(texts, starts, strict=False))
        chunked = Case(case.source, "\n".join(texts), spans, tuple(pairs), frozenset(pairs))
        [findings] = self._checker.check([chunked], on_progress)
        return {
            at: finding.fault.reason
            for at, finding in zip(pairs, findings, strict=True)
            if finding.fault and finding.verdict(DEFAULT_THRESHOLD) is Verdict.NOT_BACKED
        }


def _questions(case: Case) -> list[Question]:
    return [
        claims.ask_for_claims(case, case.prose, claim_positions(case)),
        claims.ask_for_claims(case, prose_of(case.source)),
    ]


def match(cosines: NDArray[np.float32]) -> dict[int, int]:
    """Map rows to columns: as many pairs as possible, and among those the highest total."""
    from scipy.optimize import linear_sum_assignment  # Here, or every command would wait for it.

    allowed = cosines >= LEAST_COSINE
    columns = np.flatnonzero(allowed.any(axis=0))
    # Every match gets a bonus above any sum of cosines, so more matches always win.
    worth = np.where(allowed, cosines.astype(float) + len(cosines), 0)[:, columns]
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return {int(row): int(columns[at]) for row, at in pairs if worth[row, at]}
