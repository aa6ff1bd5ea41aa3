"""A sentence with all that was said of it, for the screen, the proof and the export."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from apps.accounts.models import Project
from apps.corpus.models import Decision, Placement, Sentence
from apps.review.chains import Chain, Passage, chains_of
from apps.review.models import Judgment
from apps.scoring.models import CheckerChoice, Verdict
from apps.scoring.verdicts import suggested_fix
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording


@dataclass(frozen=True)
class Line:
    placement: Placement
    verdict: Verdict | None
    chain: Chain
    #: The project's.
    threshold: float

    @property
    def sentence(self) -> Sentence:
        return self.placement.sentence

    @property
    def flag(self) -> Verdict | None:
        """The verdict, if it is a flag. One that passed has a likeliest fault too, never shown."""
        return self.verdict if self.sentence.verdict == Decision.NOT_BACKED else None

    @property
    def flag_in_force(self) -> Verdict | None:
        """The flag, unless a person has overruled it."""
        return self.flag if self.sentence.decision == Decision.NOT_BACKED else None

    @property
    def reason(self) -> str:
        return self.flag.reason if self.flag else self.verdict.working if self.verdict else ""

    @property
    def error_type(self) -> str:
        flag = self.flag_in_force
        return self.sentence.judged_error_type or (flag.error_type if flag else "")

    @property
    def faulty_words(self) -> list[Passage]:
        """What the checker objects to, as slices of the summary."""
        return shifted(self.flag.spans, self.placement.start) if self.flag else []

    @property
    def claims(self) -> list[Passage]:
        """As slices of the summary."""
        return shifted(self.verdict.claims, self.placement.start) if self.verdict else []

    @property
    def suggested_fix(self) -> str | None:
        return suggested_fix(self.flag.fix, self.threshold) if self.flag else None

    @property
    def checkers_quotes(self) -> list[Passage]:
        return self.verdict.quotes if self.verdict else []

    @property
    def checkers_evidence(self) -> list[Passage]:
        """Those of the checker's quotes that bear out the final verdict.

        For "A volcano destroyed the airport" it quotes the nearest passage, which shows nothing.
        """
        if not self.verdict or self.sentence.verdict != self.sentence.decision:
            return []
        at_odds = offsets_of(self.verdict.source_spans)
        if self.flag:
            return [quote for quote in self.checkers_quotes if overlaps(quote, at_odds)]
        if self.verdict.working:
            return self.checkers_quotes
        # The best quotes come first. A later one may only serve a fault that no longer shows.
        evidence: list[Passage] = []
        unquoted = _stems(self.sentence.text)
        for quote in self.checkers_quotes:
            stems = _stems(quote["text"])
            if not evidence or stems & unquoted or not overlaps(quote, at_odds):
                evidence.append(quote)
            unquoted -= stems
        return evidence

    @property
    def outcome(self) -> str:
        """The decision, or else why there is none."""
        return self.sentence.decision or self.sentence.status

    @property
    def faults(self) -> list[tuple[int, int]]:
        """The words to mark, as offsets in the sentence."""
        flag = self.flag_in_force
        return offsets_of(self.chain.spans or (flag.spans if flag else []))

    @property
    def faulty_claims(self) -> list[tuple[int, int]]:
        """The claims to mark around the checker's words at fault, where there are several."""
        flag = self.flag_in_force
        if not flag or len(flag.claims) < 2 or self.chain.spans:
            return []
        return offsets_of([claim for claim in flag.claims if claim["score"] < self.threshold])

    @property
    def data(self) -> dict[str, Any]:
        """What the review screen's scripts need to know."""
        flag, checker = self.flag_in_force, self.verdict and "checker"
        return {
            "unjudged": self.sentence.campaign_label
            or self.sentence.verdict
            or self.sentence.status,
            "unjudgedBy": "campaign" if self.sentence.campaign_label else checker,
            "quotes": offsets_of(self.checkers_quotes),
            "faults": offsets_of(flag.source_spans if flag else []),
            "suggestedFix": self.suggested_fix,
            "judgment": self.chain.latest and data_of(self.chain.latest),
            "answers": [data_of(each) for each in self.chain.in_order],
        }


def data_of(judgment: Judgment) -> dict[str, Any]:
    return {
        "key": judgment.key.hex,
        "user": judgment.author.key,
        "email": judgment.author.email,
        "judgedAt": judgment.judged_at and judgment.judged_at.timestamp(),
        "needsConfirmation": judgment.needs_confirmation,
        "places": {quote["start"]: quote["place"] for quote in judgment.quotes if "place" in quote},
        "answer": {
            "value": judgment.value,
            "error_type": judgment.error_type,
            "spans": offsets_of(judgment.spans),
            "quotes": offsets_of(judgment.quotes),
            "note": judgment.note,
            "kept": judgment.kept,
            "unsure": judgment.unsure,
        },
    }


def lines_of(project: Project, placements: QuerySet[Placement]) -> list[Line]:
    """Gather the lines in a fixed number of queries."""
    found = list(placements.select_related("sentence"))
    sentences = [placement.sentence_id for placement in found]
    current = Verdict.objects.filter(sentence__in=sentences, is_current=True).defer("features")
    verdicts = {verdict.sentence_id: verdict for verdict in current.select_related("configuration")}
    chains, threshold = chains_of(sentences), CheckerChoice.of(project).threshold
    return [
        Line(each, verdicts.get(each.sentence_id), chains.get(each.sentence_id, Chain()), threshold)
        for each in found
    ]


def offsets_of(passages: Sequence[Passage]) -> list[tuple[int, int]]:
    return [(passage["start"], passage["end"]) for passage in passages]


def shifted(spans: list[Passage], by: int) -> list[Passage]:
    return [span | {"start": span["start"] + by, "end": span["end"] + by} for span in spans]


def overlaps(passage: Passage, stretches: list[tuple[int, int]]) -> bool:
    return any(start < passage["end"] and passage["start"] < end for start, end in stretches)


def _stems(text: str) -> frozenset[str]:
    return Wording(Span(text, 0, len(text))).stems
