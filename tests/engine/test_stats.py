import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from faithreview.engine.stats.bootstrap import Estimate, estimate
from faithreview.engine.stats.classification import Confusion, rank_correlation, roc_auc


def test_the_confusion_table_keeps_both_kinds_of_error_apart():
    faithful = np.array([True] * 4 + [False] * 2)

    confusion = Confusion.of(faithful, np.array([True, True, True, False, True, False]))

    assert confusion == Confusion(true_passes=3, false_fails=1, false_passes=1, true_fails=1)
    assert (confusion.false_fail_rate, confusion.false_pass_rate) == (0.25, 0.5)
    assert confusion.balanced_accuracy == 0.625


@settings(derandomize=True)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=20))
def test_auc_and_correlation_match_their_definitions(rows):
    faithful, scores = map(np.array, zip(*rows, (True, 0), (False, 1), strict=True))
    wins = [np.sign(good - bad) / 2 + 0.5 for good in scores[faithful] for bad in scores[~faithful]]

    assert roc_auc(faithful, scores) == pytest.approx(np.mean(wins))
    assert rank_correlation(faithful, scores) == pytest.approx(spearmanr(faithful, scores)[0])


def test_labels_of_one_kind_leave_the_figures_undefined():
    faithful, scores = np.array([True, True]), np.array([0.2, 0.9])

    assert roc_auc(faithful, scores) is None
    assert rank_correlation(faithful, scores) is None
    assert Confusion.of(faithful, scores > 0.5).balanced_accuracy is None


def test_many_rows_from_few_sources_give_a_wide_interval():
    values = np.repeat([0, 1, 0, 1], 100)

    by_source = estimate(lambda rows: values[rows].mean(), np.repeat(range(4), 100))
    by_row = estimate(lambda rows: values[rows].mean(), range(400))

    assert by_source.low < by_row.low < 0.5 < by_row.high < by_source.high


def test_one_source_gives_no_interval():
    assert estimate(lambda rows: len(rows) / 2, ["a", "a"]) == Estimate(1)
