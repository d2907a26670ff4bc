import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from photrig.errors import InputError
from photrig.learn import logistic, ridge
from photrig.learn.chunks import TrainingChunk
from photrig.learn.parameters import parse_parameters
from photrig.learn.qelm.estimators import QELM, QELMRegressor
from photrig.learn.qelm.settings import QELMSettings
from photrig.learn.weights import compute_balanced_weights
from photrig.metrics.roc import auc

HIGGS_10 = [
    *("DER_mass_MMC", "DER_mass_transverse_met_lep", "DER_mass_vis", "DER_pt_h"),
    *("DER_deltar_tau_lep", "DER_pt_tot", "DER_sum_pt", "DER_pt_ratio_lep_tau"),
    *("DER_met_phi_centrality", "PRI_tau_pt"),
]
parametrize_measurement = pytest.mark.parametrize("measurement", ["homodyne", "pnr", "histogram"])
parametrize_readout = pytest.mark.parametrize("readout", ["ridge", "logistic"])


def generate_events(event_count=1500, feature_count=4, class_count=2):
    """Return features with scales over 10^6, non-linearly separable classes and signed weights."""
    rng = np.random.default_rng(0)
    z = rng.normal(size=(event_count, feature_count))
    latent = z[:, 0] ** 2 + z[:, -1] + 0.5 * rng.normal(size=event_count)
    y = np.searchsorted(np.quantile(latent, np.linspace(0.3, 1, class_count + 1)[1:-1]), latent)
    return (z + 3) * np.geomspace(1e-3, 1e3, feature_count), y, rng.uniform(-0.2, 2, event_count)


def compute_readout_features(model, X, weights):
    """Return the inputs and the measured features, standardised."""
    features = np.hstack([model.standardiser_.transform(X), model.transform(X)])
    return StandardScaler().fit_transform(features, sample_weight=weights)


