import re

import numpy as np
import pandas as pd
import pytest

from photrig import (
    QELM,
    QSVM,
    SVM,
    Format,
    InputError,
    QELMRegressor,
    Target,
    Widths,
    load_jets,
    quantize,
)
from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.budget.estimate import estimate_latency_and_resources, estimate_lut_upper_bound
from photrig.flow.lowering import lower_model
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.metrics.roc import auc, efficiency_at


def generate_events(event_count=3000, feature_count=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(event_count, feature_count))
    return X, (X[:, 0] ** 2 + X[:, -1] + rng.normal(size=event_count) > 1).astype(int)


def compute_residual(design, model, X):
    """Return the RMS error of the design's scores over the float scores' standard deviation."""
    expected = model.compute_scores(X)
    actual = design.decision_function(X).reshape(expected.shape)
    return np.sqrt(np.mean((actual - expected) ** 2)) / expected.std()


def estimate_luts(design):
    return estimate_latency_and_resources(design, Target())[1].lut


@pytest.fixture(scope="module")
def fitted():
    X, y = generate_events()
    return QELM().fit(X, y), X, y


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"measurement": "pnr", "readout": "logistic"},
        {"measurement": "histogram"},
        {"modes": 7, "depth": 2, "squeezing": 0.4, "phase": 0, "displacement": 2},
    ],
    ids=str,
)
def test_design_matches_model_on_test_events(parameters):
    X, y = generate_events()
    model = QELM(**parameters).fit(X, y)
    design, (X_test, _) = quantize(model, X, y), generate_events(seed=1)
    assert compute_residual(design, model, X_test) < 0.04
    assert np.mean(design.accept(X_test) == model.predict(X_test)) > 0.98


def test_jet_design_preserves_auc_and_is_supported_by_qkeras():
    X, y = load_jets()
    model = QELM().fit(X[::2], y[::2])
    design = quantize(model, X[::2], y[::2])
    X, y = X[1::2], y[1::2]
    assert abs(auc(y, model.decision_function(X)) - auc(y, design.emulate(X))) < 0.001
    assert qkeras_obstacle(design) is None


def test_pruning_reduces_resources_and_residual():
    X, y = (column[:8000] for column in load_jets())
    model = QELM().fit(X, y)
    pruned, unpruned = quantize(model, X, y), quantize(model, X, y, bits=8)
    X = load_jets()[0][8000:]
    assert compute_residual(pruned, model, X) < 0.035 < compute_residual(unpruned, model, X)
    pruned, unpruned = (
        estimate_latency_and_resources(design, Target())[1] for design in (pruned, unpruned)
    )
    assert pruned.lut < 0.7 * unpruned.lut
    assert pruned.dsp < 0.6 * unpruned.dsp


def test_linear_target_gives_no_product_layer():
    X, _ = generate_events()
    design = quantize(QELMRegressor().fit(X, X[:, 0]), X, X[:, 0])
    assert "products" not in design.formats


def test_feature_scales_may_differ_widely_and_outliers_saturate():
    X, y = generate_events()
    X = X * [1e-6, 1, 1e3, 1e6] + [0, 50, -1e3, 0]
    model = QELM().fit(X, y)
    design = quantize(model, X, y)
    assert compute_residual(design, model, X) < 0.04
    outlier_codes, extreme_codes = (
        design.emulate(X[:50] + np.array([0, 0, 0, shift])) for shift in (1e7, 1e30)
    )
    assert np.array_equal(outlier_codes, extreme_codes)


@pytest.mark.parametrize("columns", [[0], [0, 0, 3], [0, 3, 4], [0, 3, 5]], ids=str)
def test_single_duplicate_constant_and_integer_features(columns):
    X, y = generate_events()
    X = np.column_stack([X, np.full(len(X), 7.5), np.arange(len(X)) % 3])[:, columns]
    model = QELM().fit(X, y)
    assert compute_residual(quantize(model, X, y), model, X) < 0.04


@pytest.mark.parametrize("measurement", ["homodyne", "histogram"])
def test_binary_feature_is_centred_between_its_codes(measurement):
    X, y = generate_events()
    X[:, -1] = X[:, -1] > 0
    model = QELM(measurement=measurement).fit(X, y)
    assert compute_residual(quantize(model, X, y), model, X) < 0.04


