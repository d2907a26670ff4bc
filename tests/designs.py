"""Seeded random designs of each form, for the tests of the emulator and the back ends."""

import numpy as np

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Affine,
    Lookup,
    Product,
    RegisterBounds,
    Requantize,
    RoundingMode,
    Table,
)
from photrig.ir.ports import FeaturePort


def build_affine(name, sources, weights, bias, exponent, registers=None):
    rows = tuple(map(tuple, np.asarray(weights).tolist()))
    bias = tuple(np.asarray(bias).tolist())
    return Affine(name, tuple(sources), rows, bias, (exponent,) * len(rows), registers)


def build_design(inputs, layers, outputs=1):
    names = ("score",) if outputs == 1 else tuple(f"class{k}" for k in range(outputs))
    design = Design(tuple(inputs), tuple(layers), (WorkingPoint("default", 0),), names)
    return design.replace(working_points=(WorkingPoint("default", 1),))


def draw_ports(rng, features, bits):
    return [
        FeaturePort(
            f"x{i}", Format.from_bits(bits + i % 2, int(rng.integers(-20, 8)), signed=i % 3 > 0)
        )
        for i in range(features)
    ]


def draw_codes(design, events, seed=0):
    low, high = np.array([(port.format.low, port.format.high) for port in design.inputs]).T
    return np.random.default_rng(seed).integers(low, high + 1, (events, len(low)))


def build_quadratic_design(seed=0, features=4, bits=8, outputs=1, reloadable=False):
    """A design with the layers that `quantize` gives the substrate form."""
    rng = np.random.default_rng(seed)
    inputs = draw_ports(rng, features, bits + 1)
    gains = rng.choice([1, 3, 5, 7], features)
    centres = np.array([(port.format.low + port.format.high) // 2 for port in inputs])
    forms, max_code = 2 * features, 1 << (bits - 1)
    unit = Format.from_bits(bits, 1 - bits)
    pairs = [(k, k) for k in range(forms)] + [(k, k + features) for k in range(features)]
    registers = (
        RegisterBounds((-max_code, max_code - 1), (-max_code * max_code, max_code * max_code - 1))
        if reloadable
        else None
    )
    readout = rng.integers(-max_code, max_code, (outputs, features + len(pairs)))
    couplings = rng.integers(-15, 16, (forms, features))
    layers = [
        build_affine("scaled", ["input"], np.diag(gains), -gains * centres, -bits - 2),
        Requantize("clipped", ("scaled",), (unit,) * features),
        build_affine("mixed", ["clipped"], couplings, [0] * forms, -bits - 3),
        Requantize("quadratures", ("mixed",), (unit,) * forms),
        Product("products", ("quadratures",), tuple(pairs)),
        Requantize("moments", ("products",), (unit,) * len(pairs)),
        build_affine(
            "readout", ["clipped", "moments"], readout, [max_code + 1] * outputs, -bits, registers
        ),
    ]
    return build_design(inputs, layers, outputs)


def build_table_design(seed=0, features=4, outputs=1):
    """A design of coarse forms and tables, one of them with two address elements."""
    rng = np.random.default_rng(seed)
    forms = np.eye(features, dtype=int) * 2 - np.eye(features, k=1, dtype=int)
    coarse = [Format.from_bits(3 + k % 2, 3) for k in range(features)]
    addresses = [(k,) for k in range(features)] + [(0, features - 1)]
    sizes = [int(np.prod([coarse[k].code_count for k in address])) for address in addresses]
    lookups = [
        Lookup(address, tuple(rng.integers(-7, 12, size).tolist()), -2)
        for address, size in zip(addresses, sizes, strict=True)
    ]
    signs = rng.choice([-1, 1, 2], (outputs, len(lookups)))
    layers = [
        build_affine("mixed", ["input"], forms, [0] * features, 0),
        Requantize("coarse", ("mixed",), tuple(coarse), RoundingMode.FLOOR),
        Table("tables", ("coarse",), tuple(lookups)),
        build_affine("readout", ["tables"], signs, [-3] * outputs, -2),
    ]
    return build_design(draw_ports(rng, features, 5), layers, outputs)
