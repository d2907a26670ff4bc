import numpy as np
import pytest
from designs import (
    build_affine,
    build_design,
    build_quadratic_design,
    build_table_design,
    draw_codes,
)
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from photrig import Design, Format
from photrig.design.working_points import WorkingPoint
from photrig.emulator.compiled import CompiledEvaluator
from photrig.emulator.interpreted import NumpyEvaluator
from photrig.ir.operations import Product, Requantize, RoundingMode
from photrig.ir.ports import FeaturePort


def compute_exact_outputs(design, codes):
    exact = design.trace(codes, object)
    return np.hstack([exact[design.score_layer], exact["accept"]]).tolist()


def generate_edge_codes(design, events=301):
    codes = draw_codes(design, events)
    limits = np.array([(port.format.low, port.format.high) for port in design.inputs])
    corners = np.random.default_rng(1).integers(0, 2, (40, len(limits)))
    codes[:40] = np.where(corners, limits[:, 1], limits[:, 0])
    codes[40:80] = np.maximum(codes[40:80] & ~15, limits[:, 0])
    return codes


@pytest.mark.parametrize(
    "design",
    [
        *(build_quadratic_design(bits=bits) for bits in (5, 8, 10, 13, 16, 26)),
        build_quadratic_design(outputs=3, reloadable=True),
        build_table_design(outputs=2).replace(
            working_points=(WorkingPoint("a", 0), WorkingPoint("b", 3, 1, ("x1", "x2")))
        ),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("evaluator", [CompiledEvaluator, NumpyEvaluator])
def test_designs_equal_the_oracle(design, evaluator):
    codes = generate_edge_codes(design, 5001)
    assert evaluator(design.firmware_graph)(codes, raw=False).tolist() == compute_exact_outputs(
        design, codes
    )


EDGE_WIDTHS = st.sampled_from([1, 2, 14, 15, 16, 17, 23, 24, 25, 30, 31, 32, 33, 44])


@st.composite
def draw_requantize_design(draw):
    ports = [Format.from_bits(draw(EDGE_WIDTHS), signed=draw(st.booleans())) for _ in range(24)]
    targets = []
    for _ in ports:
        limits = sorted(draw(st.sampled_from([-1, 1])) * 2 ** draw(EDGE_WIDTHS) - k for k in (0, 1))
        targets.append(Format(min(limits), max(limits), draw(EDGE_WIDTHS | st.integers(-3, 0))))
    inputs = [FeaturePort(f"x{k}", port) for k, port in enumerate(ports)]
    layer = Requantize("cut", ("input",), tuple(targets), draw(st.sampled_from(RoundingMode)))
    identity = build_affine("same", ["cut"], np.eye(24, dtype=int), [0] * 24, 0)
    lowest = WorkingPoint("all", targets[0].low)
    return Design(tuple(inputs), (layer, identity), (lowest,), tuple(map(str, range(24))))


@settings(max_examples=6, phases=[Phase.generate])
@given(draw_requantize_design())
def test_widths_at_the_edges_of_the_integer_types(design):
    codes = generate_edge_codes(design)
    assert CompiledEvaluator(design.firmware_graph)(
        codes, raw=False
    ).tolist() == compute_exact_outputs(design, codes)
    assert design.run(codes).tolist() == compute_exact_outputs(design, codes)


def generate_raw_events(design, events):
    """Ties, values out of range and missing values."""
    steps = np.array([port.format.step for port in design.inputs])
    X = np.random.default_rng(0).integers(-3000, 3000, (events, len(steps))) * steps / 2
    X[::7, 1], X[3], X[4] = -999, 1e30, -1e30
    return X


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
def test_compiled_encoding_equals_numpy_on_two_threads(dtype):
    design = build_quadratic_design(features=3)
    with np.errstate(invalid="ignore"):
        X = generate_raw_events(design, 300_001).astype(dtype)[:: 1 if dtype is np.float32 else -1]
    assert np.array_equal(
        CompiledEvaluator(design.firmware_graph)(X, raw=True), design.run(design.encode(X))
    )


@pytest.mark.parametrize("bits", [20, 23, 24, 25, 48, 51, 52])
@pytest.mark.parametrize("evaluator", [CompiledEvaluator, NumpyEvaluator])
def test_sums_at_the_edges_of_the_floating_point_types(bits, evaluator):
    ports = [FeaturePort(name, Format.from_bits(bits)) for name in "abc"]
    layers = [
        build_affine("sums", ["input"], [[1, 1, -1], [7, -5, 3]], [1, -1], 0),
        Requantize("halved", ("sums",), (Format.from_bits(bits + 1, 1),) * 2),
        build_affine("total", ["halved"], [[3, 1]], [1], 0),
    ]
    design = build_design(ports, layers)
    codes = generate_edge_codes(design)
    assert evaluator(design.firmware_graph)(codes, raw=False).tolist() == compute_exact_outputs(
        design, codes
    )


@pytest.mark.parametrize("features", [4, 7, 9])
@pytest.mark.parametrize("dtype", ["f4", ">f8"])
def test_arrays_of_any_layout(features, dtype):
    design = build_quadratic_design(features=features, bits=10)
    X = generate_raw_events(design, 100).astype(dtype)
    records = np.zeros(100, [("flag", "u1"), ("X", dtype, features)])
    records["X"] = X
    compiled = CompiledEvaluator(design.firmware_graph)
    wide = np.asfortranarray(np.repeat(X, 2, axis=1))
    for view in (X, X[::-3], X[:, ::-1], wide[5:, ::2], wide[::2, ::-2], records["X"]):
        assert compiled(view, raw=True).tolist() == compute_exact_outputs(
            design, design.encode(view)
        )


def build_random_design(seed):
    """Sums, products and roundings whose widths cross every type's limit."""
    rng = np.random.default_rng(seed)

    def draw_format(exponent=0):
        return Format.from_bits(int(rng.integers(1, 27)), exponent, signed=rng.random() < 0.7)

    def draw_weights(rows, columns):
        values = rng.integers(-99, 99, (rows, columns)) >> rng.integers(0, 7, (rows, 1))
        return values * (rng.random(values.shape) < 0.3)

    ports = [FeaturePort(f"x{k}", draw_format()) for k in range(12)]
    targets = tuple(draw_format(int(rng.integers(-2, 12))) for _ in range(12))
    layers = [
        build_affine("sums", ["input"], draw_weights(12, 12), rng.integers(-9, 9, 12), 0),
        Requantize("cut", ("sums",), targets, list(RoundingMode)[seed % 2]),
        Product("products", ("cut",), tuple(map(tuple, rng.integers(0, 12, (12, 2)).tolist()))),
        build_affine(
            "out",
            ["cut", "products"],
            np.eye(24, dtype=int) + draw_weights(24, 24) % 2,
            [0] * 24,
            0,
        ),
    ]
    return Design(tuple(ports), tuple(layers), (WorkingPoint("a", 0),), tuple(map(str, range(24))))


@pytest.mark.parametrize("seed", range(8))
def test_random_designs_equal_the_oracle(seed):
    design = build_random_design(seed)
    codes = generate_edge_codes(design)
    for evaluator in (CompiledEvaluator, NumpyEvaluator):
        assert evaluator(design.firmware_graph)(codes, raw=False).tolist() == compute_exact_outputs(
            design, codes
        )
