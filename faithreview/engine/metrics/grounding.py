"""An LLM lists the summary's atomic claims, and judges each against the other text."""

from collections.abc import Sequence
from dataclasses import asdict
from operator import itemgetter

from faithreview.engine.checker.findings import Case
from faithreview.engine.llm import claims, prompts
from faithreview.engine.llm.budgets import Usage
from faithreview.engine.llm.claims import Claim
from faithreview.engine.llm.judge import Outcome
from faithreview.engine.metrics.base import LlmUse, Measurement, Metric, claim_positions
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.text.sentences import prose_of

_CLAIMS_PER_SENTENCE = 2


class Grounding(Metric):
    name = "grounding"
    description = "The share of the summary's atomic claims that an LLM finds in the other text."
    default_model = ""
    default_threshold = 0.7
    version = f"2-{prompts.CLAIMS.version}-{prompts.SUPPORT_WITH_REASONS.version}"
    llm_use = LlmUse.ALWAYS

    @property
    def settings(self) -> dict[str, object]:
        return super().settings | {"reasons": self.reasons}

    def oriented(self, case: Case) -> Case:
        """The case whose summary's claims are judged against its source."""
        return case

    def estimate(self, cases: Sequence[Case]) -> Usage:
        questions = []
        for case in map(self.oriented, cases):
            likely = [sentence.text for sentence in case.prose] * _CLAIMS_PER_SENTENCE
            questions.append(claims.ask_for_claims(case, case.prose))
            questions.append(claims.ask_for_support(case, likely, reasons=self.reasons))
        return self.judge.estimate(questions)

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        cases = [self.oriented(case) for case in cases]
        listings = self.judge.ask(
            [claims.ask_for_claims(case, case.prose, claim_positions(case)) for case in cases],
            on_progress,
        )
        listed = [
            [] if claims.first_failure(outcomes) else claims.claims_in(outcomes, case.prose)
            for case, outcomes in zip(cases, listings, strict=True)
        ]
        questions = [
            claims.ask_for_support(case, [c.text for c in own], reasons=self.reasons)
            for case, own in zip(cases, listed, strict=True)
        ]
        judged = self.judge.ask(questions, on_progress)
        return [
            Measurement.failed(failure)
            if (failure := claims.first_failure(listing))
            else self._tally(case, own, outcomes)
            for listing, case, own, outcomes in zip(listings, cases, listed, judged, strict=True)
        ]

    def _tally(self, case: Case, own: list[Claim], outcomes: dict[int, Outcome]) -> Measurement:
        rows = [self._row(case, own[at], outcome) for at, outcome in outcomes.items()]
        verdicts = [row["supported"] for row in rows]
        if None in verdicts:
            return Measurement.failed(claims.first_failure(outcomes), {"claims": rows})
        return self.measured(verdicts.count(True) / len(rows) if rows else None, claims=rows)

    def _row(self, case: Case, claim: Claim, outcome: Outcome) -> dict[str, object]:
        answer = claims.deciding(outcome, itemgetter("backed"))
        quotes = claims.quotes_of(answer, case.source) if answer else ()
        return {
            "claim": claim.text,
            "supported": answer["backed"] if answer else None,
            "quotes": [asdict(quote) for quote in quotes],
            **({"reason": answer["reason"] if answer else outcome.failure} if self.reasons else {}),
        }


class Coverage(Grounding):
    """Grounding reversed, which finds omissions."""

    name = "coverage"
    description = "The share of the other text's atomic claims that an LLM finds in the summary."
    compares_with = ("reference", "source")

    def oriented(self, case: Case) -> Case:
        other = case.source.prose.text
        return Case(case.document, other, tuple(prose_of(case.source)), id=case.id)
