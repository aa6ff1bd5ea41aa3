"""Chooses the likeliest thing to be wrong with a claim, and words it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from faithreview.engine.checker.evidence import Evidence
from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.probe import WordScores
from faithreview.engine.checker.rules.base import changed, not_found, quoted
from faithreview.engine.checker.scoring import Analysis
from faithreview.engine.checker.search import Vectors
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording
from faithreview.engine.text.words import Word, word_set

# A neighbour is part of the fault when it has this share of the worst word's blame.
_SHARED_BLAME = 0.3
# What a rule's hit of full strength adds to the log odds of its own type of fault.
_RULE_VOTE = 2
# With this share of a claim in one passage, the fault is not in its words.
_REPEATED = 0.8
_LONGEST_REPLACEMENT = 4
_LONGEST_QUOTE = 160
_COMPOUND = re.compile(r"\b\w+(?:[-'’]\w+)+")
_TELLING = word_set("he she they his her their not no before after will must because so every")
# The probe may be wrong, so these say what was not found, and never what the source holds.
_REASONS = {
    ErrorType.CERTAINTY: "Nothing was found that goes as far as {}.",
    ErrorType.LINK: "Nothing was found that links these things as the summary does.",
    ErrorType.ATTRIBUTION: "Nothing was found that attributes this as the summary does.",
}


def likeliest_fault(analysis: Analysis) -> Fault:
    claim, hits = analysis.evidence.claim, analysis.hits
    if claim.is_about_silence and (quotes := analysis.evidence.hits.quoted):
        return _also_says(ErrorType.ACTION, quotes[0].span, claim.span, "does say")
    costliest = max(hits, key=analysis.cost, default=None)
    if analysis.word_scores and not (costliest and analysis.entailment.log_odds > 0):
        return _probed(analysis, analysis.word_scores)
    return hits[costliest].fault if costliest else not_found(ErrorType.NOT_IN_SOURCE, claim.span)


def blamed_words(analysis: Analysis) -> list[Span]:
    """The words that the model objects to, if it has an error probe."""
    scores = analysis.word_scores
    return [_blamed(analysis.evidence, scores.blame)] if scores else []


def _probed(analysis: Analysis, scores: WordScores) -> Fault:
    """Prefer a rule's account of the fault that the model sees, as it can say more."""
    evidence, hits = analysis.evidence, analysis.hits.values()
    votes = scores.votes
    for hit in hits:
        votes[hit.fault.error_type] += _RULE_VOTE * hit.strength
    kind = max(votes, key=votes.__getitem__)
    written = _blamed(evidence, scores.blame)
    agreeing = [
        hit
        for hit in hits
        if hit.fault.error_type is kind
        and (hit.strength == 1 or any(map(written.overlaps, hit.fault.spans)))
    ]
    if agreeing:
        return max(agreeing, key=lambda hit: hit.strength).fault
    if revision := _revision(evidence):
        return _also_says(kind, revision, evidence.claim.span, "also says")
    if kind is not ErrorType.NOT_IN_SOURCE and (given := _in_place_of(written, evidence)):
        return changed(kind, given, written)
    if kind in _REASONS:
        return Fault(kind, _REASONS[kind].format(quoted(written)), (written,))
    if (
        kind is not ErrorType.NOT_IN_SOURCE
        and written.text.istitle()
        and not Wording(written).figures
    ):
        return Fault(kind, f"Nothing was found that says this of {quoted(written)}.", (written,))
    return not_found(kind, written)


def _also_says(kind: ErrorType, given: Span, written: Span, verb: str) -> Fault:
    return Fault(kind, f"The source {verb}: {quoted(given, _LONGEST_QUOTE)}", (written,), (given,))


def _revision(evidence: Evidence) -> Span | None:
    """Find what takes back a passage that the claim repeats."""
    best = evidence.hits.quoted[0]
    if evidence.share(evidence.claim.stems, best.stems) < _REPEATED:
        return None
    revises = best.language.qualifiers.revises
    revising = (each for each in evidence.hits.qualifiers if revises.search(each.text))
    return next((each.span for each in revising if each in evidence.nearby), None)


def _blamed(evidence: Evidence, shares: Vectors) -> Span:
    """Return the worst word with the neighbours that share its blame."""
    words = evidence.claim.words
    worst = int(shares.argmax())

    def shares_blame(at: int) -> bool:
        return bool(shares[at] >= _SHARED_BLAME * shares[worst])

    first = min(takewhile(shares_blame, range(worst, -1, -1)))
    last = max(takewhile(shares_blame, range(worst, len(words))))
    # "Of the" means nothing by itself.
    while last + 1 < len(words) and not any(_tells(word) for word in words[first : last + 1]):
        last += 1
    return _phrase(words[first], words[last], evidence.claim)


def _phrase(first: Word, last: Word, wording: Wording) -> Span:
    """Cut from `first` to `last`, but through no figure and no word such as "co-op"."""
    span = wording.cut(first.start, last.end)
    wholes = [*(figure.amount for figure in wording.figures), *wording.find(_COMPOUND)]
    spans = [span, *filter(span.overlaps, wholes)]
    return wording.cut(min(each.start for each in spans), max(each.end for each in spans))


def _tells(word: Word) -> bool:
    return word.is_content or word.lower in _TELLING


def _in_place_of(written: Span, evidence: Evidence) -> Span | None:
    """Find the words that the source has between the same two neighbours."""
    before, after = evidence.claim.before(written).words, evidence.claim.after(written).words
    if not before or not after:
        return None
    for passage in evidence.hits.quoted:
        for gap in _between(before[-1], after[0], passage):
            has_context = before[-1].is_content or after[0].is_content
            if has_context and not passage.alike(gap).stems <= evidence.claim.stems:
                return gap
    return None


def _between(left: Word, right: Word, wording: Wording) -> Iterator[Span]:
    words = wording.words
    for start in (at + 1 for at, word in enumerate(words) if word.stem == left.stem):
        for end in range(start + 1, min(len(words), start + _LONGEST_REPLACEMENT + 1)):
            if words[end].stem == right.stem:
                yield _phrase(words[start], words[end - 1], wording)
