"""Sets without their padding, and the compiled loops that pool them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.learn.set_elements import find_present_elements
from photrig.tables.distillation import Float32Array
from photrig.tables.network.kernels import VECTOR_WIDTH, add_vector, compile_kernel


@dataclass(frozen=True)
class PackedSets:
    """One row for each element that is not padding. Each event starts with one row of padding.

    Attributes:
        plain: The plain features, shaped (events, plain features).
        rows: The elements of all events in turn, shaped (rows, set features).
        offsets: The first row of each event, and then the number of rows, shaped (events + 1,).
    """

    plain: NDArray[Any]
    rows: NDArray[Any]
    offsets: IntArray

    @classmethod
    def from_padded(cls, plain: NDArray[Any], elements: NDArray[Any]) -> Self:
        """Pack `plain` (events, features) and `elements` (events, set size, set features)."""
        padded = np.pad(elements, ((0, 0), (1, 0), (0, 0)))
        is_kept = find_present_elements(padded)
        is_kept[:, 0] = True
        return cls(plain, padded[is_kept], np.r_[0, np.cumsum(is_kept.sum(axis=1))])

    def __len__(self) -> int:
        return len(self.plain)

    @property
    def mean_element_count(self) -> float:
        """The mean number of elements that are not padding, but at least 1."""
        return max(len(self.rows) / len(self) - 1, 1)

    @property
    def element_counts(self) -> IntArray:
        """The number of each event's elements that are not padding."""
        return np.diff(self.offsets) - 1

    @property
    def present_rows(self) -> NDArray[Any]:
        """`rows` without those of padding."""
        return np.delete(self.rows, self.offsets[:-1], axis=0)

    def slice_events(self, events: slice) -> Self:
        """Return a view of the consecutive `events`."""
        start, stop, _ = events.indices(len(self))
        offsets = self.offsets[start : stop + 1]
        return type(self)(
            self.plain[events], self.rows[offsets[0] : offsets[-1]], offsets - offsets[0]
        )

    def take_events(self, indices: IntArray) -> Self:
        """Return a copy of the events with these `indices`."""
        starts = self.offsets[indices]
        counts = self.offsets[indices + 1] - starts
        offsets = np.r_[0, np.cumsum(counts)]
        rows = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], counts)
        return type(self)(self.plain[indices], self.rows.take(rows, axis=0), offsets)


@compile_kernel
def pool_rows(
    values: Float32Array, offsets: IntArray, is_max: BoolArray, mean_count: float
) -> tuple[Any, Any]:
    """Return the pooled values and the row of each maximum, both shaped (events, columns).

    A sum is that of `mean_count` elements: its padding row counts for the missing or surplus ones.
    That differs from the sum of (value - value of padding) only by a constant.

    Args:
        values: A value for each row, shaped (rows, a multiple of VECTOR_WIDTH).
        offsets: As in `PackedSets`.
        is_max: Which of the leading columns are maxima instead of sums.
        mean_count: The mean number of elements.
    """
    width = values.shape[1]
    pooled = np.empty((len(offsets) - 1, width), np.float32)
    max_rows = np.empty((len(pooled), len(is_max)), np.int64)
    for event in range(len(pooled)):
        first, stop = offsets[event], offsets[event + 1]
        weight = np.float32(mean_count - (stop - first - 1))
        for k in range(width):
            pooled[event, k] = weight * values[first, k]
        for k in range(0, len(is_max), VECTOR_WIDTH):
            for row in range(first + 1, stop):
                add_vector(pooled, event * width + k, values, row * width + k)
        for k in range(len(is_max)):
            if is_max[k]:
                best_row, best = first, values[first, k]
                for row in range(first + 1, stop):
                    best_row = row if values[row, k] > best else best_row
                    best = max(best, values[row, k])
                pooled[event, k], max_rows[event, k] = best, best_row
    return pooled, max_rows


@compile_kernel
def spread_gradients(
    pooled_gradients: Float32Array,
    offsets: IntArray,
    is_max: BoolArray,
    mean_count: float,
    max_rows: IntArray,
    gradients: Float32Array,
) -> None:
    """Add the derivatives by the values of `pool_rows` to `gradients` (rows, columns).

    Args:
        pooled_gradients: The derivatives by the pooled values, shaped (events, len(is_max)).
        offsets, is_max, mean_count, max_rows: The arguments and the result of `pool_rows`.
        gradients: Receives them.
    """
    width = gradients.shape[1]
    sum_gradients = np.zeros(width, np.float32)
    for event in range(len(pooled_gradients)):
        first, stop = offsets[event], offsets[event + 1]
        weight = np.float32(mean_count - (stop - first - 1))
        for k in range(len(is_max)):
            if is_max[k]:
                gradients[max_rows[event, k], k] += pooled_gradients[event, k]
            else:
                sum_gradients[k] = pooled_gradients[event, k]
                gradients[first, k] += weight * sum_gradients[k]
        for k in range(0, len(is_max), VECTOR_WIDTH):
            for row in range(first + 1, stop):
                add_vector(gradients, row * width + k, sum_gradients, k)
