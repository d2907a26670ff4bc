"""Rounding of real-valued tables to integer entries, each at its width of least cost."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.tables.cost_model import estimate_table_luts
from photrig.tables.digitisers import tune_digitisers
from photrig.tables.histograms import (
    apply_newton_step,
    compute_mean_and_gain,
    find_quantization_grids,
    sum_by_bin,
)
from photrig.tables.modes import Mode, ModeBatch
from photrig.tables.student import Student, StudentReadout

REFINEMENT_PASS_COUNT = 2


class QuantizedTable(NamedTuple):
    """A table of the values base + codes * 2**exponent.

    Attributes:
        codes: Non-negative entries, shaped (bins,).
        exponent: The base-2 logarithm of their step.
        base: The value of code 0.
    """

    codes: IntArray
    exponent: int
    base: float


@dataclass(frozen=True)
class QuantizedStudent:
    """A student with rounded tables.

    Attributes:
        student: Its tables hold the rounded values.
        tables: Their integer form, by output index and mode.
    """

    student: Student
    tables: dict[tuple[int, Mode], QuantizedTable]

    def replace_readout(self, output_index: int, readout: StudentReadout) -> Self:
        """Return a copy with `readout` at `output_index`, and the same integer tables."""
        return type(self)(self.student.replace_readout(output_index, readout), self.tables)


def quantize_student(student: Student, lut_penalty: float) -> QuantizedStudent:
    """Round the tables by increasing gain, and refit the unrounded ones after each.

    Each refinement pass then tunes the digitisers and rounds every table again.

    Args:
        student: The student with real-valued tables.
        lut_penalty: The loss that one LUT is worth.
    """
    quantized = QuantizedStudent(student, {})
    for output_index, readout in enumerate(student.readouts):
        readout, gains = readout.refit_tables(lut_penalty, 3)
        readout = readout.reorder_tables(np.argsort(gains, kind="stable"))
        quantized, modes = quantized.replace_readout(output_index, readout), readout.modes
        for processed_count, mode in enumerate(modes, 1):
            quantized = _round_table(quantized, output_index, mode, lut_penalty)
            readout = quantized.student.readouts[output_index]
            rounded_count = len(readout.modes) - (len(modes) - processed_count)
            readout = readout.refit_tables(0.3 * lut_penalty, 1, start_index=rounded_count)[0]
            quantized = quantized.replace_readout(output_index, readout)
    for _ in range(REFINEMENT_PASS_COUNT):
        quantized = QuantizedStudent(tune_digitisers(quantized.student), quantized.tables)
        for output_index, mode in quantized.tables:
            quantized = _round_table(quantized, output_index, mode, lut_penalty)
    return quantized


def align_bias(quantized: QuantizedStudent) -> QuantizedStudent:
    """Round the finest table of one output again, so that the sum is a multiple of its step.

    A factor is rounded to at least that step, which would otherwise bias every response.
    """
    (readout,), tables = quantized.student.readouts, quantized.tables
    key = min(tables, key=lambda key: (tables[key].exponent, -tables[key].codes.max()))
    (codes, exponent, base), index = tables[key], readout.modes.index(key[1])
    remainder = math.remainder(readout.bias + sum(t.base for t in tables.values()), 2.0**exponent)
    base -= remainder
    values = _compute_newton_step(readout, index)[0]
    max_code = (1 << int(codes.max()).bit_length()) - 1
    codes = np.rint(np.ldexp(values - base, -exponent)).clip(0, max_code).astype(np.int64)
    readout = readout.replace_table(index, base + np.ldexp(codes, exponent))
    tables = tables | {key: QuantizedTable(codes, exponent, base)}
    return QuantizedStudent(quantized.student.replace_readout(0, readout), tables)


def _compute_newton_step(readout: StudentReadout, index: int) -> tuple[FloatArray, FloatArray]:
    """Return the best real values of the table `index`, and the curvature of each bin."""
    negative_gradient, curvature = (
        sum_by_bin(readout.addresses[index], values) for values in readout.derivatives
    )
    field_bits = readout.mode_batch.field_bits[index]
    values = apply_newton_step(readout.tables[index], negative_gradient, curvature, field_bits)
    return values, curvature


def _round_table(
    quantized: QuantizedStudent, output_index: int, mode: Mode, lut_penalty: float
) -> QuantizedStudent:
    """Refit and round one table, or remove it if its cost exceeds its gain at every width."""
    student = quantized.student
    readout = student.readouts[output_index]
    k, batch = readout.modes.index(mode), ModeBatch.from_modes([mode])
    values, curvature = _compute_newton_step(readout, k)
    grids = find_quantization_grids(values, curvature)
    costs = grids[:, 0] + lut_penalty * estimate_table_luts(batch.field_bits[0])
    row = int(costs.argmin())
    tables = quantized.tables.copy()  # A comprehension would hash every mode again.
    tables.pop((output_index, mode), None)

    reduced = student.replace_readout(output_index, readout.remove_table(k))
    cost = costs[row] + lut_penalty * reduced.estimate_additional_luts(batch)[0]
    if len(readout.modes) > 1 and cost > compute_mean_and_gain(values, curvature)[1]:
        return QuantizedStudent(reduced, tables)
    exponent, base = int(grids[row, 1]), float(grids[row, 2])
    codes = np.rint(np.ldexp(values - base, -exponent)).clip(0, (2 << row) - 1).astype(np.int64)
    tables[output_index, mode] = QuantizedTable(codes, exponent, base)
    readout = readout.replace_table(k, base + np.ldexp(codes, exponent))
    return QuantizedStudent(student.replace_readout(output_index, readout), tables)
