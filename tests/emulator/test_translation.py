"""Random graphs in both forms of the kernel, against their definition on Python's integers."""

import math
import tracemalloc

import numpy as np
import pytest
from designs import build_affine
from hypothesis import given, settings
from hypothesis import strategies as st
from set_designs import (
    build_compact_set_design,
    build_random_set_design,
    build_set_design,
    draw_set_codes,
    shuffle_elements,
)

from photrig import Format, InputError
from photrig.emulator import compiled
from photrig.emulator.compiled import CompiledEvaluator
from photrig.emulator.encoding import encode_features
from photrig.emulator.kernel import detect_cpu
from photrig.emulator.translation import translate_graph
from photrig.ir.dataflow import concatenate_formats, derive_layer_formats
from photrig.ir.graph import Graph
from photrig.ir.operations import (
    Compare,
    Lookup,
    Pool,
    Product,
    Reduction,
    Requantize,
    RoundingMode,
    Table,
)
from photrig.ir.ports import FeaturePort

CPUS = (detect_cpu(), "generic")
WIDTHS = (1, 2, 3, 5, 6, 7, 8, 9, 12, 14, 15, 16, 17, 23, 24, 30, 31, 32, 33, 52, 61)
SEEDS = st.integers(0, 2**32)


def build_graph(formats, layers, outputs=None, missing=-999.0):
    ports = tuple(FeaturePort(f"x{k}", format) for k, format in enumerate(formats))
    return Graph(ports, tuple(layers), tuple(outputs or [layers[-1].name]), missing)


def assert_matches_definition(graph, codes):
    exact = graph.trace_layers(codes.astype(object))
    expected = np.hstack([exact[name] for name in graph.outputs]).tolist()
    for cpu in CPUS:
        assert CompiledEvaluator(graph, cpu)(codes, raw=False).tolist() == expected


def draw_edge_codes(rng, graph, event_count=140):
    """Draw codes of all magnitudes, of which many are extremes, zeros or have trailing zeros."""
    low, high = np.array([(port.format.low, port.format.high) for port in graph.inputs]).T
    codes = rng.integers(low, high, (event_count, len(low)), endpoint=True)
    shifts = rng.choice([0, 0, 1, 4, 15], codes.shape)
    choices = [codes, codes >> shifts, np.maximum(codes >> shifts << shifts, low), low, high, 0]
    codes = np.choose(rng.integers(len(choices), size=codes.shape), choices)
    codes[:3] = low, high, 0 * low
    return codes


def draw_integers(rng, max_bits, size=None):
    limit = 1 << int(rng.choice([width for width in (0, *WIDTHS) if width <= max(max_bits, 0)]))
    return rng.integers(-limit, limit, size, endpoint=True).tolist()


def draw_affine(rng, name, sources, formats):
    max_bits = rng.choice([2, 8, 60 - max(format.bits for format in formats)])
    rows = [draw_integers(rng, max_bits, len(formats)) for _ in range(rng.integers(1, 6))]
    weights = np.array(rows) * (rng.random((len(rows), len(formats))) < rng.choice([0.2, 1]))
    biases = [draw_integers(rng, rng.choice([0, 8, 60])) for _ in rows]
    if rng.random() < 0.3:  # The sum is much narrower than its terms.
        biases = (-weights.astype(object) @ [format.low for format in formats]).tolist()
    return build_affine(name, sources, weights, biases, 0)


def draw_requantize(rng, name, sources, formats):
    targets = []
    for format in formats:
        exponent = format.exponent + int(rng.integers(-2, min(format.bits + 3, 62)))
        if rng.random() < 0.6:
            bits = int(rng.choice([*WIDTHS[:7], format.bits]))
            targets.append(Format.from_bits(bits, exponent, signed=rng.random() < 0.5))
        else:
            offset = draw_integers(rng, rng.choice([0, 52]))
            targets.append(Format(*sorted(offset + k for k in draw_integers(rng, 33, 2)), exponent))
    return Requantize(name, sources, tuple(targets), list(RoundingMode)[rng.integers(2)])


def draw_table(rng, name, sources, formats):
    lookups = []
    for _ in range(rng.choice([1, 6, 40])):
        address = tuple(rng.integers(len(formats), size=rng.choice([1, 1, 2, 3])).tolist())
        if (size := math.prod(formats[index].code_count for index in address)) <= 600:
            entries = np.array(draw_integers(rng, rng.choice([3, 8, 16, 60]), size))
            lookups.append(Lookup(address, tuple((entries + draw_integers(rng, 17)).tolist()), 0))
    return Table(name, sources, tuple(lookups))


