"""Seeded designs that pool a set of elements, and input codes with padding for them."""

import numpy as np
from designs import build_affine, draw_codes
from rtl_designs import draw_layers

from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.events.options import DataOptions
from photrig.ir.dataflow import derive_layer_formats
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Compare,
    Lookup,
    Pool,
    Product,
    Reduction,
    Requantize,
    RoundingMode,
    Table,
    build_sparse_affine,
)
from photrig.ir.ports import FeaturePort
from photrig.set_layout import SetLayout


def assemble_set_design(plain_formats, element_formats, set_size, subgraph, reductions, head=()):
    """Build the design whose layer "pooled" applies `subgraph`, followed by the layers `head`.

    Its threshold is the median first score of `draw_set_codes`, so both decisions occur.
    """
    layout = SetLayout(
        tuple(f"plain{k}" for k in range(len(plain_formats))),
        tuple(f"x{k}" for k in range(len(element_formats))),
        set_size,
    )
    formats = [*plain_formats, *list(element_formats) * set_size]
    pool = Pool("pooled", ("input",), layout.element_columns, tuple(subgraph), tuple(reductions))
    layers = (pool, *head)
    score_formats = derive_layer_formats(layers, formats)[layers[-1].name]
    score_count = len(score_formats)
    design = Design(
        tuple(map(FeaturePort, layout.feature_names, formats, strict=True)),
        layers,
        (WorkingPoint("default", score_formats[0].low),),
        ("score",) if score_count == 1 else tuple(f"class{k}" for k in range(score_count)),
        DataOptions(
            features=layout.feature_names, set_features=layout.set_features, set_size=set_size
        ),
    )
    scores = design.trace(draw_set_codes(design, 21))[design.score_layer][:, 0]
    return design.replace(working_points=(WorkingPoint("default", int(np.sort(scores)[10])),))


def build_set_design(seed=0, set_size=5, plain_features=2, outputs=2, *, needs_mask=True):
    """Build a design with every operation in its subgraph, signed values, sums and maxima.

    Without `needs_mask`, the subgraph gives each reduction's identity for padding.
    """
    rng = np.random.default_rng(seed)
    element_formats = [Format.from_bits(7, -1, signed=False), Format.from_bits(5, -3)]
    table = rng.integers(-9, 23, 16)  # Index 8 is the address of padding.
    bias = rng.integers(3, 40, 2) * needs_mask
    table[8] = 7 * needs_mask
    subgraph = [
        build_affine("mixed", ["input"], [[1, -3], [0, 5]], bias, 0),
        Requantize("rounded", ("mixed",), (Format.from_bits(4, 3), Format.from_bits(5, 2))),
        Product("products", ("rounded",), ((0, 1), (1, 1))),
        Table("tables", ("rounded",), (Lookup((0,), tuple(table.tolist()), 0),)),
        Compare("flags", ("input",), (0,), (40,)),
    ]
    # Its inputs are x0, x1, the two products, the table and the flag.
    rows = [{2: 1, 4: -3}, {4: 1}, {5: 1}, {1: -1}, {1: 1, 4: 2} if needs_mask else {0: 1}, {3: 1}]
    sources = ("input", "products", "tables", "flags")
    subgraph.append(build_sparse_affine("values", sources, 6, rows, [5 * needs_mask] + [0] * 5))
    reductions = [Reduction.SUM] * 4 + [Reduction.MAX] * 2
    weights = np.zeros((outputs, 6 + plain_features + 2 * set_size), int)
    weights[:, : 6 + plain_features] = rng.choice([-5, -1, 1, 2, 3], (outputs, 6 + plain_features))
    head = [build_affine("readout", ["pooled", "input"], weights, [-7] * outputs, -4)]
    plain_formats = [Format.from_bits(6 + k, signed=k % 2 > 0) for k in range(plain_features)]
    return assemble_set_design(plain_formats, element_formats, set_size, subgraph, reductions, head)


def build_random_set_design(seed):
    """Build a random subgraph, random reductions, and up to two random layers after them."""
    rng = np.random.default_rng(seed)
    plain_formats, element_formats = (
        [
            Format.from_bits(int(rng.integers(1, 10)), signed=bool(rng.integers(2)))
            for _ in range(count)
        ]
        for count in (rng.integers(3), rng.integers(1, 4))
    )
    set_size = int(rng.choice([1, 2, 3, 5, 8, 11]))
    formats = {"input": element_formats}
    subgraph = draw_layers(rng, formats, rng.integers(1, 4), can_reload=False)
    reductions = [list(Reduction)[rng.integers(2)] for _ in formats[subgraph[-1].name]]
    parts = plain_formats, element_formats, set_size, subgraph, reductions
    formats, head = {"pooled": assemble_set_design(*parts).score_formats}, []
    if plain_formats:
        input_count = len(plain_formats) + set_size * len(element_formats)
        rows = [{k: 1} for k in range(len(plain_formats))]
        head.append(build_sparse_affine("plain", ["input"], input_count, rows))
        formats = {"plain": plain_formats, **formats}
    if layers := draw_layers(rng, formats, rng.integers(3), can_reload=False):
        return assemble_set_design(*parts, head + layers)
    return assemble_set_design(*parts)


