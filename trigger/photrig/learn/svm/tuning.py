"""Cross-validation of an SVM's regularisation, and the calibration of its scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_expit

from photrig.arrays import FloatArray, IntArray
from photrig.events.splits import HashKeys
from photrig.learn.svm.smo import DualSolution
from photrig.metrics.roc import auc

FOLD_COUNT = 4
COST_GRID = tuple(4.0**power for power in range(-2, 7))

# Ranking models needs far less precision than the final fit.
_TOLERANCE = 0.05
_STEPS_PER_EVENT = 10
_MIN_AUC_GAIN = 3e-4  # A larger C is slower to fit, so it must improve the AUC by this much.


@dataclass(frozen=True)
class CostSearchResult:
    """The result of cross-validating one kernel.

    Attributes:
        C: The selected cost.
        scores: Each event's score from the fit that held it out, shaped (events,).
        auc: The AUC of those scores.
    """

    C: float
    scores: FloatArray
    auc: float


def assign_folds(y: IntArray, keys: HashKeys) -> IntArray:
    """Return each event's fold (events,), assigned round-robin within each class.

    Args:
        y: Class indices, shaped (events,). The events must be in random order.
        keys: Duplicate keys, shaped (events,). Events with equal keys get the fold of the first.
    """
    _, first_indices, key_indices = np.unique(keys, return_index=True, return_inverse=True)
    folds = np.empty(len(first_indices), np.int64)
    folds[np.lexsort((first_indices, y[first_indices]))] = (
        np.arange(len(first_indices)) % FOLD_COUNT
    )
    return folds[key_indices]


def can_cross_validate(y: IntArray, folds: IntArray) -> bool:
    """Return whether both classes of `y` remain when any one of the `folds` is held out."""
    return all(np.ptp(folds[y == label]) for label in (0, 1))


def select_cost(
    gram: FloatArray, y: IntArray, weights: FloatArray, folds: IntArray, costs: Sequence[float]
) -> CostSearchResult:
    """Cross-validate increasing costs until two in a row do not improve the AUC.

    Args:
        gram: The Gram matrix, shaped (events, events).
        y: Class indices, 0 or 1, shaped (events,).
        weights: Class-balanced weights, shaped (events,).
        folds: Each event's fold, shaped (events,).
        costs: The values of C, in increasing order.
    """
    signs = 2.0 * y - 1
    if not can_cross_validate(y, folds):
        return CostSearchResult(min(costs, key=lambda C: abs(np.log(C))), np.zeros(len(y)), 0.5)
    duals = [
        DualSolution.from_labels(signs, weights * (folds != held_out_fold))
        for held_out_fold in range(FOLD_COUNT)
    ]
    best, failure_count = CostSearchResult(costs[0], signs, -np.inf), 0
    for C in costs:
        scores = np.empty(len(y))
        for held_out_fold, unit_cost_dual in enumerate(duals):
            # The solution for the previous C is feasible for this one, and is the initial point.
            dual = DualSolution(
                C * unit_cost_dual.lower_bounds,
                C * unit_cost_dual.upper_bounds,
                unit_cost_dual.coefficients,
                unit_cost_dual.residuals,
            )
            dual.run_smo(gram, _TOLERANCE, _STEPS_PER_EVENT)
            is_held_out = folds == held_out_fold
            scores[is_held_out] = (signs - dual.residuals + dual.compute_bias())[is_held_out]
        held_out_auc = auc(y, scores, weights)
        if held_out_auc > best.auc + _MIN_AUC_GAIN:
            best, failure_count = CostSearchResult(C, scores, held_out_auc), 0
        elif (failure_count := failure_count + 1) == 2:
            break
    return best


def fit_platt_slopes(scores: FloatArray, y: IntArray, weights: FloatArray) -> tuple[float, float]:
    """Return the maximum-likelihood a in P(signal) = expit(a score), for each sign of the score.

    A second slope replaces Platt's offset, so that P > 1/2 exactly where `predict` returns signal.

    Args:
        scores: Held-out scores, shaped (events,).
        y: Class indices, 0 or 1, shaped (events,).
        weights: Class-balanced weights, shaped (events,).

    Returns:
        The slopes for negative and for positive scores.
    """
    margins = np.where(y == 1, scores, -scores)
    negative_slope, positive_slope = (
        _fit_slope(margins[mask], weights[mask]) for mask in (scores < 0, scores > 0)
    )
    return negative_slope, positive_slope


def _fit_slope(margins: FloatArray, weights: FloatArray) -> float:
    if not len(margins):
        return 1.0
    result = minimize_scalar(
        lambda log_slope: -weights @ log_expit(np.exp(log_slope) * margins), bounds=(-7, 3)
    )
    return float(np.exp(result.x))
