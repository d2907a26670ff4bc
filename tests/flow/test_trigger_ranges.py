"""From training to design on power laws, zero padding, integers, flags and angles."""

import numpy as np
import pytest
from trigger_data import (
    FEATURE_KINDS,
    generate_calibration,
    generate_objects,
    generate_slots,
    generate_task,
)

from photrig import QELM, SVM, InputError, QELMRegressor, quantize, retrain
from photrig.backends.qkeras.limits import qkeras_obstacle
from photrig.metrics.roc import auc
from photrig.tables import ensemble, importance_sampling, substrate_search

FORMS = ("substrate", "compact")


@pytest.fixture(autouse=True, scope="module")
def shortened_search():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importance_sampling, "POOL_EVENT_COUNT", 4000)
        patch.setattr(importance_sampling, "DISTILLATION_EVENT_COUNT", 2500)
        patch.setattr(ensemble, "NETWORK_STEP_COUNT", 200)
        patch.setattr(substrate_search, "PRUNING_STEP_COUNT", 3)
        yield


def compute_rms(errors):
    return np.sqrt(np.mean(errors**2))


def compute_hard_signal_efficiency(design):
    X, y = generate_objects(40_000, seed=1)
    return design.accept(X[(y == 1) & (X[:, 0] > 400)]).mean()


@pytest.mark.parametrize("mistag", [0.01, 0.002])
def test_the_default_design_accepts_the_hardest_signal_through_qkeras(mistag):
    X, y = generate_objects(30_000)
    design = quantize(QELM().fit(X, y), X, y, mistag=mistag)
    assert compute_hard_signal_efficiency(design) >= 0.98
    assert (design.readout, qkeras_obstacle(design)) == ("ridge", None)


@pytest.mark.parametrize(
    ("model", "form"),
    [
        (QELM(readout="logistic"), "substrate"),
        (QELM("histogram"), "substrate"),
        (SVM(max_events=500), "substrate"),
        (QELM(), "compact"),
    ],
    ids=["logistic", "histogram", "svm", "compact"],
)
def test_other_designs_accept_the_hardest_signal(model, form):
    X, y = generate_objects(16_000)
    design = quantize(model.fit(X, y), X, y, form=form, mistag=0.01)
    assert compute_hard_signal_efficiency(design) >= 0.95


@pytest.mark.parametrize("readout", ["ridge", "logistic"])
def test_retraining_keeps_the_hardest_signal(readout):
    X, y = generate_objects(16_000)
    design = quantize(QELM(readout=readout).fit(X, y), X, y, mistag=0.01, reloadable=True)
    assert compute_hard_signal_efficiency(retrain(design, *generate_objects(16_000, 2))) >= 0.95


@pytest.mark.parametrize("form", FORMS)
def test_a_calibration_is_as_good_as_a_straight_line(form):
    (X, y), (X_test, y_test) = generate_calibration(30_000), generate_calibration(30_000, 1)
    design = quantize(QELMRegressor().fit(X, y), X, y, form=form)
    line_error = compute_rms(X_test[:, 0] / 0.9 - y_test)
    assert compute_rms(design.decision_function(X_test) - y_test) < 1.1 * line_error
    expected = np.array([30, 500, 4000])
    actual = design.decision_function(np.column_stack([0.9 * expected, np.zeros(3)]))
    assert actual == pytest.approx(expected, rel=0.04)
    assert form == "compact" or qkeras_obstacle(design) is None


@pytest.mark.parametrize("form", FORMS)
def test_a_retrained_calibration_follows_the_new_response_in_the_tail(form):
    X, y = generate_calibration(20_000)
    design = quantize(QELMRegressor().fit(X, y), X, y, form=form, reloadable=True)
    actual = retrain(design, X, 1.2 * y).decision_function([[27, 0], [450, 0], [3600, 0]])
    assert actual == pytest.approx([36, 600, 4800], rel=0.05)


@pytest.mark.parametrize("form", FORMS)
def test_a_regression_extrapolates_to_both_ends_of_a_required_port(form):
    X = np.random.default_rng(0).normal(0, 20, (4000, 2))
    y = 3 * X[:, 0] - X[:, 1]
    design = quantize(QELMRegressor().fit(X, y), X, y, form=form, input_format={"x0": "s14:0.25"})
    assert design.decision_function([[-2048, 0], [2047, 0]]) == pytest.approx([-6144, 6141], 0.02)


def test_a_compact_regression_gives_up_its_trend_only_to_meet_max_luts(caplog):
    X, y = generate_calibration(4000)
    design = quantize(QELMRegressor().fit(X, y), X, y, form="compact", max_luts=20)
    assert "linear" not in design.formats
    assert "flat beyond its training events" in caplog.text


