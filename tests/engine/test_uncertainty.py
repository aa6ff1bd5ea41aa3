import pytest

from faithreview.engine.checker.settings import unsure_range


def test_the_range_is_even_in_log_odds():
    assert unsure_range(0.5, margin=1) == pytest.approx((0.269, 0.731), abs=1e-3)
    assert unsure_range(0.9, margin=1) == pytest.approx((0.768, 0.961), abs=1e-3)


@pytest.mark.parametrize("threshold", [0, 1])
def test_a_threshold_at_either_end_leaves_no_range(threshold):
    assert unsure_range(threshold) == (threshold, threshold)
