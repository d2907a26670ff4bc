"""Designs that combine the back ends' edge cases, so that one compilation tests many of them."""

import numpy as np
from designs import build_affine, build_design

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.ir.formats import Format
from photrig.ir.operations import Affine, Compare, Lookup, Product, Requantize, RoundingMode, Table
from photrig.ir.ports import FeaturePort

FEATURE_NAMES = ("a*/b", "<script>", '=1+1"; exec rm\n#error')

# Input codes, and the scores that `build_edge_case_design` must give for them, by name.
EXPECTED_SCORES = [
    ((-128, 255, 1), {"square": 16384 / 1024, "unsigned": 255, "rounded": 0, "narrow": -4}),
    ((127, 0, 3), {"rounded": 2, "narrow": 3.96875}),
    ((0, 0, 5), {"rounded": 2}),
    ((0, 0, -5), {"rounded": -2}),
    ((64, 0, 16), {"rounded": 7, "narrow": 3.96875}),
    ((-65, 0, -18), {"rounded": -8, "narrow": -4}),
    ((32, 0, 0), {"weighted": 0.3203125}),
    ((0, 1, 0), {"weighted": 3.5}),
    ((0, 0, 1), {"weighted": 2**-14}),
]


def build_edge_case_design(qkeras_compatible=True):
    """Build a design with input steps of 1/32, 1 and 1/2, which concatenates unequal tensors."""
    formats = (Format.from_bits(8, -5), Format.from_bits(8, signed=False), Format.from_bits(8, -1))
    inputs = [FeaturePort(name, port) for name, port in zip(FEATURE_NAMES, formats, strict=True)]
    weights = [[2, 0, 0], [41 * 2**2, 7 * 2**13, 1], [0, 1, 0], [0, 0, 0], [0, 0, 0]]
    sums = Affine("t", ("input",), tuple(map(tuple, weights)), (0, 0, 0, 0, 9), (-5, -14, 0, 0, 0))
    layers = [
        Requantize("whole", ("input",), (Format.from_bits(4),) * 3),
        Product("features", ("input",), ((0, 0),)),
        sums,
        Requantize("narrow", ("t",), (Format.from_bits(8, -5),) * 5),
        Compare("unused", ("narrow",), (0,), (0,), reloadable=False),
    ]
    if not qkeras_compatible:
        layers.append(Requantize("floor", ("unused",), (Format(0, 1, 0),), RoundingMode.FLOOR))
    output_indices = {
        "rounded": 2,
        "weighted": 4,
        "unsigned": 5,
        "nine": 7,
        "square": 8,
        "narrow": 9,
    }
    rows = tuple(map(tuple, np.eye(14, dtype=int)[list(output_indices.values())].tolist()))
    sources = ("whole", "t", "features", "narrow")
    layers.append(Affine("outputs", sources, rows, (0,) * 6, (0, -14, 0, 0, -10, -5)))
    points = (WorkingPoint("loose", 0), WorkingPoint("tight", 100, 5, (FEATURE_NAMES[1],)))
    return Design(tuple(inputs), tuple(layers), points, tuple(output_indices))


def build_wide_design(seed=0):
    """Build sums of up to 62 bits, rounded in each mode by any shift into irregular intervals."""
    rng = np.random.default_rng(seed)
    ports = (Format.from_bits(52, 3), Format.from_bits(31, -40, signed=False), Format.from_bits(1))
    inputs = [FeaturePort(f"x{i}", port) for i, port in enumerate(ports)]
    rows = [[255, 2**28 - 1, 2**57 + 1], [-1, 0, 0], [0, 1, 0], [0, 0, 5]] * 3
    shifts = [60, 52, 1, -3, 17, 40, 0, 9, 2, -8, 33, 1]
    layers = [build_affine("sums", ["input"], np.array(rows, object), [2**55 + 1, 0, -7, 2] * 3, 0)]
    for rounding in RoundingMode:
        bounds = np.sort(rng.integers(-(2**30), 2**30, (12, 2)) >> rng.integers(0, 30, (12, 1)))
        bounds[0], bounds[2] = (-3, 2), (-(2**40), 2**40)
        targets = [
            Format(*interval, shift)
            for interval, shift in zip(bounds.tolist(), shifts, strict=True)
        ]
        layers.append(Requantize(rounding.name.lower(), ("sums",), tuple(targets), rounding))
    entries = tuple(rng.integers(-(2**60), 2**60, 12).tolist())
    layers.append(Table("tables", ("floor", "input"), (Lookup((0, 14), entries, 0),)))
    sources = ("nearest_even", "floor", "tables", "sums")
    exponents = tuple(rng.integers(-70, 70, 37).tolist())
    identity = tuple(map(tuple, np.eye(37, dtype=int).tolist()))
    layers.append(Affine("scores", sources, identity, (0,) * 37, exponents))
    return build_design(inputs, layers, 37)