def test_the_two_tails_of_a_regression_have_their_own_slopes():
    X = np.random.default_rng(0).standard_t(2, (10_000, 1))
    y = np.where(X[:, 0] > 0, 2 * X[:, 0], -X[:, 0])
    design = quantize(QELMRegressor().fit(X, y), X, y)
    assert design.decision_function([[-40], [40]]) == pytest.approx([40, 80], rel=0.03)


def test_a_corrupt_value_does_not_widen_the_port_of_a_regression():
    X, y = generate_calibration(5000)
    model = QELMRegressor().fit(X, y)
    expected = quantize(model, X, y, bits=10).inputs
    X[7, 0] = 1e30
    assert quantize(model, X, y, bits=10).inputs == expected


@pytest.mark.parametrize("form", FORMS)
def test_rare_non_zero_values_are_data(form):
    rng = np.random.default_rng(0)
    pt = (20 + rng.exponential(20, 30_000)) * (rng.random(30_000) < 0.01)
    design = quantize(QELMRegressor().fit(pt[:, None], pt), pt[:, None], pt, form=form)
    assert design.decision_function([[0], [20], [100]]) == pytest.approx([0, 20, 100], 0.02, 0.2)


def test_the_error_tends_to_zero_with_slots_that_few_events_fill():
    X, y = generate_slots(16_000, slot_count=8, min_occupancy=0.0005)
    model, X_test = QELMRegressor().fit(X[:12_000], y[:12_000]), X[12_000:]
    designs = [quantize(model, X[:12_000], y[:12_000], bits=bits) for bits in (None, 8, 12, 16)]
    errors = [compute_rms(d.decision_function(X_test) - model.predict(X_test)) for d in designs]
    assert np.all(np.array(errors) < np.multiply([0.08, 0.15, 0.02, 0.002], y.std()))


@pytest.mark.parametrize("form", FORMS)
def test_ports_with_any_step_give_the_same_scores(form):
    X, y, _ = generate_task(("periodic", "integer"), "regression", 3000, seed=0)
    model = QELMRegressor().fit(X, y)
    design = quantize(model, X, y, form=form, input_format={"x0": "s11:pi/720"})
    assert design.inputs[0].step == pytest.approx(np.pi / 720)
    assert compute_rms(design.decision_function(X) - y) < 1.03 * compute_rms(model.predict(X) - y)


def test_the_error_names_the_feature_that_no_width_can_represent():
    X = np.random.default_rng(0).normal(size=(2000, 2))
    X[:, 1] = 1e15 + 100 * X[:, 1]
    with pytest.raises(InputError, match='feature "x1" varies too little'):
        quantize(QELMRegressor().fit(X, X[:, 0]), X, X[:, 0])


def compute_quality(task, y, scores):
    """Return the AUC, or 1 minus the RMS error over the target's standard deviation."""
    return 1 - compute_rms(scores - y) / y.std() if task == "regression" else auc(y, scores)


def fit_random_task(task, seed):
    """Return a model of three kinds of feature, and the training and test events."""
    kinds = [FEATURE_KINDS[(seed + offset) % len(FEATURE_KINDS)] for offset in (0, 2, 3)]
    X, y, total = generate_task(kinds, task, 8000, seed)
    model = (QELMRegressor if task == "regression" else QELM)(random_state=seed)
    return model.fit(X[:4000], y[:4000]), (X[:4000], y[:4000]), (X[4000:], y[4000:], total[4000:])


@pytest.mark.parametrize("seed", range(len(FEATURE_KINDS)))
@pytest.mark.parametrize("task", ["binary", "multi-class", "regression"])
def test_more_bits_never_lose_more_than_noise(task, seed):
    model, training, (X, *_) = fit_random_task(task, seed)
    # A test event beyond a port saturates at every width.
    port_limits = [
        (port.format.low * port.step, port.format.high * port.step)
        for port in quantize(model, *training, bits=20).inputs
    ]
    float_scores = model.compute_scores(X.clip(*np.transpose(port_limits))).squeeze()
    errors = [
        compute_rms(quantize(model, *training, bits=bits).decision_function(X) - float_scores)
        for bits in (8, 12, 16, 20)
    ]
    assert np.all(np.diff(errors) < 1e-4 * float_scores.std())
    assert errors[-1] < 0.005 * float_scores.std()


@pytest.mark.parametrize("seed", range(len(FEATURE_KINDS)))
@pytest.mark.parametrize("task", ["binary", "multi-class", "regression"])
@pytest.mark.parametrize("form", FORMS)
def test_the_default_design_is_accurate_for_every_kind_of_feature(form, task, seed):
    model, training, (X, y, total) = fit_random_task(task, seed)
    design = quantize(model, *training, form=form)
    quality = compute_quality(task, y, design.decision_function(X))
    float_quality = compute_quality(task, y, model.compute_scores(X).squeeze())
    assert quality > float_quality - (0.004 if form == "substrate" else 0.03)
    if task != "multi-class":
        assert quality > compute_quality(task, y, total) - (0.12 if task == "regression" else 0.025)
    assert form == "compact" or qkeras_obstacle(design) is None
