"""What the diff shows, as a metric."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, harmonic_mean
from typing import TYPE_CHECKING, Any

from faithreview.engine.alignment.trace import differing_words
from faithreview.engine.checker.findings import Case, Finding, ScoredClaim
from faithreview.engine.checker.settings import (
    CHECKER_VERSION,
    DEFAULT_MODEL,
    CheckerSettings,
    Tuning,
)
from faithreview.engine.diff import llm as by_llm
from faithreview.engine.diff.chunks import ChunkKind, claims_of, kind_of, links_of
from faithreview.engine.diff.coverage import Coverage, Omission, linked_share
from faithreview.engine.diff.points import points_of
from faithreview.engine.errors import InputError
from faithreview.engine.llm import claims as llm_claims
from faithreview.engine.llm import prompts
from faithreview.engine.llm.budgets import Usage
from faithreview.engine.llm.judge import Judge, Question
from faithreview.engine.metrics.base import LlmUse, Measurement, Metric
from faithreview.engine.metrics.fidelity import Fidelity
from faithreview.engine.metrics.fidelity_llm import FidelityLlm
from faithreview.engine.models.batches import OnProgress, unwatched
from faithreview.engine.models.downloads import OnDownload
from faithreview.engine.text.spans import Span

if TYPE_CHECKING:
    from faithreview.engine.checker.local import LocalChecker

Entry = dict[str, Any]


class Diff(Metric):
    """`threshold` is the pass mark for the score. `sentence_threshold` is the checker's own."""

    name = "diff"
    description = "The checker's claims as matched, changed or extra, and what was left out."
    default_model = DEFAULT_MODEL
    default_threshold = 0.7
    version = f"1-{CHECKER_VERSION}"
    llm_use = LlmUse.OPTIONAL
    effort = 2

    def __init__(
        self,
        model: str | None = None,
        threshold: float | None = None,
        *,
        fast: bool = False,
        against: str | None = None,
        llm: Judge | None = None,
        reasons: bool = False,
        tuning: Tuning | None = None,
        sentence_threshold: float | None = None,
    ) -> None:
        super().__init__(
            model, threshold, fast=fast, against=against, llm=llm, reasons=reasons, tuning=tuning
        )
        kind = FidelityLlm if llm else Fidelity
        self._checker = kind(model, sentence_threshold, fast=fast, llm=llm, tuning=tuning)
        self.model, self.sentence_threshold = self._checker.model, self._checker.threshold

    @property
    def local_models(self) -> list[str]:
        return self._checker.local_models

    @property
    def settings(self) -> dict[str, object]:
        own: dict[str, object] = {"sentence_threshold": self.sentence_threshold}
        if self.llm:
            asked = (prompts.VERDICTS, prompts.OMISSIONS, prompts.FACTS_HELD)
            own["prompt"] = "-".join(prompt.version for prompt in asked)
        return self._checker.settings | super().settings | own

    @property
    def caveat(self) -> str:
        return self._checker.caveat

    def load(self, on_download: OnDownload | None = None) -> None:
        self._checker.load(on_download)
        self.revision = self._checker.revision

    def estimate(self, cases: Sequence[Case]) -> Usage:
        if not self.llm:
            return Usage()
        return self._checker.estimate(cases) + self.llm.estimate(list(map(self._question, cases)))

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        checked = self._checker.measure(cases, on_progress)
        return [
            Measurement.failed(each.error)
            if each.error
            else self._measure(case, each.findings, on_progress)
            for case, each in zip(cases, checked, strict=True)
        ]

    def find(
        self, cases: Sequence[Case], on_progress: OnProgress = unwatched
    ) -> list[list[Finding]]:
        """Score a sentence 1 or 0, so that the pass mark cannot overrule the checker's verdict."""
        return [list(map(self._decided, each)) for each in self._checker.find(cases, on_progress)]

    def coverage(
        self, case: Case, findings: Sequence[Finding], on_progress: OnProgress = unwatched
    ) -> Coverage:
        """Run the checker the other way. Raises InputError if an LLM gives no usable answer."""
        from faithreview.engine.diff.importance import Rater
        from faithreview.engine.diff.omissions import coverage_of_source
        from faithreview.engine.diff.recall import coverage_of_reference

        claims = _claims(findings)
        if self.llm:
            return self._coverage_by_llm(case, claims, on_progress)
        threshold, local = self.sentence_threshold, self._local.for_case(case)
        rater = Rater(local.settings.search_model, partial(local.embed, on_progress=on_progress))
        read = partial(local.read, text=case.document, on_progress=on_progress)
        if self.against == "source":
            return coverage_of_source(case, claims, threshold, rater, partial(read, fast=True))
        return coverage_of_reference(case, threshold, rater, read)

    @property
    def _local(self) -> "LocalChecker":
        from faithreview.engine.checker.local import LocalChecker

        return LocalChecker.shared(CheckerSettings(self.model, self.fast, self.tuning))

    def _decided(self, finding: Finding) -> Finding:
        if finding.score is None:
            return finding
        return replace(finding, score=float(finding.score >= self.sentence_threshold))

    def _question(self, case: Case) -> Question:
        ask = by_llm.ask_about_source if self.against == "source" else by_llm.ask_about_reference
        return ask(case)

    def _coverage_by_llm(
        self, case: Case, claims: Sequence[ScoredClaim], on_progress: OnProgress
    ) -> Coverage:
        [outcomes] = self.judge.ask([self._question(case)], on_progress)
        if failure := llm_claims.first_failure(outcomes):
            raise InputError(failure)
        if self.against != "source":
            return by_llm.coverage_in(list(outcomes.values()), case)
        linked = [link for claim in claims for link in links_of(claim, self.sentence_threshold)]
        omissions = by_llm.omissions_in(outcomes[0], case, linked)
        recall = linked_share(points_of(case.source), case, claims, self.sentence_threshold)
        return Coverage(recall, omissions)

    def _measure(
        self, case: Case, findings: Sequence[Finding], on_progress: OnProgress
    ) -> Measurement:
        try:
            coverage = self.coverage(case, findings, on_progress)
        except InputError as error:
            return Measurement.failed(str(error))
        claims, threshold = _claims(findings), self.sentence_threshold
        precision = fmean([claim.score >= threshold for claim in claims] or [0])
        f1 = float(harmonic_mean([precision, coverage.recall]))
        # Leaving things out of a source is what a summary is for.
        score = precision if self.against == "source" else f1
        return self.measured(
            score if claims else None,
            precision=precision,
            recall=coverage.recall,
            f1=f1,
            matched_pairs=list(matched_pairs(findings, threshold)),
            missed_reference_chunks=list(map(_missed_chunk, coverage.omissions)),
            extra_output_chunks=list(extra_chunks(findings, threshold)),
        )