def draw_product(rng, name, sources, formats):
    pairs = rng.integers(len(formats), size=(rng.integers(1, 6), 2)).tolist()
    return Product(name, sources, tuple(map(tuple, pairs)))


def draw_compare(rng, name, sources, formats):
    elements = rng.integers(len(formats), size=rng.integers(1, 9)).tolist()
    candidates = [
        (f.low, f.low + 1, (f.low + f.high + 1) // 2, f.high, f.high + 1) for f in formats
    ]
    thresholds = tuple(candidates[element][rng.integers(5)] for element in elements)
    return Compare(name, sources, tuple(elements), thresholds)


def draw_pool(rng, name, sources, formats):
    first = rng.integers(len(formats), size=rng.integers(1, 4))
    equal = [[k for k, format in enumerate(formats) if format == formats[i]] for i in first]
    elements = [tuple(int(rng.choice(k)) for k in equal) for _ in range(rng.integers(1, 6))]
    element_formats = [formats[index] for index in first]
    layers = draw_layers(rng, element_formats, rng.integers(1, 4), ELEMENT_GENERATORS)
    outputs = derive_layer_formats(layers, element_formats)[layers[-1].name]
    reductions = tuple(list(Reduction)[rng.integers(2)] for _ in outputs)
    return Pool(name, sources, tuple(elements), tuple(layers), reductions)


ELEMENT_GENERATORS = (*(draw_affine, draw_requantize, draw_table) * 2, draw_product, draw_compare)


def draw_layers(rng, input_formats, layer_count, generators):
    layers, formats = [], {"input": tuple(input_formats)}
    while len(layers) < layer_count:
        names = [list(formats)[-1], *rng.choice(list(formats), rng.integers(2)).tolist()]
        inputs = concatenate_formats(formats, names)
        try:
            layer = rng.choice(generators)(rng, f"layer{len(layers)}", tuple(names), inputs)
            formats = derive_layer_formats([*layers, layer], input_formats)
        except InputError, OverflowError:  # It is too wide, or has no output.
            continue
        layers.append(layer)
    return layers


@settings(max_examples=250, deadline=None)
@given(SEEDS)
def test_random_graphs(seed):
    rng = np.random.default_rng(seed)
    widths = rng.choice(WIDTHS[: rng.choice([6, 12, 20])], rng.integers(1, 5)).tolist()
    formats = [Format.from_bits(bits, signed=rng.random() < 0.5) for bits in widths]
    formats *= int(rng.choice([1, 2, 5]))
    layers = draw_layers(rng, formats, rng.integers(1, 7), (*ELEMENT_GENERATORS, draw_pool))
    outputs = [layer.name for layer in layers if layer is layers[-1] or rng.random() < 0.3]
    graph = build_graph(formats, layers, outputs)
    assert_matches_definition(graph, draw_edge_codes(rng, graph))


@pytest.mark.parametrize("max_entry", [1, 85, 255, 256, 2**16, 2**36])
@pytest.mark.parametrize("weights", [(1,), (1, -1, 2), (8, 1 << 16), (3, 257)])
def test_sums_of_many_tables_at_their_extremes(max_entry, weights):
    rng = np.random.default_rng(0)
    formats = [Format.from_bits(bits) for bits in (1, 4, 5, 6, 7)]
    lookups = []
    for index in rng.integers(len(formats), size=300).tolist():
        entries = rng.integers(0, max_entry, formats[index].code_count - 2, endpoint=True)
        lookups.append(Lookup((index,), (0, *entries.tolist(), max_entry), 0))
    row = rng.choice(weights, (2, len(lookups))) * np.array([[1], [0]]) + np.eye(2, 300, dtype=int)
    tables = Table("tables", ("input",), tuple(lookups))
    graph = build_graph(formats, [tables, build_affine("sums", ["tables"], row, [-5, 5], 0)])
    assert_matches_definition(graph, draw_edge_codes(rng, graph))


@pytest.mark.parametrize("bits", [(9, 9), (16, 2), (15, 16), (16, 16)])
def test_rounded_products_at_every_shift(bits):
    products = Product("products", ("input",), ((0, 1),) * 18)
    targets = tuple(Format.from_bits(33 - shift % 2 * 20, shift) for shift in range(18))
    layers = [products, Requantize("rounded", ("products",), targets)]
    graph = build_graph([Format.from_bits(width) for width in bits], layers)
    assert_matches_definition(graph, draw_edge_codes(np.random.default_rng(0), graph, 2000))


@pytest.mark.parametrize("bits", [15, 16])
def test_tables_at_the_limit_of_a_16_bit_index(bits):
    rng = np.random.default_rng(0)
    entries = [rng.integers(-(1 << width), 1 << width, 1 << bits).tolist() for width in (9, 20, 40)]
    tables = Table("tables", ("input",), tuple(Lookup((0,), tuple(row), 0) for row in entries))
    graph = build_graph([Format.from_bits(bits)], [tables])
    assert_matches_definition(graph, draw_edge_codes(rng, graph))


def test_a_deep_graph_needs_few_slots():
    layers = [
        build_affine(f"layer{k}", [f"layer{k - 1}" if k else "input"], [[-1]], [1], 0)
        for k in range(1500)
    ]
    graph = build_graph([Format.from_bits(8)], layers)
    assert_matches_definition(graph, np.arange(-3, 3)[:, None])
    assert translate_graph(graph, "int64").workspace_size < 20_000


@pytest.mark.parametrize(
    "design",
    [build_set_design(), build_compact_set_design(), *map(build_random_set_design, range(10))],
    ids=range(12),
)
def test_set_designs_in_any_order_of_their_elements(design):
    codes = draw_set_codes(design, 150)
    assert_matches_definition(design.firmware_graph, codes)
    evaluate = CompiledEvaluator(design.firmware_graph)
    assert np.array_equal(
        evaluate(shuffle_elements(design, codes), raw=False), evaluate(codes, raw=False)
    )


def test_a_large_set_is_converted_in_bounded_memory():
    elements = tuple(map(tuple, np.arange(128 * 16).reshape(128, 16).tolist()))
    subgraph = (build_affine("sums", ["input"], np.eye(2, 16, dtype=int), [0, 0], 0),)
    pool = Pool("pooled", ("input",), elements, subgraph, (Reduction.SUM, Reduction.MAX))
    evaluate = CompiledEvaluator(build_graph([Format.from_bits(8)] * 2048, [pool]))
    event = np.random.default_rng(0).integers(1, 100, 2048, np.int8)
    evaluate(event[None], raw=True)
    tracemalloc.start()
    try:
        outputs = evaluate(np.broadcast_to(event, (30_000, 2048)), raw=True)
        _, peak_size = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (outputs == [event[::16].sum(), event[1::16].max()]).all()
    assert peak_size < compiled._get_thread_count() * 2**26  # All of X as float64 has 470 MiB.


@settings(max_examples=60, deadline=None)
@given(SEEDS, st.sampled_from("fd"), st.sampled_from("CF"), st.sampled_from([1, 127, 128, 300]))
def test_encoding_of_random_ports(seed, dtype, order, event_count):
    rng = np.random.default_rng(seed)
    ports = tuple(
        FeaturePort(
            f"x{index}",
            Format.from_bits(
                int(rng.choice(WIDTHS[:-1])),
                int(rng.choice([-140, -99, -3, 0, 0, 2, 70])),
                signed=rng.random() < 0.5,
            ),
            fill=rng.normal(0, 30),
            scale=float(rng.choice([1, 1, 1.37])),
        )
        for index in range(rng.choice([1, 3, 4, 5, 16, 17, 19, 37]))
    )
    graph = Graph(ports, (), ("input",), float(rng.choice([-999, -999.9, 0])))
    codes = draw_edge_codes(rng, graph, 300)[:event_count]
    offsets = rng.choice([0, 0.5, -0.5, 0.49, 3], codes.shape)
    X = (codes + offsets) * [port.step for port in ports]
    X = np.where(rng.random(X.shape) < 0.1, rng.choice([graph.missing, 3e38, -3e38], X.shape), X)
    X = X.astype(dtype, order)
    for cpu in CPUS:
        outputs = CompiledEvaluator(graph, cpu)(X, raw=True)
        assert outputs.tolist() == encode_features(X, ports, graph.missing).tolist()
    X[rng.integers(event_count), rng.integers(len(ports))] = rng.choice([np.nan, np.inf, -np.inf])
    assert all(CompiledEvaluator(graph, cpu)(X, raw=True) is None for cpu in CPUS)


def test_a_feature_that_no_layer_reads_must_be_finite():
    graph = build_graph([Format.from_bits(4)] * 2, [Compare("flag", ("input",), (0,), (1,))])
    assert CompiledEvaluator(graph)(np.array([[1, np.nan]]), raw=True) is None


def test_batches_on_several_threads(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    monkeypatch.setattr(compiled, "_BATCH_COST", 1)
    design = build_set_design()
    codes = draw_set_codes(design, 5001)
    assert_matches_definition(design.firmware_graph, codes)
    X = codes.astype(np.float32)
    X[3000, 2] = np.nan
    assert CompiledEvaluator(design.firmware_graph)(X, raw=True) is None
