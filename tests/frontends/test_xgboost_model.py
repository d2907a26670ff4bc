"""XGBoost's trees keep their margins, including those of missing values."""

import numpy as np
import pytest
import xgboost
from imported_models import assert_keeps_auc, compute_imported_scores, generate_events

import photrig
from photrig.errors import InputError
from photrig.frontends.registry import import_model

OPTIONS = {"n_estimators": 10, "max_depth": 5, "n_jobs": 1}


def compute_margins(model, X):
    return model.predict(X, output_margin=True)


def save_model(model, path):
    model.save_model(path)
    return path


@pytest.mark.parametrize("suffix", ["json", "ubj"])
def test_file_keeps_the_margins_and_the_auc(tmp_path, suffix):
    X, y = generate_events(class_count=3)
    model = xgboost.XGBClassifier(**OPTIONS).fit(X, y)
    path = save_model(model, tmp_path / f"model.{suffix}")
    # The training values are the thresholds, so this also checks the comparison of equal values.
    np.testing.assert_allclose(
        compute_imported_scores(path, X), compute_margins(model, X), atol=1e-5
    )
    assert_keeps_auc(path, lambda X: compute_margins(model, X), 3)
    content = path.read_bytes()
    for length in (40, len(content) // 2, len(content) - 1):
        path.write_bytes(content[:length])
        with pytest.raises(InputError, match="truncated or damaged"):
            import_model(path)


@pytest.mark.parametrize(
    "model",
    [
        xgboost.XGBRegressor(**OPTIONS),
        xgboost.XGBClassifier(**OPTIONS, rate_drop=0.3, booster="dart"),
        xgboost.XGBClassifier(n_estimators=60, learning_rate=1, early_stopping_rounds=3, n_jobs=1),
        xgboost.XGBClassifier(**OPTIONS, num_parallel_tree=2, subsample=0.5),
    ],
    ids=["regression", "dart", "early-stopping", "forest"],
)
@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_estimator_keeps_its_margins(model):
    X, y = generate_events(600)
    model.fit(X, y, eval_set=[generate_events(300, seed=2)], verbose=False)
    np.testing.assert_allclose(
        compute_imported_scores(model, X), compute_margins(model, X), atol=1e-5
    )


def test_values_on_a_decimal_grid_stay_on_their_side_of_each_threshold():
    def round_features(X):
        return np.round(X, 1)

    X, y = generate_events()
    model = xgboost.XGBClassifier(**OPTIONS).fit(round_features(X), y)
    design = assert_keeps_auc(model, lambda X: compute_margins(model, X), 2, round_features)
    assert {port.format.bits for port in design.inputs} == {12}


@pytest.mark.parametrize("missing", [-999, np.nan], ids=["as-missing", "as-number"])
@pytest.mark.parametrize("input_format", [{}, {"x0": "s14:2^-10"}])
def test_file_routes_missing_values_as_in_training(tmp_path, missing, input_format):
    X, y = generate_events()
    is_missing = np.random.default_rng(0).random(len(y)) < 0.05 + 0.4 * y
    X[:, 0] = np.where(is_missing, -999, X[:, 0] + 2 * y)
    model = xgboost.XGBClassifier(**OPTIONS, missing=missing).fit(X, y)
    path = save_model(model, tmp_path / "model.json")
    design = photrig.quantize(path, X, y, input_format=input_format)
    errors = design.decision_function(X) - compute_margins(model, X)
    assert max(errors[is_missing].std(), errors.std(), abs(errors[is_missing].mean())) < 0.08
    with pytest.raises(InputError, match="need the lowest code"):
        photrig.quantize(path, X, y, input_format={"x0": "u12:2^-8"})


@pytest.mark.parametrize("tree_method", ["hist", "approx", "exact"])
@pytest.mark.parametrize("has_cut", [False, True])
def test_default_directions_survive_uninformative_events(tmp_path, tree_method, has_cut):
    X, y = generate_events()
    is_missing = np.random.default_rng(0).random(len(y)) < 0.2
    X[is_missing, 0] = -999
    model = xgboost.XGBClassifier(**OPTIONS, missing=-999, tree_method=tree_method).fit(X, y)
    path = save_model(model, tmp_path / "model.json")
    assert import_model(path).missing_features == (0,)
    # Three missing values are too few for the labels to select a reading.
    is_selected = ~is_missing | (np.cumsum(is_missing) <= (0 if has_cut else 3))
    design = photrig.quantize(path, X[is_selected], y[is_selected])
    errors = (design.decision_function(X) - compute_margins(model, X))[is_missing]
    assert np.sqrt(np.mean(errors**2)) < 0.08


@pytest.mark.parametrize(
    ("options", "message"),
    [({"objective": "count:poisson"}, '"count:poisson"'), ({"booster": "gblinear"}, '"gblinear"')],
)
@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_unsupported_booster_is_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        import_model(xgboost.XGBRegressor(n_estimators=2, **options).fit(*generate_events(100)))
