"""The elements of sets, apart from their padding."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray
from photrig.optics.event_rng import compute_event_keys
from photrig.set_layout import SetLayout


def find_present_elements(sets: NDArray[Any]) -> BoolArray:
    """Return which elements of `sets` (events, set size, set features) are not padding."""
    is_present = np.zeros(sets.shape[:2], bool)
    for values in np.moveaxis(sets, 2, 0):  # NumPy reduces a short last axis slowly.
        is_present |= values != 0
    return is_present


def select_present_elements(sets: NDArray[Any]) -> NDArray[Any]:
    """Return the elements of `sets` (events, set size, set features) as rows, without padding."""
    return sets[find_present_elements(sets)]


def summarise_sets(X: NDArray[Any], layout: SetLayout) -> NDArray[Any]:
    """Return values that identify an event, whatever the order of its elements and the padding.

    Args:
        X: Raw features, shaped (events, features).
        layout: The arrangement of its columns.

    Returns:
        The plain features and a hash of the set, shaped (events, plain features + 1). The hash of
        an empty set is zero.
    """
    plain, sets = layout.split_features(X)
    hashes = np.zeros(len(X), np.uint64)
    for elements in np.moveaxis(sets, 1, 0):
        hashes += compute_event_keys(elements) * elements.any(axis=1)
    return np.column_stack([plain, (hashes >> np.uint64(12)).astype(np.float64)])
