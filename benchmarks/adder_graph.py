"""The adders of each constant matrix: photrig's shared sums against hls4ml's da4ml.

Usage: python benchmarks/adder_graph.py DESIGN.json. It needs da4ml, from hls4ml's extra "da".
"""

import sys
import time

import numpy as np
from da4ml.trace import FixedVariableArray, HWConfig, comb_trace

from photrig import Design, Format
from photrig.backends.adder_graph import build_adder_graph
from photrig.backends.subexpressions import iterate_csd_digits
from photrig.ir.operations import Affine

DA4ML_ADDER_OPCODES = (0, 1, 4)  # Addition, subtraction, and addition of a constant.


def count_unshared_adders(layer):
    term_counts = (
        sum(len(list(iterate_csd_digits(weight))) for weight in row) + bool(bias)
        for row, bias in zip(layer.weights, layer.bias, strict=True)
    )
    return sum(max(count - 1, 0) for count in term_counts)


def solve_with_photrig(layer, formats):
    adders = build_adder_graph(layer, formats).adders
    return len(adders), max((adder.depth for adder in adders), default=0)


def solve_with_da4ml(layer, formats):
    """Use the settings of hls4ml's distributed_arithmetic strategy."""
    signs = np.array([element.signed for element in formats], np.int16)
    integer_bits = np.array([element.bits for element in formats], np.int16) - signs
    options = {"hard_dc": 2, "search_all_decompose_dc": True}
    inputs = FixedVariableArray.from_kif(
        signs, integer_bits, 0 * signs, HWConfig(1, -1, -1), solver_options=options
    )
    outputs = inputs @ np.array(layer.weights, np.float64).T + np.array(layer.bias, np.float64)
    solution = comb_trace(inputs, outputs)
    return sum(op.opcode in DA4ML_ADDER_OPCODES for op in solution.ops), int(solution.latency[1])


if __name__ == "__main__":
    design = Design.load(sys.argv[1])
    cases = [(x, design.get_source_formats(x)) for x in design.layers if isinstance(x, Affine)]
    weights = tuple(map(tuple, np.random.default_rng(0).integers(-15, 16, (32, 16)).tolist()))
    dense = Affine("random", ("input",), weights, (0,) * 32, (0,) * 32)
    for layer, formats in [*cases, (dense, (Format.from_bits(8),) * 16)]:
        print(f"{layer.name}: {count_unshared_adders(layer)} adders without sharing")
        for solve in (solve_with_photrig, solve_with_da4ml):
            start = time.process_time()
            count, depth = solve(layer, formats)
            seconds = time.process_time() - start
            print(f"  {solve.__name__}: {count} adders, depth {depth}, {seconds:.3f} s of CPU")
