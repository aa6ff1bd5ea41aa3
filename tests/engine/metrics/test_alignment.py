import numpy as np
import pytest

from faithreview.engine.checker.findings import Case
from faithreview.engine.llm import endpoints
from faithreview.engine.llm.judge import Judge
from faithreview.engine.llm.ledger import FolderLedger
from faithreview.engine.metrics.alignment import Alignment, match
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences
from tests.support import texts


def test_as_many_pairs_as_possible_come_before_the_highest_total():
    assert match(np.float32([[0.99, 0.61], [0.62, 0.1]])) == {0: 1, 1: 0}
    assert match(np.float32([[0.9, 0.7], [0.7, 0.9]])) == {0: 0, 1: 1}
    assert match(np.float32([[0.59, 0.1]])) == match(np.zeros((0, 3), np.float32)) == {}


@pytest.fixture(scope="module")
def keeps_the_checker_loaded():
    metric = Alignment()
    metric.load()
    return metric


@pytest.fixture
def align(keeps_the_checker_loaded):
    def align(summary, other, **options):
        case = Case(Document(other), summary, tuple(split_sentences(summary)))
        return Alignment(**options).score([case])[0]

    return align


@pytest.mark.models
def test_two_matches_with_three_chunks_a_side_score_two_thirds(align):
    other = f"{texts.BACKED} {texts.ALSO_INVENTED} {texts.ALSO_BACKED}"

    measured = align(texts.SUMMARY, other)

    details = measured.details
    assert (measured.score, measured.passed) == (pytest.approx(2 / 3), False)
    assert details["token_precision"] == pytest.approx(9 / 14)
    [extra], [missed] = details["extra_output_chunks"], details["missed_reference_chunks"]
    assert texts.SUMMARY[extra["output_start"] : extra["output_end"]] == texts.INVENTED
    assert (missed["reference_text"], missed["best_similarity"] < 0.6) == (
        texts.ALSO_INVENTED,
        True,
    )


@pytest.mark.models
def test_a_match_with_another_figure_is_changed_and_counts_as_unmatched(align):
    measured = align("Ticket sales rose 50% last year.", "Ticket sales rose 5% last year.")

    [pair] = measured.details["matched_pairs"]
    assert (measured.score, measured.details["plain_f1"], pair["changed"]) == (0, 1, True)
    assert [pair["output_text"][start:end] for start, end in pair["output_words"]] == ["50"]
    assert [pair["reference_text"][start:end] for start, end in pair["reference_words"]] == ["5"]


@pytest.mark.models
def test_a_different_cause_stands_out_from_a_shared_event(align):
    event = "The coast road was closed for a week after"

    details = align(f"{event} a lorry spilled diesel.", f"{event} storms felled old trees.").details

    assert [chunk["output_text"] for chunk in details["extra_output_chunks"]] == [
        "a lorry spilled diesel."
    ]
    assert len(details["missed_reference_chunks"]) == len(details["matched_pairs"]) == 1


@pytest.mark.models
def test_leaving_things_out_of_a_source_is_no_fault(align):
    assert align(f"In short:\n{texts.BACKED}", texts.SOURCE, against="source").score == 1
    assert align(texts.BACKED, texts.SOURCE, against="reference").score < 0.7


@pytest.mark.models
def test_an_llms_facts_can_be_the_chunks_and_are_placed_at_their_sentence(align, llm, tmp_path):
    summary = "Dogs travel free and penguins vote."

    measured = align(
        summary, texts.ALSO_BACKED, llm=Judge(endpoints.find(), FolderLedger(tmp_path))
    )

    [extra] = measured.details["extra_output_chunks"]
    assert (extra["output_text"], extra["output_start"], extra["output_end"]) == (
        "penguins vote.",
        0,
        35,
    )
