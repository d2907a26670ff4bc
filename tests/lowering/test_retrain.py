import numpy as np
import pytest

from photrig import QELM, InputError, QELMRegressor, quantize, retrain
from photrig.metrics.roc import auc


def generate_events(feature_index, seed, event_count=4000):
    """The label depends on the square of one feature, and on the last feature."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(event_count, 3))
    return X, (X[:, feature_index] ** 2 + X[:, 2] + rng.normal(size=event_count) / 2 > 1).astype(
        int
    )


def build_reloadable_design(model, X, y, **options):
    return quantize(model.fit(X, y), X, y, reloadable=True, **options)


@pytest.mark.parametrize("readout", ["ridge", "logistic"])
def test_retraining_learns_a_new_task_in_the_same_firmware(readout):
    old = build_reloadable_design(QELM(readout=readout), *generate_events(0, seed=0))
    new = retrain(old, *generate_events(1, seed=1))
    X, y = generate_events(1, seed=2)
    refitted_model = QELM(readout=readout).fit(*generate_events(1, seed=1))
    assert auc(y, old.emulate(X)) < 0.8
    assert auc(y, new.emulate(X)) == pytest.approx(
        auc(y, refitted_model.decision_function(X)), abs=0.003
    )
    assert new.decision_function(X).std() == pytest.approx(
        refitted_model.decision_function(X).std(), 0.1
    )
    assert (new.inputs, new.layers[:-1], new.formats) == (old.inputs, old.layers[:-1], old.formats)


def test_tight_threshold_keeps_its_mistag_fraction():
    old = build_reloadable_design(QELM(), *generate_events(0, seed=0), mistag=0.02)
    X, y = generate_events(1, seed=1)
    before, after = (design.accept(X)[y == 0].sum() for design in (old, retrain(old, X, y)))
    assert before - 2 <= after <= before


def test_retraining_supports_class_names_and_regression():
    X, _ = generate_events(0, seed=0)
    labels = [np.array(["a", "b", "c"])[np.digitize(X[:, k], [-0.5, 0.5])] for k in (0, 1)]
    new = retrain(build_reloadable_design(QELM(), X, labels[0]), X, labels[1])
    assert np.mean(np.array(new.outputs)[new.emulate(X).argmax(axis=1)] == labels[1]) > 0.8
    new = retrain(build_reloadable_design(QELMRegressor(), X, X[:, 0]), X, 3 + X[:, 1])
    assert np.abs(new.decision_function(X) - 3 - X[:, 1]).mean() < 0.03


def test_features_in_other_units_are_refused():
    X, y = generate_events(0, seed=0)
    old = build_reloadable_design(QELM(), X, y)
    retrain(old, X * 1.2 + 0.3, y)
    retrain(old, X * [1, 1e3, 1], y, skip_range_check=["x1"])
    for factor in (1e3, 1e-4):
        with pytest.raises(InputError, match=r'"x0" is .*"x1" is .*"x2" is .* another unit'):
            retrain(old, X * factor, y)


def test_events_that_cannot_determine_a_readout_are_rejected():
    X, y = generate_events(0, seed=0)
    old = build_reloadable_design(QELM(), X, y)
    with pytest.raises(InputError, match="8 events are too few to fit 13 constants"):
        retrain(old, X[:8], [0, 1] * 4)
    with pytest.raises(InputError, match="every weight of class 0 is zero"):
        retrain(old, X, y, sample_weight=y)
    with pytest.raises(InputError, match="check that the features vary"):
        retrain(old, 0 * X, y)


def test_fixed_design_absent_class_and_register_overflow_are_rejected():
    X, y = generate_events(0, seed=0)
    with pytest.raises(InputError, match="`reloadable`=True"):
        retrain(quantize(QELM().fit(X, y), X, y), X, y)
    with pytest.raises(InputError, match="no event is of class 1"):
        retrain(build_reloadable_design(QELM(), X, y), X, 0 * y)
    with pytest.raises(InputError, match="registers cannot hold"):
        retrain(build_reloadable_design(QELMRegressor(), X, X[:, 0]), X, 1e4 * X[:, 1])
