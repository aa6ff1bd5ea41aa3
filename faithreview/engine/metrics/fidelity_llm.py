"""The checker's verdicts, from an LLM."""

from collections.abc import Sequence
from dataclasses import replace

from faithreview.engine.checker.findings import Case, ErrorType, Fault, Finding
from faithreview.engine.checker.screening import screen
from faithreview.engine.llm import claims, prompts
from faithreview.engine.llm.budgets import Usage
from faithreview.engine.llm.judge import Outcome, Question
from faithreview.engine.llm.replies import Answer
from faithreview.engine.metrics.base import LlmUse, Measurement, Metric
from faithreview.engine.metrics.fidelity import backed_share
from faithreview.engine.models.batches import OnProgress
from faithreview.engine.text.quoting import locate_within
from faithreview.engine.text.spans import Span

_LONGEST_REASON = 300
_IN_PIECES = "The source was too long for this LLM to read at once."


class FidelityLlm(Metric):
    name = "fidelity-llm"
    description = "The share of sentences that an LLM finds backed. Passes only when all are."
    default_model = ""
    default_threshold = 0.5
    version = f"2-{prompts.VERDICTS.version}"
    llm_use = LlmUse.ALWAYS
    scores_sentences = is_checker = True

    def estimate(self, cases: Sequence[Case]) -> Usage:
        return self.judge.estimate([_question(case) for case in cases])

    def measure(self, cases: Sequence[Case], on_progress: OnProgress) -> list[Measurement]:
        answered = self.judge.ask([_question(case) for case in cases], on_progress)
        return [
            backed_share(_findings(case, outcomes), self.threshold)
            for case, outcomes in zip(cases, answered, strict=True)
        ]


def _question(case: Case) -> Question:
    return Question(
        prompts.VERDICTS,
        [sentence.text for sentence in case.prose],
        case.source.plain.text,
        accepts=claims.shows_its_evidence(case.source),
        # What claims nothing is settled here, so that an LLM cannot wave one through as such.
        wanted=[at for at in case.positions if not screen(case, at)],
        case_id=case.id,
        summary_question=case.question,
    )


def _findings(case: Case, outcomes: dict[int, Outcome]) -> list[Finding]:
    return [screen(case, at) or _finding(case, at, outcomes[at]) for at in case.positions]


def _finding(case: Case, position: int, outcome: Outcome) -> Finding:
    sentence, answer = case.sentences[position], claims.deciding(outcome, _is_backed)
    if answer is None:
        return Finding(sentence, None, failure=outcome.failure)
    quotes = claims.quotes_of(answer, case.source)
    if _is_backed(answer):
        return Finding(sentence, 1.0, quotes)
    caveat = _IN_PIECES if len(outcome.answers) > 1 else ""
    flag = Finding(sentence, 0.0, fault=_fault(case.prose[position], answer), caveat=caveat)
    return replace(flag.in_originals(case), quotes=quotes)


def _is_backed(answer: Answer) -> bool:
    return bool(answer["backed"]) and all(part["found"] for part in answer["parts"])


def _fault(sentence: Span, answer: Answer) -> Fault:
    kind = (
        ErrorType.NOT_IN_SOURCE
        if answer["error_type"] == "none"
        else ErrorType(answer["error_type"])
    )
    reason = " ".join(answer["reason"].split())[:_LONGEST_REASON] or "The source does not say this."
    return Fault(kind, reason, (locate_within(answer["words_at_fault"], sentence) or sentence,))