def test_design_and_model_fill_missing_values_identically():
    X, y = generate_events()
    X[::5, 0] = -999
    model = QELM().fit(X, y)
    assert compute_residual(quantize(model, X, y), model, X[::5]) < 0.06


def test_design_from_few_events_generalises(fitted):
    model, X, y = fitted
    assert compute_residual(quantize(model, X[:20], y[:20]), model, X) < 0.1


def test_accept_output_selects_the_thresholded_class():
    X, _ = generate_events()
    y = np.array(["a", "b", "c"])[np.digitize(X[:, 0], [-0.5, 0.5])]
    model = QELM().fit(X, y)
    design = quantize(model, X, y, accept_output="a")
    assert design.outputs == ("a", "b", "c")
    assert compute_residual(design, model, X) < 0.04
    assert np.mean(design.accept(X) == (y == "a")) > 0.9


def test_regression_design_matches_model():
    X, _ = generate_events()
    y = 500 + 30 * X[:, 0] ** 2 + X[:, 1]
    model = QELMRegressor().fit(X, y)
    assert compute_residual(quantize(model, X, y), model, X) < 0.04


def test_explicit_widths_are_used_and_more_bits_reduce_the_residual(fitted):
    model, X, _ = fitted
    coarse, fine = quantize(*fitted, bits=Widths(5, 6, 7, 8, 9)), quantize(*fitted, bits=16)
    bits = [coarse.formats[name][0].bits for name in ("clipped", "quadratures", "moments")]
    assert bits == [5, 7, 8 + 1]
    assert compute_residual(fine, model, X) < 0.001 < compute_residual(coarse, model, X)
    assert qkeras_obstacle(fine)


def test_mistag_preserves_efficiency_at_the_working_point(fitted):
    model, X, y = fitted
    design = quantize(*fitted, mistag=0.01, max_auc_loss=0.1)
    assert design.accept(X)[y == 0].mean() <= 0.01
    X, y = generate_events(400_000, seed=1)
    float_efficiency, targeted, untargeted = (
        efficiency_at(y, scorer.decision_function(X), 0.01)
        for scorer in (model, design, quantize(*fitted, max_auc_loss=0.1))
    )
    assert targeted > 0.99 * float_efficiency > untargeted


def test_required_formats_are_used_for_ports_and_scores():
    X, y = generate_events()
    frame = pd.DataFrame(X * 20 + 200, columns=["pt", "b", "c", "d"])
    model = QELM().fit(frame, y)
    design = quantize(model, frame, y, input_format={"pt": "u12:0.25"}, score_format="s12:2^-8")
    assert design.inputs[0].format == Format(0, 4095, -2)
    assert design.score_formats == (Format(-2048, 2047, -8),)
    assert compute_residual(design, model, frame) < 0.04


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"input_format": {"x0": "u8:2^-4"}}, 'for "x0" saturates in 4'),
        ({"input_format": {"x0": "s8:64"}}, 'step given for "x0" is coarse'),
        ({"score_format": "s8:2^-12"}, "for the score saturates in 9"),
    ],
    ids=str,
)
def test_lossy_required_format_is_named_in_a_warning(fitted, options, message, caplog):
    quantize(*fitted, **options)
    assert message in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bits": 1}, "from 2 to 24 bits"),
        ({"form": "compakt"}, 'closest is "compact"'),
        ({"max_auc_loss": -1}, "above 0"),
        ({"bits": 3, "max_auc_loss": 1e-4}, "this design loses"),
        ({"mistag": 1e-5}, "needs at least 100,000 background events"),
        ({"input_format": {"pt": "u8"}}, 'no feature "pt"'),
        ({"input_format": {f"x{k}": "u8:1024" for k in range(4)}}, "same score"),
    ],
    ids=str,
)
def test_invalid_or_infeasible_goals_are_rejected(fitted, options, message):
    with pytest.raises(InputError, match=message):
        quantize(*fitted, **options)


