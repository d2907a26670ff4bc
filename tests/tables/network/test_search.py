import shutil
from dataclasses import replace

import numpy as np
import pytest

from photrig import QELM, load, quantize
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_lut_upper_bound
from photrig.events.dataset import open_dataset
from photrig.events.options import DataRequest
from photrig.flow.fit import fit_model
from photrig.flow.quantize import quantize_events
from photrig.flow.verify import verify
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.metrics.goals import RateOptions
from photrig.metrics.roc import auc
from photrig.tables import ensemble, importance_sampling, pareto_search, substrate_search
from photrig.tables.ensemble import EnsembleTeacher
from photrig.tables.network import search, teacher
from photrig.tables.pareto_search import CASCADE_NAME, search_pareto_front

DIRECTIONS = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6)))[0]


@pytest.fixture(autouse=True, scope="module")
def shortened_search():
    schedule = replace(
        search.SMALL_PATH.schedule,
        min_penalty=3e-5,
        max_penalty=2e-4,
        stage_count=3,
        first_rounded_stage=0,
        initial_step_count=800,
        stage_step_count=300,
        rounding_step_count=30,
    )
    path = replace(search.SMALL_PATH, layer_sizes=(8,), schedule=schedule)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "SMALL_PATH", path)
        patch.setattr(search, "POOL_EVENT_COUNT", 20_000)
        patch.setattr(teacher, "TRAINING_PHASES", ((4e-3, 600),))
        patch.setattr(pareto_search, "MIN_CASCADE_EVENTS", 5000)
        patch.setattr(substrate_search, "PRUNING_STEP_COUNT", 2)
        patch.setattr(importance_sampling, "POOL_EVENT_COUNT", 4000)
        patch.setattr(importance_sampling, "DISTILLATION_EVENT_COUNT", 2500)
        patch.setattr(ensemble, "NETWORK_STEP_COUNT", 600)
        yield


def generate_events(seed, class_count):
    """Return events whose class is the direction, oblique to all features, of largest magnitude."""
    X = np.random.default_rng(seed).normal(size=(10_000, 6))
    return X, np.abs(X @ DIRECTIONS[:, :class_count]).argmax(axis=1)


@pytest.fixture(scope="module")
def front():
    X, y = generate_events(1, 3)
    calibration = CalibrationSet.from_model(QELM().fit(X, y), X, y, None)
    return search_pareto_front(calibration, Goal(max_luts=1000), EnsembleTeacher)


def compute_accuracy(scores, y):
    return np.mean(scores.argmax(axis=1) == y)


def test_cascade_beats_every_substrate_within_the_limit(front):
    X, y = generate_events(2, 3)
    substrates = [point for point in front.points if point.float_model_name != CASCADE_NAME]
    best = max(compute_accuracy(point.design.decision_function(X), y) for point in substrates)
    assert front.selected.float_model_name == CASCADE_NAME
    assert estimate_lut_upper_bound(front.selected.design, Target()) <= 1000
    assert compute_accuracy(front.selected.design.decision_function(X), y) > max(best + 0.05, 0.85)


def test_rounding_preserves_the_float_decisions(front):
    X, _ = generate_events(2, 3)
    float_classes = front.selected.float_model.compute_scores(X).argmax(axis=1)
    assert compute_accuracy(front.selected.design.decision_function(X), float_classes) > 0.9


@pytest.mark.parametrize(
    ("backend", "program"), [("hls", "g++"), ("rtl", "verilator"), ("vhdl", "ghdl")]
)
def test_firmware_matches_the_emulator(front, backend, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    result = verify(front.selected.design, backends=[backend])[backend]
    assert (result.status, result.mismatches) == ("passed", 0)


def test_quantize_returns_a_binary_cascade_with_its_working_point(tmp_path):
    X, y = generate_events(1, 2)
    design = quantize(QELM().fit(X, y), X, y, form="compact", max_luts=1000, mistag=0.05)
    design.save(tmp_path / "design.json")
    X, y = generate_events(2, 2)
    assert "hidden1" in design.trace(design.encode(X[:1]))
    assert auc(y, load(tmp_path / "design.json").decision_function(X)) > 0.98
    assert design.accept(X[y == 0]).mean() == pytest.approx(0.05, abs=0.015)


def test_training_events_do_not_set_the_threshold_of_a_cascade(tmp_path):
    X, y = generate_events(1, 2)
    path = tmp_path / "events.npz"
    np.savez(path, label=y, **{f"x{index}": column for index, column in enumerate(X.T)})
    dataset = open_dataset(DataRequest((str(path),)))
    events, goal = dataset.read(), Goal(form="compact", max_luts=1000)
    options = RateOptions(mistag=("5%",))
    design = quantize_events(fit_model(dataset), dataset, events, goal, options)[0].design
    background = events.validation.X[events.validation.y == 0]
    scores, threshold = design.emulate(background), design.working_points[0].threshold
    assert design.may_overfit
    assert (
        np.mean(scores >= threshold) <= 0.05 < np.mean(scores >= scores[scores < threshold].max())
    )


@pytest.mark.parametrize("options", [{"max_luts": 399}, {"max_luts": 1000, "reloadable": True}])
def test_cascades_need_a_large_limit_and_fixed_constants(monkeypatch, options):
    monkeypatch.setattr(search, "search_table_networks", lambda *_: pytest.fail("it was called"))
    X, y = generate_events(1, 2)
    design = quantize(QELM().fit(X, y), X, y, form="compact", **options)
    assert "histogram" in design.trace(design.encode(X[:1]))
