from dataclasses import replace

import numpy as np
import pytest
from trigger_data import compute_jet_response, generate_tagged_jets

from photrig import InputError, QELMRegressor, quantize
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.tables import ensemble, importance_sampling, pareto_search, substrate_search
from photrig.tables.network import search
from photrig.tables.relative_loss import apply_regression_loss, compute_flattening_factors
from photrig.task import RelativeRegression


@pytest.fixture(autouse=True, scope="module")
def shortened_search():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importance_sampling, "POOL_EVENT_COUNT", 4000)
        patch.setattr(importance_sampling, "DISTILLATION_EVENT_COUNT", 2500)
        patch.setattr(ensemble, "NETWORK_STEP_COUNT", 200)
        patch.setattr(substrate_search, "PRUNING_STEP_COUNT", 3)
        yield


def build_calibration(X, y):
    return CalibrationSet.from_model(QELMRegressor().fit(X, y), X, y)


def quantize_compact(X, y, **options):
    return quantize(QELMRegressor().fit(X, y), X, y, form="compact", **options)


@pytest.fixture(scope="module")
def design():
    X, _, true_pt = generate_tagged_jets(12_000)
    return quantize_compact(X, true_pt)


def test_the_response_is_unbiased_up_to_the_ends_of_the_spectrum(design):
    X, _, true_pt = generate_tagged_jets(40_000, 1)
    responses = design.decision_function(X) / true_pt
    bins = np.digitize(true_pt, [31, 35, 50, 100, 200, 400, 650])
    assert np.bincount(bins, responses) / np.bincount(bins) == pytest.approx(1, abs=0.02)
    assert responses.std() < 0.056


def test_the_correction_factor_extrapolates_in_proportion(design):
    true_pt, eta = np.array([20, 1100]), np.array([2.5, 0])
    X = np.column_stack([true_pt * compute_jet_response(true_pt, eta), eta, [1, 1]])
    assert "factor" in design.formats
    assert design.decision_function(X) == pytest.approx(true_pt, rel=0.06)


def test_the_absolute_loss_has_a_worse_resolution_at_low_pt(design):
    (X, _, true_pt), (X_test, _, test_pt) = (
        generate_tagged_jets(12_000),
        generate_tagged_jets(5000, 1),
    )
    absolute, rows = quantize_compact(X, true_pt, regression_loss="absolute"), test_pt < 60
    before, after = (
        RelativeRegression().compute_metric(test_pt[rows], d.decision_function(X_test[rows]))
        for d in (absolute, design)
    )
    assert after < 0.9 * before


def test_a_sum_of_deposits_is_calibrated_without_a_raw_feature():
    rng = np.random.default_rng(0)
    true_pt = 20 * (1 + rng.pareto(1.5, 8000))
    X = (
        true_pt[:, None]
        * rng.dirichlet([0.3] * 3, 8000)
        * rng.normal([0.9, 0.7, 0.5], 0.02, (8000, 3))
    )
    design = quantize_compact(X[:6000], true_pt[:6000])
    assert (
        RelativeRegression().compute_metric(true_pt[6000:], design.decision_function(X[6000:]))
        < 0.04
    )


def test_cascades_give_a_correction_factor(monkeypatch):
    monkeypatch.setattr(pareto_search, "MIN_CASCADE_EVENTS", 1000)
    monkeypatch.setattr(search, "POOL_EVENT_COUNT", 10_000)
    shortened = {"stage_count": 2, "first_rounded_stage": 0, "rounding_step_count": 20}
    shortened |= {"initial_step_count": 500, "stage_step_count": 200}
    schedule = replace(search.SMALL_PATH.schedule, **shortened)
    monkeypatch.setattr(search, "SMALL_PATH", replace(search.SMALL_PATH, schedule=schedule))
    X, _, true_pt = generate_tagged_jets(8000)
    calibration, goal = build_calibration(X, true_pt), Goal("compact", max_luts=1000)
    monkeypatch.setattr(pareto_search, "_search_substrates", lambda *_: [])
    point = pareto_search.search_pareto_front(calibration, goal, ensemble.EnsembleTeacher).selected
    X, _, true_pt = generate_tagged_jets(5000, 1)
    for scores in (point.design.decision_function(X), point.float_model.compute_scores(X)):
        assert RelativeRegression().compute_metric(true_pt, scores) < 0.058


@pytest.mark.parametrize(
    ("compute_target", "expected"),
    [
        (lambda x, noise: x * (1 + 0.1 * noise), True),
        (lambda x, noise: x + 2 * noise, False),
        (lambda x, noise: x * (1 + 0.1 * noise) - 50, False),
        (lambda x, noise: 5000 + x * (1 + 0.1 * noise), False),
    ],
    ids=["proportional errors", "constant errors", "negative targets", "narrow range"],
)
def test_the_default_loss_is_relative_only_for_proportional_errors(compute_target, expected):
    rng = np.random.default_rng(0)
    x = 20 + rng.exponential(50, 2000)
    calibration = build_calibration(x[:, None], compute_target(x, rng.normal(size=2000)))
    task = apply_regression_loss(calibration, Goal("compact")).task
    assert isinstance(task, RelativeRegression) == expected


@pytest.mark.parametrize(
    ("offset", "options", "message"),
    [(-100, {}, "needs a positive target"), (0, {"reloadable": True}, "cannot be .reloadable")],
)
def test_an_impossible_relative_loss_is_refused(offset, options, message):
    X, _, true_pt = generate_tagged_jets(500)
    with pytest.raises(InputError, match=message):
        quantize_compact(X, true_pt + offset, regression_loss="relative", **options)


def test_flattening_equalises_the_octaves_and_limits_the_weight_of_an_outlier():
    true_pt = np.append(generate_tagged_jets(50_000)[2], 1e6)
    factors = compute_flattening_factors(true_pt, np.ones(len(true_pt)))
    sums = np.histogram(true_pt, [40, 80, 160, 320, 640], weights=factors)[0]
    assert sums / sums.mean() == pytest.approx(1, abs=0.1)
    assert factors[-1] < 2e-3 * factors.sum()
