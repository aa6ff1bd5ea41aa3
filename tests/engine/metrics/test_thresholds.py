import numpy as np
import pytest

from faithreview.engine.stats.thresholds import roc_curve, suggest
from faithreview.engine.text.copying import length_and_copied_share


def test_the_curve_gives_the_shares_that_reach_each_score():
    cuts, bad, good = roc_curve(
        np.array([True, False, True, False]), np.array([0.9, 0.5, 0.5, 0.1])
    )

    assert (list(cuts), list(bad), list(good)) == ([0.9, 0.5, 0.1], [0, 0.5, 1], [0.5, 1, 1])


def test_a_clean_gap_gets_a_threshold_in_its_middle():
    faithful = np.arange(20) % 2 == 0

    found = suggest(faithful, np.where(faithful, 0.8, 0.4), range(20))

    assert (found.threshold, found.balanced_accuracy.value) == (pytest.approx(0.6), 1)


def test_a_threshold_fitted_to_noise_is_not_reported_as_good():
    faithful, noises = np.arange(20) % 2 == 0, np.random.default_rng(1).random((25, 20))

    reported = [suggest(faithful, noise, range(20)).balanced_accuracy.value for noise in noises]

    # Judged on the rows that chose it, the mean would be about 0.63.
    assert np.mean(reported) < 0.55


def test_there_is_no_suggestion_from_one_source_or_one_kind_of_label():
    scores = np.array([0.1, 0.9])

    assert suggest(np.array([False, True]), scores, ["same", "same"]) is None
    assert suggest(np.array([True, True]), scores, [1, 2]) is None


def test_copied_words_are_those_in_a_shared_run_of_three():
    assert length_and_copied_share("The old ferry sank, sadly.", "Then the old ferry left.") == (
        5,
        0.6,
    )
