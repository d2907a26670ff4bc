from fractions import Fraction
from math import floor

import numpy as np
import pytest
from designs import build_affine, build_design
from hypothesis import given
from hypothesis import strategies as st

from photrig.design.working_points import WorkingPoint
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Product, RegisterBounds, Requantize, RoundingMode, Table
from photrig.ir.ports import FeaturePort


def build_single_layer_design(layer, *formats):
    inputs = [FeaturePort(f"x{k}", format) for k, format in enumerate(formats)]
    return build_design(inputs, [layer], len(layer.derive_formats(formats)))


def compute_score_codes(design, *rows):
    return design.run(rows)[:, :-1].tolist()


def test_signed_eight_bits_with_two_integer_bits():
    format = Format.from_bits(8, -5)
    assert (format.low * format.step, format.high * format.step) == (-4, 3.96875)
    assert (format.bits, format.signed) == (8, True)


@pytest.mark.parametrize(
    ("text", "format"),
    [("u12:0.25", (0, 4095, -2)), ("S4:2^-30", (-8, 7, -30)), ("u1", (0, 1, 0))],
)
def test_formats_are_read_from_text(text, format):
    assert Format.parse(text) == Format(*format)


@pytest.mark.parametrize("text", ["", "12", "u0", "u12:0.1", "u12:0", "s99", "u8:2^999"])
def test_bad_formats_are_refused(text):
    with pytest.raises(InputError):
        Format.parse(text)


@pytest.mark.parametrize(
    ("text", "step"),
    [("s11:pi/720", np.pi / 720), ("s11:0.0435", 0.0435), ("S11:2*pi/2^10", np.pi / 512)],
)
def test_input_format_has_any_step(text, step):
    port = FeaturePort.from_user_format("phi", text)
    assert (port.format.low, port.format.high, port.step) == (-1024, 1023, step)


@pytest.mark.parametrize("text", ["s8:1/0", "s8:pi/", "s8:-1", "s8:1e999", "s8:2^-9999", "s8:e"])
def test_bad_input_steps_are_refused(text):
    with pytest.raises(InputError):
        FeaturePort.from_user_format("phi", text)


def test_unsigned_255_stays_255():
    design = build_single_layer_design(
        build_affine("same", ["input"], [[1]], [0], 0), Format.from_bits(8, signed=False)
    )
    assert design.emulate([[255], [256], [-1]]).tolist() == [255, 255, 0]


def test_the_most_negative_code_squared():
    design = build_single_layer_design(
        Product("square", ("input",), ((0, 0),)), Format.from_bits(8)
    )
    assert compute_score_codes(design, [-128]) == [[16384]]
    assert design.score_formats == (Format(0, 16384, 0),)


def test_ties_go_to_even_in_ports_and_layers():
    design = build_single_layer_design(
        Requantize("whole", ("input",), (Format(-3, 3, 0),)), Format.from_bits(5, -1)
    )
    assert design.emulate([[0.5], [1.5], [2.5], [-2.5], [4]]).tolist() == [0, 2, 2, -2, 3]
    assert design.encode([[0.25], [0.75], [1.25], [-1.25]]).ravel().tolist() == [0, 2, 2, -2]


@given(st.integers(-(2**39), 2**39 - 1), st.integers(-8, 45), st.sampled_from(RoundingMode))
def test_requantize_equals_exact_fractions(code, shift, rounding):
    target = Format(-1000, 2**30, shift)
    design = build_single_layer_design(
        Requantize("cut", ("input",), (target,), rounding), Format.from_bits(40)
    )
    exact = (floor if rounding is RoundingMode.FLOOR else round)(code / Fraction(2) ** shift)
    assert compute_score_codes(design, [code]) == [[min(max(exact, target.low), target.high)]]


def test_extreme_inputs_and_weights_of_one_sign_give_the_big_integer_sum():
    weight = 2**27 - 1
    design = build_single_layer_design(
        build_affine("sum", ["input"], [[weight] * 16], [-1], 0), *[Format.from_bits(31)] * 16
    )
    assert compute_score_codes(design, [-(2**30)] * 16) == [[-16 * weight * 2**30 - 1]]


def test_a_design_too_wide_for_the_emulator_is_rejected_on_construction():
    inputs = [FeaturePort("x", Format.from_bits(40))]
    with pytest.raises(InputError, match=r'layer "square": a value needs 79 bits'):
        build_design(inputs, [Product("square", ("input",), ((0, 0),))])
    with pytest.raises(InputError, match="needs 70 bits"):
        build_design(inputs, [Requantize("finer", ("input",), (Format(0, 1, -30),))])


def test_concatenated_sources_keep_their_order_and_values():
    inputs = [FeaturePort(f"x{k}", Format.from_bits(4 + k, -k)) for k in range(3)]
    squares = Product("squares", ("input",), ((0, 0), (1, 1), (2, 2), (0, 1), (1, 2)))
    joined = build_affine("joined", ["input", "squares"], np.eye(8, dtype=int), [0] * 8, 0)
    design = build_design(inputs, [squares, joined], outputs=8)
    assert compute_score_codes(design, [-8, 3, 31]) == [[-8, 3, 31, 64, 9, 961, -24, 93]]


def test_the_last_address_element_of_a_table_varies_fastest():
    table = Table("table", ("input",), (Lookup((1, 0), tuple(range(8)), 0),))
    design = build_single_layer_design(table, Format(-2, 1, 0), Format(0, 1, 0))
    assert compute_score_codes(design, [-2, 0], [1, 0], [-2, 1]) == [[0], [3], [4]]


def test_widths_derive_from_the_registers_and_not_from_their_contents():
    registers = RegisterBounds((-8, 7), (-100, 100))
    design = build_single_layer_design(
        build_affine("sum", ["input"], [[1]], [0], 0, registers), Format(0, 3, 0)
    )
    assert design.score_formats == (Format(-124, 121, 0),)
    with pytest.raises(InputError, match="outside its interval"):
        build_single_layer_design(
            build_affine("sum", ["input"], [[8]], [0], 0, registers), Format(0, 3, 0)
        )


def test_working_points_accept_from_their_threshold_or_on_saturation():
    design = build_single_layer_design(
        build_affine("minus", ["input"], [[-1]], [0], 0), Format(0, 7, 0)
    )
    points = (WorkingPoint("plain", -2), WorkingPoint("safe", -1, accept_saturated=("x0",)))
    accepted = design.replace(working_points=points).accept([[1], [2], [3], [1e9]])
    assert accepted.astype(int).tolist() == [[1, 1], [1, 0], [0, 0], [0, 1]]
