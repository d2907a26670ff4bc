"""The response of a calibration, which is its prediction over the true value."""

from typing import NamedTuple

import numpy as np

from photrig.arrays import FloatArray

# A raw measurement's log response varies by at most this fraction of the log target's spread.
_MAX_SPREAD_FRACTION = 0.6
_MIN_POSITIVE_FRACTION = 0.99
_SAMPLE_EVENT_COUNT = 10_000


class Response(NamedTuple):
    """The distribution of prediction / true value.

    Attributes:
        mean: Its mean, which is 1 for an unbiased calibration.
        resolution: Its standard deviation over its mean.
    """

    mean: float
    resolution: float


def measure_response(predictions: FloatArray, y: FloatArray, weights: FloatArray) -> Response:
    """Return the response of `predictions` to the positive targets `y`, all shaped (events,).

    The signed `weights` must have a positive sum.
    """
    ratios = predictions / y
    mean = float(np.average(ratios, weights=weights))
    return Response(mean, _compute_spread(ratios, weights) / abs(mean) if mean else 0.0)


def find_raw_feature(X: FloatArray, y: FloatArray, weights: FloatArray) -> int | None:
    """Return the index of the feature that is most nearly proportional to `y`, if any is.

    Args:
        X: Features, shaped (events, features).
        y: Positive targets, shaped (events,).
        weights: Non-negative event weights, shaped (events,).
    """
    rows = np.flatnonzero(weights)
    rows = rows[:: 1 + len(rows) // _SAMPLE_EVENT_COUNT]
    X, log_y, weights = X[rows], np.log(y[rows]), weights[rows]
    best_index, best_spread = None, _MAX_SPREAD_FRACTION * _compute_spread(log_y, weights)
    for index in np.flatnonzero(np.mean(X > 0, axis=0) >= _MIN_POSITIVE_FRACTION).tolist():
        kept = X[:, index] > 0
        spread = _compute_spread(np.log(X[kept, index]) - log_y[kept], weights[kept])
        if spread < best_spread:
            best_index, best_spread = index, spread
    return best_index


def _compute_spread(values: FloatArray, weights: FloatArray) -> float:
    deviations = values - np.average(values, weights=weights)
    return float(np.sqrt(max(np.average(deviations**2, weights=weights), 0)))
