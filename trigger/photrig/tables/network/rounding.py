"""Rounding of a table network: a few tables at a time, while the others compensate."""

import math
from dataclasses import dataclass

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.ir.formats import MAX_EXPONENT
from photrig.tables.distillation import Float32Array
from photrig.tables.network.encodings import compute_cell_edges
from photrig.tables.network.kernels import CELL_COUNT, find_best_grid
from photrig.tables.network.model import Scope, TableNetwork, remove_unread_sums
from photrig.tables.network.training import LUTS_PER_BIT, NetworkTrainer

ROUND_COUNT = 8
# The rounding errors of an event's elements are correlated, which the curvature omits.
_ELEMENT_PENALTY_FACTOR = 0.45
_TABLE_OVERHEAD_LUTS = 0.3
_MIN_HIDDEN_STEP = 0.25  # In codes.
_MIN_CURVATURE_FRACTION = 1e-5  # Cells without events still follow the smooth table.


@dataclass(frozen=True)
class IntegerTable:
    """A rounded table. Its constant is in the bias of its sum.

    Attributes:
        codes: Non-negative entries for 64 cells, or for 32 pairs of cells.
        exponent: The base-2 logarithm of their step.
    """

    codes: IntArray
    exponent: int

    @property
    def bits(self) -> int:
        """The width of the entries; 0 for a table that is dropped."""
        return int(self.codes.max()).bit_length()

    def compute_entries(self) -> FloatArray:
        """Return the value of each cell, shaped (cells,)."""
        return np.repeat(np.ldexp(self.codes, self.exponent), CELL_COUNT // len(self.codes))


@dataclass(frozen=True)
class RoundedNetwork:
    """A network whose tables are integers.

    Attributes:
        network: The structure and the biases.
        tables: The tables that remain, by source and column.
    """

    network: TableNetwork
    tables: dict[tuple[int, int], IntegerTable]


def round_network(
    trainer: NetworkTrainer, lut_penalty: float, step_count: int, learning_rate: float
) -> RoundedNetwork:
    """Round the network of `trainer` in place: the elements, then the rest, coarse tables first.

    Args:
        trainer: Retrains the tables that are not yet rounded.
        lut_penalty: The loss that one LUT is worth.
        step_count: The training steps after each round.
        learning_rate: Their initial learning rate.
    """
    network = trainer.network
    trainable, frozen = network.connections.copy(), np.zeros_like(network.compute_tables())
    rounded: dict[tuple[int, int], IntegerTable] = {}
    cell_ranges = [trainer.events.get_cell_range(index) for index in network.window_indices]
    is_element = network.scopes == Scope.ELEMENT
    element_factor = _ELEMENT_PENALTY_FACTOR * network.set_size
    for remaining_rounds in range(ROUND_COUNT, 0, -1):
        tables = network.compute_tables()
        curvatures = trainer.measure_curvatures(tables * trainable + frozen)
        _extend_outermost_cells(tables, cell_ranges)
        pending, round_count = trainable & is_element[:, None], remaining_rounds - ROUND_COUNT // 2
        if not pending.any():
            pending, round_count = trainable, remaining_rounds
        candidates = []
        for source, column in np.argwhere(pending).tolist():
            is_output = column < network.output_count
            entries, weights = tables[:, source, column], curvatures[:, source, column]
            table_penalty = lut_penalty * (element_factor if is_element[source] else 1)
            # A hidden sum is rounded down to a code, so much finer steps gain nothing.
            min_step = _MIN_HIDDEN_STEP / math.sqrt(network.term_counts[column])
            table = _round_table(
                entries.astype(float),
                weights.astype(float),
                table_penalty,
                -MAX_EXPONENT if is_output else math.floor(math.log2(min_step)),
            )
            errors = entries - table.compute_entries()
            offset = np.average(errors, weights=weights)
            distortion = weights @ (errors - offset) ** 2 / 2 / table_penalty
            # Tables of outputs come later, because they can compensate for all others.
            priority = table.bits + 1.5 * is_output - 0.3 * distortion
            candidates.append((priority, source, column, offset, table))
        count = math.ceil(len(candidates) / round_count)
        for _, source, column, offset, table in sorted(candidates, key=lambda c: c[0])[:count]:
            rounded[source, column], trainable[source, column] = table, False
            frozen[:, source, column] = table.compute_entries()
            network.bias[column] += offset * network.term_counts[column]
            if not table.bits:
                network.coefficients[:, source, column] = 0
        trainer.train(step_count, learning_rate, lut_penalty / 2, trainable, frozen)
    _fold_constant_sums(network, frozen)
    is_read = remove_unread_sums(frozen.any(axis=0), network.output_count, len(network.depths))
    return RoundedNetwork(network, {key: table for key, table in rounded.items() if is_read[key]})


def _fold_constant_sums(network: TableNetwork, tables: Float32Array) -> None:
    """Move to the biases the `tables` of each hidden sum whose own tables were all dropped."""
    for index in reversed(range(len(network.depths))):
        source, column = network.window_count + index, network.output_count + index
        if not tables[:, :, column].any():
            edges = compute_cell_edges(int(network.mantissa_bits[index]))
            cell = np.searchsorted(edges[1:-1], network.bias[column], "right")
            network.bias[:] += tables[cell, source] * network.term_counts
            tables[:, source] = 0


def _extend_outermost_cells(tables: Float32Array, cell_ranges: list[tuple[int, int]]) -> None:
    """Make each window's tables constant beyond its events, where nothing constrains them."""
    for source, (low, high) in enumerate(cell_ranges):
        tables[:low, source], tables[high + 1 :, source] = tables[low, source], tables[high, source]


def _round_table(
    entries: FloatArray, curvatures: FloatArray, lut_penalty: float, min_exponent: int
) -> IntegerTable:
    """Return the table of 5 or 6 address bits, or none, with the least loss plus penalty."""
    curvatures = curvatures + _MIN_CURVATURE_FRACTION * curvatures.sum()
    best_cost = float(curvatures @ (entries - np.average(entries, weights=curvatures)) ** 2) / 2
    best = IntegerTable(np.zeros(CELL_COUNT // 2, np.int64), 0)
    ideal_step = math.sqrt(12 * lut_penalty * LUTS_PER_BIT[5] / math.log(2) / curvatures.sum())
    exponents = np.unique(np.maximum(round(math.log2(ideal_step)) + np.arange(-1, 3), min_exponent))
    for address_bits, luts_per_bit in LUTS_PER_BIT.items():
        groups, group_curvatures = (a.reshape(1 << address_bits, -1) for a in (entries, curvatures))
        weights = group_curvatures.sum(axis=1)
        means = (groups * group_curvatures).sum(axis=1) / weights
        cost, bits, exponent, low = find_best_grid(
            means, weights, lut_penalty * luts_per_bit, exponents
        )
        cost += float(np.sum(group_curvatures * (groups - means[:, None]) ** 2)) / 2
        cost += lut_penalty * _TABLE_OVERHEAD_LUTS
        if cost < best_cost:
            codes = np.floor(np.ldexp(means - low, -exponent) + 0.5).clip(0, 2**bits - 1)
            best_cost, best = cost, IntegerTable((codes - codes.min()).astype(np.int64), exponent)
    return best
