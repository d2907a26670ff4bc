import json
import logging
from contextlib import suppress

import numpy as np
import pytest
from cli_runner import run_cli
from event_files import generate_toy_columns, write_events
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from photrig.errors import InputError
from photrig.kernels.classical import RBF, Polynomial
from photrig.kernels.gram import compute_gram_matrix
from photrig.learn.persistence import load_model
from photrig.learn.ramps import compute_ramp_scores
from photrig.learn.svm import smo
from photrig.learn.svm.classical import SVM
from photrig.learn.svm.quantum import QSVM
from photrig.learn.weights import compute_balanced_weights
from photrig.metrics.roc import auc


def generate_events(event_count=300, seed=0):
    """Return a wide signal around a narrow background. They are not linearly separable."""
    rng = np.random.default_rng(seed)
    y = (rng.random(event_count) < 0.4).astype(int)
    return rng.normal(size=(event_count, 4)) * (1 + 1.2 * y[:, None]) * [1, 10, 1e3, 1e-3], y


X, y = generate_events()
X_TEST, Y_TEST = generate_events(1000, seed=1)

_WEIGHT_EQUIVALENCE_REASON = (
    "an event's weight scales its C, and repeating it also changes the folds"
)


@parametrize_with_checks(
    [QSVM(), SVM("rbf", gamma=0.5)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": _WEIGHT_EQUIVALENCE_REASON
    },
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_classical_kernels_equal_scikit_learn():
    A, B = np.random.default_rng(0).normal(size=(2, 5, 3))
    np.testing.assert_allclose(compute_gram_matrix(RBF(0.3), A, B), rbf_kernel(A, B, 0.3))
    expected = polynomial_kernel(A, B, 3, 0.3, 1)
    np.testing.assert_allclose(compute_gram_matrix(Polynomial(0.3, 3, 1), A, B), expected)


@pytest.mark.parametrize("tuning_events", [100, 2000], ids=["working sets", "Gram matrix"])
def test_scores_agree_with_svc_on_the_precomputed_kernel(tuning_events):
    X, y = generate_events(1500)
    weights = np.random.default_rng(0).uniform(-2, 2, len(y))
    model = QSVM(C=3, tuning_events=tuning_events).fit(X, y, weights)
    angles = model.angles(X)
    svc = SVC(kernel="precomputed", C=3, tol=1e-8)
    svc.fit(model.kernel_(angles), y, compute_balanced_weights(y, weights))
    expected = svc.decision_function(model.kernel_(model.angles(X_TEST), angles))
    expected += compute_ramp_scores(model.ramps_, X_TEST)[:, 0]
    np.testing.assert_allclose(model.decision_function(X_TEST), expected, atol=5e-3)


def test_row_cache_eviction_does_not_change_the_solution():
    X, y = generate_events(2000)
    z, signs = X / X.std(axis=0), 2.0 * y - 1
    duals = [smo.DualSolution.from_labels(signs, np.ones(len(y))) for _ in range(2)]
    smo.solve_with_working_sets(duals[0], RBF(1.0), z)
    smo.solve_with_working_sets(duals[1], RBF(1.0), z, cache_bytes=0)
    assert np.count_nonzero(duals[1].coefficients) > 600
    for dual in duals:
        assert dual.compute_optimality_gap() < smo.TOLERANCE
        residuals = signs - rbf_kernel(z, gamma=1) @ dual.coefficients
        np.testing.assert_allclose(dual.residuals, residuals, atol=1e-5)


def test_non_convergence_is_logged(monkeypatch, caplog):
    monkeypatch.setattr(smo, "_STEPS_PER_EVENT", 1)
    SVM("linear", C=1e6).fit(X, y)
    assert "did not converge" in caplog.text


def test_cross_validation_finds_a_curved_boundary():
    tuned, linear = SVM().fit(X, y), SVM("linear").fit(X, y)
    assert auc(Y_TEST, tuned.decision_function(X_TEST)) > 0.89
    assert auc(Y_TEST, linear.decision_function(X_TEST)) < 0.6


@pytest.mark.parametrize("model", [QSVM(), SVM("rbf")], ids=repr)
def test_duplicate_events_share_a_fold(model):
    model.fit(np.tile(X[:150], (4, 1)), np.tile(y[:150], 4))
    assert model.C_ <= 4
    assert log_loss(Y_TEST, model.predict_proba(X_TEST)) < 0.5


def test_equal_rows_of_discrete_features_are_not_duplicates():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(400, 2))
    y = (X[:, 0] != X[:, 1]) ^ (rng.random(400) < 0.1)
    assert SVM("rbf").fit(X, y).predict_proba([[0, 1]])[0, 1] == pytest.approx(0.9, abs=0.06)


@pytest.mark.parametrize("seed", range(4))
def test_bias_is_correct_when_every_event_is_a_support_vector(seed):
    X, y = generate_events(seed=seed)
    assert SVM("rbf", C=1e-3).fit(X, y).score(X_TEST, Y_TEST) > 0.7


def test_probabilities_are_calibrated():
    signal = QSVM().fit(*generate_events(1000, seed=2)).predict_proba(X_TEST)[:, 1]
    weights = compute_balanced_weights(Y_TEST)
    for mask in signal < 0.5, signal > 0.5:
        observed, predicted = (np.average(v[mask], weights=weights[mask]) for v in (Y_TEST, signal))
        assert observed == pytest.approx(predicted, abs=0.06)


