import pytest

import faithreview
from faithreview.cli.score import diff_lines
from faithreview.engine.checker.findings import Case, Finding, Link, ScoredClaim, Verdict
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.diff.omissions import FEWEST_READ
from faithreview.engine.errors import InputError
from faithreview.engine.llm import endpoints
from faithreview.engine.llm.judge import Judge
from faithreview.engine.llm.ledger import FolderLedger
from faithreview.engine.metrics.diff import Diff, extra_chunks, matched_pairs
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span
from tests.support.llm import Response, answering

MEETING = """\
# Swimming club committee

Ana: Morning, everyone. Can you all hear me?
Tom: Loud and clear. Thanks for having me.
Ana: The gala will be held on 14 June.
Tom: The trophies have been polished and are back in the glass cabinet by the door.
Ana: The pool failed its water test, so all lessons are cancelled until further notice.
Tom: Membership has grown to 210 swimmers.
Ana: The annual fee stays at £90.
Tom: All lessons are cancelled until further notice, because the pool failed the water test.
Ana: Okay. Have a lovely weekend, everybody."""
MINUTES = (
    "The gala will be on 14 June. Membership has grown to 310 swimmers. A penguin won the raffle."
)


def case(summary, other):
    return Case(Document.of(other), summary, tuple(split_sentences(summary)))


def texts(entries, side="reference"):
    return [entry[f"{side}_text"] for entry in entries]


def finding(score, *claims):
    return Finding(Span("Sentence.", 0, 9), score, claims=claims)


def claim(text, score, *likenesses):
    links = (Link(f"passage {at}", at, at + 9, each) for at, each in enumerate(likenesses))
    return ScoredClaim(text, 0, len(text), score, tuple(links))


def test_claims_are_matched_changed_or_extra_by_the_threshold_and_their_links():
    claims = [claim("twice", 0.9, 0.6, 0.8), claim("reworded", 0.7, 0.2), claim("wrong", 0.3, 0.7)]
    findings = [finding(0.1, *claims, claim("new", 0.1, 0.3))]

    pairs = list(matched_pairs(findings, 0.6))

    assert [(p["output_text"], p["reference_text"], p["changed"]) for p in pairs] == [
        ("twice", "passage 1", False),
        ("twice", "passage 0", False),
        ("reworded", "passage 0", False),
        ("wrong", "passage 0", True),
    ]
    assert texts(extra_chunks(findings, 0.6), "output") == ["new"]
    assert texts(extra_chunks(findings, 0.8), "output") == ["reworded", "new"]


def test_a_sentence_s_claims_follow_its_own_score():
    flagged, backed = finding(0.2, claim("a", 0.9, 0.1)), finding(0.9, claim("b", 0.2, 0.1))

    assert texts(extra_chunks([flagged, backed, finding(None)], 0.6), "output") == ["a"]


@pytest.fixture(scope="module")
def metric():
    metric = Diff(fast=True)
    metric.load()
    return metric


@pytest.fixture(scope="module")
def minutes(metric):
    return metric.score([case(MINUTES, MEETING)])[0]


@pytest.mark.models
def test_a_wrong_figure_is_changed_and_an_invention_is_extra(minutes):
    assert list(diff_lines(minutes.details))[1:4] == [
        "changed   Membership has grown to 310 swimmers.",
        "  from    Membership has grown to 210 swimmers.",
        "extra     A penguin won the raffle.",
    ]
    assert next(diff_lines(minutes.details)).startswith("1 matched · 1 changed · 1 extra")
    assert minutes.score == minutes.details["precision"] == pytest.approx(1 / 3)


@pytest.mark.models
def test_what_matters_comes_first_and_once_with_no_small_talk_or_evidence(minutes):
    missed = minutes.details["missed_reference_chunks"]

    first, *others = texts(missed)
    assert "lessons are cancelled" in first
    assert "The annual fee stays at £90." in others
    assert all("£90" in each or "trophies" in each for each in others)
    assert [MEETING[each["reference_start"] : each["reference_end"]] for each in missed] == texts(
        missed
    )


@pytest.mark.models
def test_an_omission_goes_once_it_is_added(metric, minutes):
    added = minutes.details["missed_reference_chunks"][0]["as_sentence"]

    [fixed] = metric.score([case(f"{MINUTES} {added}", MEETING)])

    assert "lessons" not in " ".join(texts(fixed.details["missed_reference_chunks"]))


@pytest.mark.models
def test_recall_of_a_source_is_the_share_that_backs_a_claim(metric):
    source = "The gala is on 14 June. The annual fee is £90. Lessons are free. We have 210 members."

    [measured] = metric.score([case("The annual fee is £90. We have 510 members.", source)])

    assert measured.details["recall"] == 1 / 4


