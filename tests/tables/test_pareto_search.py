import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest

from photrig import QELM, load_jets, quantize
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_lut_upper_bound
from photrig.budget.yosys import synthesise
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.lowering.retrain import retrain
from photrig.lowering.threshold import compute_default_working_point
from photrig.metrics.roc import auc, efficiency_at
from photrig.tables import ensemble, importance_sampling, substrate_search
from photrig.tables.ensemble import EnsembleTeacher
from photrig.tables.pareto_search import search_pareto_front
from photrig.tables.ports import build_compact_ports
from photrig.task import BinaryClassification, MulticlassClassification, Regression

SCALES, OFFSETS = np.array([1, 1e-3, 1e3, 1]), np.array([0, 0, 0, 500])


@pytest.fixture(autouse=True, scope="module")
def shortened_search():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importance_sampling, "POOL_EVENT_COUNT", 4000)
        patch.setattr(importance_sampling, "DISTILLATION_EVENT_COUNT", 2500)
        patch.setattr(ensemble, "NETWORK_STEP_COUNT", 200)
        patch.setattr(substrate_search, "PRUNING_STEP_COUNT", 5)
        yield


def generate_events(seed, event_count=3000):
    """Return features of very different scales, and log-odds in which two of them interact."""
    z = np.random.default_rng(seed).normal(size=(event_count, 4))
    return z * SCALES + OFFSETS, 2 * z[:, 0] * z[:, 1] + 1.5 * z[:, 3]


def generate_labelled_events(seed, event_count=3000):
    X, log_odds = generate_events(seed, event_count)
    noise = np.random.default_rng(seed + 1).logistic(size=event_count)
    return X, (log_odds + noise > 0).astype(int), log_odds


def build_calibration(X, y, task=None):
    task = task or BinaryClassification()
    return CalibrationSet(
        X=X,
        y=y,
        weights=np.ones(len(y)),
        validation=np.arange(len(y)) % 4 == 0,
        scores=np.tile(np.arange(len(y))[:, None], task.output_count).astype(float),
        task=task,
        feature_names=tuple(f"x{i}" for i in range(X.shape[1])),
        fill_values=np.median(X, axis=0),
    )


def run_search(calibration, **options):
    return search_pareto_front(calibration, Goal(**options), EnsembleTeacher)


@dataclass
class FormulaTeacher:
    """A teacher that is not fitted: a function of the raw features."""

    formula: Callable
    feature_indices: tuple[int, ...]

    def compute_scores(self, X):
        return self.formula((X - OFFSETS) / SCALES)[:, None]

    def rank_features(self):
        return np.array(self.feature_indices, int)


@pytest.fixture(scope="module")
def calibration():
    return build_calibration(*generate_labelled_events(0)[:2])


@pytest.fixture(scope="module")
def front(calibration):
    return run_search(calibration)


def test_front_is_sorted_by_size_and_approaches_the_optimal_auc(front):
    X, y, log_odds = generate_labelled_events(2)
    sizes = [point.lut_count for point in front.points]
    assert sizes == sorted(sizes)
    assert sizes[0] < 15
    assert auc(y, front.selected.design.emulate(X)) > auc(y, log_odds) - 0.015


def test_design_scores_match_the_float_models_log_odds(front):
    X, _, log_odds = generate_labelled_events(2)
    fixed_scores = front.selected.design.decision_function(X)
    float_scores = front.selected.float_model.compute_scores(X)[:, 0]
    assert np.sqrt(np.mean((fixed_scores - float_scores) ** 2)) < 0.2 * float_scores.std()
    assert np.mean((fixed_scores >= 0) == (log_odds >= 0)) > 0.9


def test_only_validation_events_set_the_threshold_for_a_mistag(calibration, front):
    design = front.selected.design
    threshold = compute_default_working_point(design, calibration, 0, mistag=0.05).threshold
    scores = design.emulate(calibration.X[calibration.validation & (calibration.y == 0)])
    assert design.may_overfit
    assert (
        np.mean(scores >= threshold) <= 0.05 < np.mean(scores >= scores[scores < threshold].max())
    )


def test_a_feature_far_above_the_training_range_saturates(front):
    X = np.array([[0, 0, 0, 500 + offset] for offset in (-2, 10, 1e9)])
    low, high, highest = front.selected.design.emulate(X)
    assert low < high == highest