@pytest.mark.parametrize(("model", "degree"), [(SVM("linear"), 1), (SVM(degree=2), 2)])
def test_low_degrees_are_exactly_polynomial_in_the_standardised_features(model, degree):
    scores = model.fit(X, y).decision_function(X_TEST)
    terms = PolynomialFeatures(degree).fit_transform(model.standardiser_.transform(X_TEST))
    np.testing.assert_allclose(terms @ np.linalg.lstsq(terms, scores)[0], scores, atol=1e-9)


def test_class_weights_are_balanced():
    model = QSVM().fit(X, y, np.where(y, 1, 300))
    np.testing.assert_allclose(model.predict_proba(X), QSVM().fit(X, y).predict_proba(X), atol=0.01)


def test_subsampling_is_reported_and_keeps_a_rare_class(caplog):
    X, y = generate_events(3000)
    is_kept = (y == 0) | (y.cumsum() <= 20)
    with caplog.at_level(logging.INFO, "photrig"):
        model = QSVM(C=1e-3, max_events=100).fit(X[is_kept], y[is_kept])
    assert f"trained on 100 of the {is_kept.sum():,} events" in caplog.text
    assert model.n_events_ == 100
    assert (model.dual_coef_ > 0).sum() == 20


def test_angles_span_the_unit_range_and_outliers_are_clipped():
    model = QSVM(3).fit(X, y)
    angles = model.angles(X)
    np.testing.assert_allclose([angles.min(axis=0), angles.max(axis=0)], [[-1] * 3, [1] * 3])
    outliers = 1e30 * np.sign(X_TEST[:20])
    assert np.abs(model.angles(outliers)).max() > 1.2
    assert np.isfinite(model.decision_function(outliers)).all()
    assert (model.decision_function(outliers) == model.decision_function(outliers / 1e20)).all()


def test_constant_and_repeated_features():
    def append_redundant_columns(X):
        return np.column_stack([X, np.full(len(X), 7.0), X[:, 0]])

    default_model, six_qubit_model = (
        QSVM(qubits, C=1).fit(append_redundant_columns(X), y) for qubits in (None, 6)
    )
    assert default_model.angles(append_redundant_columns(X)).shape[1] == 4
    assert not six_qubit_model.angles(append_redundant_columns(X_TEST))[:, 4:].any()
    assert auc(Y_TEST, six_qubit_model.decision_function(append_redundant_columns(X_TEST))) > 0.85
    for model in QSVM(), SVM():
        assert np.ptp(model.fit(np.ones((20, 2)), y[:20]).decision_function(X[:, :2])) < 1e-9


def test_noisy_hardware_limits_the_event_count_and_separates_classes():
    model = QSVM(shots=8192, gate_error=0.01, readout_error=0.03, tuning_events=100).fit(X, y)
    scores = model.decision_function(X_TEST[:300])
    assert model.n_events_ == 100
    assert auc(Y_TEST[:300], scores) > 0.8
    assert np.mean((scores > 0) == Y_TEST[:300]) > 0.7


@pytest.mark.parametrize(
    ("model", "labels", "message"),
    [
        (QSVM(5), y, "`qubits` must be at most the 4 feature.*not 5"),
        (QSVM(0), y, "`qubits` cannot be 0"),
        (QSVM(shots=0), y, "shots`? must be"),
        (QSVM(), 0 * y, "one class"),
        (QSVM(), np.arange(len(y)) % 3, "not 3 classes"),
        (SVM("cubic"), y, "`kernel` cannot be 'cubic'"),
        (SVM("rbf", degree=2), y, "the rbf kernel has no degree"),
        (SVM(C=np.nan), y, "`C` cannot be nan"),
    ],
)
def test_invalid_input_is_rejected(model, labels, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, labels)


@pytest.mark.parametrize("model", [QSVM(), QSVM(3, shots=100), SVM("rbf"), SVM(degree=3)], ids=repr)
def test_saving_and_loading(model, tmp_path):
    model.fit(X, np.array(["b", "s"])[y]).save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert (loaded.predict_proba(X_TEST) == model.predict_proba(X_TEST)).all()
    assert set(loaded.predict(X_TEST)) == {"b", "s"}


@pytest.fixture(scope="module", params=[QSVM(2, C=1), SVM(degree=2, C=1)], ids=repr)
def model_file(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("svm") / "model.json"
    request.param.fit(X[:12], y[:12]).save(path)
    return path


@given(st.data())
def test_corrupt_file_is_rejected_or_gives_finite_scores(model_file, data):
    document = json.loads(model_file.read_text())
    node, key = document["content"], data.draw(st.sampled_from(["fitted", "parameters"]))
    while isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5)):
        node = node[key]
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
    node[key] = data.draw(st.sampled_from([None, -1, 0, 1e308, 10**30, "x", [], [[]], {}]))
    corrupt_path = model_file.with_name("corrupt.json")
    corrupt_path.write_text(json.dumps(document))
    with suppress(InputError):
        assert np.isfinite(load_model(corrupt_path).predict_proba(X[:3])).all()


@pytest.mark.parametrize("options", [("qsvm", "--qubits", 2), ("svm", "--kernel", "rbf")])
def test_fit_command(options, tmp_path):
    events_path, output_path = (
        write_events(tmp_path / "events.csv", generate_toy_columns()),
        tmp_path / "model.json",
    )
    arguments = "--label", "label", "--max-events", 200, "--out", output_path
    assert run_cli("fit", events_path, "--model", *options, *arguments).exit_code == 0
    assert load_model(output_path).n_events_ == 200
