"""The choice of each hidden sum's range and encoding.

The gradient does not see the rounding of a sum to a cell, so training would not make this choice.
"""

import math
from itertools import product

import numpy as np

from photrig.arrays import FloatArray
from photrig.tables.network.encodings import (
    HIDDEN_SUM_LUTS,
    LINEAR_MANTISSA_BITS,
    compute_cell_edges,
)
from photrig.tables.network.kernels import CELL_COUNT
from photrig.tables.network.model import BASIS, Scope, TableNetwork

_BIN_COUNT = 256
_MAX_SAMPLE_COUNT = 2**14
_TAIL_FRACTIONS = np.array([0.0005, 0.003, 0.01, 0.025, 0.06, 0.12])
# A range may start below the values, by this fraction of it, for a more even resolution.
_LOW_MARGINS = (0.01, 0.03, 0.08)
_MIN_COST_GAIN = 0.15  # Refitting the tables loses a little, which a change has to outweigh.
# Few events show what a tail is worth, so saturation counts this many times.
_SATURATION_WEIGHT = 3


def rescale_hidden_sum(
    network: TableNetwork,
    index: int,
    values: FloatArray,
    curvatures: FloatArray,
    lut_penalty: float,
) -> None:
    """Give a hidden sum the range and encoding of least loss plus penalty, and refit its tables.

    Args:
        network: The network, which is changed in place.
        index: The index of the hidden sum.
        values: Its values in a sample, shaped (rows,).
        curvatures: The second derivative of the mean loss by each of them.
        lut_penalty: The loss that one LUT is worth.
    """
    source, column = network.window_count + index, network.output_count + index
    old_bits = int(network.mantissa_bits[index])
    old_edges = compute_cell_edges(old_bits)
    stride = len(values) // _MAX_SAMPLE_COUNT + 1
    order = stride * np.argsort(values[::stride])
    values, curvatures = values[order].clip(0, old_edges[-1]), curvatures[order] * stride
    # The bins are finest in the tails.
    starts = np.unique((len(values) * np.sin(np.linspace(0, np.pi / 2, _BIN_COUNT)) ** 2)[:-1] // 1)
    starts = starts.astype(int)
    counts = np.diff(starts, append=len(values))
    centres, weights = np.add.reduceat(values, starts) / counts, np.add.reduceat(curvatures, starts)

    def compute_costs(bits: int, firsts: FloatArray, lasts: FloatArray) -> FloatArray:
        edges = compute_cell_edges(bits)
        gains = (edges[-1] / (lasts - firsts))[:, None]
        codes = (centres - firsts[:, None]) * gains
        excess = codes - codes.clip(0, edges[-1])
        widths = np.diff(edges)[(np.searchsorted(edges, codes) - 1).clip(0, CELL_COUNT - 1)]
        errors = widths**2 / 24 + _SATURATION_WEIGHT * excess**2 / 2
        luts = HIDDEN_SUM_LUTS[bits] * network.copy_counts[source]
        return errors / gains**2 @ weights + lut_penalty * luts

    lows, highs = np.quantile(values, [_TAIL_FRACTIONS, 1 - _TAIL_FRACTIONS])
    if not highs[-1] > lows[-1]:
        return
    ranges = list(product(lows, highs))
    if network.scopes[source] != Scope.POOLED_MAX:  # A maximum cannot change its sign.
        ranges += list(product(highs, lows))
    ranges += [(a - margin * (b - a), b) for a, b in ranges for margin in _LOW_MARGINS]
    firsts, lasts = np.array(ranges).T
    costs = np.array([compute_costs(bits, firsts, lasts) for bits in HIDDEN_SUM_LUTS])
    # A linear encoding has no preferred direction, so the first, rising ranges serve.
    costs[list(HIDDEN_SUM_LUTS).index(LINEAR_MANTISSA_BITS), firsts > lasts] = math.inf
    best_encoding, best_range = np.unravel_index(costs.argmin(), costs.shape)
    old_cost = compute_costs(old_bits, old_edges[:1], old_edges[-1:])[0]
    fixed_cost = lut_penalty * HIDDEN_SUM_LUTS[old_bits] * network.copy_counts[source]
    if old_cost - costs.min() < _MIN_COST_GAIN * (old_cost - fixed_cost):
        return

    bits, first = list(HIDDEN_SUM_LUTS)[best_encoding], firsts[best_range]
    edges = compute_cell_edges(bits)
    gain = edges[-1] / (lasts[best_range] - first)
    old_values = (edges[1:] + edges[:-1]) / 2 / gain + first
    old_cells = np.interp(old_values, old_edges, np.arange(CELL_COUNT + 1)) - 0.5
    basis = np.column_stack([np.interp(old_cells, range(CELL_COUNT), vector) for vector in BASIS.T])
    occupancy = np.histogram(((centres - first) * gain).clip(0, edges[-1]), edges, weights=counts)[
        0
    ]
    columns = np.flatnonzero(network.connections[source]).tolist()
    entries = basis @ network.coefficients[:, source, columns]
    network.fit_tables(source, columns, entries, occupancy + 0.1 * occupancy.mean())
    network.coefficients[:, :, column] *= gain
    network.bias[column] = (network.bias[column] - first) * gain
    network.mantissa_bits[index] = bits
