"""Encodings of a wide code in six bits, like a floating-point number.

An encoding keeps the position of the leading one and the `mantissa_bits` bits that follow it. It
takes a few LUTs, and gives tables the dynamic range with which they multiply through logarithms.
"""

from dataclasses import dataclass
from functools import cache
from typing import override

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.tables.windows import WINDOW_BITS, WINDOW_CELL_COUNT, Window

LINEAR_MANTISSA_BITS = WINDOW_BITS - 1  # Each of the 64 codes is then its own cell.
# The LUTs of a hidden sum's carries, saturation and encoding, by mantissa bits.
HIDDEN_SUM_LUTS = {LINEAR_MANTISSA_BITS: 9, 4: 12, 3: 17}


def encode_magnitudes(codes: IntArray, mantissa_bits: int) -> IntArray:
    """Return the cell with `mantissa_bits` of each of the non-negative `codes`, of any shape."""
    exponents = np.maximum(np.frexp(codes)[1] - 1 - mantissa_bits, 0)
    return (exponents << mantissa_bits) + (codes >> exponents)


def count_codes(mantissa_bits: int, cell_count: int = WINDOW_CELL_COUNT) -> int:
    """Return the number of codes that `cell_count` cells cover with `mantissa_bits`."""
    return 1 << mantissa_bits + (cell_count >> mantissa_bits) - 1


@cache
def compute_cell_edges(mantissa_bits: int) -> FloatArray:
    """Return the lowest code of each cell for `mantissa_bits`, and then the number of codes."""
    cells = encode_magnitudes(np.arange(count_codes(mantissa_bits)), mantissa_bits)
    return np.searchsorted(cells, np.arange(WINDOW_CELL_COUNT + 1)).astype(np.float64)


@dataclass(frozen=True)
class EncodedWindow(Window):
    """cell = cells[clip((sum of weight * code over the taps - start) >> shift, 0, len(cells) - 1)].

    Attributes:
        cells: The cell of each code of the wide window.
    """

    cells: tuple[int, ...]

    @override
    def compute_cells(self, codes: IntArray) -> IntArray:
        sums = sum((weight * codes[:, index] for index, weight in self.taps), -self.start)
        return np.take(self.cells, sums >> self.shift, mode="clip")
