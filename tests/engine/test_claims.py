import pytest

from faithreview.engine.checker.citations import cited_in, numbered_parts
from faithreview.engine.checker.claims import Claim, Sentence, split
from faithreview.engine.checker.findings import Case
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span


def last_claim(summary, question=""):
    sentences = tuple(split_sentences(summary))
    case = Case(Document.of("Anything."), summary, sentences, question=question)
    [claim] = split(Sentence(case, len(sentences) - 1))
    return claim


@pytest.mark.parametrize(
    ("summary", "question", "read"),
    [
        ("### Rejected sites\n- York\n- Leeds", "", "Rejected sites: Leeds"),
        ("- Attendees:\n  - Ida Roos", "", "Attendees: Ida Roos"),
        ("## Key points\n- Fares rose", "", "Fares rose"),
        ("In March.", "When does it reopen", "When does it reopen? In March."),
        (
            "No, it was shut all week for repairs.",
            "Was it open?",
            "Was it open? No, it was shut all week for repairs.",
        ),
        (
            "It reopens in March, after the cables are replaced.",
            "When?",
            "It reopens in March, after the cables are replaced.",
        ),
        ("According to the article, fares rose.", "", "fares rose."),
        (
            "According to the police report, fares rose.",
            "",
            "According to the police report, fares rose.",
        ),
    ],
)
def test_a_claim_is_read_with_the_words_that_make_it_stand_alone(summary, question, read):
    assert last_claim(summary, question).query.text == read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The report does not say why.", True),
        ("No date is given for the vote.", True),
        ("The passages provide no information on fares.", True),
        ("The mayor did not say why.", False),
        ("No arrests were made.", False),
    ],
)
def test_the_silence_of_the_source_is_told_from_that_of_a_person(text, expected):
    assert Claim(Span(text, 0, len(text))).is_about_silence is expected


@pytest.mark.parametrize(
    ("summary", "numbers"),
    [
        ("Fares rose [2].", [2]),
        ("Fares rose.[1][3]", [1, 3]),
        ("Fares rose. [1-3]", [1, 2, 3]),
        ("Fares rose [1, 4].", [1, 4]),
        ("Fares rose [1] and staff left [3].", [1, 3]),
        ("Fares rose (Passages 1 and 2).", [1, 2]),
        ("Fares rose [doc2].", [2]),
        ("Scores lie in [1, 4].", []),
        ("Fares rose.[^1]", []),
        ("Set a[2] to zero.", []),
    ],
)
def test_a_sentence_cites_parts_by_number(summary, numbers):
    whole = Span(summary, 0, len(summary))

    assert cited_in(summary, Document.of_summary(summary).blocks, whole) == numbers


@pytest.mark.parametrize(
    ("source", "second"),
    [
        (Document.joined([("a", "Red."), ("b", "Old.")]), "Old."),
        (Document.of("[1] Red.\n\n[2] Old.\n\nVery."), "[2] Old.\n\nVery."),
        (Document.of("Passage 2: Old.\nPassage 1: Red."), "Passage 2: Old.\n"),
    ],
)
def test_parts_are_numbered_by_the_text_or_else_in_order(source, second):
    start, end = numbered_parts(source.text, source.blocks, source.stretches)[2]

    assert source.text[start:end] == second
