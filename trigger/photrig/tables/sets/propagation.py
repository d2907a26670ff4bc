"""Evaluation of a table network on sets: the elements' tables, the pooling, and then the head."""

from dataclasses import dataclass
from typing import override

import numpy as np

from photrig.tables.distillation import Float32Array
from photrig.tables.network.model import Scope, TableNetwork
from photrig.tables.network.propagation import Propagator, Subnetwork
from photrig.tables.sets.elements import PackedSets, pool_rows, spread_gradients

BATCH_ROW_COUNT = 6000
MIN_BATCH_SIZE, MAX_BATCH_SIZE = 64, 384  # In events.


@dataclass(frozen=True)
class SetEvents:
    """`WindowedEvents` with a set. The candidates are the event's windows, then an element's.

    Attributes:
        cells: The cells of the event's windows as `plain`, and of the elements' windows as `rows`.
    """

    cells: PackedSets

    @property
    def batch_size(self) -> int:
        """The number of events in one step of training."""
        event_count = round(BATCH_ROW_COUNT / (self.cells.mean_element_count + 1))
        return min(max(event_count, MIN_BATCH_SIZE), MAX_BATCH_SIZE)

    def __len__(self) -> int:
        return len(self.cells)

    def get_cell_range(self, window_index: int) -> tuple[int, int]:
        """Return the lowest and the highest cell of the candidate `window_index`."""
        column = [*self.cells.plain.T, *self.cells.rows.T][window_index]
        return int(column.min()), int(column.max())

    def build_propagator(self, network: TableNetwork) -> Propagator:
        """Return the propagator of `network` on these events."""
        if Scope.ELEMENT in network.scopes:
            return _SetPropagator(network, self.cells)
        return Propagator(network, self.cells.plain)


class _SetPropagator(Propagator):
    def __init__(self, network: TableNetwork, cells: PackedSets) -> None:
        super().__init__(network, cells.plain)
        self._cells, scopes = cells, network.column_scopes
        columns = np.flatnonzero((scopes == Scope.POOLED_SUM) | (scopes == Scope.POOLED_MAX))
        self._elements = Subnetwork(network, network.scopes == Scope.ELEMENT, scopes != Scope.EVENT)
        # To fill a vector, these may start with columns of the head, in which elements have zeros.
        self._pooled_columns = slice(self._elements.columns.start, columns[-1] + 1)
        self._is_max = scopes[self._pooled_columns] == Scope.POOLED_MAX

    @override
    def propagate_gradients(self, output_gradients: Float32Array, slopes: Float32Array) -> None:
        super().propagate_gradients(output_gradients, slopes)
        pooled_gradients = np.ascontiguousarray(self.head.gradients[:, self._pooled_columns])
        spread_gradients(pooled_gradients, *self._pooling, self._max_rows, self._elements.gradients)
        self._elements.fill_gradients(slopes)

    @override
    def sum_gradients(self, *, squared: bool = False) -> Float32Array:
        totals = super().sum_gradients(squared=squared)
        self._elements.add_gradients(totals, squared=squared)
        return totals

    @override
    def get_hidden_sum(self, index: int) -> tuple[Float32Array, Float32Array]:
        column = self.network.output_count + index
        if self.network.column_scopes[column] != Scope.ELEMENT:
            return super().get_hidden_sum(index)
        column -= self._pooled_columns.start
        return self._elements.sums[:, column], self._elements.gradients[:, column]

    @override
    def _start_batch(self, rows: slice, tables: Float32Array) -> None:
        network, batch = self.network, self._cells.slice_events(rows)
        bias = network.bias * (network.column_scopes == Scope.ELEMENT)
        self._elements.start_batch(batch.rows, bias, batch.plain.shape[1])
        self._elements.add_tables(tables)
        self._pooling = batch.offsets, self._is_max, network.mean_element_count
        pooled, self._max_rows = pool_rows(self._elements.sums, *self._pooling)
        super()._start_batch(rows, tables)
        self.head.sums[:, self._pooled_columns] += pooled[:, : len(self._is_max)]
