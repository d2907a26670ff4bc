"""The options of `quantize` on imported models, and the integer forms of their quantizers."""

import logging
import pickle
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imported_models import FEATURE_COUNT, generate_events, round_to_ports
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neural_network import MLPClassifier

import photrig
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_lut_upper_bound
from photrig.errors import InputError
from photrig.flow.model_binding import bind_model_to_arrays
from photrig.flow.verify import verify
from photrig.frontends.activations import Clip, Rounding
from photrig.frontends.builders.constants import factorise_columns, find_exact_multiplier
from photrig.frontends.imported_model import ImportedModel
from photrig.frontends.tracer import NetworkTracer
from photrig.metrics.roc import auc, efficiency_at

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

X, y = generate_events(4000)


def build_quantized_model(rounding=Rounding.HALF_TO_EVEN, wraps=False, limits=(-8, 7)):
    rng, tracer = np.random.default_rng(0), NetworkTracer([[FEATURE_COUNT]])
    inputs = tracer.quantize(tracer.inputs[0], 0.125, (-32, 31))
    sums = inputs @ (rng.integers(-8, 8, (FEATURE_COUNT, 5)) / 8) + rng.integers(-8, 8, 5) / 16
    hidden = tracer.quantize(sums, 0.25, limits, rounding, wraps=wraps)
    hidden = hidden + tracer.apply_activation(sums, Clip(-0.5, 1))
    traced = tracer.build_network(hidden @ (rng.integers(-8, 8, (5, 1)) / 4))
    return ImportedModel.from_traced("Network", traced)


@pytest.fixture(scope="module", params=["network", "trees"])
def model(request):
    if request.param == "trees":
        return HistGradientBoostingClassifier(max_iter=12, max_leaf_nodes=12).fit(X, y)
    return MLPClassifier((10, 6), max_iter=10, learning_rate_init=0.01, random_state=0).fit(X, y)


@pytest.mark.parametrize("rounding", Rounding)
@pytest.mark.parametrize(("wraps", "limits"), [(False, (-7, 7)), (False, (0, 9)), (True, (-4, 3))])
def test_every_rounding_and_overflow_mode_is_exact(rounding, wraps, limits):
    model = build_quantized_model(rounding, wraps, limits)
    design = photrig.quantize(model, X[:500], y[:500])
    expected = model.function.compute_scores(2 * X)[:, 0]
    assert np.array_equal(design.decision_function(2 * X), expected)


@given(
    st.floats(0.003, 3),
    st.floats(-20, 20),
    st.sampled_from([Rounding.HALF_TO_EVEN, Rounding.FLOOR, Rounding.HALF_FROM_ZERO]),
)
def test_multiplier_gives_the_code_of_every_sum(scale, bias, rounding):
    scale, bias = scale * np.pi / 3, bias + np.e  # Without ties.
    multiplier, offset, shift = find_exact_multiplier(scale, bias, (-900, 700), (-8, 23), rounding)
    sums = np.arange(-900, 701)
    expected = rounding.round_values(scale * sums + bias).clip(-8, 23)
    assert np.array_equal((multiplier * sums + offset >> shift).clip(-8, 23), expected)


def test_only_scaled_integers_are_factorised():
    rng = np.random.default_rng(0)
    integers = np.vstack([rng.integers(-500, 500, (6, 3)), [1, 1, 1]])
    codes, scales = factorise_columns(integers * [0.3, 1e-5, np.pi])
    assert np.array_equal(codes, integers)
    np.testing.assert_allclose(scales, [0.3, 1e-5, np.pi])
    assert factorise_columns(rng.normal(size=(4, 3))) is None


def test_exact_design_widens_only_a_port_that_loses_the_bulk_of_its_feature():
    tracer = NetworkTracer([[FEATURE_COUNT]])
    weights = np.sign(X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0))[:, None]
    model = ImportedModel.from_traced("Sum", tracer.build_network(tracer.inputs[0] @ weights))
    features = X.copy()
    features[:12, 4] = 20_000
    design = photrig.quantize(model, features, y)
    assert [port.format.bits > 12 for port in design.inputs] == [0, 0, 0, 0, 1, 0]
    rounded = round_to_ports(design, features)
    assert np.array_equal(design.decision_function(rounded), rounded @ weights[:, 0])


