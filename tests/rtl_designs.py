"""Seeded designs that cover the edge cases of the RTL's mapping."""

import math
import shutil

import numpy as np
import pytest
from designs import build_affine
from msgspec.structs import replace

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Product, RegisterBounds, Requantize, RoundingMode, Table
from photrig.ir.ports import FeaturePort


def build_scored_design(inputs, layers, output_count, threshold=0):
    names = tuple(f"class{k}" for k in range(output_count))
    return Design(tuple(inputs), tuple(layers), (WorkingPoint("default", threshold),), names)


def build_random_design(seed):
    """Build up to five layers of random operations, each of which reads random earlier layers."""
    rng = np.random.default_rng(seed)
    widths = rng.integers(1, rng.choice([4, 8, 14]), rng.integers(1, 5), endpoint=True).tolist()
    inputs = [
        FeaturePort(f"x{k}", Format.from_bits(bits, signed=bool(rng.integers(2))))
        for k, bits in enumerate(widths)
    ]
    formats = {"input": [port.format for port in inputs]}
    layers = draw_layers(rng, formats, rng.integers(1, 6))
    scores = formats[layers[-1].name]
    threshold = int(rng.integers(scores[0].low, scores[0].high + 2))
    design = build_scored_design(inputs, layers, len(scores), threshold)
    points = (*design.working_points, WorkingPoint("saturation", threshold, 0, ("x0",)))
    return design.replace(working_points=points[: rng.integers(1, 3)])


def draw_layers(rng, formats, layer_count, *, can_reload=True):
    """Draw layers that read those of `formats` and each other, and add them to `formats`."""
    layers = []
    for name in [f"layer{k}" for k in range(layer_count)]:
        sources = tuple(dict.fromkeys([list(formats)[-1], *rng.choice(list(formats), 1).tolist()]))
        sources = sources[: rng.integers(1, 3)]
        input_formats = [element for source in sources for element in formats[source]]
        is_wide = max(element.bits for element in input_formats) > 24
        generators = [_draw_affine, _draw_requantize, _draw_table, _draw_product]
        draw_layer = _draw_requantize if is_wide else rng.choice(generators)
        layers.append(draw_layer(rng, name, sources, input_formats))
        if draw_layer is _draw_affine and not can_reload:
            layers[-1] = replace(layers[-1], registers=None)
        formats[name] = layers[-1].derive_formats(input_formats)
    return layers


def _draw_affine(rng, name, sources, input_formats):
    max_weight, shape = int(rng.choice([1, 3, 200])), (rng.integers(1, 4), len(input_formats))
    bias = rng.integers(-40 * max_weight, 40 * max_weight, shape[0]) * rng.integers(2)
    registers = (
        RegisterBounds((-max_weight, max_weight), (-(max_weight << 32), max_weight << 32))
        if rng.random() < 0.15
        else None
    )
    return build_affine(
        name, sources, rng.integers(-max_weight, max_weight + 1, shape), bias, 0, registers
    )


def _draw_requantize(rng, name, sources, input_formats):
    targets = []
    for element in input_formats:
        shift = int(rng.integers(-2, element.bits + 2))
        bits = int(rng.integers(1, min(max(element.bits - shift, 1) + 2, 20)))
        target = Format.from_bits(bits, element.exponent + shift, signed=bool(rng.integers(2)))
        if rng.integers(2):
            bounds = rng.integers(-(1 << bits), 1 << bits, 2).tolist()
            target = Format(*sorted(bounds), target.exponent)
        targets.append(target)
    return Requantize(name, sources, tuple(targets), list(RoundingMode)[rng.integers(2)])


def _draw_table(rng, name, sources, input_formats):
    lookups = []
    for _ in range(rng.integers(1, 6)):
        address = tuple(rng.integers(len(input_formats), size=rng.integers(1, 3)).tolist())
        if (size := math.prod(input_formats[k].code_count for k in address)) <= 600:
            entries = rng.integers(rng.integers(-20, 5), rng.integers(6, 40), size)
            lookups.append(Lookup(address, tuple(entries.tolist()), 0))
    return (
        Table(name, sources, tuple(lookups))
        if lookups
        else _draw_requantize(rng, name, sources, input_formats)
    )


def _draw_product(rng, name, sources, input_formats):
    pairs = rng.integers(len(input_formats), size=(rng.integers(1, 4), 2)).tolist()
    return Product(name, sources, tuple(map(tuple, pairs)))


def build_compact_design(seed=0, tables=8, outputs=1, features=10):
    """Build a sum of smooth tables, as in the compact form.

    Each table reads a sum of two inputs, or the top bits of one input and a class of another.
    """
    rng = np.random.default_rng(seed)
    inputs = [FeaturePort(f"x{k}", Format.from_bits(6, signed=False)) for k in range(features)]
    edges = [np.sort(rng.choice(64, 7, replace=False)) for _ in inputs]
    classes = [
        Lookup((k,), _to_int_tuple(np.digitize(range(64), bins)), 0) for k, bins in enumerate(edges)
    ]
    signs = np.eye(features, dtype=int) + np.diag(rng.choice([-1, 1], features - 1), 1)
    addresses = [(f,) for f in range(features)] + [
        (features + a, b) for a in range(features) for b in range(2 * features, 4 * features)
    ]
    layers = [
        _select_top_bits("fine", "input", 6, [5] * features),
        build_affine("mixed", ["fine"], signs, 31 * (signs < 0).sum(axis=1), 0),
        _select_top_bits("forms", "mixed", 6, [5] * (features - 1) + [6]),
        Table("classes", ("input",), tuple(classes)),
        _select_top_bits("coarse_classes", "classes", 3, [2] * features),
        _select_top_bits("coarse", "input", 6, rng.choice([2, 2, 3], features).tolist()),
    ]
    sources = ("forms", "classes", "coarse_classes", "coarse")
    formats = build_scored_design(inputs, layers, features).formats
    sizes = [element.code_count for source in sources for element in formats[source]]
    lookups = []
    for _ in range(tables * outputs):
        address = addresses[rng.integers(features if rng.random() < 0.4 else len(addresses))]
        grid = np.indices([sizes[k] for k in address]).reshape(len(address), -1)
        wave = np.sin(rng.uniform(2, 6, len(address)) @ (grid / grid.max()) + rng.uniform(0, 6))
        entries = np.rint((wave - wave.min()) / np.ptp(wave) * rng.choice([1, 3, 3, 7, 7, 15]))
        lookups.append(Lookup(address, _to_int_tuple(entries), 0))
    weights = np.kron(np.eye(outputs, dtype=int), rng.choice([1, 1, 2], tables))
    layers += [
        Table("tables", sources, tuple(lookups)),
        build_affine("readout", ["tables"], weights, [0] * outputs, 0),
    ]
    return build_scored_design(inputs, layers, outputs, tables + 1)


def _select_top_bits(name, source, width, kept_bits):
    targets = tuple(Format.from_bits(bits, width - bits, signed=False) for bits in kept_bits)
    return Requantize(name, (source,), targets, RoundingMode.FLOOR)


def _to_int_tuple(values):
    return tuple(int(value) for value in values)


def skip_without_tools(*programs):
    missing_programs = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(
        bool(missing_programs), reason=f"{', '.join(missing_programs)} is not installed"
    )
