"""Who made a claim: dropped, or changed."""

import re
from collections.abc import Iterator
from itertools import takewhile

from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.inquiry import Inquiry, Match
from faithreview.engine.checker.parts.base import Doubt, quoted
from faithreview.engine.checker.passages import Wording
from faithreview.engine.text.spans import Span
from faithreview.engine.text.words import Word, any_of

_STANCE = (
    r"claim(?:s|ed|ing)(?! (?:of|for|the li\w+|responsibility))|(?:alleg|accus|argu)(?:es?|ed|ing)"
    r"|(?:insist|contend|assert|complain|reckon)(?:s|ed|ing)?|maintain(?:s|ed)? that|believe[sd]?"
    r"|thinks?|critici[sz](?:es|ed)|blame[sd]|boast(?:s|ed) that|in the (?:view|opinion) of"
    r"|in \w+(?:['’]s)? (?:view|opinion)|(?:describ|regard|view|rat|rank|characteri[sz])e?[sd]"
    r"(?=(?: \S+){1,7} as )|call(?:s|ed)(?= (?:it|the|this|them) )"
)
_SAYING = r"says?|said|saying|tells|told|according to|state[sd] that|testified|warn(?:s|ed)"
_TAKES_STANCE, _SAYS = any_of(_STANCE), any_of(_SAYING)
_REPORTS = any_of(rf"{_STANCE}|{_SAYING}|caution(?:s|ed)|not(?:es|ed|ing)|report(?:s|ed)")
_ANY_CREDIT = any_of(
    rf"{_STANCE}|{_SAYING}|(?:claim|alleg|accus|report|announc|stat|not|add|describ|call|warn|cit"
    r"|suggest|express|explain|confirm|admit|den[iy]|estimat|expect|predict|recommend|advis|urg|ask"
    r"|charg|attribut|consider|suspect|fear|hop|prais|criticis|relay|point|caution|acknowledg|reveal"
    r"|mention|emphasi[sz]|stress|conclud|argu|object|promis|propos|rais|recall|view|testif)"
    r"(?:e?[sd]?|ing|ted|i?edly|[ai]?tions?|e?ments?|ings?|ies|ied|m)"
    r"|finds?|found|feels?|felt|sees?|thought|wrote|heard|opinion|account|word|per|concerns?"
)
_JUDGES = any_of(
    r"too|best|worst|better|worse|most|least|very|good|bad(?:ly)?|poor(?:ly)?|well|great|should"
    r"|(?:more|less|fewer|\w+er)(?: \w+){0,2} than(?! \W?\d)|ahead|deliberately|fully"
)
_OPENS_WITH_SOURCE = re.compile(r"according|in ", re.IGNORECASE)
# "He said this, and he did that": the second clause is the writer's own.
_RESUMES = re.compile(r".*, (?:and|but) $")
_TRAILING_CREDIT = any_of("according to|(?:says?|said)(?=\\W*$)|(?<=,\\s)(?:says|said)")
_FIRST_HAND = any_of("I|we")
_HEARSAY = any_of("(?:tells?|told) (?:me|us)")


def dropped_stance(inquiry: Inquiry) -> Iterator[Doubt]:
    """Doubt an allegation or an opinion that is stated as a fact."""
    for match, verb in _uncredited(inquiry, _TAKES_STANCE):
        yield Doubt(_repeats(inquiry, match, verb), _dropped(match, verb))


def dropped_speaker(inquiry: Inquiry) -> Iterator[Doubt]:
    """Doubt what someone merely said. Summaries do this harmlessly with officials' figures."""
    for match, verb in _uncredited(inquiry, _SAYS):
        is_opinion = _JUDGES.search(match.passage.text) or _HEARSAY.search(match.passage.text)
        yield Doubt(
            _repeats(inquiry, match, verb) * (1 if is_opinion else 0.5), _dropped(match, verb)
        )


