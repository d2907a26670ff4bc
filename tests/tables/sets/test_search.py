import shutil
from dataclasses import replace

import numpy as np
import pytest

from photrig import InputError, SetQELM, SetQELMRegressor, load, quantize
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_lut_upper_bound
from photrig.flow.verify import verify
from photrig.ir.operations import Pool, Reduction
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.metrics.roc import auc
from photrig.tables.ensemble import EnsembleTeacher
from photrig.tables.pareto_search import search_pareto_front
from photrig.tables.sets import search, teacher

SET_SIZE = 6
MAX_LUTS = 700


@pytest.fixture(autouse=True, scope="module")
def shortened_search():
    schedule = replace(
        search.PATHS[1].schedule,
        min_penalty=2e-5,
        max_penalty=3e-4,
        stage_count=3,
        rounding_interval=1,
        initial_step_count=500,
        stage_step_count=200,
        rounding_step_count=20,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "PATHS", (search.SetPathSettings(8, 4, schedule),))
        patch.setattr(search, "MIN_SCHEDULE_FRACTION", 1)
        patch.setattr(search, "MIN_POOL_EVENT_COUNT", 6000)
        patch.setattr(teacher, "MAX_STEP_COUNT", 900)
        yield


def generate_sets(seed, event_count=5000):
    """Return elements of a positive amplitude and two signed positions, in sets of 0 to 6."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(event_count, SET_SIZE, 3))
    X[..., 0] = np.exp(X[..., 0])
    X[np.arange(SET_SIZE) >= rng.integers(SET_SIZE + 1, size=(event_count, 1))] = 0
    return X


def compute_spreads(X):
    return np.sum(X[..., 0] * (X[..., 1] ** 2 + X[..., 2] ** 2), axis=1)


def quantize_sets(X, y, **options):
    model = SetQELMRegressor() if y.dtype.kind == "f" else SetQELM()
    return quantize(model.fit(X, y), X, y, form="compact", **options)


def list_reductions(design):
    return [r for layer in design.layers if isinstance(layer, Pool) for r in layer.reductions]


@pytest.fixture(scope="module")
def front():
    X = generate_sets(1)
    y = compute_spreads(X) > 6
    calibration = CalibrationSet.from_model(SetQELM().fit(X, y), X, y)
    return search_pareto_front(calibration, Goal(max_luts=MAX_LUTS), EnsembleTeacher)


def test_design_learns_a_weighted_sum_within_the_limit(front):
    X, design = generate_sets(2), front.selected.design
    assert estimate_lut_upper_bound(design, Target()) <= MAX_LUTS
    assert auc(compute_spreads(X) > 6, design.decision_function(X)) > 0.99


def test_every_design_follows_its_float_model(front):
    X = generate_sets(2)
    for point in front.points:
        float_scores = point.float_model.compute_scores(X)[:, 0]
        assert np.mean((float_scores > 0) == (point.design.decision_function(X) > 0)) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_order_and_padding_do_not_change_the_bits(front, seed):
    X, rng = generate_sets(seed, 300), np.random.default_rng(seed)
    X[:, 4:] = 0
    order = rng.permuted(np.tile(np.arange(SET_SIZE), (len(X), 1)), axis=1)
    for point in front.points:
        expected = point.design.evaluate(X)
        assert (point.design.evaluate(np.take_along_axis(X, order[..., None], 1)) == expected).all()
        assert (point.design.evaluate(X[:, :4]) == expected).all()


@pytest.mark.parametrize(
    ("backend", "program"), [("hls", "g++"), ("rtl", "verilator"), ("vhdl", "ghdl")]
)
def test_firmware_matches_the_emulator(front, backend, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    result = verify(front.selected.design, backends=[backend])[backend]
    assert (result.status, result.mismatches) == ("passed", 0)


def test_regression_of_a_maximum_pools_a_maximum(tmp_path):
    X = generate_sets(1)
    quantize_sets(X, X[..., 1].max(axis=1).clip(0)).save(tmp_path / "design.json")
    X, design = generate_sets(2), load(tmp_path / "design.json")
    y = X[..., 1].max(axis=1).clip(0)
    assert Reduction.MAX in list_reductions(design)
    assert np.std(design.decision_function(X) - y) < 0.12 * y.std()


def test_classes_that_need_the_count_and_a_plain_feature():
    def generate_events(seed):
        X, offset = generate_sets(seed), np.random.default_rng(seed + 10).uniform(-2, 2, 5000)
        y = np.digitize(X.any(axis=2).sum(axis=1) + offset, [2, 4])
        return {"offset": offset, "a": X[..., 1], "b": X[..., 2]}, y

    design = quantize_sets(*generate_events(1), max_luts=MAX_LUTS)
    X, y = generate_events(2)
    assert np.mean(design.decision_function(X).argmax(axis=1) == y) > 0.93


def test_reloadable_design_is_refused():
    X = generate_sets(1, 500)
    with pytest.raises(InputError, match="cannot be `reloadable`"):
        quantize_sets(X, compute_spreads(X) > 6, reloadable=True)
