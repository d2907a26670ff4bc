"""The float models' ranges and ramps."""

import json

import numpy as np
import pytest
from trigger_data import generate_calibration, generate_objects

from photrig import QELM, QSVM, SVM, InputError, QELMRegressor, load
from photrig.learn.chunks import TrainingChunk
from photrig.learn.standardise import Standardiser
from photrig.metrics.roc import auc


def compute_hard_signal_efficiency(model, mistag=0.01):
    X, y = generate_objects(12_000, seed=1)
    scores = model.decision_function(X)
    threshold = np.quantile(scores[y == 0], 1 - mistag)
    return np.mean(scores[(y == 1) & (X[:, 0] > 400)] > threshold)


@pytest.mark.parametrize("model", [QELM(), QELM("pnr"), QSVM(max_events=600)], ids=repr)
def test_the_hardest_signal_is_accepted_before_and_after_saving(model, tmp_path):
    model.fit(*generate_objects(16_000)).save(tmp_path / "model.json")
    assert compute_hard_signal_efficiency(model) >= 0.95
    assert load(tmp_path / "model.json").ramps_ == model.ramps_ != ()


def test_the_lower_tail_and_event_weights_are_treated_alike():
    X, y = generate_objects(16_000)
    weights = np.random.default_rng(0).uniform(0.5, 1.5, len(y))
    upper, lower = (QELM().fit(sign * X, y, weights) for sign in (1, -1))
    assert {ramp.direction for ramp in lower.ramps_} == {-1}
    np.testing.assert_allclose(lower.decision_function(-X), upper.decision_function(X), atol=0.05)


def test_a_ramp_raises_only_the_class_whose_tail_it_is():
    X, y = generate_objects(24_000)
    y = np.where(y == 1, 2, X[:, 2] > 0)
    model = QELM().fit(X, y)
    assert {tuple(np.sign(ramp.slopes)) for ramp in model.ramps_} == {(0, 0, 1)}
    assert np.all(model.predict(X[X[:, 0] > 400]) == 2)


def test_a_parabola_does_not_turn_over_in_a_bounded_feature():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 16_000)
    pt = np.where(y, rng.uniform(0, 100, len(y)), rng.exponential(8, len(y)))
    X = np.column_stack([pt, rng.normal(y)])
    scores = QELM().fit(X, y).decision_function(X)
    assert np.mean(scores[(y == 1) & (pt > 90)] > np.quantile(scores[y == 0], 0.999)) > 0.95


def test_bell_shaped_features_keep_four_standard_deviations_and_get_no_ramp():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 5000)
    X = rng.normal(0.5 * y[:, None], size=(len(y), 6))
    for model in (QELM().fit(X, y), SVM("linear", C=1, max_events=500).fit(X, y)):
        assert model.ramps_ == ()
    assert QELM().fit(X, y).standardiser_ == Standardiser.fit(X, y)


def test_a_tighter_clip_resolves_the_bulk_of_a_power_law():
    rng = np.random.default_rng(0)
    X = 1 + rng.pareto(1, (8000, 1))
    log_odds = -4 * np.log(X[:, 0] / 2) ** 2 + 1
    y = log_odds + rng.logistic(size=len(X)) > 0
    assert auc(y, QELM().fit(X, y).decision_function(X)) > auc(y, log_odds) - 0.02


@pytest.mark.parametrize("measurement", ["homodyne", "histogram"])
def test_a_regression_extrapolates_beyond_its_training_events(measurement):
    X, y = generate_calibration(10_000)
    predictions = QELMRegressor(measurement).fit(X, y).predict([[450, 0], [45_000, 0]])
    assert predictions == pytest.approx([500, 50_000], rel=0.05)


def test_a_regression_keeps_an_interaction_in_its_tail():
    X, _ = generate_calibration(10_000)
    model = QELMRegressor().fit(X, X[:, 0] * (1 + 0.1 * X[:, 1]))
    assert model.predict([[1000, -2], [1000, 2]]) == pytest.approx([800, 1200], rel=0.03)


def test_a_streamed_fit_takes_the_tails_slope_from_every_chunk():
    X, y = generate_calibration(40_000)
    y = np.where(y > 1000, 2 * y, y)
    events = TrainingChunk(X, y, np.ones(len(y)), np.arange(len(y)) % 4 == 0)
    chunks = [events[rows] for rows in np.split(np.arange(len(y)), 8)]
    sample = events[np.flatnonzero(y < 1000)[:5000]]
    model = QELMRegressor().fit_chunks(sample, lambda function: map(function, chunks))
    assert model.predict([[3600, 0]]) > 6500


def test_rare_values_that_the_range_sample_would_miss_are_not_clipped():
    pt = np.zeros(400_000)
    pt[[5, 100_001, 200_003, 300_007]] = [30, 50, 90, 200]
    predictions = QELMRegressor().fit(pt[:, None], pt).predict([[30], [200]])
    assert predictions == pytest.approx([30, 200], rel=0.03)


def test_a_saved_ramp_on_an_unknown_feature_is_rejected(tmp_path):
    path = tmp_path / "model.json"
    QELMRegressor().fit(*generate_calibration(100)).save(path)
    document = json.loads(path.read_text())
    document["content"]["fitted"]["ramps"][0]["feature"] = 2
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="needs a feature below 2"):
        load(path)
