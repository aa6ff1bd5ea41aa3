"""Reported speech: the verbs that introduce it, who speaks, and what is said."""

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import Self

from faithreview.engine.text.framing import has_verb
from faithreview.engine.text.lines import SPEAKER
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording
from faithreview.engine.text.words import AUXILIARIES, Word, any_of

_STANCE = (
    r"claim(?:s|ed|ing)(?! (?:of|for|responsibility))|claim that|(?:alleg|argu)(?:es?|ed|ing)"
    r"|accus(?:es?|ed(?! of))|(?:insist|contend|assert|complain|reckon|boast)(?:s|ed|ing)?|thinks?"
    r"|believe[sd]?|maintain(?:s|ed)?(?= (?:that|the|it|he|she|they) )|swears?|swore|blame[sd]?"
    r"|(?:submit(?:s|ted)|feels?|felt|fears?|suspects?|warn(?:s|ed)?|predict(?:s|ed)?) that"
    r"|feels(?= the )|rates(?= it )|critici[sz](?:es?|ed)|gave evidence|testified"
    r"|in the (?:view|opinion|words) of"
    r"|(?<=['’]s\s)(?:view|opinion|position|case|evidence|account) (?:is|was) that"
    r"|(?:(?:describ|regard|view|rat|rank|characteri[sz]|hail|prais|dismiss|condemn|denounc|tout"
    r"|portray|defend)e?[sd]|sees)(?=(?: \S+){1,7} as )"
    r"|(?:call|brand|label|deem|consider)(?:s|l?ed)(?= (?:it|the|this|them) )"
)
_SAYING = (
    r"says?|said|saying|tells|told|according to|warn(?:s|ed)|wrote"
    r"|(?:state|estimate|calculate|declare)[sd]? that|(?:report|add|explain)(?:s|ed) that"
)
#: Verbs that mark what follows as someone's view, and those that only pass it on.
TAKES_STANCE, SAYS = any_of(_STANCE), any_of(_SAYING)
REPORTS = any_of(
    rf"{_STANCE}|{_SAYING}|(?:caution|report)(?:s|ed)|(?:not|conced|attribut)e[sd]"
    r"|expects?|puts|doubts?|found that"
    r"|(?<!an\s)(?:estimat|conclud|advis|acknowledg|stat|den[iy])e[sd]|(?:predict|recommend|suggest|admit)(?:s|t?ed)|call(?:s|ed)|considers"
)
#: Any word with which a summary might credit a claim to someone.
CREDITS = any_of(
    rf"{_STANCE}|{_SAYING}|(?:claim|alleg|accus|report|announc|stat|not|add|describ|call|warn|cit"
    r"|suggest|express|explain|confirm|admit|den[iy]|estimat|expect|predict|recommend|advis|urg|ask"
    r"|charg|attribut|consider|suspect|fear|hop|prais|criticis|relay|point|caution|acknowledg|reveal"
    r"|mention|emphasi[sz]|stress|conclud|argu|object|propos|rais|recall|view|testif|want)"
    r"(?:e?[sd]?|ing|ted|i?edly|[ai]?tions?|e?ments?|ings?|ies|ied|m)"
    r"|finds?|found|feels?|felt|sees?|thought|wrote|heard|opinion|word|concerns?|position"
    r"|(?:['’]s|own|his|her|their) (?:account|count|telling|reckoning)"
)

_PRECEDES_SPEAKER = any_of("according to|in the")
_COMMA = re.compile(r",[\"”]?\s+(?=\S)")
_ADDRESSES = any_of("tells|told")
_LONGEST_SPEAKER = 8


@dataclass(frozen=True, slots=True)
class Speech:
    verb: Span
    #: Empty when no speaker is to be found.
    speaker: Wording
    statement: Wording

    @classmethod
    def around(cls, verb: Span, sentence: Wording) -> Self:
        before, after = sentence.before(verb), sentence.after(verb)
        if label := SPEAKER.match(before.text):
            before = before.after(Span(label[0], *label.span()).shifted(before.span.start))
        if not before.words:  # According to Ames, it is late.
            return cls(verb, _name(after), after)
        if _ADDRESSES.match(verb.text) and (teller := _teller(before, after)):
            return cls(verb, _name(teller), before.before(teller.span))
        if _PRECEDES_SPEAKER.match(verb.text) or _is_inverted(before, after):
            return cls(verb, _name(after), before)  # "It is late," said Ames.
        if len(after.words) < 3 and (commas := before.find(_COMMA)):
            return cls(verb, _name(before.after(commas[-1])), before.before(commas[-1]))
        first, *others = before.clauses
        subjects = [first, *(clause for clause in others if not clause.text.startswith("who "))]
        return cls(verb, _name(subjects[-1]), after)


def _teller(before: Wording, after: Wording) -> Wording | None:
    """Find who speaks in "It is late, Ames, the chair, told the Times on Monday"."""
    commas = before.find(_COMMA)
    # An aside about the speaker has a comma of its own before it.
    wanted = 2 if before.text.rstrip().endswith(",") else 1
    if len(commas) < wanted or _has_statement(after):
        return None
    return before.after(commas[-wanted])


def _has_statement(after: Wording) -> bool:
    """Whether it says what was told, and not only to whom, where and when."""
    common = [word for word in after.words[1:] if not word.text[0].isupper()]
    is_quoting = any(mark in after.text for mark in ':"“')
    has_that = any(word.lower == "that" for word in common)
    return is_quoting or has_that or has_verb([*after.words[:1], *common])


def _is_inverted(before: Wording, after: Wording) -> bool:
    ending = before.text.rstrip()
    # A comma may also close an aside about the speaker: Ames, the chair, said it is late.
    names_next = len(after.words) < 5 or all(word.text[0].isupper() for word in after.words[:2])
    return ending.endswith(('"', "”")) or (ending.endswith(",") and names_next)


def _name(wording: Wording) -> Wording:
    """Take the words up to the first comma, less any "has also" at their end."""
    end = wording.span.start + len(wording.text.partition(", ")[0])
    words = list(takewhile(lambda word: word.end <= end, wording.words[:_LONGEST_SPEAKER]))
    last = next(dropwhile(_belongs_to_verb, reversed(words)), None)
    return Wording(wording.cut(words[0].start, last.end) if last else Span("", end, end))


def _belongs_to_verb(word: Word) -> bool:
    return word.lower in AUXILIARIES or word.lower in {"also", "later", "since", "then"}
