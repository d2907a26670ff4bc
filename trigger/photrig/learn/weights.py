"""Validation and class balancing of training weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.errors import InputError

# The limit on features, targets and weights: a product of three is still finite.
MAX_MAGNITUDE = 1e100


def compute_absolute_weights(weights: ArrayLike | None, event_count: int) -> FloatArray:
    """Return the validated absolute values of the weights, which training uses.

    Args:
        weights: Signed event weights, shaped (events,). None gives every event the weight 1.
        event_count: The number of events.
    """
    if weights is None:
        return np.ones(event_count)
    try:
        absolute_weights = np.abs(np.asarray(weights, np.float64))
    except (TypeError, ValueError) as error:
        raise InputError(f"`sample_weight` must hold a number for each event: {error}") from None
    if absolute_weights.shape != (event_count,):
        raise InputError(
            f"`sample_weight` must be shaped ({event_count},), not {absolute_weights.shape}"
        )
    if not (absolute_weights < MAX_MAGNITUDE).all():
        row = np.argmin(absolute_weights < MAX_MAGNITUDE)
        raise InputError(
            f"`sample_weight` in row {row} is {absolute_weights[row]}; the limit is "
            f"{MAX_MAGNITUDE:.0e}"
        )
    return absolute_weights


def compute_balanced_weights(y: ArrayLike, weights: ArrayLike | None = None) -> FloatArray:
    """Return absolute weights (events,), rescaled to equal class totals and a mean of 1.

    Args:
        y: Class labels, shaped (events,).
        weights: Signed event weights, shaped (events,). By default all are 1.
    """
    classes, class_indices = encode_labels(np.asarray(y))
    absolute_weights = compute_absolute_weights(weights, len(class_indices))
    totals = compute_class_totals(classes, class_indices, absolute_weights)
    return absolute_weights / totals[class_indices] * (len(class_indices) / max(len(classes), 1))


def compute_class_totals(
    classes: NDArray[Any], class_indices: IntArray, absolute_weights: FloatArray
) -> NDArray[Any]:
    """Return the total weight of each class, or raise InputError if one is zero.

    Args:
        classes: The labels, shaped (classes,).
        class_indices: Each event's index into `classes`, shaped (events,).
        absolute_weights: Shaped (events,).
    """
    totals = np.bincount(class_indices, absolute_weights)
    if not totals.all():
        raise InputError(f"every weight of class {classes[np.argmin(totals)]} is zero")
    return totals


def encode_labels(y: NDArray[Any]) -> tuple[NDArray[Any], IntArray]:
    """Return the sorted distinct labels of `y` (events,), and each event's index into them."""
    if y.dtype.kind in "biuf" and y.size:
        classes = np.array([y.min(), y.max()])
        is_second_class = y == classes[1]
        # Two classes need no sorting.
        if classes[0] < classes[1] and (is_second_class | (y == classes[0])).all():
            return classes, is_second_class.astype(np.int64)
    classes = np.unique(y)
    return classes, np.searchsorted(classes, y)