def _claims(findings: Sequence[Finding]) -> list[ScoredClaim]:
    return [claim for finding in findings for claim in claims_of(finding)]


def matched_pairs(findings: Sequence[Finding], threshold: float) -> Iterator[Entry]:
    """One for each link, so a claim and a passage may each stand in several."""
    for finding in findings:
        reason = finding.fault.reason if finding.fault else None
        for claim in claims_of(finding):
            is_changed = kind_of(claim, threshold) is ChunkKind.CHANGED
            for link in links_of(claim, threshold):
                yield {
                    **_placed("output", claim),
                    **_placed("reference", link),
                    "similarity": link.score,
                    "score": round(claim.score, 4),
                    "changed": is_changed,
                    "reason": reason if is_changed else None,
                    "output_words": differing_words(claim.text, link.text) if is_changed else [],
                    "reference_words": differing_words(link.text, claim.text) if is_changed else [],
                }


def extra_chunks(findings: Sequence[Finding], threshold: float) -> Iterator[Entry]:
    for finding in findings:
        for claim in claims_of(finding):
            if kind_of(claim, threshold) is ChunkKind.EXTRA:
                yield {
                    **_placed("output", claim),
                    "best_similarity": max((link.score for link in claim.links), default=0.0),
                    "score": round(claim.score, 4),
                }


def _missed_chunk(omission: Omission) -> Entry:
    return {
        **_placed("reference", omission.passage),
        "best_similarity": round(omission.similarity, 4),
        "importance": round(omission.importance, 4),
        "as_sentence": omission.as_sentence,
    }


def _placed(side: str, span: Span) -> Entry:
    return {f"{side}_text": span.text, f"{side}_start": span.start, f"{side}_end": span.end}
