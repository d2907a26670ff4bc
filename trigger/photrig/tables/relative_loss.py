"""The relative loss of a regression: when it applies, and the weights that keep it unbiased."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from photrig.arrays import FloatArray, IntArray
from photrig.errors import InputError
from photrig.lowering.calibration import CalibrationSet
from photrig.lowering.goal import Goal
from photrig.metrics.response import find_raw_feature
from photrig.tables.trend import MIN_EXTRAPOLATED_FRACTION
from photrig.task import Regression, RelativeRegression

# By default, the loss is relative only if the central 98% of the targets span this factor, and a
# straight line predicts them within this RMS relative error.
MIN_TARGET_RATIO, MAX_LINE_ERROR = 3, 0.35
_LINE_EVENT_COUNT = 10_000
_BIN_WIDTH, _KERNEL_WIDTH = 0.025, 0.1  # Of the spectrum's histogram, in log(target).
_MIN_EVENTS_PER_E_FOLD = 200  # Where the spectrum is sparser, the weights grow no further.

log = logging.getLogger(__name__)


def apply_regression_loss(calibration: CalibrationSet, goal: Goal) -> CalibrationSet:
    """Return `calibration`, with the task and weights of the relative loss if it applies.

    Args:
        calibration: The events of any task.
        goal: Its `regression_loss` is "relative", "absolute" or "auto". The last is relative for a
            positive target whose errors are closer to proportional to it than to constant.
    """
    task, y = calibration.task, calibration.y
    if goal.regression_loss == "relative":
        _check_relative_loss(calibration, goal)
    if not isinstance(task, Regression) or goal.regression_loss == "absolute":
        return calibration
    if goal.regression_loss == "auto":
        if goal.reloadable or not _has_proportional_errors(calibration):
            return calibration
        log.info('Minimising the relative error of "%s".', task.target_name)
    return replace(
        calibration,
        task=RelativeRegression(target_name=task.target_name),
        weights=calibration.weights * compute_flattening_factors(y, np.abs(calibration.weights)),
    )


def list_leading_features(calibration: CalibrationSet) -> list[int]:
    """Return the features with which the target of `calibration` grows, such as its raw value."""
    X, y, weights = calibration.X, calibration.y, np.abs(calibration.weights)
    if y.min() > 0 and (index := find_raw_feature(X, y, weights)) is not None:
        return [index]
    effects = np.abs(_fit_line(X, y, weights)[0]) * X.std(axis=0)
    return np.flatnonzero(effects > MIN_EXTRAPOLATED_FRACTION * y.std()).tolist()


def compute_flattening_factors(y: FloatArray, weights: FloatArray) -> FloatArray:
    """Return the factors (events,) that make a falling spectrum flat in log(`y`).

    A regression on a falling spectrum predicts too little at every true value. Below the
    spectrum's peak the factors are constant, because a selection is what removes events there.

    Args:
        y: Positive targets, shaped (events,).
        weights: Non-negative event weights, shaped (events,).
    """
    positions = np.log(y / y.min()) / _BIN_WIDTH
    sums, counts = (
        gaussian_filter1d(np.bincount(positions.astype(int), w), _KERNEL_WIDTH / _BIN_WIDTH)
        for w in (weights, 1.0 * (weights > 0))
    )
    sums = np.maximum.accumulate(sums[::-1])[::-1]
    min_count = min(_MIN_EVENTS_PER_E_FOLD * _BIN_WIDTH, counts.max())
    sums = np.maximum(sums, sums[np.flatnonzero(counts >= min_count)[-1]])
    return sums[0] / np.interp(positions, np.arange(len(sums)) + 0.5, sums)


@dataclass(frozen=True)
class Baseline:
    """A positive first estimate of the target: max(X @ slopes + intercept, minimum).

    Attributes:
        slopes: In the target's unit per feature unit, shaped (features,).
        intercept, minimum: In the target's unit.
        raw_index: The feature that is a raw measurement of the target, if any. It has the only
            slope.
    """

    slopes: FloatArray
    intercept: float
    minimum: float
    raw_index: int | None

    @classmethod
    def from_events(cls, X: FloatArray, y: FloatArray, weights: FloatArray) -> Self:
        """Fit it to features `X` (events, features), positive targets `y` and `weights` >= 0."""
        minimum = float(np.quantile(y, 0.001)) / 4
        if (index := find_raw_feature(X, y, weights)) is None:
            return cls(*_fit_line(X, y, weights / y**2), minimum, None)
        gain = 1 / np.median(X[:, index] / y)
        return cls(gain * (np.arange(X.shape[1]) == index), 0.0, minimum, index)

    def compute_values(self, X: FloatArray | IntArray) -> FloatArray:
        """Return the estimates (events,) for features `X` shaped (events, features)."""
        return np.maximum(X @ self.slopes + self.intercept, self.minimum)


def _check_relative_loss(calibration: CalibrationSet, goal: Goal) -> None:
    task = calibration.task
    if task.is_classification:
        raise InputError(f'`regression_loss`="relative" needs a regression, not {task.description}')
    if (minimum := calibration.y.min()) <= 0:
        raise InputError(
            f'`regression_loss`="relative" needs a positive target, but one is {minimum:g}'
        )
    if goal.reloadable:
        raise InputError(
            '`regression_loss`="relative" cannot be `reloadable`, because retraining minimises '
            "the absolute error"
        )


def _has_proportional_errors(calibration: CalibrationSet) -> bool:
    """Compare the Gaussian likelihoods of straight lines with constant and proportional errors."""
    if calibration.y.min() <= 0:
        return False
    rows = np.flatnonzero(calibration.weights)[:_LINE_EVENT_COUNT]
    X, y, weights = calibration.X[rows], calibration.y[rows], np.abs(calibration.weights[rows])
    low, high = np.quantile(y, [0.01, 0.99])
    if high < MIN_TARGET_RATIO * low:
        return False

    def compute_rms_error(units: FloatArray) -> float:
        slopes, intercept = _fit_line(X, y, weights / units**2)
        return np.sqrt(np.average(((X @ slopes + intercept - y) / units) ** 2, weights=weights))

    relative_error, typical_target = compute_rms_error(y), np.exp(np.average(np.log(y), 0, weights))
    absolute_error = compute_rms_error(np.full_like(y, typical_target))
    return relative_error < min(absolute_error, MAX_LINE_ERROR)


def _fit_line(X: FloatArray, y: FloatArray, weights: FloatArray) -> tuple[FloatArray, float]:
    """Return the slopes (features,) and the intercept of weighted least squares."""
    weights = weights / weights.sum()
    mean = weights @ X
    scales = np.where(
        np.ptp(X[weights > 0], axis=0) > 0, np.sqrt(weights @ (X - mean) ** 2), np.inf
    )
    z = (X - mean) / scales
    weighted = z.T * weights
    slopes = np.linalg.solve(weighted @ z + 1e-6 * np.eye(len(mean)), weighted @ y) / scales
    return slopes, float(weights @ y - mean @ slopes)
