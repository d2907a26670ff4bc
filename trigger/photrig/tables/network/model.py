"""A table network in floating point: its structure and pruning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.tables.distillation import Float32Array
from photrig.tables.network.encodings import HIDDEN_SUM_LUTS, LINEAR_MANTISSA_BITS
from photrig.tables.network.kernels import CELL_COUNT, VECTOR_WIDTH

# Each table is a sum of this many cosines. Smooth tables have useful slopes and do not overfit.
BASIS_SIZE = 16
BASIS = np.cos(
    np.pi * np.outer(np.arange(CELL_COUNT) + 0.5, np.arange(1, BASIS_SIZE + 1)) / CELL_COUNT
).astype(np.float32)
_BASIS_SLOPES = np.gradient(BASIS, axis=0)

_INITIAL_OUTPUT_AMPLITUDE = 0.05
_INITIAL_HIDDEN_DEVIATION = 19  # In cells, were all inputs independent and at full amplitude.
_MAX_POOL_LUTS = 12  # For each element: its saturation, comparator and multiplexer.


class Scope(IntEnum):
    """Where a source is computed. The tables of an ELEMENT source exist once for each element."""

    EVENT = 0
    ELEMENT = 1
    POOLED_SUM = 2  # A hidden sum of the event, over the tables of all its elements.
    POOLED_MAX = 3  # The largest such sum of one element, or of padding.


@dataclass(frozen=True, eq=False)
class TableNetwork:
    """Windows and hidden sums address tables, which add into later hidden sums and the outputs.

    Training changes `coefficients`, `bias` and `mantissa_bits` in place.

    Attributes:
        window_indices: The index of each window among the candidates, shaped (windows,).
        window_luts: The LUTs of each window's adder and saturation, shaped (windows,).
        depths: The layer of each hidden sum, from 0, in decreasing order, shaped (hidden sums,).
        output_count: The number of outputs.
        connections: Which tables exist, shaped (sources, columns).
        coefficients: The tables in BASIS, shaped (BASIS_SIZE, sources, columns).
        bias: The constant of each sum, shaped (columns,).
        mantissa_bits: The encoding of each hidden sum, shaped (hidden sums,).
        scopes: The `Scope` of each source, shaped (sources,).
        set_size: The number of elements in the firmware.
        mean_element_count: The mean number of elements that are not padding.
    """

    window_indices: IntArray
    window_luts: IntArray
    depths: IntArray
    output_count: int
    connections: BoolArray
    coefficients: Float32Array
    bias: Float32Array
    mantissa_bits: IntArray
    scopes: IntArray
    set_size: int = 1
    mean_element_count: float = 1.0

    @classmethod
    def draw_random(
        cls,
        window_luts: IntArray,
        window_scopes: Sequence[Scope],
        layers: Sequence[Sequence[Scope]],
        output_count: int,
        rng: np.random.Generator,
    ) -> Self:
        """Return a network in which each source feeds every later sum through a monotonic table.

        Args:
            window_luts: The LUTs of each candidate window.
            window_scopes: The scope of each of them.
            layers: For each layer, the scope of each hidden sum. Those of the elements come first.
            output_count: The number of outputs.
            rng: Draws the tables' amplitudes.
        """
        window_count = len(window_luts)
        depths = np.repeat(np.arange(len(layers)), list(map(len, layers)))[::-1]
        hidden_scopes = [scope for layer in reversed(layers) for scope in layer]
        scopes = np.array([*window_scopes, *hidden_scopes], np.int64)
        column_depths = _pad_columns(np.r_[np.full(output_count, len(layers)), depths] + 1)
        column_scopes = _pad_columns(np.array([Scope.EVENT] * output_count + hidden_scopes))
        connections = column_depths > np.r_[np.zeros(window_count), depths + 1][:, None]
        connections &= (scopes == Scope.ELEMENT)[:, None] == (column_scopes != Scope.EVENT)
        amplitudes = _INITIAL_HIDDEN_DEVIATION / np.sqrt(np.maximum(connections.sum(axis=0), 1))
        amplitudes[:output_count] = _INITIAL_OUTPUT_AMPLITUDE
        coefficients = np.zeros((BASIS_SIZE, *connections.shape), np.float32)
        coefficients[0] = rng.normal(size=connections.shape) * amplitudes * connections
        bias = _pad_columns(np.r_[np.zeros(output_count), np.full(len(depths), CELL_COUNT / 2)])
        return cls(
            np.arange(window_count),
            window_luts,
            depths,
            output_count,
            connections,
            coefficients,
            bias.astype(np.float32),
            np.full(len(depths), LINEAR_MANTISSA_BITS),
            scopes,
        )

    @property
    def window_count(self) -> int:
        """The number of windows, which are the first sources."""
        return len(self.window_indices)

    @property
    def hidden_columns(self) -> IntArray:
        """The column of each hidden sum."""
        return self.output_count + np.arange(len(self.depths))

    @cached_property
    def column_scopes(self) -> IntArray:
        """The `Scope` of each column."""
        hidden_scopes = self.scopes[self.window_count :]
        return _pad_columns(np.r_[np.full(self.output_count, Scope.EVENT), hidden_scopes])

    @cached_property
    def copy_counts(self) -> Float32Array:
        """The number of copies in the firmware of each source and its tables."""
        return np.where(self.scopes == Scope.ELEMENT, self.set_size, 1).astype(np.float32)

    @cached_property
    def term_counts(self) -> Float32Array:
        """The mean number of times that each column adds each of its tables."""
        is_pooled_sum = self.column_scopes == Scope.POOLED_SUM
        return np.where(is_pooled_sum, self.mean_element_count, 1).astype(np.float32)

    @property
    def source_luts(self) -> Float32Array:
        """The LUTs that all copies of each source take besides their tables."""
        luts = np.r_[self.window_luts + 1, [HIDDEN_SUM_LUTS[b] for b in self.mantissa_bits]]
        max_pool_luts = _MAX_POOL_LUTS * self.set_size * (self.scopes == Scope.POOLED_MAX)
        return (luts * self.copy_counts + max_pool_luts).astype(np.float32)

    def copy(self) -> Self:
        """Return a network with its own `coefficients`, `bias` and `mantissa_bits`."""
        return replace(
            self,
            coefficients=self.coefficients.copy(),
            bias=self.bias.copy(),
            mantissa_bits=self.mantissa_bits.copy(),
        )

    def compute_tables(self) -> Float32Array:
        """Return the entries, shaped (cells, sources, columns)."""
        return multiply_first_axis(BASIS, self.coefficients)

    def compute_slopes(self) -> Float32Array:
        """Return the derivative of the entries by the cell, shaped (cells, sources, columns)."""
        return multiply_first_axis(_BASIS_SLOPES, self.coefficients)

    def fit_tables(
        self, source: int, columns: Sequence[int], entries: FloatArray, weights: FloatArray
    ) -> None:
        """Set the tables of `source` to a weighted fit, and add their constants to the biases.

        Args:
            source: The index of the source.
            columns: The columns of the tables.
            entries: The values to fit, shaped (cells, len(columns)).
            weights: The positive weight of each cell, shaped (cells,).
        """
        roots = np.sqrt(weights)[:, None]
        basis = np.column_stack([np.ones(CELL_COUNT), BASIS])
        solution = np.linalg.lstsq(basis * roots, entries * roots)[0]
        self.bias[columns] += solution[0] * self.term_counts[columns]
        self.coefficients[:, source, columns] = solution[1:]

    def keep_connections(self, connections: BoolArray) -> Self:
        """Return the network with only these `connections`, without the sources left unread."""
        connections = remove_unread_sums(connections, self.output_count, len(self.depths))
        sources = connections.any(axis=1)
        windows, hidden = sources[: self.window_count], sources[self.window_count :]
        columns = np.r_[np.arange(self.output_count), self.hidden_columns[hidden]]
        return replace(
            self,
            window_indices=self.window_indices[windows],
            window_luts=self.window_luts[windows],
            depths=self.depths[hidden],
            connections=_pad_columns(connections[sources][:, columns]),
            coefficients=_pad_columns((self.coefficients * connections)[:, sources][:, :, columns]),
            bias=_pad_columns(self.bias[columns]),
            mantissa_bits=self.mantissa_bits[hidden],
            scopes=self.scopes[sources],
        )


def remove_unread_sums(connections: BoolArray, output_count: int, hidden_count: int) -> BoolArray:
    """Return `connections` (sources, columns) without the tables that reach no output.

    Args:
        connections: Which tables exist.
        output_count, hidden_count: The numbers of outputs and of hidden sums.
    """
    connections, first_source = connections.copy(), len(connections) - hidden_count
    for index in range(hidden_count):  # The last layer comes first.
        connections[:, output_count + index] &= connections[first_source + index].any()
    return connections


def remove_constant_sums(connections: BoolArray, output_count: int, hidden_count: int) -> BoolArray:
    """Return `connections` without the tables of the hidden sums that no window reaches.

    The arguments are those of `remove_unread_sums`.
    """
    connections, first_source = connections.copy(), len(connections) - hidden_count
    for index in reversed(range(hidden_count)):
        connections[first_source + index] &= connections[:, output_count + index].any()
    return connections


def multiply_first_axis(matrix: Float32Array, array: Float32Array) -> Float32Array:
    """Return the product of `matrix` (m, n) and `array` (n, ...), shaped (m, ...)."""
    return (matrix @ array.reshape(len(array), -1)).reshape(len(matrix), *array.shape[1:])


def _pad_columns[T: np.generic](array: NDArray[T]) -> NDArray[T]:
    padding = [(0, 0)] * (array.ndim - 1) + [(0, -array.shape[-1] % VECTOR_WIDTH)]
    return np.ascontiguousarray(np.pad(array, padding))
