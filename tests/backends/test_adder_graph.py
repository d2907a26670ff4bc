import numpy as np
import pytest
from designs import build_affine

from photrig.backends.adder_graph import build_adder_graph
from photrig.backends.subexpressions import iterate_csd_digits
from photrig.ir.formats import Format


def wrap_to_type(value, bits, signed):
    offset = signed << bits - 1
    return (value + offset) % (1 << bits) - offset


def evaluate_graph(graph, codes, output_formats):
    values = list(codes.T)

    def evaluate_term(term):
        return term if isinstance(term, int) else term.sign * (values[term.operand] << term.shift)

    for adder in graph.adders:
        total = evaluate_term(adder.left) + evaluate_term(adder.right)
        values.append(wrap_to_type(total, adder.integer_type.bits, adder.integer_type.signed))
    return [
        wrap_to_type(evaluate_term(term) + 0 * values[0], output.bits, output.signed)
        for term, output in zip(graph.outputs, output_formats, strict=True)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_the_graph_equals_the_matrix_product(seed):
    rng = np.random.default_rng(seed)
    input_count = int(rng.integers(1, 40))
    lows = rng.integers(-300, 200, input_count).tolist()
    formats = tuple(Format(low, low + int(rng.integers(0, 300)), 0) for low in lows)
    weights = rng.integers(-200, 200, (6, input_count)) * (rng.random((6, input_count)) < 0.7)
    weights[0], weights[1] = 0, -np.abs(weights[1])
    layer = build_affine("sums", ["input"], weights, rng.integers(-2, 3, 6) * 12_344, 0)
    low, high = np.array([(element.low, element.high) for element in formats]).T
    extremes = [np.where(weights > 0, high, low), np.where(weights > 0, low, high)]
    codes = np.vstack([*extremes, rng.integers(low, high + 1, (50, input_count))]).astype(object)
    graph = build_adder_graph(layer, formats)
    actual = evaluate_graph(graph, codes, layer.derive_formats(formats))
    assert (layer.apply(codes, formats) == np.array(actual).T).all()


@pytest.mark.parametrize(
    ("weights", "adder_count", "depth"),
    [
        ([[0, 0, 0, 0], [0, 8, 0, 0]], 0, 0),
        ([[7, 0, 0, 0]], 1, 1),
        ([[-2, 0, 0, 0]], 1, 1),
        ([[1, -2, 4, 1]], 3, 2),
        ([[1, 2, 0, 0], [4, 8, 0, 0], [1, 2, 1, 0]], 2, 2),
    ],
)
def test_zeros_shifts_and_repeated_sums_need_no_adder(weights, adder_count, depth):
    layer = build_affine("sums", ["input"], weights, [0] * len(weights), 0)
    adders = build_adder_graph(layer, (Format.from_bits(8),) * 4).adders
    assert (len(adders), max((adder.depth for adder in adders), default=0)) == (adder_count, depth)


def test_sharing_saves_a_third_of_the_adders_of_a_dense_matrix():
    weights = np.random.default_rng(0).integers(-127, 128, (16, 16))
    layer = build_affine("sums", ["input"], weights, [0] * 16, 0)
    digit_count = sum(len(list(iterate_csd_digits(weight))) for weight in weights.ravel().tolist())
    assert len(build_adder_graph(layer, (Format.from_bits(8),) * 16).adders) < digit_count * 2 / 3