@parametrize_with_checks([QELM(), QELM("pnr", "logistic"), QELMRegressor("histogram")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_pipeline_and_grid_search():
    X, y, _ = generate_events()
    grid = {"qelm__depth": np.arange(2), "qelm__phase": np.array([0.0, 45.0])}
    search = GridSearchCV(make_pipeline(StandardScaler(), QELM()), grid, scoring="roc_auc", cv=2)
    assert search.fit(X, y).best_score_ > 0.93
    assert make_pipeline(QELM(), Ridge()).fit(X, y).score(X, y) > 0.4


def test_settings_defaults_equal_estimator_defaults():
    assert parse_parameters(QELM().get_params(), QELMSettings) == QELMSettings()


@parametrize_measurement
@pytest.mark.parametrize("class_count", [2, 3])
def test_ridge_readout_matches_scikit_learn(measurement, class_count):
    X, y, weights = generate_events(class_count=class_count)
    model = QELM(measurement, penalty=0.02).fit(X, y, weights)
    features = compute_readout_features(model, X, compute_balanced_weights(y, weights))
    signs = 2 * np.eye(class_count)[y][:, 1 if class_count == 2 else slice(None)] - 1
    reference = Ridge(0.02 * len(y)).fit(features, signs, compute_balanced_weights(y, weights))
    np.testing.assert_allclose(model.decision_function(X), reference.predict(features), atol=1e-8)


@parametrize_measurement
@pytest.mark.parametrize("pilot_size", [200, 10_000])
def test_logistic_readout_matches_scikit_learn_for_each_class(measurement, pilot_size, monkeypatch):
    monkeypatch.setattr(logistic, "MAX_PILOT_EVENTS", pilot_size)
    X, y, weights = generate_events(class_count=3)
    model = QELM(measurement, "logistic", penalty=0.002).fit(X, y, weights)
    features = compute_readout_features(model, X, compute_balanced_weights(y, weights))
    for label, scores in enumerate(model.decision_function(X).T):
        reference = LogisticRegression(alpha=0.002 * len(y), solver="newton-cholesky", tol=1e-12)
        reference.fit(features, y == label, compute_balanced_weights(y, weights))
        np.testing.assert_allclose(scores, reference.decision_function(features), atol=3e-3)


@pytest.mark.parametrize("penalty", [1e-12, 1e12])
def test_logistic_readout_converges_on_separable_collinear_features(penalty, caplog):
    X = np.tile(np.linspace(-1, 1, 40)[:, None], 3)
    y = X[:, 0] > 0
    assert auc(y, QELM(readout="logistic", penalty=penalty).fit(X, y).decision_function(X)) == 1
    assert "did not converge" not in caplog.text


def test_logistic_readout_warns_if_it_does_not_converge(monkeypatch, caplog):
    monkeypatch.setattr(logistic, "TOLERANCE", 0)
    QELM(readout="logistic", penalty=0.01).fit(*generate_events(200))
    assert "did not converge with `penalty`=0.01" in caplog.text


def test_regression_recovers_a_quadratic_far_from_zero():
    X = np.random.default_rng(0).uniform(-1, 1, (500, 2))
    target = 1e6 + X[:, 0] * X[:, 1] - X[:, 0]
    assert QELMRegressor().fit(X, target).score(X, target) > 0.999


@pytest.mark.parametrize("offset", range(3))
def test_equal_rows_of_a_discrete_feature_occur_in_both_splits(offset):
    level = np.arange(300) % 3
    X, target = level[:, None] + offset, np.array([0, 5, 1])[level]
    assert QELMRegressor().fit(X, target).score(X, target) > 0.99


@parametrize_readout
def test_validation_events_select_the_penalty(readout):
    X, y, _ = generate_events()
    assert QELM(readout=readout).fit(X, y).penalty_ <= 0.03
    is_validation = np.arange(len(y)) % 3 == 0
    inverted_model = QELM(readout=readout).fit(
        X, np.where(is_validation, 1 - y, y), validation=is_validation
    )
    assert inverted_model.penalty_ == ridge.PENALTIES[-1]


@parametrize_readout
@pytest.mark.parametrize("shots", [None, 10])
@pytest.mark.parametrize("size", [7, 400])
def test_chunked_fit_matches_in_memory_fit(readout, shots, size):
    X, y, weights = generate_events(600, class_count=3)
    order = np.argsort(y)  # Most chunks then hold one class.
    events = TrainingChunk(np.asfortranarray(X), 10 * y, weights, np.arange(600) % 4 == 0)[order]
    chunks = [events[np.arange(600)[start : start + size]] for start in range(0, 601 + size, size)]
    in_memory = QELM(readout=readout, shots=shots).fit(
        events.X, events.y, events.weights, events.validation
    )
    streamed = clone(in_memory).fit_chunks(events, lambda function: map(function, chunks))
    np.testing.assert_allclose(
        streamed.decision_function(X), in_memory.decision_function(X), atol=1e-8
    )


def test_chunked_fit_rejects_a_class_missing_from_the_sample():
    X, y, weights = generate_events(class_count=3)
    events = TrainingChunk(X, y, weights, y < 0)
    with pytest.raises(InputError, match="no event of class 2"):
        QELM().fit_chunks(events[np.flatnonzero(y < 2)], lambda function: [function(events)])


@parametrize_measurement
def test_fit_substrates_matches_separate_fits(measurement):
    X, y, weights = generate_events(feature_count=12)
    batch_model = QELM(measurement).fit_substrates(X, y, range(8), weights)[5]
    single_model = QELM(measurement, random_state=5).fit(X, y, weights)
    assert batch_model.substrate_ == single_model.substrate_
    np.testing.assert_allclose(batch_model.coef_, single_model.coef_, atol=1e-8)


@pytest.mark.parametrize(
    "options", [{}, {"measurement": "pnr", "modes": 6}, {"phase": 0}, {"shots": 3, "loss": 0.2}]
)
def test_the_noise_free_score_is_affine_in_the_quadratic_terms(options):
    X, y, _ = generate_events()
    model = QELM(**options).fit(X, y)
    forms, pairs = model.get_nonlinear_terms()
    z = model.standardiser_.transform(X)
    terms = np.column_stack([np.ones(len(z)), z, *((z @ forms)[:, pair].prod(1) for pair in pairs)])
    scores = model.noise_free().decision_function(X)
    np.testing.assert_allclose(terms @ np.linalg.lstsq(terms, scores)[0], scores, atol=1e-9)


def test_histogram_score_is_a_sum_of_response_functions():
    X, y, _ = generate_events(class_count=3)
    model = QELM("histogram", modes=5).fit(X, y)
    (forms, response), z = model.get_nonlinear_terms(), model.standardiser_.transform(X)
    scores = model.intercept_ + z @ model.coef_[:, :4].T + response(z @ forms).sum(axis=1)
    np.testing.assert_allclose(scores, model.decision_function(X), atol=1e-12)


@parametrize_measurement
def test_shot_noise_is_deterministic_per_event_and_decreases_with_shots(measurement):
    X, y, _ = generate_events()
    model = QELM(measurement, shots=4, adc_bits=24).fit(X, y)
    np.testing.assert_allclose(model.transform(X[::-1])[::-1], model.transform(X), atol=1e-4)
    exact = model.noise_free().transform(X)
    assert np.abs(model.transform(X) - exact).mean() > 0.03
    assert np.abs(model.set_params(shots=10**10).transform(X) - exact).mean() < 1e-3


@parametrize_readout
def test_class_weights_are_balanced(readout):
    X, y, _ = generate_events()
    model = QELM(readout=readout).fit(X, y, np.where(y, 1, 300))
    assert model.predict(X)[y == 1].mean() > 0.75


@parametrize_readout
@parametrize_measurement
def test_constant_and_identical_features_and_few_events(measurement, readout):
    X, y, _ = generate_events(feature_count=1)
    X = np.hstack([X, X, np.full_like(X, 0.1)])
    model = QELM(measurement, readout, phase=90).fit(X, y)
    assert auc(y, model.decision_function(X)) > 0.8
    for event_count in (0, 1):
        assert model.decision_function(X[:event_count]).shape == (event_count,)
        assert model.transform(X[:event_count]).shape == (
            event_count,
            len(model.get_feature_names_out()),
        )
    assert list(clone(model).fit([[0.0], [1.0]], ["b", "s"]).predict([[0], [1]])) == ["b", "s"]


def test_data_frames_are_read_by_name():
    X, y, _ = generate_events()
    frame = pd.DataFrame(X, columns=list("abcd"))
    model = pickle.loads(pickle.dumps(QELM().fit(frame, y)))
    assert (model.decision_function(frame[list("dcba")]) == model.decision_function(X)).all()
    with pytest.raises(InputError, match='no column "d"'):
        model.predict(frame[list("abc")])


def test_dictionaries_and_record_arrays_are_read_by_name():
    X, y, _ = generate_events()
    columns, expected = dict(zip("abcd", X.T, strict=True)), QELM().fit(X, y).decision_function(X)
    records = np.rec.fromarrays(X.T[::-1], names=list("dcba"))
    np.testing.assert_allclose(QELM().fit(columns, y).decision_function(records), expected)
    assert list(QELM().fit(records, y).feature_names_in_) == list("dcba")


def test_one_outlier_does_not_reduce_the_auc():
    X, y, _ = generate_events()
    clean_auc = auc(y, QELM().fit(X, y).decision_function(X))
    corrupt = np.vstack([X[:-1], np.full(4, 1e9)])
    assert auc(y, QELM().fit(corrupt, y).decision_function(X)) > clean_auc - 0.005


def test_standardiser_subsample_includes_a_rare_class():
    y = np.arange(200_000) < 3
    X = np.random.default_rng(0).normal(50 * y)[:, None]
    assert QELM().fit(X, y).standardiser_.center[0] == pytest.approx(X[y].mean() / 2, abs=0.02)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (QELM("heterodyne"), "`measurement` cannot be 'heterodyne'.* homodyne"),
        (QELM(modes=513), "`modes` cannot be 513.*512"),
        (QELM(loss=float("nan")), "`loss` cannot be nan"),
        (QELM("histogram", modes=512, bins=64), "32,772 readout features.*32.0 GiB"),
        (QELM(penalty=0), "`penalty` cannot be 0"),
        (QELMRegressor(readout="logistic"), "needs the ridge readout"),
    ],
)
def test_invalid_parameter_is_named_in_the_error(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(*generate_events()[:2])


def test_invalid_training_data_is_rejected():
    X, y, weights = generate_events()
    for arguments, message in [
        ((np.zeros((2, 257)), [0, 1]), "1 to 256 features"),
        ((X, 0 * y), "one class"),
        ((X * 1e200, y), "smaller than"),
        ((X, y, weights * np.inf), "row 0 is inf"),
        ((X, y, weights, y), "mask"),
        ((X, y, "weight"), "a number for each event"),
        ((X, np.array(["b", "s"])[y], y), "every weight of class b is zero"),
        ((X, np.array([None, "s"])[y]), "all numbers or all text"),
        ((X, y[1:]), "1500 events, but `y` has 1499"),
        ((np.ma.masked_greater(X, 5000), y), "masked"),
        ((np.where(X[7, 2] == X, np.nan, X), y), '"x2" is nan in row 7'),
    ]:
        with pytest.raises(InputError, match=message):
            QELM().fit(*arguments)


@pytest.mark.parametrize(("readout", "min_auc"), [("ridge", 0.842), ("logistic", 0.857)])
def test_four_fold_auc_on_higgs_10(shared, readout, min_auc):
    table = pd.read_csv(shared / "data/higgsml.csv").sample(frac=1, random_state=0)
    X, y = table[HIGGS_10], table["Label"]
    models = [QELM(readout=readout, random_state=seed) for seed in range(5)]
    assert np.mean([cross_val_score(m, X, y, cv=4, scoring="roc_auc") for m in models]) >= min_auc
