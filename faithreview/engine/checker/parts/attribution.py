"""Who made a claim: dropped, or changed."""

import re
from collections.abc import Iterator

from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.inquiry import Inquiry, Match
from faithreview.engine.checker.parts.base import Doubt, quoted
from faithreview.engine.text.speech import CREDITS, REPORTS, SAYS, TAKES_STANCE, Speech
from faithreview.engine.text.words import any_of

_JUDGES = any_of(
    r"too|best|worst|better|worse|the (?:most|least)|good|bad(?:ly)?|poor(?:ly)?|great|ahead of"
    r"|(?:more|less|fewer|\w+er)(?<!rather)(?: \w+){0,2} than(?! \W?\d)|deliberately|fully"
)
_HEARSAY = any_of("(?:tells|told) (?:me|us)")
_FIRST_HAND = any_of(r"(?:I|we)(?=\s*$)")
_OWN_DOING = re.compile(r"\s*(?:that\s)?(?:it|he|she|they)\s(?:would|will|wants?|plans?)\b")
_AUTHORITY = any_of(
    r"police|officials?|authorities|spokes\w+|ministry|department|agency|office|statement|(?-i:[A-Z]{3,5})"
)
_CLOSING_CREDIT = any_of(rf"according to|(?<=,\s)(?:says|said)|(?:{REPORTS.pattern})(?=\W*$)")
# "He said this, and he did that": the second clause is the writer's own.
_RESUMES = re.compile(r", (?:and|but) $")


def dropped_stance(inquiry: Inquiry) -> Iterator[Doubt]:
    """Doubt an allegation, an opinion or hearsay that is stated as a fact."""
    for match, speech in _uncredited(inquiry):
        if _is_contestable(match, speech):
            yield Doubt(_repeats(inquiry, match, speech), _dropped(match, speech))


def dropped_speaker(inquiry: Inquiry) -> Iterator[Doubt]:
    """Doubt what someone merely said. It matters less for figures, and from officials."""
    for match, speech in _uncredited(inquiry):
        if not _is_contestable(match, speech) and not _OWN_DOING.match(speech.statement.text):
            is_factual = _AUTHORITY.search(speech.speaker.text) or match.clause.figures
            yield Doubt(
                (0.3 if is_factual else 1) * _repeats(inquiry, match, speech),
                _dropped(match, speech),
            )


def changed_speaker(inquiry: Inquiry) -> Iterator[Doubt]:
    for clause in inquiry.claim.clauses:
        for verb in clause.find(REPORTS)[:1]:
            ours = Speech.around(verb, clause)
            passage = inquiry.closest(ours.statement.stems)
            verbs = passage.find(REPORTS)
            if not verbs or inquiry.share(ours.statement.stems, passage.stems) < 0.25:
                continue
            written, given = ours.speaker, Speech.around(verbs[0], passage).speaker
            named = {s for each in inquiry.with_context(passage) for s in each.stems_with_speaker}
            if written.stems and given.stems and not written.stems & named:
                reason = (
                    f"The source credits this to {quoted(given.span)}, not {quoted(written.span)}."
                )
                fault = Fault(ErrorType.ATTRIBUTION, reason, (written.span,), (given.span,))
                # Words that the source lacks are more often another name for the same speaker.
                yield Doubt(1 if all(map(inquiry.source.has, written.stems)) else 0.2, fault)


def _uncredited(inquiry: Inquiry) -> Iterator[tuple[Match, Speech]]:
    claim = inquiry.claim
    if _CLOSING_CREDIT.search(claim.text):
        return
    for match in inquiry.matches:
        if CREDITS.search(claim.cut(claim.span.start, match.clause.span.end).text):
            return
        passage = match.passage
        for verb in passage.find(TAKES_STANCE) + passage.find(SAYS):
            if not _FIRST_HAND.search(passage.before(verb).text):
                yield match, Speech.around(verb, passage)


def _is_contestable(match: Match, speech: Speech) -> bool:
    said = match.passage.cut(speech.verb.start, match.passage.span.end).text
    is_opinion = TAKES_STANCE.match(said) or _JUDGES.search(speech.statement.text)
    return bool(is_opinion or _HEARSAY.match(said))


def _repeats(inquiry: Inquiry, match: Match, speech: Speech) -> float:
    """How plainly the claim repeats the statement, and not what is said around it."""
    lead = match.passage.before(match.counterpart.span)
    if _RESUMES.search(lead.text) and speech.verb.end < lead.span.end:
        return 0
    inside = inquiry.share(match.clause.stems, speech.statement.stems)
    outside = inquiry.share(match.clause.stems, match.passage.stems - speech.statement.stems)
    return min(1, 2.5 * inside) * (1 if inside > 1.5 * outside else 0.4)


def _dropped(match: Match, speech: Speech) -> Fault:
    who = quoted(speech.speaker.span) if speech.speaker.stems else "someone"
    reason = f"The source gives this as a claim by {who}; the summary states it as fact."
    return Fault(ErrorType.ATTRIBUTION, reason, (match.clause.span,), (speech.verb,))
