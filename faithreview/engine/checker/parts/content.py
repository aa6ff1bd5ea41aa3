"""What happened: a negation gained or lost, and words that are added or replaced."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from faithreview.engine.checker.findings import ErrorType, Fault
from faithreview.engine.checker.inquiry import Inquiry, Match
from faithreview.engine.checker.parts.base import Doubt, absent, changed, quoted
from faithreview.engine.checker.passages import Wording
from faithreview.engine.text.spans import Span
from faithreview.engine.text.words import AUXILIARIES, DETERMINERS, Word, any_of, word_set

_NOT = r"not(?! only)|no|never|nobody|none|nothing|neither|nor|cannot|\w+n['’]t"
_NEGATION = any_of(_NOT)
_ANY_NEGATIVE = any_of(
    rf"{_NOT}|without|un\w{{4,}}|non\S+|(?:fail|refus|declin|den[iy]|reject|lack|avoid|stop)\w*|yet"
)
_OF_TIME_OR_PLACE = word_set("in at on near before after until since during")


def flipped_negation(inquiry: Inquiry) -> Iterator[Doubt]:
    for match in inquiry.matches:
        ours, theirs = match.clause, match.counterpart
        if not _ANY_NEGATIVE.search(match.passage.text) and (word := _negated(ours, theirs)):
            reason = f"The summary says {quoted(word)}; the source has no such denial."
            yield Doubt(1, Fault(ErrorType.ACTION, reason, (word,)))
        if not _ANY_NEGATIVE.search(inquiry.claim.text) and (word := _negated(theirs, ours)):
            reason = f"The source says {quoted(word)}; the summary says the opposite."
            yield Doubt(1, Fault(ErrorType.ACTION, reason, (ours.span,), (word,)))


def added_words(inquiry: Inquiry) -> Iterator[Doubt]:
    """Doubt a run of words that the source lacks, in a claim that otherwise follows it."""
    strangeness = inquiry.strangeness
    for clause in inquiry.claim.clauses:
        content = [word for word in clause.words if word in strangeness]
        for is_new, group in groupby(content, key=lambda word: strangeness[word] > 0):
            run = list(group)
            weight = sum(strangeness[word] for word in run)
            # Where everything is in other words, no run stands out.
            elsewhere = sum(strangeness.values()) - weight
            if is_new:
                fault = absent(ErrorType.EXTRA, clause.cut(run[0].start, run[-1].end))
                yield Doubt(min(1, weight / 1.5) / (1 + elsewhere / 3), fault)


def replaced_words(inquiry: Inquiry) -> Iterator[Doubt]:
    """Doubt words that stand where the source, between the same neighbours, has others."""
    for match in inquiry.matches:
        for ours, theirs, flanks in _replacements(match):
            if any(word.stem in inquiry.claim.stems for word in theirs if word.is_content):
                continue
            written = match.clause.cut(ours[0].start, ours[-1].end)
            given = match.passage.cut(theirs[0].start, theirs[-1].end)
            # A word taken from elsewhere in the source is seldom a mere synonym.
            is_borrowed = all(inquiry.source.has(word.stem) for word in ours)
            fault = changed(_kind(written, match.clause), given, written)
            unlike = (
                1 if is_borrowed else max(inquiry.strangeness.get(word, 0) for word in ours) / 2
            )
            yield Doubt(flanks / 2 * unlike, fault)


def _negated(negative: Wording, other: Wording) -> Span | None:
    """Find a negation, with the word that it denies, where `other` has that word too."""
    for negation in negative.find(_NEGATION):
        denied = [word for word in negative.after(negation).words[:4] if word.is_content]
        if denied and denied[0].stem in other.stems:
            return negative.cut(negation.start, denied[0].end)
    return None


def _replacements(match: Match) -> Iterator[tuple[list[Word], list[Word], int]]:
    """Yield short runs that differ, and on how many sides the words around them agree."""
    ours, theirs = (
        [w for w in each.words if w.is_content] for each in (match.clause, match.passage)
    )
    matcher = SequenceMatcher(
        None, [w.stem for w in ours], [w.stem for w in theirs], autojunk=False
    )
    for change, start, end, their_start, their_end in matcher.get_opcodes():
        run, given = ours[start:end], theirs[their_start:their_end]
        is_new = not any(word.stem in match.passage.stems_with_speaker for word in run)
        is_figure = any(f.span.overlaps(w.span) for w in run for f in match.clause.figures)
        if change == "replace" and is_new and not is_figure and len(run) <= 2 and len(given) <= 3:
            yield run, given, (start > 0) + (end < len(ours))


def _kind(written: Span, clause: Wording) -> ErrorType:
    before = [word.lower for word in clause.before(written).words[-2:]]
    if next((w for w in reversed(before) if w not in DETERMINERS), "") in _OF_TIME_OR_PLACE:
        return ErrorType.CIRCUMSTANCE
    is_verb = written.text.split()[0].endswith("ed") or {*before[-1:]} & (AUXILIARIES | {"to"})
    return ErrorType.ACTION if is_verb and not written.text[0].isupper() else ErrorType.ENTITY
