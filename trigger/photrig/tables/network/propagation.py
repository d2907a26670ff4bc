"""Evaluation of a table network on a batch of events, and of its gradients."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.tables.distillation import Float32Array
from photrig.tables.network.kernels import (
    CELL_COUNT,
    VECTOR_WIDTH,
    SourcePlan,
    add_by_cell,
    propagate_backward,
    propagate_forward,
)
from photrig.tables.network.model import Scope, TableNetwork
from photrig.tables.windows import Window

type CellArray = NDArray[np.uint8]


class Subnetwork:
    """Some sources of a network, and their values for the rows of the latest batch.

    Args:
        network: The network.
        is_member: Which sources belong to it, shaped (sources,).
        is_column: Which columns it must hold, shaped (columns,).

    Attributes:
        sources: The indices of its sources, in topological order.
        columns: The columns that it holds, in whole vectors.
        cells: The cell of each source, shaped (sources, rows).
        sums, gradients: Each sum, and the loss's derivative by it, shaped (rows, columns).
    """

    def __init__(self, network: TableNetwork, is_member: BoolArray, is_column: BoolArray) -> None:
        self._network, window_values = network, np.full(network.window_count, -1)
        order = np.argsort(np.r_[window_values, network.depths], kind="stable")
        self.sources = order[is_member[order]]
        self._window_indices = network.window_indices[is_member[: network.window_count]]
        vectors = np.flatnonzero(is_column) // VECTOR_WIDTH
        self.columns = slice(int(vectors[0]) * VECTOR_WIDTH, int(vectors[-1] + 1) * VECTOR_WIDTH)
        own_columns = np.r_[window_values, network.hidden_columns - self.columns.start]
        connections = network.connections[self.sources, self.columns]
        self._feeds_vector = connections.reshape(len(connections), -1, VECTOR_WIDTH).any(axis=2)
        self._own_columns = own_columns[self.sources]

    def start_batch(
        self, window_cells: CellArray, bias: Float32Array, first_index: int = 0
    ) -> None:
        """Set the windows' cells, and every sum to its bias.

        Args:
            window_cells: The cells of some candidate windows, shaped (rows, windows).
            bias: One value for each column of the network.
            first_index: The index of the first of those windows among all candidates.
        """
        network, row_count = self._network, len(window_cells)
        self.cells = np.empty((len(self.sources), row_count), np.uint8)
        self.cells[: len(self._window_indices)] = window_cells.T[self._window_indices - first_index]
        self.sums = np.empty((row_count, len(bias[self.columns])), np.float32)
        self.sums[:] = bias[self.columns]
        self.gradients = np.zeros(self.sums.shape, np.float32)
        # A window's index is negative here, and its result is not read.
        mantissa_bits = np.append(network.mantissa_bits, 0).take(
            self.sources - network.window_count, mode="clip"
        )
        self._plan = SourcePlan(
            self.sources, self._own_columns, mantissa_bits, self._feeds_vector, self.columns.start
        )

    def add_tables(self, tables: Float32Array) -> None:
        """Complete `sums` and `cells` with the network's `tables` (cells, sources, columns)."""
        propagate_forward(self.cells, self.sums, tables, self._plan)

    def fill_gradients(self, slopes: Float32Array) -> None:
        """Complete `gradients` from those of the later sums, given the network's `slopes`."""
        propagate_backward(self.cells, self.sums, self.gradients, slopes, self._plan)

    def add_gradients(self, totals: Float32Array, *, squared: bool) -> None:
        """Add each row's gradients, `squared` or not, to the `totals` of its tables' entries."""
        add_by_cell(
            self.cells, self.gradients**2 if squared else self.gradients, totals, self._plan
        )


class Propagator:
    """Runs a network forwards and then backwards on batches of events without sets.

    Args:
        network: The network. Its biases and encodings are read anew for each batch.
        window_cells: The cells of all candidate windows, shaped (events, windows).

    Attributes:
        head: The sources that exist once for each event.
    """

    def __init__(self, network: TableNetwork, window_cells: CellArray) -> None:
        self.network, self._window_cells = network, window_cells
        is_column = np.arange(len(network.bias)) < network.output_count + np.count_nonzero(
            network.scopes[network.window_count :] != Scope.ELEMENT
        )
        self.head = Subnetwork(network, network.scopes != Scope.ELEMENT, is_column)

    def compute_outputs(self, rows: slice, tables: Float32Array) -> Float32Array:
        """Return the outputs (outputs, events) of the events `rows`, given the `tables`."""
        self._start_batch(rows, tables)
        self.head.add_tables(tables)
        return self.head.sums.T[: self.network.output_count]

    def propagate_gradients(self, output_gradients: Float32Array, slopes: Float32Array) -> None:
        """Find the derivative of the loss by each sum of the latest batch.

        Args:
            output_gradients: The derivatives by the outputs, shaped (outputs, events).
            slopes: The result of `TableNetwork.compute_slopes`.
        """
        self.head.gradients[:, : self.network.output_count] = output_gradients.T
        self.head.fill_gradients(slopes)

    def sum_gradients(self, *, squared: bool = False) -> Float32Array:
        """Return each entry's gradient (cells, sources, columns), or its sum of `squared` terms."""
        totals = np.zeros((CELL_COUNT, *self.network.connections.shape), np.float32)
        self.head.add_gradients(totals, squared=squared)
        return totals

    def get_hidden_sum(self, index: int) -> tuple[Float32Array, Float32Array]:
        """Return the values of the hidden sum `index` in the latest batch, and their gradients."""
        column = self.network.output_count + index
        return self.head.sums[:, column], self.head.gradients[:, column]

    def _start_batch(self, rows: slice, tables: Float32Array) -> None:
        self.head.start_batch(self._window_cells[rows], self.network.bias)


class WindowedEvents(Protocol):
    """Events in random order, as the cells of the candidate windows."""

    @property
    def batch_size(self) -> int:
        """The number of events in one step of training."""

    def __len__(self) -> int: ...

    def get_cell_range(self, window_index: int) -> tuple[int, int]:
        """Return the lowest and the highest cell of the candidate `window_index`."""

    def build_propagator(self, network: TableNetwork) -> Propagator:
        """Return the propagator of `network` on these events."""


@dataclass(frozen=True)
class FlatEvents:
    """`WindowedEvents` without sets.

    Attributes:
        cells: The cell of each candidate window, shaped (events, windows).
        batch_size: The number of events in one step of training.
    """

    cells: CellArray
    batch_size: int = 512

    def __len__(self) -> int:
        return len(self.cells)

    def get_cell_range(self, window_index: int) -> tuple[int, int]:
        """Return the lowest and the highest cell of the candidate `window_index`."""
        return int(self.cells[:, window_index].min()), int(self.cells[:, window_index].max())

    def build_propagator(self, network: TableNetwork) -> Propagator:
        """Return the propagator of `network` on these events."""
        return Propagator(network, self.cells)


def compute_window_cells(windows: Sequence[Window], codes: IntArray) -> CellArray:
    """Return the cells (rows, windows) of `windows` for port `codes` (rows, ports)."""
    cells = np.empty((len(codes), len(windows)), np.uint8, order="F")
    for index, window in enumerate(windows):
        cells[:, index] = window.compute_cells(codes)
    return cells
