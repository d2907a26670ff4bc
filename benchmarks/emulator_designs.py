"""Designs with random constants, in the shapes of trained ones. Speed depends only on the shape."""

import numpy as np

from photrig import Design, Format
from photrig.design.working_points import WorkingPoint
from photrig.ir.dataflow import derive_layer_formats
from photrig.ir.operations import (
    Affine,
    Lookup,
    Pool,
    Reduction,
    Requantize,
    RoundingMode,
    Table,
    build_sparse_affine,
)
from photrig.ir.ports import FeaturePort

CLASS_COUNT = 5
JET_FORMATS = [Format.from_bits(9, -4)] * 16


class LayerStack:
    """A sequence of layers on inputs with `input_formats`."""

    def __init__(self, input_formats):
        self.rng = np.random.default_rng(0)
        self.input_formats, self.layers = input_formats, []

    @property
    def formats(self):
        return derive_layer_formats(self.layers, self.input_formats)

    @property
    def last(self):
        return self.layers[-1].name if self.layers else "input"

    def add(self, operation, *arguments, sources=None):
        self.layers.append(
            operation(f"layer{len(self.layers)}", sources or (self.last,), *arguments)
        )

    def add_couplings(self, count):
        """Add `count` inputs, of which those after the first pass are differences of two."""
        size = len(self.formats[self.last])
        rows = [{k % size: 1} | ({(k + 1) % size: -2} if k >= size else {}) for k in range(count)]
        self.add(build_sparse_affine, size, rows)

    def add_cells(self):
        """Add a saturated window of five or six bits on each sum."""
        sums = self.formats[self.last]
        bits = self.rng.choice([5, 6], len(sums)).tolist()
        targets = tuple(
            Format.from_bits(width, format.exponent + max(format.bits - width - 1, 0), signed=False)
            for format, width in zip(sums, bits, strict=True)
        )
        self.add(Requantize, targets, RoundingMode.FLOOR)

    def add_tables(self, count):
        """Add `count` tables of two to four bits, which read the cells in turn."""
        cells = self.formats[self.last]
        lookups = []
        for index in range(count):
            limit, size = 2 ** self.rng.integers(2, 5), cells[index % len(cells)].code_count
            entries = self.rng.integers(0, limit, size)
            lookups.append(Lookup((index % len(cells),), (0, *entries[1:].tolist()), 0))
        self.add(Table, tuple(lookups))

    def add_sums(self, count):
        """Add `count` sums. Each element of the last layer enters one, with a shift."""
        size = len(self.formats[self.last])
        rows = [
            {int(index): 1 << int(self.rng.integers(3)) for index in indices}
            for indices in np.array_split(self.rng.permutation(size), count)
        ]
        self.add(build_sparse_affine, size, rows, [-3] * count)

    def add_stages(self, stages):
        """Add cells, tables and sums for each pair of a table count and a sum count."""
        for table_count, sum_count in stages:
            self.add_cells()
            self.add_tables(table_count)
            self.add_sums(sum_count)

    def build_design(self):
        ports = tuple(FeaturePort(f"x{k}", format) for k, format in enumerate(self.input_formats))
        names = tuple(f"class{k}" for k in range(CLASS_COUNT))
        return Design(ports, tuple(self.layers), (WorkingPoint("default", 0),), names)


def build_table_network(window_count, *stages):
    """Build a compact design. Each stage is a pair of a table count and a sum count."""
    stack = LayerStack(JET_FORMATS)
    stack.add_couplings(window_count)
    stack.add_stages(stages)
    return stack.build_design()


def build_set_network(set_size, feature_count):
    """Build a compact set design: a logarithm of each port, 12 sums and a head of 300 tables."""
    port_formats = [
        Format.from_bits(12 if k == 0 else 8, signed=False) for k in range(feature_count)
    ]
    element = LayerStack(port_formats)
    logarithms = [np.log2(np.arange(format.code_count) + 1) * 5 for format in port_formats]
    element.add(
        Table,
        tuple(Lookup((k,), tuple(map(int, values)), 0) for k, values in enumerate(logarithms)),
    )
    element.add_couplings(max(8, feature_count))
    element.add_cells()
    element.add_tables(24)
    element.add(build_sparse_affine, 24, [{k: 1, k + 12: 2} for k in range(12)])
    stack = LayerStack(port_formats * set_size)
    columns = np.arange(set_size * feature_count).reshape(set_size, -1).tolist()
    stack.add(Pool, tuple(map(tuple, columns)), tuple(element.layers), (Reduction.SUM,) * 12)
    stack.add_stages([(200, 20), (100, CLASS_COUNT)])
    return stack.build_design()


def build_dense_network(sizes=(64, 32, 32, CLASS_COUNT)):
    """Build a network with 12-bit ports, and 6-bit weights and ReLUs."""
    stack = LayerStack([Format.from_bits(12, -8)] * 16)
    for index, size in enumerate(sizes):
        if index:
            stack.add(Requantize, (Format.from_bits(6, -4, signed=False),) * sizes[index - 1])
        inputs = stack.formats[stack.last]
        weights = np.rint(stack.rng.normal(0, 6, (size, len(inputs)))).clip(-32, 31).astype(int)
        exponents = (inputs[0].exponent - 5,) * size
        stack.add(Affine, tuple(map(tuple, weights.tolist())), (7,) * size, exponents)
    return stack.build_design()


DESIGN_BUILDERS = {
    "tables-100": lambda: build_table_network(10, (19, CLASS_COUNT)),
    "tables-1000": lambda: build_table_network(24, (160, 20), (70, CLASS_COUNT)),
    "tables-10000": lambda: build_table_network(48, (1500, 48), (1200, 48), (240, CLASS_COUNT)),
    "set-32x3": lambda: build_set_network(32, 3),
    "set-128x16": lambda: build_set_network(128, 16),
    "dense": build_dense_network,
}
