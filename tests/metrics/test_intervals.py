import numpy as np
import pytest
from scipy.stats import binomtest, chi2

from photrig.metrics.intervals import WeightedCount, estimate_fraction, estimate_weight_sum

ONE_SIGMA = 0.682689492


def count_weights(weights):
    return WeightedCount(np.sum(weights), np.sum(np.square(weights)), len(weights))


@pytest.mark.parametrize("passed_count", [0, 1, 17, 50])
def test_equal_weights_give_clopper_pearson_and_garwood_intervals(passed_count):
    passed, total = count_weights([2.5] * passed_count), count_weights([2.5] * 50)
    exact = binomtest(passed_count, 50).proportion_ci(ONE_SIGMA)
    estimate = estimate_fraction(passed, total)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx(
        (passed_count / 50, *exact)
    )
    garwood = chi2.ppf((1 + ONE_SIGMA) / 2, 2 * passed_count + 2) / 2
    assert estimate_weight_sum(passed, total).high == pytest.approx(2.5 * garwood)


def test_intervals_cover_with_uneven_and_negative_weights():
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(1000):
        is_passed = rng.random(2000) < 0.1
        weights = rng.choice([-1, 1, 1, 1, 3], 2000) * np.where(is_passed, 0.1, 1)
        counts = count_weights(weights[is_passed]), count_weights(weights)
        fraction, total = estimate_fraction(*counts), estimate_weight_sum(*counts)
        covered.append((fraction.low < 0.01 / 0.91 < fraction.high, total.low < 20 < total.high))
    assert np.mean(covered, axis=0) == pytest.approx(0.71, abs=0.05)


@pytest.mark.parametrize("passed_weights", [[-1], [1, -1], [4, 4], [0]])
def test_fraction_outside_the_unit_interval_is_not_clipped(passed_weights):
    total = count_weights([4, 4, 1, -1, -1, 0])
    for estimate, value in (
        (estimate_fraction(count_weights(passed_weights), total), sum(passed_weights) / 7),
        (estimate_weight_sum(count_weights(passed_weights), total), sum(passed_weights)),
    ):
        assert estimate.low <= estimate.value == value <= estimate.high
