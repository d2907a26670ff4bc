"""The kernel paper's tree baseline: XGBoost, tuned by cross-validation."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import xgboost

from photrig.arrays import FloatArray, IntArray
from photrig.learn.duplicate_rows import compute_duplicate_keys
from photrig.learn.standardise import DEFAULT_MISSING_VALUE
from photrig.learn.svm import tuning
from photrig.learn.svm.base import draw_stratified_order
from photrig.learn.svm.settings import DEFAULT_TUNING_EVENTS
from photrig.learn.weights import compute_balanced_weights
from photrig.metrics.roc import auc

DEPTHS = (2, 4, 6)
LEARNING_RATES = (0.1, 0.3)
TREE_COUNT = 100

# On a loaded machine, XGBoost's busy-waiting threads take 20 times as long as a single thread.
_XGBOOST_PARAMETERS = {"objective": "binary:logistic", "max_bin": 64, "nthread": 1}


@dataclass(frozen=True)
class BoostedTrees:
    """A binary classifier that serves as a baseline in studies. It is neither saved nor quantized.

    Attributes:
        booster: The trained `xgboost.Booster`.
        depth: The maximum tree depth.
        learning_rate: The shrinkage of each tree.
        missing: The feature value that marks a missing entry.
    """

    booster: Any
    depth: int
    learning_rate: float
    missing: float

    @classmethod
    def fit(
        cls,
        X: FloatArray,
        y: IntArray,
        weights: FloatArray | None = None,
        *,
        depth: int | None = None,
        learning_rate: float | None = None,
        tuning_events: int = DEFAULT_TUNING_EVENTS,
        missing: float = DEFAULT_MISSING_VALUE,
        seed: int = 0,
    ) -> BoostedTrees:
        """Train TREE_COUNT trees. Tuning uses the same events and folds as that of the SVMs.

        Args:
            X: Raw features, shaped (events, features).
            y: Labels, 0 or 1, shaped (events,).
            weights: Event weights, shaped (events,). By default all are 1.
            depth: The maximum tree depth. By default it is selected from DEPTHS.
            learning_rate: The shrinkage. By default it is selected from LEARNING_RATES.
            tuning_events: The maximum number of events in the cross-validation.
            missing: The feature value that marks a missing entry.
            seed: The seed of the event order, which determines the tuning events.
        """
        balanced_weights = compute_balanced_weights(y, weights)
        order = draw_stratified_order(y, balanced_weights, seed)
        tuning_rows = order[:tuning_events]
        folds = tuning.assign_folds(y[tuning_rows], compute_duplicate_keys(X[tuning_rows]))

        def train_trees(rows: IntArray, depth: int, learning_rate: float) -> BoostedTrees:
            row_weights = compute_balanced_weights(y[rows], balanced_weights[rows])
            matrix = xgboost.DMatrix(
                X[rows], y[rows], weight=row_weights, missing=missing, nthread=1
            )
            booster = xgboost.train(
                _XGBOOST_PARAMETERS | {"max_depth": depth, "eta": learning_rate}, matrix, TREE_COUNT
            )
            return cls(booster, depth, learning_rate, missing)

        def compute_cross_validated_auc(hyperparameters: tuple[int, float]) -> float:
            scores = np.empty(len(tuning_rows))
            for fold in np.unique(folds):
                trees = train_trees(tuning_rows[folds != fold], *hyperparameters)
                scores[folds == fold] = trees.decision_function(X[tuning_rows[folds == fold]])
            return auc(y[tuning_rows], scores, balanced_weights[tuning_rows])

        grid = list(
            product(
                [depth] if depth else DEPTHS, [learning_rate] if learning_rate else LEARNING_RATES
            )
        )
        should_tune = len(grid) > 1 and tuning.can_cross_validate(y[tuning_rows], folds)
        return train_trees(
            order, *(max(grid, key=compute_cross_validated_auc) if should_tune else grid[0])
        )

    def decision_function(self, X: FloatArray) -> FloatArray:
        """Return the log odds of signal (events,) for raw features `X` (events, features)."""
        log_odds = self.booster.inplace_predict(X, predict_type="margin", missing=self.missing)
        return log_odds.astype(np.float64)
