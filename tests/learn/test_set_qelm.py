"""Tests of SetQELM and SetQELMRegressor."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from set_events import generate_sets, scatter_elements
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from photrig import QELM, InputError, SetQELM, SetQELMRegressor, load
from photrig.learn.chunks import TrainingChunk
from photrig.learn.qelm.sets import tuning
from photrig.learn.qelm.settings import SetQELMSettings
from photrig.metrics.roc import auc
from photrig.task import BinaryClassification

X, Y = generate_sets(1500)
X_TEST, Y_TEST = generate_sets(2000, seed=1)
SMALL = {"element_modes": 2, "pooled_moments": 4, "modes": 3, "bins": 8}


@pytest.fixture(scope="module")
def model():
    return SetQELM(**SMALL).fit(X, Y)


def test_classifier_approaches_the_likelihood_ratio(model):
    angles, counts = X_TEST[..., 1], X_TEST.any(axis=2).sum(axis=1)
    optimal = (angles**2).sum(axis=1) * (1 / 0.1**2 - 1 / 0.25**2) / 2 - counts * np.log(2.5)
    assert auc(Y_TEST, model.decision_function(X_TEST)) > auc(Y_TEST, optimal) - 0.015
    assert model.predict_proba(X_TEST).sum(axis=1) == pytest.approx(1)


def test_pooled_values_match_a_loop_over_the_elements(model):
    stage = model.element_stage_
    for elements, actual in zip(X[:100], model.pool_elements(X[:100]), strict=True):
        means = np.zeros((len(elements), stage.mode_count))
        for curve in stage.curves:
            knots = stage.knots[curve.feature]
            means[:, curve.mode] += np.interp(elements[:, curve.feature], knots, curve.values)
        for moment, value in zip(stage.moments, actual, strict=True):
            terms = [row[list(moment.modes)].prod() for row in means[elements.any(axis=1)]]
            pooled = sum(terms) if moment.reduction == "sum" else max(terms, default=0)
            assert value == pytest.approx(np.log(pooled + moment.offset), abs=1e-5)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(padding_count=st.integers(0, 9), seed=st.integers(0, 2**32 - 1))
def test_scores_ignore_order_and_padding(model, padding_count, seed):
    scattered = scatter_elements(X_TEST[:200], padding_count, seed)
    assert np.array_equal(model.decision_function(scattered), model.decision_function(X_TEST[:200]))


def test_fit_ignores_order_and_padding(model):
    refitted = clone(model).fit(scatter_elements(X, 3, seed=5), Y)
    assert refitted.decision_function(X_TEST) == pytest.approx(model.decision_function(X_TEST))


def test_flat_matrix_and_lists_give_the_same_scores(model):
    expected = model.decision_function(X_TEST)
    assert np.array_equal(model.decision_function(X_TEST.reshape(len(X_TEST), -1)), expected)
    lists = [elements[elements.any(axis=1)] for elements in X_TEST[:200]]
    assert model.decision_function(lists) == pytest.approx(expected[:200])
    assert model.decision_function(X_TEST[:0]).shape == (0,)


def test_gradients_match_finite_differences(monkeypatch):
    for name, value in (("_NOISE_STD", 0), ("_DITHER_BITS", 22), ("_OFFSET_FRACTION", 0)):
        monkeypatch.setattr(tuning, name, value)
    rows = np.flatnonzero(X.any(axis=(1, 2)))[:64]
    events = tuning.TuningEvents(X, np.zeros((len(X), 0)), Y, np.ones(len(X)))
    rng = np.random.default_rng(0)
    settings = SetQELMSettings(element_modes=2, modes=3, measurement="homodyne")
    surrogate = tuning._Surrogate(events, BinaryClassification(), settings, rng)
    surrogate._readout.values[:] = rng.normal(size=surrogate._readout.values.shape)
    gradient = surrogate.compute_gradients(rows).log_curves
    direction = np.sign(gradient)
    losses = []
    for step in (0.002, -0.004):
        surrogate._log_curves.values += step * direction
        scores = surrogate.compute_gradients(rows).scores[0].astype(float)
        losses.append(np.logaddexp(0, scores * (1 - 2 * Y[rows])).mean())
    assert (losses[0] - losses[1]) / 0.004 == pytest.approx(np.abs(gradient).sum(), rel=0.03)


def test_maximum_and_plain_feature_are_learned():
    threshold = np.random.default_rng(0).uniform(20, 60, len(X))
    y = X[..., 0].max(axis=1) > threshold
    model = SetQELM().fit({"threshold": threshold, "particles": X}, y)
    assert model.set_layout_.plain_features == ("threshold",)
    flat = np.column_stack([threshold, X.reshape(len(X), -1)])
    assert model.score(flat, y) > 0.93


def test_weights_decide_between_contradictory_labels():
    doubled, labels = np.concatenate([X, X]), np.r_[Y, 1 - Y]
    weights = np.repeat([0.1, -1], len(X))  # The sign is ignored.
    model = SetQELM(**SMALL).fit(doubled, labels, sample_weight=weights)
    assert auc(1 - Y_TEST, model.decision_function(X_TEST)) > 0.85


def test_chunks_give_the_fit_in_memory():
    events = TrainingChunk(X.reshape(len(X), -1), Y, np.ones(len(X)), np.arange(len(X)) % 8 < 2)
    model = SetQELM(set_size=6, **SMALL)
    expected = clone(model).fit(events.X, Y, validation=events.validation)
    chunks = [events[rows] for rows in np.array_split(np.arange(len(X)), 4)]
    model.fit_chunks(events, lambda function: map(function, chunks))
    assert model.coef_ == pytest.approx(expected.coef_, abs=1e-6)


def test_regression_extrapolates_a_sum():
    model = SetQELMRegressor(**SMALL).fit(X, X[..., 0].sum(axis=1))
    assert model.element_stage_.summed_features == (0,)
    for factor in (1, 5):
        expected = factor * X_TEST[..., 0].sum(axis=1)
        errors = model.predict(X_TEST * [factor, 1]) - expected
        assert np.sqrt(np.mean(errors**2)) < 0.03 * expected.mean()


def test_missing_element_values_get_the_median():
    sets = X.copy()
    sets[1::3, 0, 0] = np.where(sets[1::3, 0, 0] > 0, -999, 0)
    model = SetQELM(**SMALL).fit(sets, Y)
    fill = model.standardiser_.fill[0]
    assert fill == pytest.approx(np.median(sets[sets[..., 0] > 0, 0]), rel=0.01)
    filled = np.where(sets == -999, fill, sets)
    assert np.array_equal(model.decision_function(sets), model.decision_function(filled))


@pytest.mark.parametrize(
    "sets",
    [X[:40, :1, :1], X[:40] * [1, 0], np.sign(X[:40]), X[:40] * 1e30, X[:40] * 0, X[:4]],
    ids=["one value", "constant", "discrete", "huge", "empty", "four events"],
)
def test_degenerate_sets_give_finite_scores(sets):
    model = SetQELM(**SMALL).fit(sets, Y[: len(sets)])
    assert np.isfinite(model.decision_function(sets)).all()


def test_cross_validation_takes_three_axes():
    assert cross_val_score(SetQELM("homodyne", "ridge", **SMALL), X, Y, cv=2).min() > 0.75


def test_saved_and_pickled_models_keep_their_scores(model, tmp_path):
    model.save(tmp_path / "model.json")
    for restored in (load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(restored.decision_function(X_TEST), model.decision_function(X_TEST))
        assert restored.get_metadata().data_options.set_layout == model.set_layout_


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("set_size", 5, "must end with 5 elements"),
        ("knots", [[1, 0], [0, 1]], "increasing knots"),
        ("curves", [], "needs one of curves"),
        ("moments", [{"modes": [], "reduction": "sum"}], "must have 1 features"),
        ("summed_features", [2], "must be below 2"),
    ],
)
def test_inconsistent_file_is_refused(model, tmp_path, key, value, message):
    model.save(path := tmp_path / "model.json")
    document = json.loads(path.read_text())
    fitted = document["content"]["fitted"]
    (fitted if key in fitted else fitted["element_stage"])[key] = value
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match=message):
        load(path)


@pytest.mark.parametrize(
    ("estimator", "sets", "message"),
    [
        (SetQELM(), X[..., 0], r"must be shaped \(events, set size, set features\)"),
        (SetQELM(set_size=4), X[..., 0], r"`set_size` \(4\)"),
        (SetQELM(), np.ones((4, 300, 1)), "limit of 256 with 300 elements"),
        (SetQELM(), np.where(X > 90, np.nan, X), r'feature "x0\[\d\]" is nan'),
        (SetQELM(element_modes=9), X, "`element_modes` cannot be 9"),
        (SetQELM(missing=0), X, "`missing` cannot be 0"),
        (SetQELMRegressor(readout="logistic"), X, "needs the ridge readout"),
        (QELM(), X, "SetQELM takes sets"),
    ],
)
def test_invalid_input_is_refused(estimator, sets, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(sets, Y[: len(sets)])
