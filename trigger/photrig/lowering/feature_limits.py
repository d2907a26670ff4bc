"""The lowest and highest value of each feature, without corrupt values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.learn.set_elements import select_present_elements
from photrig.set_layout import SetLayout

# A value is corrupt if it is this many times as far from the median as the tenth most distant.
_CORRUPT_DISTANCE_RATIO = 1000
_FOLDED_ROW_COUNT = 128


def compute_feature_limits(
    X: NDArray[Any], layout: SetLayout | None, missing: float, fill_values: FloatArray
) -> FloatArray:
    """Return each feature's lowest and highest value that is not corrupt, shaped (2, features).

    Args:
        X: Raw features, shaped (events, features).
        layout: The arrangement of the set in `X`, if any. All its elements share their limits,
            which exclude padding.
        missing: The value that marks a missing feature.
        fill_values: The replacement for a missing value of each feature, shaped (features,).
    """
    if layout is None:
        return _compute_column_limits(X, missing, fill_values)
    plain, sets = layout.split_features(X)
    plain_fill, set_fill = layout.split_features(fill_values[None])
    elements = select_present_elements(sets)
    limits = _compute_column_limits(elements if len(elements) else sets[0], missing, set_fill[0, 0])
    plain_limits = _compute_column_limits(plain, missing, plain_fill[0])
    return np.hstack([plain_limits, np.tile(limits, layout.set_size)])


def _compute_column_limits(X: NDArray[Any], missing: float, fill_values: FloatArray) -> FloatArray:
    def fill_missing(values: NDArray[Any], fill: FloatArray) -> FloatArray:
        return np.where(np.equal(values, missing), fill, values)

    extremes = _compute_extremes(X)
    limits = extremes.astype(np.float64)
    for k in np.flatnonzero(np.equal(extremes, missing).any(axis=0)):
        column = fill_missing(np.ascontiguousarray(X[:, k]), fill_values[k])
        limits[:, k] = column.min(), column.max()
    pilot = fill_missing(X[:: max(len(X) // 256, 1)], fill_values)
    lower, medians, upper = np.quantile(pilot, [0.25, 0.5, 0.75], axis=0)
    is_suspect = (
        np.abs(limits - medians).max(axis=0) > _CORRUPT_DISTANCE_RATIO * (upper - lower) / 2
    )
    for k in np.flatnonzero(is_suspect):
        values = fill_missing(np.ascontiguousarray(X[:, k]), fill_values[k])
        if len(values := values[values != medians[k]]) > 20:
            distances = np.abs(values - medians[k])
            max_distance = _CORRUPT_DISTANCE_RATIO * np.partition(distances, -10)[-10]
            values = np.append(values[distances <= max_distance], medians[k])
            limits[:, k] = values.min(), values.max()
    return limits


def _compute_extremes(X: NDArray[Any]) -> NDArray[Any]:
    """Return the minimum and the maximum of each column of `X`, shaped (2, features)."""
    fold_count = len(X) // _FOLDED_ROW_COUNT
    if fold_count and X.size and X.flags.c_contiguous:  # NumPy is faster along long rows.
        folded = X[: fold_count * _FOLDED_ROW_COUNT].reshape(fold_count, -1)
        partial = np.reshape([folded.min(axis=0), folded.max(axis=0)], (-1, X.shape[1]))
        X = np.vstack([partial, X[-_FOLDED_ROW_COUNT:]])
    return np.array([X.min(axis=0), X.max(axis=0)])
