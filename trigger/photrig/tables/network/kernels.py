"""The compiled inner loops of training.

A source is a window or a hidden sum, and has CELL_COUNT cells. A column is a sum: first the
outputs, then the hidden sums, then padding to a multiple of VECTOR_WIDTH. `tables` is shaped
(cells, sources, columns), so that one cell of a source adds a contiguous row to an event's sums.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.tables.distillation import Float32Array
from photrig.tables.network.encodings import HIDDEN_SUM_LUTS, count_codes, encode_magnitudes
from photrig.tables.windows import WINDOW_CELL_COUNT

CELL_COUNT = WINDOW_CELL_COUNT
VECTOR_WIDTH = 8
_BLOCK_ROW_COUNT = 128  # Independent rows hide the latency of each addition to memory.
_VECTOR = ir.VectorType(ir.FloatType(), VECTOR_WIDTH)

# By mantissa bits: the cell of each code of a hidden sum, and the cell's derivative by the code.
# Index 0 stands for all negative codes, and the last index for all codes beyond the widest range.
_MAX_CODE = max(map(count_codes, HIDDEN_SUM_LUTS))
_CELLS = np.zeros((max(HIDDEN_SUM_LUTS) + 1, _MAX_CODE + 2), np.uint8)
_CELL_SLOPES = np.zeros(_CELLS.shape, np.float32)
for _bits in HIDDEN_SUM_LUTS:
    _cells = encode_magnitudes(np.arange(count_codes(_bits)), _bits)
    _CELLS[_bits, 1:] = np.pad(_cells, (0, _MAX_CODE + 1 - len(_cells)), "edge")
    _CELL_SLOPES[_bits, 1 : 1 + len(_cells)] = 1 / np.bincount(_cells)[_cells]

compile_kernel = numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
# Callers omit the typing context, which the annotations of `intrinsic` do not express.
_define_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def _emit_pointers(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Return vector pointers for the arguments (array, flat index, array, flat index)."""
    pointers = []
    for index in (0, 2):
        data = context.make_array(signature.args[index])(context, builder, arguments[index]).data
        element = builder.gep(data, [arguments[index + 1]])
        pointers.append(builder.bitcast(element, _VECTOR.as_pointer()))
    return pointers


# LLVM's vectoriser would run rows this short in its scalar remainder loop, which is 5 times slower.
@_define_intrinsic
def add_vector(_: Any, target: Any, target_index: Any, source: Any, source_index: Any) -> Any:
    def emit_sum(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointers = _emit_pointers(context, builder, signature, arguments)
        total = builder.fadd(*(builder.load(pointer, align=4) for pointer in pointers))
        builder.store(total, pointers[0], align=4)

    return numba.void(target, numba.intp, source, numba.intp), emit_sum


@_define_intrinsic
def _compute_dot_product(_: Any, left: Any, left_index: Any, right: Any, right_index: Any) -> Any:
    def emit_dot_product(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointers = _emit_pointers(context, builder, signature, arguments)
        products = builder.fmul(*(builder.load(pointer, align=4) for pointer in pointers))
        reduction = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.fadd.v{VECTOR_WIDTH}f32",
            fnty=ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR]),
        )
        return builder.call(reduction, [ir.FloatType()(0), products], fastmath=("fast",))

    return numba.float32(left, numba.intp, right, numba.intp), emit_dot_product


@numba.njit(inline="always")
def _find_code_index(value: float) -> np.uint32:
    return np.uint32(min(max(value + np.float32(1), np.float32(0)), np.float32(_MAX_CODE + 1)))


class SourcePlan(NamedTuple):
    """Some of the sources, in topological order. Each array has one row for each of them.

    Attributes:
        indices: Their indices in the tables.
        columns: The column of each, counted from `first_column`, or -1 for a window.
        mantissa_bits: The encoding of each that is a hidden sum.
        feeds_vector: Which vectors of columns each one feeds, shaped (sources, vectors).
        first_column: The column of the tables at which the sums and their vectors start.
    """

    indices: IntArray
    columns: IntArray
    mantissa_bits: IntArray
    feeds_vector: BoolArray
    first_column: int


@numba.njit(inline="always")
def _find_row_start(tables: Float32Array, plan: SourcePlan, source: int, vector: int) -> int:
    """Return the flat index in `tables` of a vector of columns, in a source's cell 0."""
    return plan.indices[source] * tables.shape[2] + plan.first_column + vector * VECTOR_WIDTH


