"""scikit-learn's estimators and pipelines keep their own scores."""

import numpy as np
import pandas as pd
import pytest
from imported_models import assert_keeps_auc, compute_imported_scores, generate_events
from sklearn import ensemble, linear_model, preprocessing
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import photrig
from photrig.errors import InputError
from photrig.frontends.registry import import_model
from photrig.frontends.trees import compute_log_odds

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

MLP_OPTIONS = {"max_iter": 15, "learning_rate_init": 0.01, "random_state": 0}


def to_raw_units(X):
    return X * [1, 30, 0.01, 7, 1000, 0.3] + [0, 200, 0.05, -20, 0, 40]


def fit_model(model, class_count=2):
    X, y = generate_events(class_count=class_count)
    return model.fit(to_raw_units(X), y)


def compute_logits(model, X):
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    probabilities = model.predict_proba(X)
    return np.log(probabilities[:, 1] / probabilities[:, 0])


@pytest.mark.parametrize(
    ("scaler", "estimator", "class_count"),
    [
        (preprocessing.StandardScaler(), linear_model.LogisticRegression(), 3),
        (preprocessing.MaxAbsScaler(), linear_model.RidgeClassifier(), 2),
        (preprocessing.RobustScaler(), MLPClassifier((12, 6), **MLP_OPTIONS), 2),
        (preprocessing.StandardScaler(), MLPClassifier(6, "logistic", **MLP_OPTIONS), 2),
        (preprocessing.MinMaxScaler(), ensemble.GradientBoostingClassifier(n_estimators=8), 3),
        ("passthrough", ensemble.HistGradientBoostingClassifier(max_iter=10), 2),
        (preprocessing.StandardScaler(), photrig.QELM(), 2),
    ],
    ids=lambda value: type(value).__name__,
)
def test_classifier_keeps_its_scores(scaler, estimator, class_count):
    model = fit_model(make_pipeline(scaler, estimator), class_count)
    X = to_raw_units(generate_events(300, class_count, seed=3)[0])
    np.testing.assert_allclose(
        compute_imported_scores(model, X), compute_logits(model, X), atol=1e-6
    )
    assert_keeps_auc(model, lambda X: compute_logits(model, X), class_count, to_raw_units)


@pytest.mark.parametrize("class_count", [2, 3])
def test_forest_scores_are_the_log_odds_of_its_votes(class_count):
    model = ensemble.RandomForestClassifier(5, max_depth=4, random_state=0)
    fit_model(model, class_count)

    def compute_scores(X):
        return compute_log_odds(model.predict_proba(X))[:, int(class_count == 2) :].squeeze()

    assert_keeps_auc(model, compute_scores, class_count, to_raw_units)


@pytest.mark.parametrize(
    "estimator",
    [
        linear_model.Ridge(),
        MLPRegressor(hidden_layer_sizes=10, **MLP_OPTIONS),
        ensemble.HistGradientBoostingRegressor(max_iter=10),
        photrig.QELMRegressor(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_regression_keeps_its_predictions_into_the_tail(estimator):
    rng = np.random.default_rng(0)
    X = np.column_stack([20 + 30 * rng.pareto(4, 3000), rng.normal(size=3000)])
    y = 0.1 * X[:, 0] + X[:, 1] + rng.normal(size=3000)
    model = make_pipeline(preprocessing.StandardScaler(), estimator).fit(X, y)
    errors = photrig.quantize(model, X, y).decision_function(X) - model.predict(X)
    assert np.sqrt(np.mean(errors**2)) < 0.03 * y.std()
    assert np.all(np.abs(errors[X[:, 0].argsort()[-5:]]) < 0.03 * y.max())


def test_named_columns_and_labels_are_kept():
    X, y = generate_events(class_count=3)
    frame, labels = pd.DataFrame(X, columns=list("abcdef")), np.array(["q", "g", "t"])[y]
    model = make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression())
    design = photrig.quantize(model.fit(frame, labels), frame[list("fedcba")], labels)
    assert (design.features, design.outputs) == (tuple("abcdef"), ("g", "q", "t"))


def test_missing_value_is_a_number_unless_the_pipeline_fills_it():
    X, y = generate_events()
    X[::7, 0] = -999
    steps = preprocessing.StandardScaler(), linear_model.LogisticRegression()
    for imputer in ("passthrough", SimpleImputer(missing_values=-999)):
        model = make_pipeline(imputer, *steps).fit(X, y)
        errors = photrig.quantize(model, X, y).decision_function(X) - model.decision_function(X)
        assert np.abs(errors[::7]).max() < 0.3


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (make_pipeline(PCA(2), linear_model.LogisticRegression()), "step PCA is not supported"),
        (SVC(), "SVC is not supported"),
        (SVC(kernel="linear"), "its scores are not the sums"),
        (linear_model.PoissonRegressor(), "its scores are not the sums"),
    ],
)
def test_unsupported_estimator_is_refused_by_name(model, message):
    with pytest.raises(InputError, match=message):
        import_model(model.fit(*generate_events(100, class_count=4)))


def test_unfitted_estimator_and_pickle_are_refused(tmp_path):
    with pytest.raises(InputError, match="not fitted"):
        import_model(linear_model.Ridge())
    with pytest.raises(InputError, match="is a pickle"):
        import_model(tmp_path / "model.joblib")
