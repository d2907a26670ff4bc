"""Tests of the calibration of sets, and of the substrate form of a SetQELM."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from set_events import generate_sets, scatter_elements

from photrig import InputError, SetQELM, SetQELMRegressor, Target, Widths, quantize, retrain
from photrig.budget.estimate import estimate_lut_upper_bound
from photrig.ir.dataflow import derive_layer_formats, trace_layers
from photrig.ir.formats import Format
from photrig.ir.operations import Pool
from photrig.learn.duplicate_rows import select_validation_events
from photrig.lowering import calibration as calibration_module
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.feature_limits import compute_feature_limits
from photrig.lowering.sets.tabulation import build_address_layers, select_compander
from photrig.metrics.roc import auc

X, Y = generate_sets(2000)
X_TEST, Y_TEST = generate_sets(2000, seed=1)
SMALL = {"element_modes": 2, "pooled_moments": 5, "modes": 3, "bins": 8}


@pytest.fixture(scope="module")
def model():
    return SetQELM(**SMALL).fit(X, Y)


@pytest.fixture(scope="module")
def design(model):
    return quantize(model, X, Y)


def compute_residual(design, model, events):
    expected = model.compute_scores(events)
    errors = design.decision_function(events).reshape(expected.shape) - expected
    return np.sqrt(np.mean(errors**2)) / expected.std()


def test_calibration_shares_limits_without_padding(model, monkeypatch):
    monkeypatch.setattr(calibration_module, "MAX_CALIBRATION_VALUES", 12 * 200)
    calibration = CalibrationSet.from_model(model, X, Y)
    assert 150 < len(calibration.X) < 250
    elements = X[X.any(axis=2)]
    limits = np.array([elements.min(axis=0), elements.max(axis=0)])
    assert np.array_equal(calibration.feature_limits, np.tile(limits, 6))
    assert calibration.is_non_negative.tolist() == [True, False] * 6


@pytest.mark.parametrize("order", ["C", "F"])
def test_limits_exclude_missing_and_corrupt_values(order):
    clean = np.random.default_rng(0).normal(size=(1000, 3))
    clean[-1, 0], clean[[5, 7], [1, 2]] = 9, 0
    features = clean.copy(order)
    features[5, 1], features[7, 2] = -999, 1e12
    limits = compute_feature_limits(features, None, -999, np.zeros(3))
    assert np.array_equal(limits, [clean.min(axis=0), clean.max(axis=0)])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(low=st.integers(-3000, 3000), span=st.integers(0, 5000), bits=st.integers(2, 10))
def test_compander_layers_compute_its_addresses(low, span, bits):
    codes = np.arange(low, low + span + 1)
    compander = select_compander(
        codes,
        (low, low + span),
        bits,
        lambda centers: np.square(np.arcsinh(centers) - np.arcsinh(codes)).sum(),
    )
    layers = build_address_layers("test", "input", 1, [(0, compander)])
    formats = derive_layer_formats(layers, [Format(low, low + span, 3)])
    addresses = trace_layers(layers, formats, codes[:, None])["test_addresses"][:, 0]
    assert np.array_equal(addresses, compander.compute_addresses(codes))
    centers = compander.compute_cell_centers()
    assert len(centers) == formats["test_addresses"][0].code_count <= max(2**bits, 16)
    assert np.array_equal(compander.compute_addresses(centers[addresses].astype(int)), addresses)


def test_design_follows_the_model(model, design):
    assert isinstance(design.layers[0], Pool)
    assert compute_residual(design, model, X_TEST) < 0.035
    float_auc = auc(Y_TEST, model.decision_function(X_TEST))
    assert auc(Y_TEST, design.decision_function(X_TEST)) > float_auc - 0.001


@settings(max_examples=10, deadline=None, derandomize=True)
@given(padding_count=st.integers(0, 9), seed=st.integers(0, 2**32 - 1))
def test_codes_ignore_order_and_padding(design, padding_count, seed):
    scattered = scatter_elements(X_TEST[:200], padding_count, seed)
    assert np.array_equal(design.evaluate(scattered), design.evaluate(X_TEST[:200]))


def test_empty_and_saturated_sets_follow_the_model(model):
    extremes = np.array([[0, 0], [1e6, 50], [1e6, -50], [1, 1e-3]])[:, None].repeat(6, axis=1)
    scores = quantize(model, X, Y, bits=16).decision_function(extremes)
    assert scores == pytest.approx(model.decision_function(extremes), abs=0.15)


def test_each_element_width_changes_the_error(model):
    wide = {"element_inputs": 10, "element_quadratures": 16, "element_moments": 16}
    reference = compute_residual(quantize(model, X, Y, bits=Widths(*[14] * 5, **wide)), model, X)
    for name in ("element_inputs", "element_quadratures"):
        narrow = quantize(model, X, Y, bits=Widths(*[14] * 5, **wide | {name: 4}))
        assert compute_residual(narrow, model, X) > 3 * reference


def test_lut_limit_and_mistag_are_met(model, design):
    max_luts = estimate_lut_upper_bound(design, Target()) * 3 // 4
    smaller = quantize(model, X, Y, max_luts=max_luts, mistag=0.05)
    assert estimate_lut_upper_bound(smaller, Target()) <= max_luts
    is_validation = select_validation_events(X.reshape(len(X), -1), model.set_layout_)
    assert 0.035 <= smaller.accept(X)[is_validation & (Y == 0)].mean() <= 0.05


def test_mistag_holds_on_new_events_although_the_tuning_overfits():
    rng = np.random.default_rng(0)
    sets, y = rng.normal(size=(6000, 3, 8)), np.arange(6000) % 2
    sets[..., 0] += 0.3 * y[:, None]
    model = SetQELM().fit(sets[:2000], y[:2000])
    design = quantize(model, sets[:2000], y[:2000], bits=10, mistag=0.2)
    mistags = design.accept(sets[y == 0])
    assert mistags[:1000].mean() < 0.16  # Mostly training events.
    assert mistags[1000:].mean() == pytest.approx(0.2, abs=0.05)


def test_input_format_applies_to_every_element(model):
    design = quantize(model, X, Y, bits=12, input_format={"x0": "u12:0.25", "x1": "s11:pi/720"})
    assert {(port.format.bits, port.step) for port in design.inputs[::2]} == {(12, 0.25)}
    assert {port.step for port in design.inputs[1::2]} == {np.pi / 720}
    assert compute_residual(design, model, X_TEST) < 0.05
    with pytest.raises(InputError, match=r'name "x0" instead of "x0\[2\]"'):
        quantize(model, X, Y, input_format={"x0[2]": "u12"})


def test_retraining_learns_a_new_task():
    sets, y = generate_sets(2400, class_count=3)
    first, second = y < 2, y > 0
    model = SetQELM(**SMALL).fit(sets[first], y[first])
    design = quantize(model, sets[first], y[first], bits=10, reloadable=True)
    labels = (y[second] == 1).astype(int)  # The narrower class is now the signal.
    retrained = retrain(design, sets[second], labels)
    assert retrained.layers[:-1] == design.layers[:-1]
    assert auc(labels, design.decision_function(sets[second])) < 0.5
    assert auc(labels, retrained.decision_function(sets[second])) > 0.85


@pytest.mark.parametrize("input_format", [{}, {"particles.x0": "u12:0.15"}])
def test_regression_with_a_plain_feature_and_missing_values(input_format):
    offset = np.random.default_rng(0).uniform(0, 30, len(X))
    y = X[..., 0].sum(axis=1) - offset + 100 * np.abs(X[..., 1]).max(axis=1)
    events = {"offset": np.where(np.arange(len(X)) % 50, offset, -999), "particles": X}
    model = SetQELMRegressor(**SMALL).fit(events, y)
    design = quantize(model, events, y, input_format=input_format)
    assert model.score(events, y) > 0.98
    assert compute_residual(design, model, events) < 0.02