def test_invalid_model_or_events_are_rejected(fitted):
    model, X, y = fitted
    for arguments, message in [
        ((QELM(), X, y), "a fitted photrig model"),
        ((model, X, y[1:]), "one value for each"),
        ((model, X, y + 1), "label 2 is not one of"),
        ((model, X, y * 0), "no event is of class 1"),
        ((model, X * 0, y), "same score"),
    ]:
        with pytest.raises(InputError, match=message):
            quantize(*arguments)


@pytest.mark.parametrize("model", [SVM("linear"), SVM("poly", degree=2)], ids=str)
def test_linear_and_quadratic_svms_are_lowered_exactly(model):
    X, y = generate_events(600)
    design = quantize(model.fit(X, y), X, y, bits=18)
    assert compute_residual(design, model, generate_events(seed=1)[0]) < 1e-3
    assert ("products" in design.formats) == (model.kernel == "poly")


@pytest.mark.parametrize("model", [SVM("rbf"), QSVM()], ids=str)
def test_other_svms_are_approximated_and_the_loss_is_logged(model, caplog):
    X, _ = generate_events(600)
    y = np.sin(3 * X[:, 0]) + X[:, 1] > 0
    design = quantize(model.fit(X, y), X, y)
    loss = auc(y, model.decision_function(X)) - auc(y, design.emulate(X))
    assert float(re.search(r"loses (\S+) AUC", caplog.text)[1]) == pytest.approx(loss, abs=0.02)


def test_max_luts_narrows_the_design_or_reports_the_minimum(fitted):
    limit = estimate_luts(quantize(*fitted)) * 2 // 3
    assert estimate_luts(quantize(*fitted, max_luts=limit)) <= limit
    with pytest.raises(InputError, match="smallest needs") as error:
        quantize(*fitted, max_luts=1)
    smallest = int(str(error.value).split("`max_luts`=")[-1])
    assert estimate_luts(quantize(*fitted, max_luts=smallest)) <= smallest


@pytest.mark.parametrize("form", ["substrate", "compact"])
def test_reported_minimum_size_also_meets_max_auc_loss(fitted, form):
    options = {"form": form, "max_auc_loss": 0.01, "mistag": 0.1, "score_format": "s10:2^-6"}
    with pytest.raises(InputError, match="smallest needs") as error:
        quantize(*fitted, max_luts=1, **options)
    smallest = int(str(error.value).split("`max_luts`=")[-1])
    assert (
        estimate_lut_upper_bound(quantize(*fitted, max_luts=smallest, **options), Target())
        == smallest
    )


def test_tight_mistag_does_not_double_the_size():
    X, y = (column[:18_000] for column in load_jets())
    model = QELM(random_state=0).fit(X, y)
    default_luts, tight_luts = (
        estimate_luts(quantize(model, X, y, mistag=mistag)) for mistag in (None, 1e-3)
    )
    assert tight_luts < 2 * default_luts


def test_quantize_accepts_the_path_of_a_saved_model(fitted, tmp_path):
    model, X, y = fitted
    model.save(tmp_path / "model.json")
    assert quantize(tmp_path / "model.json", X, y, bits=8) == quantize(model, X, y, bits=8)


def test_feature_in_another_unit_is_refused(fitted):
    model, X, y = fitted
    with pytest.raises(InputError, match=r'^"x1" is .* another unit'):
        quantize(model, X * [1, 1000, 1, 1], y, bits=8)
    quantize(model, X * [1, 1000, 1, 1], y, bits=8, skip_range_check=["x1"])


def test_substrate_result_implements_the_trained_model(fitted):
    model, X, y = fitted
    result = lower_model(model, CalibrationSet.from_model(model, X, y), Goal(bits=8))
    assert result.float_model is model
    assert (result.float_model_name, result.size_curve) == ("QELM", ())


def test_compact_result_implements_its_own_float_model(fitted):
    model, X, y = fitted
    result = lower_model(model, CalibrationSet.from_model(model, X, y), Goal(form="compact"))
    assert result.float_model_name == "Compact QELM"
    assert compute_residual(result.design, result.float_model, X) < 0.2
    assert any(point.float_model is result.float_model for point in result.size_curve)
    assert all(point.lut_count == estimate_luts(point.design) for point in result.size_curve)
