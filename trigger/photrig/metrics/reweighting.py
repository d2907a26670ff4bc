"""Training weights that give every class the same flat spectrum in one column, such as pT."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray
from photrig.errors import InputError

BIN_COUNT = 40
MIN_EVENTS_PER_BIN = 20  # Of each class, so that no isolated event gets a very large weight.
_RANGE_QUANTILES = (0.005, 0.995)  # The outer bins also take the values beyond these.


@dataclass(frozen=True)
class FlatSpectrumReweighter:
    """A weight factor for each class and each bin of a column.

    Attributes:
        edges: The edges between the bins, in the column's unit, shaped (bins - 1,).
        factors: The factors, shaped (classes, bins).
    """

    edges: FloatArray
    factors: FloatArray

    @classmethod
    def from_sample(
        cls, values: ArrayLike, y: ArrayLike | None, weights: ArrayLike, missing: float = -999.0
    ) -> Self:
        """Compute the factors, which preserve each class's total absolute weight.

        Args:
            values: The column to flatten, shaped (events,).
            y: Class indices, shaped (events,). None treats all events as one class.
            weights: Signed event weights, shaped (events,).
            missing: The value that marks a missing entry of `values`.
        """
        column, absolute_weights = np.asarray(values, float), np.abs(np.asarray(weights, float))
        classes = _to_class_indices(y, len(column))
        present_values = column[column != missing]
        low, high = np.quantile(present_values, _RANGE_QUANTILES) if present_values.size else (0, 0)
        edges = np.linspace(low, high, BIN_COUNT + 1)
        counts = _compute_histograms(edges, column, classes, (absolute_weights > 0).astype(float))
        edges = _merge_sparse_bins(edges, counts)
        sums = _compute_histograms(edges, column, classes, absolute_weights)
        flat_sums = sums.sum(axis=1, keepdims=True) * np.diff(edges) / np.ptp(edges)
        return cls(edges[1:-1], flat_sums / sums)

    def compute_weights(
        self, values: ArrayLike, y: ArrayLike | None, weights: ArrayLike
    ) -> FloatArray:
        """Return the weights after flattening, shaped (events,).

        `values`, `y` and `weights` are as for `from_sample`.
        """
        bin_indices = np.digitize(np.asarray(values, float), self.edges)
        classes = _to_class_indices(y, len(bin_indices))
        return np.asarray(weights) * self.factors[classes, bin_indices]


def _to_class_indices(y: ArrayLike | None, event_count: int) -> IntArray:
    return np.zeros(event_count, np.int64) if y is None else np.asarray(y, np.int64)


def _compute_histograms(
    edges: FloatArray, column: FloatArray, classes: IntArray, weights: FloatArray
) -> FloatArray:
    sums = np.zeros((classes.max(initial=0) + 1, len(edges) - 1))
    np.add.at(sums, (classes, np.digitize(column, edges[1:-1])), weights)
    return sums


def _merge_sparse_bins(edges: FloatArray, counts: FloatArray) -> FloatArray:
    """Merge adjacent bins until each holds MIN_EVENTS_PER_BIN events of every class."""
    edge_indices = [0]
    for end in range(1, len(edges)):
        before, after = counts[:, edge_indices[-1] : end], counts[:, end:]
        if min(before.sum(axis=1).min(), after.sum(axis=1).min()) >= MIN_EVENTS_PER_BIN:
            edge_indices.append(end)
    if len(edge_indices) == 1:
        raise InputError(
            f"`flatten` needs two ranges of its column that each hold {MIN_EVENTS_PER_BIN} events "
            "of every class; the column is constant, the classes do not overlap or there are too "
            "few events"
        )
    return edges[[*edge_indices, -1]]