def test_max_luts_approximates_an_exact_design_with_a_warning(caplog):
    model = build_quantized_model()
    max_luts = estimate_lut_upper_bound(photrig.quantize(model, X, y), Target()) * 2 // 3
    design = photrig.quantize(model, X, y, max_luts=max_luts)
    assert estimate_lut_upper_bound(design, Target()) <= max_luts
    assert "the model is approximated" in caplog.text


def test_limits_and_formats_are_honoured(model):
    lut_count = estimate_lut_upper_bound(photrig.quantize(model, X, y), Target())
    for options in ({"max_luts": lut_count // 2}, {"max_auc_loss": 0.02}, {"bits": 4}):
        design = photrig.quantize(model, X, y, **options)
        assert estimate_lut_upper_bound(design, Target()) <= options.get("max_luts", lut_count - 1)
        assert auc(y, design.decision_function(X)) > 0.75
    formats = {"input_format": {"x1": "s9:pi/200"}, "score_format": "s8:2^-3"}
    design = photrig.quantize(model, X, y, mistag=0.05, **formats)
    assert design.inputs[1].step == pytest.approx(np.pi / 200)
    assert design.score_formats == (photrig.Format.parse("s8:2^-3"),)
    accepted = design.accept(X)
    assert accepted[y == 0].mean() <= 0.05
    assert accepted[y == 1].mean() > efficiency_at(y, model.predict_proba(X)[:, 1], 0.05) - 0.03


def test_network_is_retrained_and_trees_are_refused(model):
    if isinstance(model, HistGradientBoostingClassifier):
        with pytest.raises(InputError, match="too many leaves for `reloadable`"):
            photrig.quantize(model, X, y, reloadable=True)
        return
    design = photrig.quantize(model, X, y, reloadable=True)
    swapped = photrig.retrain(design, X, 1 - y)
    assert swapped.layers[:-1] == design.layers[:-1]
    assert auc(1 - y, swapped.decision_function(X)) > auc(y, design.decision_function(X)) - 0.005


def test_compact_form_imitates_the_model_rather_than_the_labels(caplog):
    tracer = NetworkTracer([[FEATURE_COUNT]])
    weights = np.eye(FEATURE_COUNT)[:, [4]] * np.sign(np.corrcoef(X[:, 4], y)[0, 1])
    model = ImportedModel.from_traced("Cut", tracer.build_network(tracer.inputs[0] @ weights))
    with caplog.at_level(logging.INFO):
        design = photrig.quantize(model, X, y, form="compact")
    assert np.corrcoef(design.decision_function(X), X @ weights[:, 0])[0, 1] > 0.95
    assert "Distilling the Cut changes the AUC from" in caplog.text


def test_bound_model_can_be_sent_to_a_worker(model):
    bound = bind_model_to_arrays(model, X, y)
    assert np.array_equal(
        pickle.loads(pickle.dumps(bound)).compute_scores(X), bound.compute_scores(X)
    )


@pytest.mark.skipif(not shutil.which("verilator"), reason="Verilator is not installed")
def test_firmware_matches_the_emulator():
    features = np.where(np.arange(len(y))[:, None] % (3 + 5 * y[:, None]) == 0, np.nan, X)[:, :2]
    trees = HistGradientBoostingClassifier(max_iter=3, max_leaf_nodes=12).fit(features, y)
    sources = [
        (trees, np.nan_to_num(features, nan=-999)),
        (build_quantized_model(Rounding.TO_ZERO, True), X),
    ]
    for (source, events), backend in zip(sources, ["hls", "rtl"], strict=True):
        results = verify(photrig.quantize(source, events, y), events, backends=[backend])
        assert results[backend].mismatches == 0
