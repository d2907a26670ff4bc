"""Sums over events at each value of an integer key, accumulated by chunk in bounded memory."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray

ALWAYS_REJECTED_KEY = -(2**63)  # The key of an event that no threshold accepts.
ALWAYS_ACCEPTED_KEY = 2**63 - 1  # The key of an event that every threshold accepts.

MAX_EXACT_LEVELS = 2**20
MAX_COARSE_LEVELS = 2**16


def convert_floats_to_keys(values: ArrayLike) -> IntArray:
    """Return 64-bit integers that have the same shape and ordering as the floats `values`."""
    bits = (np.asarray(values, np.float64) + 0.0).view(np.int64)  # -0.0 + 0.0 is 0.0.
    return np.where(bits < 0, bits ^ ALWAYS_ACCEPTED_KEY, bits)


def convert_keys_to_floats(keys: ArrayLike) -> FloatArray:
    """Return the floats that `convert_floats_to_keys` maps to `keys`."""
    bits = np.asarray(keys, np.int64)
    return np.where(bits < 0, bits ^ ALWAYS_ACCEPTED_KEY, bits).view(np.float64)


@dataclass(frozen=True)
class CumulativeHistogram:
    """A sparse histogram, accumulated from the highest key downwards.

    Attributes:
        levels: The distinct keys in ascending order, shaped (levels,).
        sums: Row k holds the sums over the k highest levels. Shaped (levels + 1, columns).
    """

    levels: IntArray
    sums: FloatArray

    def get_sums_at_or_above(self, thresholds: ArrayLike) -> FloatArray:
        """Return the row of sums over the keys that are at least each of `thresholds`."""
        lower_level_counts = self.levels.searchsorted(np.asarray(thresholds, np.int64))
        return self.sums[len(self.levels) - lower_level_counts]

    def find_threshold_for_level_count(self, count: int) -> int:
        """Return the lowest threshold that is known to pass exactly the `count` highest levels."""
        if count >= len(self.levels):
            return ALWAYS_REJECTED_KEY + 1
        if count >= MAX_EXACT_LEVELS:
            return int(self.levels[-count])
        return int(self.levels[-count - 1]) + 1


class SparseHistogram:
    """A sparse histogram with several sums in each bin.

    Each of the MAX_EXACT_LEVELS highest distinct keys, where trigger thresholds lie, has its own
    bin (level). Lower keys are rounded down to multiples of the smallest power of two that leaves
    at most MAX_COARSE_LEVELS levels. Sums from a level upwards are exact, and the levels do not
    depend on the order or the chunking of the events.

    Args:
        column_count: The number of sums in each bin.
        exact_thresholds: Keys that rounding never crosses, so sums from them upwards are exact too.
    """

    def __init__(self, column_count: int, exact_thresholds: Iterable[int] = ()) -> None:
        self._exact_thresholds = np.unique(
            np.array([ALWAYS_REJECTED_KEY, ALWAYS_REJECTED_KEY + 1, *exact_thresholds], np.int64)
        )
        # The merged levels and sums, followed by those of the chunks added since the last merge.
        self._chunks = [(np.empty(0, np.int64), np.empty((0, column_count)))]
        self._shift = 0

    def add_entries(self, keys: IntArray, terms: FloatArray) -> None:
        """Add `terms`, shaped (events, columns), to the bins of `keys`, shaped (events,)."""
        self._chunks.append(_sum_by_key(keys, terms))
        if sum(len(levels) for levels, _ in self._chunks[1:]) > MAX_EXACT_LEVELS:
            self._merge_chunks()

    def to_cumulative(self) -> CumulativeHistogram:
        """Return the cumulative sums of the entries added so far."""
        self._merge_chunks()
        levels, sums = self._chunks[0]
        return CumulativeHistogram(
            levels, np.vstack([np.zeros(sums.shape[1]), sums[::-1].cumsum(axis=0)])
        )

    def _merge_chunks(self) -> None:
        levels, sums = _sum_by_key(*map(np.concatenate, zip(*self._chunks, strict=True)))
        if len(levels) > MAX_EXACT_LEVELS:
            levels[:-MAX_EXACT_LEVELS] = self._round_levels_down(levels[:-MAX_EXACT_LEVELS])
            levels, sums = _sum_by_key(levels, sums)
        self._chunks = [(levels, sums)]

    def _round_levels_down(self, levels: IntArray) -> IntArray:
        while np.count_nonzero(np.diff(levels >> self._shift)) >= MAX_COARSE_LEVELS:
            self._shift += 1
        thresholds = self._exact_thresholds
        lower_bounds = thresholds[thresholds.searchsorted(levels, "right") - 1]
        return np.maximum(levels >> self._shift << self._shift, lower_bounds)


def _sum_by_key(keys: IntArray, terms: FloatArray) -> tuple[IntArray, FloatArray]:
    levels, level_indices = np.unique(keys, return_inverse=True)
    sums = [np.bincount(level_indices, column, len(levels)) for column in terms.T]
    return levels, np.array(sums, np.float64).T
