"""Figures: their value and unit, their period, the group counted, and any "up to"."""

import re
from collections.abc import Iterator
from itertools import takewhile

from faithreview.engine.checker.arithmetic import Basis
from faithreview.engine.checker.evidence import Evidence
from faithreview.engine.checker.findings import ErrorType
from faithreview.engine.checker.passages import Passage
from faithreview.engine.checker.rules.base import RuleHit, changed, not_found
from faithreview.engine.text.figures import Bound, Figure
from faithreview.engine.text.spans import Span
from faithreview.engine.text.units import DATE
from faithreview.engine.text.wording import Wording
from faithreview.engine.text.words import Word, any_of

_LIMITS = {
    Bound.BELOW: any_of(
        "up to|at (?:most|best)|max(?:imum)?|ceiling|cap(?:s|ped)?|limit(?:s|ed)?|as \\w+ as|under"
        "|below|within|than|or (?:less|fewer)|may|might|could"
    ),
    Bound.ABOVE: any_of(
        "at least|minimum|over|above|than|or more|plus|exceed\\w*|top(?:s|ped)?|upwards"
    ),
}
_LENGTHS = "hour|day|night|week|month|quarter|season|year|annum|person|head"
_RATE = any_of(rf"(?:per|each|every) \w+|\w+ly|an? (?:{_LENGTHS})")
_ANY_RATE = any_of(
    rf"per|each|every|apiece|equally|annual|(?:{_LENGTHS}|dai|annual)ly|an? (?:{_LENGTHS})"
)
_SHARE_OUT = any_of(r"(?:per|(?:for|in|to|from) each(?: of)?|every) \w+|each(?! \w)|apiece")
_TOTAL = any_of("in (?:total|all)|altogether|all told|overall|combined|between them")
_STEP = re.compile(r"\b(by|to|from)\s$")
# Words after a figure that may still belong to it: "62 km of road a day".
_REACH = 4
_PERIOD = any_of(
    rf"(?:an?|per|each|every|last|next|this|over|on)[- ](?:{_LENGTHS})"
    r"|hourly|daily|nightly|weekly|monthly|quarterly|yearly|annual(?:ly)?"
)
_SAME_PERIOD = {"dai": "day", "nig": "day", "ann": "yea"}
# Dropping "more than" leaves a claim that is still true, near enough. Dropping "up to" does not.
_CEILING = any_of("up to|at most|as \\w+ as|a maximum of|no more than")


def unaccounted(evidence: Evidence) -> Iterator[RuleHit]:
    for account in evidence.accounts:
        if account.basis is not Basis.ABSENT:
            continue
        figure = account.figure
        if rival := _rival(figure, evidence):
            kind = ErrorType.CIRCUMSTANCE if figure.unit is DATE else ErrorType.FIGURE
            fault = changed(kind, rival.span, figure.span)
        else:
            fault = not_found(ErrorType.NOT_IN_SOURCE, _with_group(figure, evidence.claim))
        is_elsewhere = evidence.source.has_figure(figure) and not rival
        yield RuleHit(0.3 if figure.is_tally or is_elsewhere else 1, fault)


def changed_period(evidence: Evidence) -> Iterator[RuleHit]:
    for figure, _, _ in _stated(evidence):
        clause = evidence.claim.clause_at(figure.span)
        alike = [
            passage
            for passage in evidence.nearby
            if any(ours.equals(given) for ours in clause.figures for given in passage.figures)
        ]
        ours = _periods(clause)
        theirs = {name: span for each in alike for name, span in _periods(each).items()}
        lost = [span for name, span in theirs.items() if name not in _periods(evidence.claim)]
        for written in (span for name, span in ours.items() if name not in theirs):
            if lost:
                yield RuleHit(1, changed(ErrorType.FIGURE, lost[0], written))
            elif _RATE.match(written.text):
                is_own = 0 <= written.start - figure.span.end <= 1
                yield RuleHit(1 if is_own else 0.4, not_found(ErrorType.FIGURE, written))


