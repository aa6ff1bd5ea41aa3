"""Who took part, and when: names, pronouns, days and months."""

import re
from collections.abc import Iterator

from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.inquiry import Inquiry
from faithreview.engine.checker.parts.base import Doubt, absent, changed, quoted
from faithreview.engine.text.figures import MONTHS, WEEKDAYS
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording
from faithreview.engine.text.words import any_of

_NAME = re.compile(r"(?<=[\w,]\s)[A-ZÀ-Þ][^\W\d]+(?:[ -][A-ZÀ-Þ][^\W\d]+)*")
_CALENDARS = (any_of(WEEKDAYS), any_of(MONTHS.replace("may", "(?-i:May)")))
_PLACE_BEFORE = re.compile(r"\b(?:in|at|near)\s(?:the\s)?$", re.IGNORECASE)
_NO_PERSON_AFTER = re.compile(r"\b(?:in|at|on|the|an?|by)\s$|,\s$")
_FIRST_PERSON = any_of("I")
_HE, _SHE = any_of("he|him|his|himself|mr"), any_of("she|her|hers|herself|mrs|ms|miss")
_SUBJECT = any_of("he|she")


def unknown_name(inquiry: Inquiry) -> Iterator[Doubt]:
    for name in _names(inquiry.claim):
        stems = Wording(name).stems
        near = {stem[:4] for stem in inquiry.nearby_stems}
        unknown = [s for s in stems if not inquiry.source.has_like(s) and s[:4] not in near]
        if not unknown or _abbreviates(name, inquiry):
            continue
        is_place = _PLACE_BEFORE.search(inquiry.claim.before(name).text)
        kind = ErrorType.CIRCUMSTANCE if is_place else ErrorType.ENTITY
        # Initials often stand for words of the source, as "CEO" does for "chief executive".
        is_initials = len(name.text) <= 4 and sum(map(str.isupper, name.text)) > 1
        yield Doubt(0.3 if is_initials else len(unknown) / len(stems), absent(kind, name))


def changed_day(inquiry: Inquiry) -> Iterator[Doubt]:
    for calendar in _CALENDARS:
        named = {day.text.lower()[:3] for day in inquiry.claim.find(calendar)}
        for match in inquiry.matches:
            given = match.passage.find(calendar)
            rivals = [day for day in given if day.text.lower()[:3] not in named]
            for day in match.clause.find(calendar):
                if any(day.text.lower()[:3] == each.text.lower()[:3] for each in given):
                    continue
                is_near = any(stem[:3] == day.text.lower()[:3] for stem in inquiry.nearby_stems)
                if rivals:
                    fault = changed(ErrorType.CIRCUMSTANCE, rivals[0], day)
                    yield Doubt(0.5 if is_near else 1, fault)
                elif not is_near:
                    yield Doubt(0.5, absent(ErrorType.CIRCUMSTANCE, day))


def wrong_pronoun(inquiry: Inquiry) -> Iterator[Doubt]:
    for match in inquiry.matches:
        passage = match.passage
        for pronoun in match.clause.find(_SUBJECT)[:1]:
            same, other = (_HE, _SHE) if _HE.match(pronoun.text) else (_SHE, _HE)
            if same.search(passage.text):
                continue
            rivals = [each for each in passage.find(_SUBJECT) if other.match(each.text)]
            if rivals and not _FIRST_PERSON.search(passage.text):
                yield Doubt(1, changed(ErrorType.PRONOUN, rivals[0], pronoun))
            elif _has_a_choice(inquiry.claim.before(pronoun)):
                reason = f"The source does not say this of the person that {quoted(pronoun)} means."
                yield Doubt(0.5, Fault(ErrorType.PRONOUN, reason, (pronoun,)))


def _has_a_choice(before: Wording) -> bool:
    """Whether a second person is named, after the one who opens the sentence."""
    return any(
        not _NO_PERSON_AFTER.search(lead := before.before(name).text) and len(lead.split()) > 1
        for name in _names(before)
    )


def _names(wording: Wording) -> list[Span]:
    return [
        name
        for name in wording.find(_NAME)
        if not any(calendar.search(name.text) for calendar in _CALENDARS)
    ]


def _abbreviates(name: Span, inquiry: Inquiry) -> bool:
    """Whether `name` is the initials of something nearby, or the other way round."""
    if name.text.isupper():
        return any(name.text in _initials(passage) for passage in inquiry.nearby)
    initials = _initials(Wording(name))
    return len(initials) > 1 and any(initials in p.text.replace(".", "") for p in inquiry.nearby)


def _initials(wording: Wording) -> str:
    return "".join(word.text[0].upper() for word in wording.words if word.is_content)
