"""An imported model as the teacher of the compact form, and the loss of the distillation."""

import logging

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.frontends.binding import BoundModel, select_inspected_rows
from photrig.learn.weights import compute_balanced_weights
from photrig.lowering.calibration import CalibrationSet

_IMPORTANCE_EVENT_COUNT = 1000
_MAX_LOG_ODDS = 11.5
_MAX_SCALE = 100.0  # Of scores that are not logits, in units of their standard deviation.

log = logging.getLogger(__name__)


class ImportedTeacher:
    """The `Teacher` that gives an imported model's scores, as log-odds for balanced classes.

    Args:
        model: The model.
        calibration: The events, with features rounded to the input ports.
    """

    def __init__(self, model: BoundModel, calibration: CalibrationSet) -> None:
        self._model, self._task, self._X = model, calibration.task, calibration.X
        # A port saturates the missing value, so the closest code stands for it.
        self._missing = calibration.data_options.missing
        closest = self._X[np.abs(self._X - self._missing).argmin(axis=0), range(self._X.shape[1])]
        self._missing_values = np.where(model.keeps_missing & model.has_missing, closest, np.nan)
        if self._task.is_classification:
            rows = select_inspected_rows(calibration.y)
            y, weights = calibration.y[rows], np.abs(calibration.weights[rows])
            self._fit_calibration(self._compute_class_scores(self._X[rows]), y, weights)

    def compute_scores(self, X: ArrayLike) -> FloatArray:
        """Return the teacher's scores (events, outputs) for raw features `X` (events, features)."""
        if not self._task.is_classification:
            return self._compute_model_scores(X)
        logits = self._scale * self._compute_class_scores(X) + self._offsets
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)) + 1e-300
        other_odds = odds @ (1 - np.eye(odds.shape[1]))
        log_odds = np.log(odds) - np.log(other_odds)
        return log_odds[:, -self._task.output_count :].clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)

    def rank_features(self) -> IntArray:
        """Return the features that the model reads, by decreasing permutation importance."""
        X = self._X[:_IMPORTANCE_EVENT_COUNT]
        scores, importances = self.compute_scores(X), np.zeros(X.shape[1])
        for index in range(X.shape[1]):
            permuted = X.copy()
            permuted[:, index] = np.roll(X[:, index], 1)
            importances[index] = np.mean((self.compute_scores(permuted) - scores) ** 2)
        return np.argsort(-importances, kind="stable")

    def _compute_model_scores(self, X: ArrayLike) -> FloatArray:
        is_missing = np.equal(X, self._missing_values)
        return self._model.compute_scores(np.where(is_missing, self._missing, X))

    def _compute_class_scores(self, X: ArrayLike) -> FloatArray:
        """Return one score for each class, even if there are only two."""
        scores = self._compute_model_scores(X)
        return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores

    def _fit_calibration(self, scores: FloatArray, y: IntArray, weights: FloatArray) -> None:
        """Fit the offsets that balance the classes, and a scale unless the scores are logits."""
        from scipy.optimize import minimize
        from scipy.special import log_softmax

        weights = compute_balanced_weights(y, weights)
        weights /= weights.sum()
        has_logits, targets = self._model.imported.has_logits, np.eye(scores.shape[1])[y]
        unit = 1.0 if has_logits else float(scores.std(axis=0).max()) or 1.0

        def compute_loss_and_gradient(parameters: FloatArray) -> tuple[float, FloatArray]:
            log_probabilities = log_softmax(parameters[0] / unit * scores + parameters[1:], axis=1)
            errors = weights[:, None] * (np.exp(log_probabilities) - targets)
            loss = -weights @ log_probabilities[np.arange(len(y)), y]
            return loss, np.r_[np.sum(errors * scores) / unit, errors.sum(axis=0)]

        scale_bounds = (1.0, 1.0) if has_logits else (1 / _MAX_SCALE, _MAX_SCALE)
        bounds = [scale_bounds, *[(None, None)] * scores.shape[1]]
        start = np.r_[1, np.zeros(scores.shape[1]) if has_logits else -weights @ scores / unit]
        solution = minimize(compute_loss_and_gradient, start, jac=True, bounds=bounds).x
        self._scale, self._offsets = solution[0] / unit, solution[1:]


def log_distillation_loss(model: BoundModel, calibration: CalibrationSet, design: Design) -> None:
    """Log the metric and the accuracy of `model` and of its `design` on the validation events.

    Args:
        model: The teacher.
        calibration: The events, with its scores.
        design: The compact design.
    """
    task, rows = calibration.task, calibration.validation
    y, weights = calibration.y[rows], np.abs(calibration.weights[rows])
    both_scores = calibration.scores[rows], calibration.compute_design_scores(design)[rows]
    before, after = (task.compute_metric(y, scores, weights) for scores in both_scores)
    changes = f"the {task.metric_name} from {before:.4f} to {after:.4f}"
    if task.output_count > 1:
        before, after = (np.average(s.argmax(axis=1) == y, weights=weights) for s in both_scores)
        changes += f" and the accuracy from {before:.2%} to {after:.2%}"
    log.info("Distilling the %s changes %s on the validation events.", model.metadata.name, changes)