def changed_speaker(inquiry: Inquiry) -> Iterator[Doubt]:
    for clause in inquiry.claim.clauses:
        for verb in clause.find(_REPORTS)[:1]:
            speaker, statement = _speaker(clause, verb), _statement(clause, verb)
            passage = inquiry.closest(statement.stems)
            verbs = passage.find(_REPORTS)
            if not verbs or inquiry.share(statement.stems, passage.stems) < 0.25:
                continue
            given = _speaker(passage, verbs[0])
            context = inquiry.with_context(passage)
            named = frozenset().union(*(each.stems_with_speaker for each in context))
            if speaker.stems and given.stems and not speaker.stems & named:
                reason = (
                    f"The source credits this to {quoted(given.span)}, not {quoted(speaker.span)}."
                )
                fault = Fault(ErrorType.ATTRIBUTION, reason, (speaker.span,), (given.span,))
                is_another = all(inquiry.source.has(stem) for stem in speaker.stems)
                yield Doubt(1 if is_another else 0.2, fault)


def _uncredited(inquiry: Inquiry, verbs: re.Pattern[str]) -> Iterator[tuple[Match, Span]]:
    claim = inquiry.claim
    for match in inquiry.matches:
        so_far = claim.cut(claim.span.start, match.clause.span.end).text
        closing_words = " ".join(claim.text.split()[-3:])
        if (
            _ANY_CREDIT.search(so_far)
            or _REPORTS.search(closing_words)
            or _TRAILING_CREDIT.search(claim.text)
        ):
            continue
        for verb in match.passage.find(verbs):
            if not _FIRST_HAND.fullmatch(_speaker(match.passage, verb).text):
                yield match, verb


def _repeats(inquiry: Inquiry, match: Match, verb: Span) -> float:
    """How plainly the claim repeats the statement, and not what is said around it."""
    statement = _statement(match.passage, verb).stems
    if (
        _RESUMES.match(match.passage.before(match.counterpart.span).text[-6:])
        and verb.end < match.counterpart.span.start
    ):
        return 0
    inside = inquiry.share(match.clause.stems, statement)
    outside = inquiry.share(match.clause.stems, match.passage.stems - statement)
    return min(1, 2.5 * inside) * (1 if inside > 2 * outside else 0.4)


def _trails(wording: Wording, verb: Span) -> bool:
    """Whether the statement comes first, as in "It is late," she said."""
    before, after = wording.before(verb).text.rstrip(), wording.after(verb)
    if before.endswith(('"', "”")) or len(after.words) < 3:
        return True
    # A comma may also close an aside about the speaker: "Ames, the chair, said that it is late".
    return before.endswith(",") and len(after.stems) < 6 and "that" not in after.text


def _statement(wording: Wording, verb: Span) -> Wording:
    return wording.before(verb) if _trails(wording, verb) else wording.after(verb)


def _speaker(wording: Wording, verb: Span) -> Wording:
    before = wording.before(verb)
    inverted = before.text.rstrip().endswith((',"', ",”")) or not before.words
    if inverted or _OPENS_WITH_SOURCE.match(verb.text):
        words = _up_to_comma(wording.after(verb))
    elif _trails(wording, verb) and (commas := before.find(re.compile(r",[\"”]?\s(?=\w)"))):
        words = before.after(commas[-1]).words
    else:
        words = _up_to_comma(before.clauses[0] if "who" in before.text else before.clauses[-1])
    return Wording(wording.cut(words[0].start, words[-1].end) if words else Span("", 0, 0))


def _up_to_comma(wording: Wording) -> list[Word]:
    end = wording.span.start + len(wording.text.partition(", ")[0])
    return list(takewhile(lambda word: word.end <= end, wording.words[:8]))


def _dropped(match: Match, verb: Span) -> Fault:
    speaker = _speaker(match.passage, verb)
    who = quoted(speaker.span) if speaker.stems else "someone"
    reason = f"The source gives this as a claim by {who}; the summary states it as fact."
    return Fault(ErrorType.ATTRIBUTION, reason, (match.clause.span,), (verb,))
