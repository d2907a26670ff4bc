"""The features and targets that a teacher's members fit, for each kind of task."""

from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.learn.standardise import Standardiser
from photrig.lowering.calibration import CalibrationSet
from photrig.tables.relative_loss import Baseline
from photrig.tables.teacher import ScoreScale
from photrig.tables.trend import fit_slopes
from photrig.task import Regression, RelativeRegression

# The spectrum is continued beyond each end by this many standard deviations of the log response.
_MARGIN_DEVIATIONS = 2
_EDGE_FRACTION = 0.001  # Of the weight. The events beyond these quantiles are outliers.
_MIN_RESPONSE = 0.05


class TeacherTransform:
    """The identity, which serves classifiers.

    Args:
        calibration: The teacher's events.

    Attributes:
        slopes: The change of the normalised score per unit of each of the members' features, which
            the transform accounts for and the members therefore do not see.
    """

    def __init__(self, calibration: CalibrationSet) -> None:
        self.slopes = np.zeros(calibration.X.shape[1])

    def build_events(
        self, calibration: CalibrationSet
    ) -> tuple[IntArray, FloatArray, NDArray[Any]]:
        """Return the members' events: their rows in `calibration`, features and targets."""
        return np.arange(len(calibration.y)), calibration.X, calibration.y

    def transform_features(self, X: FloatArray) -> FloatArray:
        """Return the members' features for `X` (events, features). Further columns may follow."""
        return X

    def restore_scores(self, X: FloatArray, scores: FloatArray) -> FloatArray:
        """Convert the members' `scores` (events, outputs) of raw features `X` to the task's."""
        return scores


class _TrendTransform(TeacherTransform):
    """No member extrapolates well, so they fit the residual of a linear trend."""

    def __init__(self, calibration: CalibrationSet) -> None:
        X, y, weights = calibration.X, calibration.y, calibration.weights
        rows, standardiser = ~calibration.validation, Standardiser.fit(X, None, weights, np.nan)
        self._limits = standardiser.center + np.outer([-1, 1], standardiser.half_width)
        self._raw_slopes = fit_slopes(X[rows], y[rows], abs(weights[rows]), self._limits)
        self._scale = ScoreScale.from_residuals(y - X @ self._raw_slopes, y)
        self.slopes = np.ldexp(self._raw_slopes, -self._scale.exponent)

    @override
    def build_events(self, calibration: CalibrationSet) -> tuple[IntArray, FloatArray, FloatArray]:
        X, y = calibration.X, calibration.y
        targets = self._scale.normalise_scores(y - X @ self._raw_slopes)
        return np.arange(len(y)), self.transform_features(X), targets

    @override
    def transform_features(self, X: FloatArray) -> FloatArray:
        """Return `X`, growing only logarithmically beyond the bulk."""
        clipped, unit = X.clip(*self._limits), np.ptp(self._limits, axis=0) / 4
        return clipped + unit * np.arcsinh((X - clipped) / unit)

    @override
    def restore_scores(self, X: FloatArray, scores: FloatArray) -> FloatArray:
        return self._scale.restore_scores(scores) + X @ self._raw_slopes[:, None]


class _ResponseTransform(TeacherTransform):
    """The members fit a baseline's response, baseline / target, and get log(baseline) as a feature.

    Dividing the baseline by its expected response gives a mean response of exactly 1.
    """

    def __init__(self, calibration: CalibrationSet) -> None:
        rows = ~calibration.validation
        X, y, weights = calibration.X[rows], calibration.y[rows], abs(calibration.weights[rows])
        self._baseline = Baseline.from_events(X, y, weights)
        values = self._baseline.compute_values(X)
        responses = values / y
        self._scale = ScoreScale.from_residuals(responses, np.log(y))
        self._margin = float(np.exp(_MARGIN_DEVIATIONS * np.log(responses).std()))
        self.slopes = np.append(self._baseline.slopes / np.median(values) / responses.std(), 0)

    @override
    def build_events(self, calibration: CalibrationSet) -> tuple[IntArray, FloatArray, FloatArray]:
        """Add scaled copies of the events near each end of the spectrum, beyond that end.

        Otherwise the members would learn that no target lies there. They would raise every low
        measurement to the lowest target, and extrapolate with too small a factor.
        """
        X, y, index = calibration.X, calibration.y, self._baseline.raw_index
        rows = np.arange(len(y))
        if index is not None:
            fractions, weights = [_EDGE_FRACTION, 1 - _EDGE_FRACTION], abs(calibration.weights)
            low, high = np.quantile(y, fractions, weights=weights, method="inverted_cdf")
            margin = min(self._margin, np.sqrt(high / low))
            parts = rows, rows[y < low * margin], rows[y > high / margin]
            gains = np.repeat([1, 1 / margin, margin], list(map(len, parts)))
            rows = np.concatenate(parts)
            X, y = X[rows], y[rows] * gains
            X[:, index] *= gains
        responses = self._baseline.compute_values(X) / y
        return rows, self.transform_features(X), self._scale.normalise_scores(responses)

    @override
    def transform_features(self, X: FloatArray) -> FloatArray:
        return np.column_stack([X, np.log(self._baseline.compute_values(X))])

    @override
    def restore_scores(self, X: FloatArray, scores: FloatArray) -> FloatArray:
        responses = np.maximum(self._scale.restore_scores(scores), _MIN_RESPONSE)
        return self._baseline.compute_values(X)[:, None] / responses


def build_teacher_transform(calibration: CalibrationSet) -> TeacherTransform:
    """Return the transform for the task of `calibration`, fitted to its training events."""
    match calibration.task:
        case RelativeRegression():
            return _ResponseTransform(calibration)
        case Regression():
            return _TrendTransform(calibration)
        case _:
            return TeacherTransform(calibration)