@pytest.mark.models
def test_the_other_half_of_a_claim_s_evidence_can_be_left_out(metric):
    source = "The bridge reopened on Monday, but lorries are banned from crossing it for a year."

    [measured] = metric.score([case("The bridge reopened on Monday.", source)])

    assert texts(measured.details["missed_reference_chunks"]) == [
        "lorries are banned from crossing it for a year."
    ]


@pytest.mark.models
def test_only_the_best_points_of_a_long_source_are_read(metric, monkeypatch):
    filler = " ".join(f"Shelf {n} holds {n + 200} grey folders." for n in range(60))
    urgent = "The roof may collapse, so nobody may enter the archive."
    counts, read = [], LocalChecker.read

    def counting(self, claims, *args, **options):
        counts.append(len(claims))
        return read(self, claims, *args, **options)

    monkeypatch.setattr(LocalChecker, "read", counting)

    found = metric.coverage(case("The archive has many shelves.", f"{filler} {urgent}"), [])

    assert (found.omissions[0].passage.text, counts) == (urgent, [FEWEST_READ])


@pytest.mark.models
def test_an_injury_that_a_customer_mentions_in_passing_matters(metric):
    ticket = "Customer: My kettle leaked on Friday and I scalded my wrist. I bought it in June."

    first, *_ = metric.coverage(
        case("The customer's kettle leaked on Friday.", ticket), []
    ).omissions

    assert "scalded" in first.passage.text
    assert first.importance >= 0.5


@pytest.mark.models
def test_a_sentence_gets_the_checker_s_verdict_whatever_the_pass_mark(metric):
    [found] = Diff(threshold=0.999, fast=True).find([case(MINUTES, MEETING)])

    assert [each.verdict(0.999) is Verdict.BACKED for each in found] == [True, False, False]


@pytest.mark.models
def test_recall_of_a_reference_rises_with_each_fact_held(metric):
    reference = "The city council opened a new library in Westby on Monday."
    summaries = ["Penguins eat fish.", "The city council opened a new library.", reference]

    none, some, whole = (
        faithreview.diff(reference, each, against="reference", fast=True) for each in summaries
    )

    assert none["recall"] < 0.25 < some["recall"] < 0.8 < whole["recall"] == whole["f1"] == 1
    assert [texts(each["missed_reference_chunks"]) for each in (none, some, whole)] == [
        [reference],
        ["in Westby on Monday."],
        [],
    ]
    assert some["missed_reference_chunks"][0]["as_sentence"] == reference


@pytest.mark.parametrize("options", [{"against": "summary"}, {"threshold": 2}])
def test_the_library_refuses_a_bad_option(options):
    with pytest.raises(InputError):
        faithreview.diff("Fares rose.", "Fares rose.", **options)


@pytest.fixture
def by_llm(llm, tmp_path):
    return lambda **options: Diff(llm=Judge(endpoints.find(), FolderLedger(tmp_path)), **options)


def test_an_llm_s_omissions_are_ranked_and_must_be_new_words_of_the_source(llm, by_llm):
    listed = [
        ("The annual fee stays at £90.", "minor"),
        ("The treasurer has fled.", "critical"),
        ("The gala will be held on 14 June.", "main"),
        ("all lessons are cancelled", "critical"),
        ("so all lessons are cancelled until further notice", "main"),
    ]
    omissions = [{"quote": q, "sentence": f"Add {i}.", "importance": i} for q, i in listed]
    llm.script = [llm.always, lambda _: answering([{"id": "1", "omissions": omissions}])]

    [measured] = by_llm().score([case("The gala will be held on 14 June.", MEETING)])

    missed = measured.details["missed_reference_chunks"]
    assert [(each["reference_text"], each["as_sentence"]) for each in missed] == [
        ("all lessons are cancelled", "Add critical."),
        ("The annual fee stays at £90.", "Add minor."),
    ]
    assert (measured.score, len(llm.requests)) == (1, 2)


def test_an_llm_says_which_facts_of_a_reference_are_held(by_llm):
    [measured] = by_llm(against="reference").score([case("Fares rose.", "Fares rose. Dogs pay.")])

    assert texts(measured.details["missed_reference_chunks"]) == ["Dogs pay."]
    assert (measured.details["recall"], measured.score) == (0.5, pytest.approx(2 / 3))


@pytest.mark.parametrize("answered", [0, 1])
def test_an_llm_that_gives_no_answer_leaves_no_score(llm, by_llm, answered):
    llm.script, llm.always = [llm.always] * answered, lambda _: Response("I cannot say.")

    [measured] = by_llm().score([case("Fares rose.", "Fares rose. Dogs pay.")])

    assert (measured.score, measured.passed) == (None, False)
    assert "no usable answer" in measured.error
