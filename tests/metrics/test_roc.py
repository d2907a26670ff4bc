import numpy as np
import pytest

from photrig.errors import InputError
from photrig.metrics.roc import auc, auc_error, compute_rms_error, efficiency_at, roc_curve


def generate_tied_events(seed, event_count=80):
    rng = np.random.default_rng(seed)
    y = np.arange(event_count) % 2
    return y, rng.integers(-5, 5, event_count) + 2 * y, rng.choice([-1.0, 1, 2, 3], event_count)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("weighted", [False, True])
def test_auc_counts_every_pair(seed, weighted):
    y, scores, weights = generate_tied_events(seed)
    weights = weights if weighted else np.ones(len(y))
    pair_outcomes = (np.sign(scores[y == 1, None] - scores[y == 0]) + 1) / 2
    pair_weights = np.outer(weights[y == 1], weights[y == 0])
    assert auc(y, scores, weights) == pytest.approx(
        (pair_outcomes * pair_weights).sum() / pair_weights.sum()
    )


@pytest.mark.parametrize("seed", range(10))
def test_curve_and_efficiency_equal_a_count(seed):
    y, scores, weights = generate_tied_events(seed)

    def compute_pass_fraction(label, threshold):
        return weights[(y == label) & (scores >= threshold)].sum() / weights[y == label].sum()

    curve = roc_curve(y, scores, weights)
    assert curve.mistag == pytest.approx(
        [compute_pass_fraction(0, level) for level in curve.thresholds]
    )
    assert curve.efficiency == pytest.approx(
        [compute_pass_fraction(1, level) for level in curve.thresholds]
    )
    threshold = 10
    while compute_pass_fraction(0, threshold - 1) <= 0.3:
        threshold -= 1
    assert efficiency_at(y, scores, 0.3, weights) == pytest.approx(
        compute_pass_fraction(1, threshold)
    )


def test_a_fraction_met_exactly_is_allowed():
    y, scores = [0] * 10 + [1], [*range(10), 7]
    assert efficiency_at(y, scores, 0.3) == 1
    assert efficiency_at(y, scores, 0.29) == 0


def test_several_classes_average_one_against_rest():
    rng = np.random.default_rng(0)
    y, scores = rng.integers(0, 3, 90), rng.normal(size=(90, 3))
    assert auc(y, scores) == pytest.approx(np.mean([auc(y == k, scores[:, k]) for k in range(3)]))


def test_errors_match_the_std_of_repeated_samples():
    rng = np.random.default_rng(0)
    y, rows = np.arange(400) % 2, []
    for _ in range(300):
        scores, weights = rng.normal(y), rng.uniform(-0.3, 2, 400)
        rounded = np.round(scores)
        value, paired_error = auc(y, scores, weights), auc_error(y, scores, weights, minus=rounded)
        difference = value - auc(y, rounded, weights)
        rows.append((value, difference, auc_error(y, scores, weights), paired_error))
    assert np.mean(rows, axis=0)[2:] == pytest.approx(np.std(rows, axis=0)[:2], rel=0.12)


def test_rms_error_is_weighted():
    assert compute_rms_error([0, 0], [[1], [3]], [3, 1]) == pytest.approx(3**0.5)


@pytest.mark.parametrize(
    ("y", "scores", "weights", "message"),
    [
        ([1, 1], [0, 1], None, "more background"),
        ([], [], None, "more signal"),
        ([1, 0], [0, 1], [-1, 1], "total weight of -1"),
        ([1, 0], [0, np.nan], None, "NaN"),
        ([1, 0], [0], None, "`y` has 2 labels, but `scores` has 1 rows"),
    ],
)
def test_an_undefined_auc_is_refused(y, scores, weights, message):
    with pytest.raises(InputError, match=message):
        auc(y, scores, weights)


@pytest.mark.parametrize(("y", "weights"), [([], None), ([], []), ([1, 2], [1, -1])])
def test_rms_error_requires_positive_total_weight(y, weights):
    with pytest.raises(InputError, match="total weight of 0"):
        compute_rms_error(y, y, weights)


def test_negative_mean_square_error_is_refused():
    with pytest.raises(InputError, match="below zero"):
        compute_rms_error([0, 0], [1, 3], [2, -1])