def test_search_is_deterministic(calibration, front):
    expected = [point.design for point in front.points]
    assert [point.design for point in run_search(calibration).points] == expected


@pytest.mark.skipif(not shutil.which("yosys"), reason="needs Yosys")
def test_synthesised_design_meets_max_luts(calibration):
    design = run_search(calibration, max_luts=30).selected.design
    assert 20 <= synthesise(design, Target()).lut <= 30


def test_infeasible_max_luts_reports_a_feasible_one():
    X, y, _ = generate_labelled_events(0)
    quantize_compact = partial(quantize, QELM().fit(X, y), X, y, form="compact", mistag=0.1)
    with pytest.raises(InputError, match="the smallest needs") as error:
        quantize_compact(max_luts=1)
    min_luts = int(re.findall(r"\d+", str(error.value))[-1])
    assert estimate_lut_upper_bound(quantize_compact(max_luts=min_luts), Target()) <= min_luts


def test_max_auc_loss_is_relative_to_the_models_scores(calibration, front):
    log_odds = generate_labelled_events(0)[2]
    selected = run_search(
        replace(calibration, scores=log_odds[:, None]), max_auc_loss=0.04
    ).selected
    assert (
        auc(calibration.y, selected.design.emulate(calibration.X))
        >= auc(calibration.y, log_odds) - 0.04
    )
    assert selected.lut_count < front.selected.lut_count


def test_wide_required_format_is_kept_and_its_window_is_refined(calibration):
    wide_format = Format.from_bits(20, -8)
    design = run_search(calibration, input_formats={"x0": wide_format}).selected.design
    X, y, log_odds = generate_labelled_events(2)
    assert design.inputs[0].format == wide_format
    assert auc(y, design.emulate(X)) > auc(y, log_odds) - 0.02


def test_multiclass_design_predicts_the_class():
    (X, log_odds), (X_test, test_log_odds) = generate_events(0), generate_events(2)
    y, y_test = np.digitize(log_odds, [-1, 1]), np.digitize(test_log_odds, [-1, 1])
    design = run_search(
        build_calibration(X, y, MulticlassClassification(("a", "b", "c")))
    ).selected.design
    assert np.mean(design.decision_function(X_test).argmax(axis=1) == y_test) > 0.8


def test_a_regression_keeps_the_targets_unit():
    (X, y), (X_test, y_test) = generate_events(0), generate_events(2)
    selected = run_search(build_calibration(X, 7000 + 300 * y, Regression())).selected
    float_scores = selected.float_model.compute_scores(X_test)[:, 0]
    for scores in (selected.design.decision_function(X_test), float_scores):
        error = scores - (7000 + 300 * y_test)
        assert np.sqrt(np.mean(error**2)) < 0.3 * 300 * y_test.std()


def test_reloadable_readout_can_be_retrained_on_swapped_labels():
    X, y, _ = generate_labelled_events(0)
    design = quantize(QELM().fit(X, y), X, y, form="compact", reloadable=True)
    assert auc(1 - y, retrain(design, X, 1 - y).emulate(X)) > 0.8


def test_informative_features_are_selected_among_noise_features():
    X, y, log_odds = generate_labelled_events(0)
    noise = np.random.default_rng(5).normal(size=(len(X), 30))
    X = np.hstack([noise, np.ones((len(X), 1)), X])
    design = run_search(build_calibration(X, y), max_luts=40).selected.design
    assert auc(y, design.emulate(X)) > auc(y, log_odds) - 0.05


def test_single_binary_feature_separates_the_classes():
    y = np.arange(400) // 4 % 2
    X = y[:, None].astype(float)
    assert auc(y, run_search(build_calibration(X, y)).selected.design.emulate(X)) == 1


def test_too_few_events_are_rejected():
    with pytest.raises(InputError, match="needs 10 training events"):
        run_search(build_calibration(*generate_labelled_events(0, 16)[:2]))


def test_constant_target_is_rejected():
    with pytest.raises(InputError, match="the target is 1 in every event"):
        run_search(build_calibration(generate_events(0)[0], np.ones(3000), Regression()))


