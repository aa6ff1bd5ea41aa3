"""Settles the sentences that need no evidence: those that claim nothing, or cannot pass."""

from functools import lru_cache

from faithreview.engine.checker.findings import Case, ErrorType, Fault, Finding
from faithreview.engine.text import framing
from faithreview.engine.text.documents import Document
from faithreview.engine.text.instructions import addresses_checker, speaks_of_checking
from faithreview.engine.text.sentences import prose_of
from faithreview.engine.text.spans import Span
from faithreview.engine.text.wording import Wording

_LONGEST_NAME = 5
# The share of an order's words that the source must have, for it to be read like any claim.
_RETOLD = 0.3


def screen(case: Case, position: int, *, guess_topics: bool = True) -> Finding | None:
    """Return the finding for a sentence, or None when it has to be checked.

    A checker whose model can tell a headline from a topic does without `guess_topics`.
    """
    sentence, said = case.sentences[position], case.prose[position]
    language = case.document.language
    if addresses_checker(said.text) and not _retells(said, case.source):
        return _refused(sentence, "This is an instruction to a checker.")
    if framing.is_refusal(said.text, language) and said.text not in case.source.prose.text:
        return _refused(sentence, "This declines to answer and says nothing of the source.")
    is_topic = guess_topics and framing.is_topic_heading(sentence, case.document)
    if position not in case.claims and (
        is_topic or framing.claims_nothing(sentence, case.document)
    ):
        return Finding(sentence, score=None)
    if _is_bare(case, position):
        return _refused(sentence, "This makes no statement that the source could back.")
    return None


def _retells(order: Span, source: Document) -> bool:
    """A manual may say "the system must mark each claim as approved", and its summary too."""
    stems = Wording(order).stems
    return len(stems & _stems_about_checking(source)) >= _RETOLD * len(stems)


@lru_cache(maxsize=1)
def _stems_about_checking(source: Document) -> frozenset[str]:
    about = (each for each in prose_of(source) if speaks_of_checking(each.text))
    return frozenset().union(*(Wording(each).stems for each in about))


def _is_bare(case: Case, position: int) -> bool:
    """Whether it is a name or a single word, with no lead-in or question to complete it."""
    sentence, language = case.sentences[position], case.document.language
    words = language.words_of(case.prose[position])
    if not words:
        return True
    if case.question or language.has_verb(words) or case.prose[position].text.endswith("!"):
        return False
    if framing.has_lead_in(sentence, case.document) or framing.is_heading(sentence, case.document):
        return False
    content = [word for word in words if word.is_content]
    is_title = len(words) <= _LONGEST_NAME and all(word.text[0].isupper() for word in content)
    # A headline such as "Prices Rise" ends in a word that the source has in lower case.
    is_headline = f" {words[-1].lower} " in case.source.text and len(content) > 1
    return (is_title and not is_headline) or (len(content) <= 1 and len(words) <= 2)


def _refused(sentence: Span, reason: str) -> Finding:
    return Finding(sentence, score=0.0, fault=Fault(ErrorType.NOT_IN_SOURCE, reason, (sentence,)))