def changed_basis(evidence: Evidence) -> Iterator[RuleHit]:
    """Find a figure that is given for each in place of all, or as a change in place of a level."""
    for figure, given, passage in _stated(evidence):
        if sum(figure.equals(each) for p in evidence.nearby for each in p.figures) > 1:
            continue
        ours, theirs = _trailing(figure, evidence.claim), _trailing(given, passage)
        if (each := ours.find(_SHARE_OUT)) and not _ANY_RATE.search(passage.text):
            written = evidence.claim.cut(figure.span.start, each[0].end)
            yield RuleHit(1, changed(ErrorType.FIGURE, given.span, written))
        if (whole := ours.find(_TOTAL)) and (each := theirs.find(_SHARE_OUT)):
            yield RuleHit(1, changed(ErrorType.FIGURE, each[0], whole[0]))
        old, new = _step(given, passage), _step(figure, evidence.claim)
        if old and new and old.text.split()[0] != new.text.split()[0]:
            yield RuleHit(1, changed(ErrorType.FIGURE, old, new))


def dropped_limit(evidence: Evidence) -> Iterator[RuleHit]:
    for figure, given, _ in _stated(evidence):
        sides = {each.bound for p in evidence.nearby for each in p.figures if each.equals(figure)}
        if given.bound not in _LIMITS or figure.bound in sides:
            continue
        is_kept = _LIMITS[given.bound].search(evidence.claim.clause_at(figure.span).text)
        if figure.bound in _LIMITS or (_CEILING.match(given.span.text) and not is_kept):
            yield RuleHit(1, changed(ErrorType.CERTAINTY, given.span, figure.span))


def _stated(evidence: Evidence) -> Iterator[tuple[Figure, Figure, Passage]]:
    """Yield each figure that the source states, with the source's own and its passage."""
    for account in evidence.accounts:
        if account.basis is Basis.STATED:
            [given] = account.terms
            yield account.figure, given, next(p for p in evidence.nearby if given in p.figures)


def _trailing(figure: Figure, wording: Wording) -> Wording:
    """Return the few words that follow `figure` in its clause."""
    words = wording.clause_at(figure.span).after(figure.span).words[:_REACH]
    return Wording(wording.cut(figure.span.end, words[-1].end if words else figure.span.end))


def _step(figure: Figure, wording: Wording) -> Span | None:
    """Find the "by", "to" or "from" before an amount, and return the two together."""
    found = figure.unit is not DATE and _STEP.search(wording.before(figure.span).text)
    return wording.cut(figure.span.start - len(found[0]), figure.span.end) if found else None


def _periods(wording: Wording) -> dict[str, Span]:
    """Find each mention of a period, by its length: "a day" and "daily" are the same."""
    return {
        _SAME_PERIOD.get(name := Wording(span).words[-1].lower[:3], name): span
        for span in wording.find(_PERIOD)
    }


def _rival(figure: Figure, evidence: Evidence) -> Figure | None:
    """Find the figure that the source has in this one's place."""
    used = {term for account in evidence.accounts for term in account.terms}
    rivals = [
        given
        for match in evidence.matches
        if match.clause.span.overlaps(figure.span)
        for passage in (match.passage, *evidence.nearby)
        for given in passage.figures
        if given not in used
        and (given.number == figure.number or _is_alike(given, figure, passage, evidence))
    ]
    return min(rivals, key=lambda given: given.number != figure.number, default=None)


def _is_alike(given: Figure, figure: Figure, passage: Passage, evidence: Evidence) -> bool:
    return given.unit.dimension == figure.unit.dimension and passage in evidence.hits.quoted


def _group(figure: Figure, wording: Wording) -> list[Word]:
    """Return the words that say what is counted: "private renters" in "27% of private renters"."""
    phrase = wording.after(figure.span).words[:6]
    opening = len(list(takewhile(lambda word: word.lower in {"of", "the", "all"}, phrase)))
    run = list(takewhile(lambda word: word.is_content and word.text.isalpha(), phrase[opening:]))
    return [w for w in run[:2] if not {*",.;:()"} & {*wording.cut(figure.span.end, w.start).text}]


def _with_group(figure: Figure, wording: Wording) -> Span:
    group = _group(figure, wording)
    return wording.cut(figure.span.start, group[-1].end) if group else figure.span
