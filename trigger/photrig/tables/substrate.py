"""The optical circuit that a compact design implements.

Each field displaces its own mode to x = DISPLACEMENT_PER_CODE * code. CX gates, whose couplings are
powers of two, add those modes into modes that start in the vacuum. Each of the latter is measured
with a homodyne histogram, and the score is linear in the bins' probabilities.
"""

from dataclasses import dataclass
from typing import Self, override

import numpy as np
from numpy.typing import ArrayLike

from photrig.arrays import FloatArray, IntArray
from photrig.design.design import Design
from photrig.learn.protocol import ScoreFunction
from photrig.optics.histogram import compute_bin_probabilities
from photrig.tables.modes import Mode, compute_couplings
from photrig.tables.student import Student
from photrig.tables.windows import Window

# Half a bin is then over 2.5 standard deviations of any mode's vacuum noise.
DISPLACEMENT_PER_CODE = 128.0


@dataclass(frozen=True)
class MeasuredMode:
    """A mode that is measured with a histogram.

    Attributes:
        mode: The fields that are coupled into it.
        output_index: The score to which it contributes.
        weights: The readout's weight for each bin, shaped (bins,).
    """

    mode: Mode
    output_index: int
    weights: FloatArray

    @property
    def variance(self) -> float:
        """The variance of x: its own vacuum noise, plus that which the CX gates add."""
        return (1 + sum(coupling**2 for coupling in compute_couplings(self.mode))) / 2

    @property
    def edges(self) -> FloatArray:
        """The values of x between adjacent bins, shaped (bins - 1,)."""
        return DISPLACEMENT_PER_CODE * (np.arange(1, len(self.weights)) - 0.5)


@dataclass(frozen=True)
class SparseSubstrate(ScoreFunction):
    """The float model of a design: its ports, digitisers and modes, with a real-valued readout.

    Attributes:
        design: The design, whose ports encode the features.
        windows: The windows that the fields refer to.
        digitisers: The level of each cell, shaped (windows, cells).
        measured_modes: The histograms.
        bias: The constant term of each score, shaped (outputs,).
    """

    design: Design
    windows: tuple[Window, ...]
    digitisers: IntArray
    measured_modes: tuple[MeasuredMode, ...]
    bias: FloatArray

    @classmethod
    def from_student(cls, design: Design, student: Student) -> Self:
        """Refit a student's tables without rounding or penalty.

        Args:
            design: The design that was built from `student`.
            student: The quantized student.
        """
        measured_modes, biases = [], []
        for output_index, readout in enumerate(student.readouts):
            for _ in range(2):
                readout = readout.refit_tables(0.0, 3)[0]
            biases.append(readout.bias)
            for mode, table in zip(readout.modes, readout.tables, strict=True):
                bin_count = 1 << sum(field.bits for field in mode)
                measured_modes.append(MeasuredMode(mode, output_index, table[:bin_count]))
        bias = np.array(biases)
        return cls(design, student.windows, student.digitisers, tuple(measured_modes), bias)

    @override
    def compute_scores(self, X: ArrayLike) -> FloatArray:
        codes = self.design.encode(X)
        scores = np.tile(self.bias, (len(codes), 1))
        for measured in self.measured_modes:
            means = DISPLACEMENT_PER_CODE * np.arange(len(measured.weights))
            probabilities = compute_bin_probabilities(means, measured.variance, measured.edges)
            field_codes = self._compute_field_codes(measured.mode, codes)
            addresses = compute_couplings(measured.mode) @ field_codes
            scores[:, measured.output_index] += (probabilities @ measured.weights)[addresses]
        return scores

    def _compute_field_codes(self, mode: Mode, codes: IntArray) -> IntArray:
        """Return the code of each field, shaped (fields, events), for port `codes`."""
        rows = []
        for field in mode:
            cells = self.windows[field.window_index].compute_cells(codes)
            rows.append(field.compute_cell_codes(self.digitisers[field.window_index])[cells])
        return np.array(rows)
