import pytest

from faithreview.engine.checker.findings import Case
from faithreview.engine.metrics import METRICS
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences

pytestmark = pytest.mark.models


def case(summary, source="The ferry leaves at nine."):
    return Case(Document.of(source), summary, tuple(split_sentences(summary)))


def test_fidelity_is_the_backed_share_of_the_claims_and_passes_only_when_all_are():
    summaries = ["Summary:\nThe ferry leaves at nine. It is red.", "Here is a summary:"]

    half, nothing = METRICS["fidelity"](fast=True).score([case(each) for each in summaries])

    assert (half.score, half.passed, nothing.score, nothing.passed) == (0.5, False, None, False)


def test_summac_takes_the_best_contradiction_from_the_best_entailment():
    source = "The ferry leaves at nine. The ferry leaves at ten."

    [measured] = METRICS["summac"]().score([case("The ferry departs at nine.", source)])

    assert measured.score == pytest.approx(0, abs=0.05)
    assert measured.findings[0].quotes[0].text == "The ferry leaves at nine."
