"""The default teacher: an ensemble of boosted trees, a linear model and a neural network."""

import math
import warnings
from collections.abc import Callable
from typing import Any, override

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

from photrig.arrays import FloatArray, IntArray
from photrig.lowering.calibration import CalibrationSet
from photrig.tables.distillation import OutputObjective, compute_training_weights
from photrig.tables.teacher import Teacher
from photrig.tables.teacher_transforms import build_teacher_transform

MAX_NETWORK_FEATURES = 16
NETWORK_BATCH_SIZE = 256
NETWORK_STEP_COUNT = 600
NETWORK_PRIOR_PRECISION = 2.6  # Of the Gaussian prior on the network's weights.
IMPORTANCE_EVENT_COUNT = 400
MAX_NEWTON_CLASSES = 8  # The Hessian grows with the square of their number.
MIN_FINE_TREE_EVENTS = (
    20_000  # From here, the trees of a regression underfit unless they are finer.
)
# The Gaussian prior on the weights of the trees, the linear model and the network.
PRIOR_ENSEMBLE_WEIGHTS = np.array([0.5, 0, 0.5])
ENSEMBLE_PRIOR_PRECISION = 20.0

# From raw features (events, features) to normalised scores (outputs, events).
type EnsembleMember = Callable[[FloatArray], FloatArray]


