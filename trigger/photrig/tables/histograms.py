"""The search's compiled inner loops.

Tables are fitted by Newton steps: a bin changes by its sum of negative gradients divided by its sum
of curvatures. Every table is stored with WINDOW_CELL_COUNT bins. The gain of a table is the loss
that it saves relative to a constant.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.tables.distillation import Float32Array
from photrig.tables.windows import WINDOW_CELL_COUNT

UInt8Array = NDArray[np.uint8]

# A difference d between adjacent bins adds SMOOTHING_PENALTY * d^2 / 2 to the loss.
SMOOTHING_PENALTY = 0.5
MAX_ENTRY_BITS = 8

_compile = numba.njit(cache=True, fastmath=True, error_model="numpy")


@_compile
def fill_addresses(
    field_codes: UInt8Array, field_indices: IntArray, field_bits: IntArray, addresses: UInt8Array
) -> None:
    """Compute one mode's bin for the first len(addresses) events.

    Args:
        field_codes: The code of every field, shaped (fields, events).
        field_indices: The mode's rows of `field_codes`, shaped (3,).
        field_bits: Their widths, shaped (3,).
        addresses: The output array.
    """
    first, second = field_codes[field_indices[0]], field_codes[field_indices[1]]
    third = field_codes[field_indices[2]]
    first_stride = np.uint8(1 << field_bits[1] + field_bits[2])
    second_stride = np.uint8(1 << field_bits[2])
    for i in range(len(addresses)):
        addresses[i] = first[i] * first_stride + second[i] * second_stride + third[i]


@_compile
def compute_table_gains(
    field_codes: UInt8Array,
    field_indices: IntArray,
    field_bits: IntArray,
    derivatives: NDArray[np.complex64],
) -> FloatArray:
    """Return the gain of a new table on each mode, shaped (modes,).

    Args:
        field_codes: The code of every field, shaped (fields, events).
        field_indices: Each mode's rows of `field_codes`, shaped (modes, 3).
        field_bits: Their widths, shaped (modes, 3).
        derivatives: negative gradient + 1j * curvature, so that one addition sums both, for the
            first len(derivatives) events.
    """
    gains = np.zeros(len(field_indices))
    addresses = np.empty(len(derivatives), np.uint8)
    # Even and odd events have separate accumulators, which halves the dependency chains.
    even, odd = np.empty(WINDOW_CELL_COUNT, np.complex64), np.empty(WINDOW_CELL_COUNT, np.complex64)
    for k in range(len(field_indices)):
        fill_addresses(field_codes, field_indices[k], field_bits[k], addresses)
        even[:] = odd[:] = 0
        for pair in range(len(derivatives) // 2):
            even[addresses[2 * pair]] += derivatives[2 * pair]
            odd[addresses[2 * pair + 1]] += derivatives[2 * pair + 1]
        for cell in range(WINDOW_CELL_COUNT):
            total = even[cell] + odd[cell]
            gains[k] += total.real**2 / (total.imag + 0.3) / 2
    return gains


@_compile
def sum_by_bin(addresses: UInt8Array, values: Float32Array) -> FloatArray:
    """Return the sum of `values` in each bin. `addresses` and `values` are shaped (events,)."""
    sums, odd = np.zeros(WINDOW_CELL_COUNT), np.zeros(WINDOW_CELL_COUNT)
    for pair in range(len(addresses) // 2):
        sums[addresses[2 * pair]] += values[2 * pair]
        odd[addresses[2 * pair + 1]] += values[2 * pair + 1]
    if len(addresses) % 2:
        sums[addresses[-1]] += values[-1]
    for cell in range(WINDOW_CELL_COUNT):
        sums[cell] += odd[cell]
    return sums


@_compile
def apply_newton_step(
    table: FloatArray, negative_gradient: FloatArray, curvature: FloatArray, field_bits: IntArray
) -> FloatArray:
    """Return the table after one Newton step with the smoothing penalty, shaped (bins,).

    The bins form a grid with one axis per field. An empty bin tends to its neighbours' mean.

    Args:
        table: The current values, shaped (bins,).
        negative_gradient: Its sum in each bin, shaped (bins,).
        curvature: Its sum in each bin, shaped (bins,).
        field_bits: The width of each address field, shaped (3,).
    """
    updated = table.copy()
    for _ in range(3):
        for cell in range(1 << field_bits[0] + field_bits[1] + field_bits[2]):
            total = negative_gradient[cell] + curvature[cell] * table[cell]
            weight = curvature[cell]
            stride = 1
            for axis in range(len(field_bits) - 1, -1, -1):
                max_code = (1 << field_bits[axis]) - 1
                if cell & max_code * stride:
                    total += SMOOTHING_PENALTY * updated[cell - stride]
                    weight += SMOOTHING_PENALTY
                if ~cell & max_code * stride:
                    total += SMOOTHING_PENALTY * updated[cell + stride]
                    weight += SMOOTHING_PENALTY
                stride <<= field_bits[axis]
            updated[cell] = total / weight
    return updated


@_compile
def compute_mean_and_gain(table: FloatArray, curvature: FloatArray) -> tuple[float, float]:
    """Return the mean of `table`, weighted by `curvature`, and its gain. Both are (bins,)."""
    weight = first_moment = second_moment = 0.0
    for cell in range(WINDOW_CELL_COUNT):
        weight += curvature[cell]
        first_moment += curvature[cell] * table[cell]
        second_moment += curvature[cell] * table[cell] ** 2
    return first_moment / weight, max(second_moment - first_moment**2 / weight, 0.0) / 2


@_compile
def backfit_tables(
    addresses: UInt8Array,
    field_bits: IntArray,
    tables: FloatArray,
    scores: Float32Array,
    negative_gradient: Float32Array,
    curvature: Float32Array,
    bit_penalty: float,
    sweep_count: int,
) -> FloatArray:
    """Refit each table in turn, and return the gains, shaped (tables,).

    A table with four times the gain needs one more entry bit, so its penalty is
    bit_penalty * log4(gain). The derivative of that penalty shrinks small tables most, which moves
    their common component into the large ones.

    Args:
        addresses: Each table's bin for each event, shaped (tables, events).
        field_bits: The width of each address field, shaped (tables, 3).
        tables: The values, shaped (tables, bins). Updated in place.
        scores: The output's scores, shaped (events,). Updated in place.
        negative_gradient: Of the loss at `scores`, shaped (events,).
        curvature: Of the loss at `scores`, shaped (events,).
        bit_penalty: The loss that one entry bit is worth.
        sweep_count: The number of passes over all tables.
    """
    bin_weights, gains = np.empty((len(tables), WINDOW_CELL_COUNT)), np.empty(len(tables))
    residual, change = negative_gradient.copy(), np.empty(WINDOW_CELL_COUNT, np.float32)
    for sweep in range(sweep_count):
        for k in range(len(tables)):
            bins = addresses[k]
            if sweep == 0:  # Assigning the whole row would take numba two seconds to compile.
                for cell, weight in enumerate(sum_by_bin(bins, curvature)):
                    bin_weights[k, cell] = weight
            updated = apply_newton_step(
                tables[k], sum_by_bin(bins, residual), bin_weights[k], field_bits[k]
            )
            mean, gain = compute_mean_and_gain(updated, bin_weights[k])
            shrinkage = 1 / (1 + min(bit_penalty / (np.log(4) * gain + 1e-12), 0.38))
            gains[k] = gain * shrinkage**2
            for cell in range(WINDOW_CELL_COUNT):
                value = mean + shrinkage * (updated[cell] - mean)
                change[cell], tables[k, cell] = value - tables[k, cell], value
            for i in range(len(bins)):
                residual[i] -= curvature[i] * change[bins[i]]
    for i in range(len(scores)):
        scores[i] += (negative_gradient[i] - residual[i]) / curvature[i]
    return gains


@_compile
def find_quantization_grids(table: FloatArray, curvature: FloatArray) -> FloatArray:
    """Find the best grid, base + code * 2**exponent, for entries of 1, 2, ... bits.

    Args:
        table: The values to round, shaped (bins,).
        curvature: The weight of each bin's squared error, shaped (bins,).

    Returns:
        Rows of (rounding loss, exponent, base), shaped (MAX_ENTRY_BITS, 3).
    """
    grids = np.full((MAX_ENTRY_BITS, 3), 1e300)
    mean, gain = compute_mean_and_gain(table, curvature)
    table_std = np.sqrt(2 * gain / curvature.sum()) + 1e-9
    errors = np.empty(WINDOW_CELL_COUNT)
    for row in range(MAX_ENTRY_BITS):
        max_code = (2 << row) - 1
        min_exponent = int(np.floor(np.log2(3 * table_std / (max_code + 1))))
        for exponent in range(min_exponent, min_exponent + 3):
            step = 2.0**exponent
            for start in range(8):
                base = mean + step * ((start - 3.5) * max(0.2, max_code / 16) - max_code / 2)
                for _ in range(3):
                    for cell in range(WINDOW_CELL_COUNT):
                        offset = table[cell] - base
                        errors[cell] = offset - step * min(max(np.rint(offset / step), 0), max_code)
                    bias, loss = compute_mean_and_gain(errors, curvature)
                    base += bias
                if loss < grids[row, 0]:
                    grids[row, 0], grids[row, 1], grids[row, 2] = loss, exponent, base
    return grids