def test_rare_signal_is_separated_from_the_background_tail():
    rng = np.random.default_rng(0)
    y = (np.arange(40_000) % 401 == 0).astype(int)
    X = rng.exponential(size=(len(y), 1)) + 100 * y[:, None]
    X[2::401] += 30
    design = run_search(build_calibration(X, y)).selected.design
    assert not design.accept(X)[y == 0].any()
    assert design.accept(X)[y == 1].all()


def test_outlier_does_not_change_the_port_format():
    X, y, _ = generate_labelled_events(0)
    expected = build_compact_ports(build_calibration(X, y))[0].format
    X[7, 0] = 1e9
    assert build_compact_ports(build_calibration(X, y))[0].format == expected


def test_mistag_raises_the_efficiency_at_the_working_point():
    X, y = load_jets()
    model = QELM().fit(X[:6000], y[:6000])
    untargeted, targeted = (
        quantize(model, X[:6000], y[:6000], form="compact", max_luts=14, mistag=mistag)
        for mistag in (None, 0.005)
    )
    before, after = (
        efficiency_at(y[6000:], d.emulate(X[6000:]), 0.005) for d in (untargeted, targeted)
    )
    assert after > 1.2 * before
    assert 0.001 < targeted.accept(X[6000:])[y[6000:] == 0].mean() < 0.01


@pytest.mark.parametrize("slope", [1, -0.7, 3000])
def test_the_small_difference_of_two_features_is_resolved(slope):
    z = np.random.default_rng(0).normal(size=(6000, 3))
    X = np.column_stack([z[:, 0], slope * (z[:, 0] + 0.08 * z[:, 1]), z[:, 2]])
    y = (3 * z[:, 1] + np.random.default_rng(1).logistic(size=len(z)) > 0).astype(int)
    design = run_search(build_calibration(X[:3000], y[:3000])).selected.design
    assert auc(y[3000:], design.emulate(X[3000:])) > auc(y[3000:], z[3000:, 1]) - 0.015


def test_many_weak_features_are_combined():
    X = np.random.default_rng(0).normal(size=(8000, 40))
    log_odds = X.sum(axis=1) / 3
    y = (log_odds + np.random.default_rng(1).logistic(size=len(X)) > 0).astype(int)
    design = run_search(build_calibration(X[:4000], y[:4000])).selected.design
    assert auc(y[4000:], design.emulate(X[4000:])) > auc(y[4000:], log_odds[4000:]) - 0.015


def test_another_teacher_determines_the_scores_and_the_features(calibration):
    """The teacher's slope is twice that of the labels, and it ranks only one feature."""
    teacher = FormulaTeacher(lambda z: 3 * z[:, 3] + 0.1 * z[:, 2], (3,))
    design = search_pareto_front(calibration, Goal(), lambda _: teacher).points[-1].design
    X, _ = generate_events(2)
    errors = design.decision_function(X) - teacher.compute_scores(X)[:, 0]
    assert np.median(np.abs(errors)) < 0.4
    assert np.flatnonzero(np.any(design.layers[0].weights, axis=0)).tolist() == [3]


def test_another_teacher_scores_a_regression_in_the_targets_unit():
    teacher = FormulaTeacher(lambda z: 7000 + 300 * z[:, 1], (1, 0))
    (X, _), (X_test, _) = generate_events(0), generate_events(2)
    calibration = build_calibration(X, teacher.compute_scores(X)[:, 0], Regression())
    design = search_pareto_front(calibration, Goal(), lambda _: teacher).selected.design
    errors = design.decision_function(X_test) - teacher.compute_scores(X_test)[:, 0]
    assert np.sqrt(np.mean(errors**2)) < 30


@pytest.mark.parametrize(
    ("teacher", "message"),
    [
        (FormulaTeacher(lambda z: z, (0,)), r"must be shaped \(4000, 1\), not \(4000, 1, 4\)"),
        (FormulaTeacher(lambda z: np.full(len(z), np.inf), (0,)), "must be finite"),
        (FormulaTeacher(lambda z: z[:, 0], ()), "ranks no feature"),
    ],
    ids=["shape", "infinite", "no features"],
)
def test_invalid_teacher_is_rejected(calibration, teacher, message):
    with pytest.raises(InputError, match=message):
        search_pareto_front(calibration, Goal(), lambda _: teacher)
