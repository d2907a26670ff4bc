import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from photrig.learn.chunks import TrainingChunk
from photrig.learn.mlp import MLPObjective, MLPParameters, MultilayerPerceptron
from photrig.metrics.roc import auc, compute_rms_error
from photrig.task import BinaryClassification, MulticlassClassification, Regression

THREE_CLASSES = MulticlassClassification(("a", "b", "c"))
X = np.random.default_rng(0).normal(size=(1500, 3))


def fit_mlp(y, task, weight_decays=(1e-5,)):
    events = TrainingChunk(X, y, np.ones(len(y)), np.arange(len(y)) % 4 == 0)
    return MultilayerPerceptron.fit(
        events,
        task,
        hidden_unit_count=10,
        weight_decays=weight_decays,
        learning_rate=0.05,
        missing=-999,
        seed=0,
    )


def test_selects_the_best_decay_and_matches_scikit_learn():
    y = (X[:, 0] * X[:, 1] > 0.1).astype(int)
    model = fit_mlp(y, BinaryClassification(), weight_decays=(0.5, 1e-4))
    assert model.weight_decay == 1e-4
    assert model.parameter_count == 10 * (3 + 2) + 1
    reference = MLPClassifier(10, learning_rate_init=0.05, random_state=0).fit(X, y)
    assert auc(y, model.decision_function(X)) > auc(y, reference.predict_proba(X)[:, 1]) - 0.005


@pytest.mark.parametrize("task", [Regression(), BinaryClassification(), THREE_CLASSES])
def test_gradient_matches_finite_differences(task):
    rng, output_count = np.random.default_rng(0), task.output_count
    targets = np.eye(3)[rng.integers(3, size=len(X))].T[:output_count]
    objective = MLPObjective(X.T, targets, rng.random(len(X)), task)
    shapes = (4, 3), (4, 1), (output_count, 4), (output_count, 1)
    start, step = ([scale * rng.normal(size=shape) for shape in shapes] for scale in (1, 1e-7))
    network = MLPParameters(*start)
    perturbed = MLPParameters(*map(np.add, start, step, strict=True))
    expected = objective.compute_loss(perturbed) - objective.compute_loss(network)
    gradient = objective.compute_gradient(network)
    assert sum(map(np.vdot, gradient, step, strict=True)) == pytest.approx(expected, rel=1e-4)


def test_multiclass_scores_predict_the_class():
    y = np.digitize(X[:, 0] + np.roll(X[:, 0], 1) / 9, [-1, 1])
    assert np.mean(fit_mlp(y, THREE_CLASSES).decision_function(X).argmax(axis=1) == y) > 0.9


def test_regression_predicts_in_the_units_of_the_target():
    target = 500 + 100 * np.abs(X[:, 0]) + 10 * np.roll(X[:, 0], 1)
    predictions = fit_mlp(target, Regression()).decision_function(X)
    assert compute_rms_error(target, predictions) == pytest.approx(10, abs=2)
