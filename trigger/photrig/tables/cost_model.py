"""The approximate LUT cost of a table, which guides the search.

Each entry bit of a table is one LUT. With five address bits, that LUT is also a column of the adder
that reads the table. With six it has no free input, so the adder needs its own LUTs.

The gain of a table is the loss that it saves relative to a constant.
"""

import numpy as np

from photrig.arrays import FloatArray, IntArray
from photrig.tables.histograms import MAX_ENTRY_BITS
from photrig.tables.windows import WINDOW_BITS

LUTS_PER_ENTRY_BIT = 1.15  # Including its part of the adders that combine the partial sums.
FULL_ADDRESS_LUTS_PER_BIT = 0.5  # The additional cost with six address bits.
TABLE_OVERHEAD_LUTS = 0.2
WINDOW_COST_FRACTION_PER_READER = 0.2  # Of the window's LUTs, for each mode that reads it.

_ENTRY_BITS = np.arange(1, MAX_ENTRY_BITS + 1)
# The fraction of its gain that a table with normally distributed values loses at each entry width.
_ROUNDING_LOSS_FRACTIONS = 0.45 / 3.2 ** (_ENTRY_BITS - 1.0)
_ROUNDING_LOSS_FRACTIONS[0] = 0.38


def estimate_table_luts(field_bits: IntArray) -> FloatArray:
    """Return the LUTs with entries of 1, 2, ... bits, shaped (..., MAX_ENTRY_BITS).

    Args:
        field_bits: The width of each address field, shaped (..., MAX_FIELDS_PER_MODE).
    """
    is_full_address = field_bits.sum(axis=-1, keepdims=True) == WINDOW_BITS
    luts_per_bit = LUTS_PER_ENTRY_BIT + FULL_ADDRESS_LUTS_PER_BIT * is_full_address
    return TABLE_OVERHEAD_LUTS + luts_per_bit * _ENTRY_BITS


def compute_table_costs(gains: FloatArray, field_bits: IntArray, lut_penalty: float) -> FloatArray:
    """Return each table's rounding loss plus penalty at its best entry width, shaped (tables,).

    Args:
        gains: The gain of each table, shaped (tables,).
        field_bits: The width of each address field, shaped (tables, MAX_FIELDS_PER_MODE).
        lut_penalty: The loss that one LUT is worth.
    """
    rounding_losses = gains[:, None] * _ROUNDING_LOSS_FRACTIONS
    return np.min(rounding_losses + lut_penalty * estimate_table_luts(field_bits), axis=1)
