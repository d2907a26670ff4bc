import numpy as np

from photrig.learn.trees import BoostedTrees
from photrig.metrics.roc import auc


def test_boosted_trees_are_tuned():
    X = np.random.default_rng(0).uniform(-1, 1, (1500, 3))
    y = (X > -0.3).sum(axis=1) % 2  # Trees of depth 2 cannot learn a parity of three.
    trees = BoostedTrees.fit(X[:600], y[:600], learning_rate=0.3)
    assert trees.depth > 2
    assert auc(y[600:], trees.decision_function(X[600:])) > 0.95