class EnsembleTeacher(Teacher):
    """Fits three models to the training events, and their weights to the validation events.

    Args:
        calibration: The events, with features rounded to the input ports.
    """

    def __init__(self, calibration: CalibrationSet) -> None:
        self._task = calibration.task
        self._seed = calibration.data_options.seed % 2**32
        self._feature_count = calibration.X.shape[1]
        self._transform = build_teacher_transform(calibration)
        rows, X, y = self._transform.build_events(calibration)
        weights, validation = calibration.weights[rows], calibration.validation[rows]
        training = ~validation
        self._X, self._y = X[training], y[training]
        self._weights = compute_training_weights(self._task, self._y, weights[training])
        # The log-odds of one of several equally likely classes.
        self._baseline_score = -math.log(max(self._task.output_count - 1, 1))

        varying = np.flatnonzero(np.ptp(self._X, axis=0))
        self._members = [self._fit_trees(varying), self._fit_linear_model(varying)]
        self._feature_ranking = self._sort_by_permutation_importance(varying)
        self._members.append(self._fit_network(self._feature_ranking[:MAX_NETWORK_FEATURES]))
        self._member_weights = self._fit_member_weights(
            X[validation], y[validation], weights[validation]
        )

    @override
    def compute_scores(self, X: ArrayLike) -> FloatArray:
        X = np.asarray(X)
        member_scores = self._compute_member_scores(self._transform.transform_features(X))
        scores = self._baseline_score + np.tensordot(self._member_weights, member_scores, 1)
        return self._transform.restore_scores(X, scores.T)

    @override
    def rank_features(self) -> IntArray:
        return self._feature_ranking[self._feature_ranking < self._feature_count]

    def _compute_member_scores(self, X: FloatArray) -> FloatArray:
        """Return the scores minus the baseline, shaped (members, outputs, events)."""
        return np.array([member(X) for member in self._members]) - self._baseline_score

    def _fit_trees(self, feature_indices: IntArray) -> EnsembleMember:
        estimator_class = (
            HistGradientBoostingClassifier
            if self._task.is_classification
            else HistGradientBoostingRegressor
        )
        trees = estimator_class(
            max_iter=80,
            max_depth=4,
            max_bins=63,
            min_samples_leaf=min(30, len(self._y) // 10 + 1),
            max_features=0.5,
            early_stopping=False,
            random_state=self._seed,
        )
        if not self._task.is_classification and len(self._y) >= MIN_FINE_TREE_EVENTS:
            trees.set_params(max_bins=255, learning_rate=0.2, max_features=1.0)
        return self._fit_member(trees, feature_indices)

    def _fit_linear_model(self, feature_indices: IntArray) -> EnsembleMember:
        solver = "lbfgs" if self._task.class_count > MAX_NEWTON_CLASSES else "newton-cholesky"
        estimator = (
            LogisticRegression(alpha=0.1, solver=solver)
            if self._task.is_classification
            else Ridge()
        )
        return self._fit_member(estimator, feature_indices)

    def _fit_network(self, feature_indices: IntArray) -> EnsembleMember:
        event_count = len(self._y)
        batch_size = min(NETWORK_BATCH_SIZE, event_count)
        noise_variance = 1.0
        if not self._task.is_classification:
            noise_variance = float(np.mean((self._members[0](self._X) - self._y) ** 2))
        network = (MLPClassifier if self._task.is_classification else MLPRegressor)(
            hidden_layer_sizes=(64, 32),
            alpha=NETWORK_PRIOR_PRECISION * noise_variance * batch_size / event_count,
            batch_size=batch_size,
            learning_rate_init=0.005,
            max_iter=math.ceil(NETWORK_STEP_COUNT * batch_size / event_count),
            random_state=self._seed,
        )
        return self._fit_member(network, feature_indices, np.float32)

    def _fit_member(
        self, estimator: Any, feature_indices: IntArray, dtype: type = np.float64
    ) -> EnsembleMember:
        columns = self._X[:, feature_indices]
        mean, standard_deviation = columns.mean(axis=0), columns.std(axis=0)

        def standardise_features(X: FloatArray) -> NDArray[Any]:
            return ((X[:, feature_indices] - mean) / standard_deviation).astype(dtype)

        def compute_scores(X: FloatArray) -> FloatArray:
            if not self._task.is_classification:
                return estimator.predict(standardise_features(X))[None]
            probabilities = estimator.predict_proba(standardise_features(X)).astype(np.float64)
            return logit(probabilities.clip(1e-5, 1 - 1e-5)).T[-self._task.output_count :]

        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            estimator.fit(standardise_features(self._X), self._y, self._weights)
        return compute_scores

    def _sort_by_permutation_importance(self, feature_indices: IntArray) -> IntArray:
        """Sort by the effect on the members fitted so far, unless the network takes them all."""
        if len(feature_indices) <= MAX_NETWORK_FEATURES:
            return feature_indices
        rng = np.random.default_rng(self._seed)
        X = rng.choice(self._X, IMPORTANCE_EVENT_COUNT, p=self._weights / self._weights.sum())
        scores, importances = self._compute_member_scores(X), []
        for index in feature_indices:
            permuted = X.copy()
            permuted[:, index] = np.roll(X[:, index], 1)
            trend_changes = (permuted - X) @ self._transform.slopes
            changes = self._compute_member_scores(permuted) - scores + trend_changes
            importances.append(np.mean(changes**2))
        return feature_indices[np.argsort(np.negative(importances), kind="stable")]

    def _fit_member_weights(
        self, X: FloatArray, y: NDArray[Any], weights: FloatArray
    ) -> FloatArray:
        """Return the maximum a posteriori weights. They sum to under 1 if all members overfit."""
        member_scores = self._compute_member_scores(X)
        weights = compute_training_weights(self._task, y, weights)
        weights /= np.mean(weights**2)  # Their sum is now the effective number of events.
        if self._task.is_classification:
            targets = self._task.class_targets[y].T > 0
        else:
            targets = y[None]
            weights /= np.mean((member_scores - y) ** 2, axis=(1, 2)).min() + 1e-6
        objective = OutputObjective(
            targets.astype(np.float32, order="C"),
            weights.astype(np.float32),
            self._task.is_classification,
        )

        def compute_loss_and_gradient(member_weights: FloatArray) -> tuple[float, FloatArray]:
            scores: Any = self._baseline_score + np.tensordot(member_weights, member_scores, 1)
            deviation = member_weights - PRIOR_ENSEMBLE_WEIGHTS
            prior_gradient = ENSEMBLE_PRIOR_PRECISION * deviation
            negative_gradient, _ = objective.compute_derivatives(scores)
            return (
                objective.compute_loss(scores) + prior_gradient @ deviation / 2,
                prior_gradient - np.tensordot(member_scores, negative_gradient),
            )

        # The trees keep a positive weight, so that the scores are never constant.
        bounds = [(0.01, 2), (0, 2), (0, 2)]
        return minimize(
            compute_loss_and_gradient, PRIOR_ENSEMBLE_WEIGHTS, jac=True, bounds=bounds
        ).x