def encode_float_like(codes, mantissa_bits):
    """Return the position of each non-negative code's leading one, then its next bits."""
    shifts = np.maximum(np.frexp(codes)[1] - mantissa_bits - 1, 0)
    return (shifts << mantissa_bits) + (codes >> shifts)


def build_compact_set_design(seed=0, set_size=32, sums=12, head_tables=60, outputs=5):
    """Build a design like those of the compact form: encoders, tables, sums and a table head."""
    rng = np.random.default_rng(seed)
    element_formats = [Format.from_bits(12, signed=False), *[Format.from_bits(8)] * 2]
    magnitudes = np.maximum(np.arange(-128, 128), ~np.arange(-128, 128))
    codes = [encode_float_like(np.arange(4096), 2), *[encode_float_like(magnitudes, 2)] * 2]
    encoders = [Lookup((k,), tuple(entries.tolist()), 0) for k, entries in enumerate(codes)]
    form_count = max(sums // 2, 1)
    couplings = np.column_stack([[1] * form_count, rng.choice([-1, 0, 1, 2], (form_count, 2))])
    subgraph = [
        Table("encoded", ("input",), tuple(encoders)),
        build_affine("mixed", ["encoded"], couplings, [0] * form_count, 0),
    ]
    subgraph.append(_select_top_bits("forms", subgraph, element_formats, 5))
    forms = derive_layer_formats(subgraph, element_formats)["forms"]
    tables = [_draw_ramp(rng, k % form_count, forms, rng.choice([7, 15, 31])) for k in range(sums)]
    subgraph.append(Table("values", ("forms",), tuple(tables)))
    parts = [], element_formats, set_size, subgraph, [Reduction.SUM] * sums
    pooled = assemble_set_design(*parts)
    head = [_select_top_bits("coarse", pooled.layers, pooled.formats["input"], 5)]
    tables = [
        _draw_ramp(rng, int(rng.integers(sums)), head[0].targets, rng.choice([-7, -3, 3, 7]))
        for _ in range(head_tables)
    ]
    weights = np.arange(head_tables) % outputs == np.arange(outputs)[:, None]
    head += [
        Table("tables", ("coarse",), tuple(tables)),
        build_affine("readout", ["tables"], weights.astype(int), [0] * outputs, 0),
    ]
    return assemble_set_design(*parts, head)


def _select_top_bits(name, layers, input_formats, bits):
    sources = derive_layer_formats(layers, input_formats)[layers[-1].name]
    shifts = [max(source.bits - bits, 0) for source in sources]
    targets = [Format(f.low >> s, f.high >> s, s) for f, s in zip(sources, shifts, strict=True)]
    return Requantize(name, (layers[-1].name,), tuple(targets), RoundingMode.FLOOR)


def _draw_ramp(rng, index, formats, max_entry):
    """Draw a monotonic table that is zero up to the code 0."""
    codes = np.arange(formats[index].low, formats[index].high + 1)
    ramp = (np.maximum(codes, 0) / max(codes[-1], 1)) ** rng.uniform(0.4, 2.5)
    return Lookup((index,), tuple(np.rint(max_entry * ramp).astype(int).tolist()), 0)


def draw_set_codes(design, events, seed=0):
    """Draw input codes with padding at random positions.

    The first three sets are empty, full of the lowest codes and full of the highest codes.
    """
    rng, layout = np.random.default_rng(seed), design.data.set_layout
    codes, columns = draw_codes(design, events, seed), np.array(layout.element_columns)
    elements = codes[:, columns] >> rng.choice([0, 0, 0, 2, 5], (events, *columns.shape))
    elements *= rng.random((events, layout.set_size, 1)) < rng.uniform(0, 1.3, (events, 1, 1))
    formats = [design.inputs[column].format for column in columns[0]]
    extremes = np.array([(0, element.low, element.high) for element in formats]).T
    elements[:3] = extremes[:events, None]
    codes[:, columns] = elements
    return codes


def shuffle_elements(design, codes, seed=0):
    """Return `codes` with the elements of each set, including padding, in a random order."""
    columns = np.array(design.data.set_layout.element_columns)
    orders = np.random.default_rng(seed).random((len(codes), len(columns))).argsort(axis=1)
    shuffled = codes.copy()
    shuffled[:, columns] = np.take_along_axis(codes[:, columns], orders[..., None], axis=1)
    return shuffled
