"""Conversion of a quantized student to the layers of a design."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from photrig.ir.formats import Format
from photrig.ir.graph import Graph
from photrig.ir.operations import (
    Affine,
    Lookup,
    Operation,
    RegisterBounds,
    Requantize,
    RoundingMode,
    Table,
)
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.tables.modes import Mode, compute_couplings
from photrig.tables.rounding import QuantizedStudent, QuantizedTable
from photrig.tables.windows import WINDOW_CELL_COUNT, Window

# The scores have this many bits below the finest table's step. They take no LUTs, and give
# resolution to the bias and to the weights of a reloadable readout.
_EXTRA_FRACTION_BITS = 3


def build_table_layers(quantized: QuantizedStudent, port_count: int) -> tuple[Operation, ...]:
    """Return the layers "offset", "window", "displacement", "histogram" and "readout".

    Args:
        quantized: The student with integer tables. The readout gives its normalised scores.
        port_count: The number of the design's ports.
    """
    student = quantized.student
    fields = sorted({field for _, mode in quantized.tables for field in mode})
    window_indices = sorted({field.window_index for field in fields})
    cell_codes = {
        field: field.compute_cell_codes(student.digitisers[field.window_index]) for field in fields
    }
    field_lookups = [
        Lookup((window_indices.index(field.window_index),), tuple(codes.tolist()), 0)
        for field, codes in cell_codes.items()
    ]

    def build_lookup(mode: Mode, table: QuantizedTable) -> Lookup:
        combinations = np.array(list(product(*(range(cell_codes[f].max() + 1) for f in mode))))
        entries = tuple(table.codes[combinations @ compute_couplings(mode)].tolist())
        return Lookup(tuple(map(fields.index, mode)), entries, table.exponent)

    lookups = [build_lookup(mode, table) for (_, mode), table in quantized.tables.items()]
    return (
        *_build_window_layers([student.windows[k] for k in window_indices], port_count),
        Table("displacement", ("window",), tuple(field_lookups)),
        Table("histogram", ("displacement",), tuple(lookups)),
        _build_readout_layer(quantized),
    )


def _build_window_layers(windows: Sequence[Window], port_count: int) -> tuple[Operation, ...]:
    weights = tuple(tuple(dict(w.taps).get(k, 0) for k in range(port_count)) for w in windows)
    biases, exponents = zip(*((-w.start, -w.shift) for w in windows), strict=True)
    formats = (Format(0, WINDOW_CELL_COUNT - 1, 0),) * len(windows)
    return (
        Affine("offset", (INPUT_LAYER,), weights, biases, exponents),
        Requantize("window", ("offset",), formats, RoundingMode.FLOOR),
    )


def _build_readout_layer(quantized: QuantizedStudent) -> Affine:
    """Sum each output's tables. The bias is rounded down, so that no score changes its sign."""
    rows, biases, exponents = [], [], []
    for output_index, readout in enumerate(quantized.student.readouts):
        tables = [table for (index, _), table in quantized.tables.items() if index == output_index]
        exponent = min(table.exponent for table in tables) - _EXTRA_FRACTION_BITS
        rows.append(
            tuple(
                1 << table.exponent - exponent if index == output_index else 0
                for (index, _), table in quantized.tables.items()
            )
        )
        bias = readout.bias + sum(table.base for table in tables)
        biases.append(math.floor(math.ldexp(bias, -exponent)))
        exponents.append(exponent)
    return Affine("readout", ("histogram",), tuple(rows), tuple(biases), tuple(exponents))


def add_readout_registers(
    layers: tuple[Operation, ...], ports: tuple[FeaturePort, ...]
) -> tuple[Operation, ...]:
    """Return `layers`, which read `ports`, with the constants of the last in registers.

    Each weight may grow fourfold or change its sign, and the bias may compensate.
    """
    *front, readout = layers
    assert isinstance(readout, Affine)
    inputs = Graph(ports, tuple(front), readout.sources, np.nan).output_formats
    max_weight = 4 * int(np.abs(readout.weights).max())
    score_ranges = np.abs(readout.weights) @ [source.max_magnitude for source in inputs]
    max_bias = 1 << (max(map(abs, readout.bias)) + 2 * int(score_ranges.max())).bit_length()
    registers = RegisterBounds((-max_weight, max_weight - 1), (-max_bias, max_bias - 1))
    return (*front, replace(readout, registers=registers))