@compile_kernel
def propagate_forward(
    cells: NDArray[np.uint8], sums: Float32Array, tables: Float32Array, plan: SourcePlan
) -> None:
    """Add the tables of `plan` to `sums`, and fill in the cells of its hidden sums.

    Args:
        cells: Each source's cell, shaped (sources of plan, rows). Those of the windows are given.
        sums: The biases, shaped (rows, columns). A hidden sum is in units of codes.
        tables: The entries, shaped (cells, sources, columns).
        plan: The sources.
    """
    width, cell_stride = sums.shape[1], tables[0].size
    for start in range(0, len(sums), _BLOCK_ROW_COUNT):
        rows = range(np.uint64(start), np.uint64(min(start + _BLOCK_ROW_COUNT, len(sums))))
        for source, column in enumerate(plan.columns):
            if column >= 0:
                cell_by_code = _CELLS[plan.mantissa_bits[source]]
                for row in rows:
                    cells[source, row] = cell_by_code[_find_code_index(sums[row, column])]
            for vector in range(width // VECTOR_WIDTH):
                if plan.feeds_vector[source, vector]:
                    first = _find_row_start(tables, plan, source, vector)
                    for row in rows:
                        entry = first + cells[source, row] * cell_stride
                        add_vector(
                            sums, np.int64(row) * width + vector * VECTOR_WIDTH, tables, entry
                        )


@compile_kernel
def propagate_backward(
    cells: NDArray[np.uint8],
    sums: Float32Array,
    gradients: Float32Array,
    slopes: Float32Array,
    plan: SourcePlan,
) -> None:
    """Fill in the columns of `gradients` that are hidden sums of `plan`, from the later ones.

    Args:
        cells, sums: The results of `propagate_forward`.
        gradients: The derivative of the loss by each sum, shaped like `sums`.
        slopes: The derivative of each table by its cell, shaped (cells, sources, columns).
        plan: The sources.
    """
    width, cell_stride = sums.shape[1], slopes[0].size
    totals = np.zeros(len(sums), np.float32)
    for start in range(0, len(sums), _BLOCK_ROW_COUNT):
        rows = range(np.uint64(start), np.uint64(min(start + _BLOCK_ROW_COUNT, len(sums))))
        for source in range(len(cells) - 1, -1, -1):
            column = plan.columns[source]
            if column < 0:
                break
            for vector in range(width // VECTOR_WIDTH):
                if plan.feeds_vector[source, vector]:
                    first = _find_row_start(slopes, plan, source, vector)
                    for row in rows:
                        index = np.int64(row) * width + vector * VECTOR_WIDTH
                        entry = first + cells[source, row] * cell_stride
                        totals[row] += _compute_dot_product(gradients, index, slopes, entry)
            slope_by_code = _CELL_SLOPES[plan.mantissa_bits[source]]
            for row in rows:
                slope = slope_by_code[_find_code_index(sums[row, column])]
                gradients[row, column], totals[row] = totals[row] * slope, 0


@compile_kernel
def add_by_cell(
    cells: NDArray[np.uint8], values: Float32Array, totals: Float32Array, plan: SourcePlan
) -> None:
    """Add each row of `values` to the `totals` (cells, sources, columns) of its cells.

    Args:
        cells: The result of `propagate_forward`.
        values: The values to add, shaped like its `sums`.
        totals: Receives them, in the vectors that each source feeds.
        plan: The sources.
    """
    width, cell_stride = values.shape[1], totals[0].size
    for start in range(0, len(values), _BLOCK_ROW_COUNT):
        rows = range(np.uint64(start), np.uint64(min(start + _BLOCK_ROW_COUNT, len(values))))
        for source in range(len(cells)):
            for vector in range(width // VECTOR_WIDTH):
                if plan.feeds_vector[source, vector]:
                    first = _find_row_start(totals, plan, source, vector)
                    for row in rows:
                        index = np.int64(row) * width + vector * VECTOR_WIDTH
                        add_vector(totals, first + cells[source, row] * cell_stride, values, index)


@compile_kernel
def apply_adam_step(
    parameters: Float32Array,
    gradients: Float32Array,
    moments: Float32Array,
    rates: Float32Array,
    rate_factor: float,
) -> None:
    """Update flat `parameters` and their `moments` (2, parameters) in place.

    Args:
        parameters, gradients, rates: One value for each parameter.
        moments: The running means of the gradient and of its square.
        rate_factor: Multiplies the learning `rates`.
    """
    mean, variance, factor = moments[0], moments[1], np.float32(rate_factor)
    for k in range(len(parameters)):
        gradient = gradients[k]
        # The constants keep both moments clear of subnormal numbers, which are slow.
        mean[k] += np.float32(0.1) * (gradient - mean[k]) + np.float32(1e-20)
        variance[k] += np.float32(0.01) * (gradient * gradient - variance[k]) + np.float32(1e-20)
        parameters[k] -= factor * rates[k] * mean[k] / math.sqrt(variance[k])


@compile_kernel
def find_best_grid(
    entries: Any, curvatures: Any, bit_penalty: float, exponents: IntArray
) -> tuple[float, int, int, float]:
    """Return the cost, bits, exponent and lowest level of the best uniform grid for one table.

    The cost is half the curvature-weighted squared error, up to a constant, plus the penalty.

    Args:
        entries: The table, shaped (addresses,).
        curvatures: The second derivative of the loss by each entry, all positive.
        bit_penalty: The loss that one bit of the entries is worth.
        exponents: The base-2 logarithms of the steps to try.
    """
    total = curvatures.sum()
    mean = (curvatures * entries).sum() / total
    deviation = math.sqrt((curvatures * (entries - mean) ** 2).sum() / total)
    lowest, highest, best = entries.min(), entries.max(), (math.inf, 0, 0, mean)
    for exponent in exponents:
        step = 2.0**exponent
        typical_bits = int(math.log2(1 + 4 * deviation / step) + 0.5)
        full_bits = int(math.log2(1 + (highest - lowest) / step)) + 1
        for bits in range(max(min(typical_bits, full_bits) - 1, 1), full_bits + 1):
            top = 2**bits - 1
            # The grid moves from the lowest entry to the highest, and through its own phases.
            first, last = lowest, highest - step * top
            first, last = min(first, last) - step / 2, max(first, last) + step / 2
            for shift in range(25):
                low = first + (last - first) * (1 - math.cos(math.pi * shift / 24)) / 2
                error_sum = square_sum = 0.0
                for k in range(len(entries)):
                    code = min(max(np.floor((entries[k] - low) / step + 0.5), 0), top)
                    error = entries[k] - low - step * code
                    error_sum += curvatures[k] * error
                    square_sum += curvatures[k] * error * error
                cost = (square_sum - error_sum**2 / total) / 2 + bit_penalty * bits
                if cost < best[0]:
                    best = (cost, bits, exponent, low)
    return best
