"""The events that a random sample would miss: those that fill a sparse feature."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.learn.chunks import draw_stratified_sample

_PILOT_ROW_COUNT = 256
_MAX_PILOT_OCCUPANCY = 0.1


def draw_sample_with_rare_values(
    X: NDArray[Any], strata: IntArray, probabilities: FloatArray, min_count: int
) -> tuple[IntArray, FloatArray]:
    """Draw a stratified sample of rows, and add those of `find_rare_value_rows`.

    Args:
        X: Raw features, shaped (events, features).
        strata: The stratum index of each event, shaped (events,).
        probabilities: The sampling probability of each stratum, shaped (strata,).
        min_count: The number of rare values that each sparse feature needs.

    Returns:
        The indices of the sampled rows, and the inverse sampling probability of each.
    """
    is_rare = find_rare_value_rows(X, min_count, probabilities.min())
    groups = np.where(is_rare, len(probabilities), strata)
    return draw_stratified_sample(groups, np.append(probabilities, 1))


def find_rare_value_rows(X: NDArray[Any], min_count: int, sampled_fraction: float) -> BoolArray:
    """Return which events to add to a random sample, shaped (events,).

    A sparse feature, such as the pT of a seldom filled slot, has one value in most events. If the
    sample would have fewer than `min_count` other values, that many are selected, evenly spaced
    from the lowest to the highest.

    Args:
        X: Raw features, shaped (events, features).
        min_count: The number of rare values that each sparse feature needs.
        sampled_fraction: The fraction of the events in the random sample.
    """
    pilot = np.sort(X[:: max(len(X) // _PILOT_ROW_COUNT, 1)], axis=0)
    modes = pilot[len(pilot) // 2]
    is_selected = np.zeros(len(X), bool)
    for k in np.flatnonzero((pilot != modes).mean(axis=0) < _MAX_PILOT_OCCUPANCY):
        rows = np.flatnonzero(X[:, k] != modes[k])
        if 0 < len(rows) * sampled_fraction < min_count:
            ranks = np.linspace(0, len(rows) - 1, min_count).astype(int)
            is_selected[rows[np.argsort(X[rows, k], kind="stable")[ranks]]] = True
    return is_selected
