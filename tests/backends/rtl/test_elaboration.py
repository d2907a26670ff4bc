"""The netlist against the emulator, bit by bit, on random graphs of every operation."""

import numpy as np
import pytest
from designs import build_affine, build_quadratic_design, build_table_design, draw_codes
from edge_case_designs import build_edge_case_design, build_wide_design
from netlist_simulator import simulate_netlist
from rtl_designs import build_compact_design, build_random_design, build_scored_design

from photrig.backends.families import Family
from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.elaboration import build_netlist
from photrig.backends.rtl.netlist import Multiplier
from photrig.backends.rtl.stimulus import build_bus_vectors
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Product, Requantize, Table
from photrig.ir.ports import FeaturePort


def is_equal_to_emulator(design, event_count=200, family=Family.ULTRASCALE_PLUS):
    codes = draw_codes(design, event_count)
    low, high = np.array([(port.format.low, port.format.high) for port in design.inputs]).T
    codes[:20] = np.where(codes[:20] & 1, low, high)
    codes[20:60] >>= np.random.default_rng(0).integers(0, 12, (40, 1))
    return (simulate_netlist(design, codes, family=family) == design.run(codes)).all()


def test_random_graphs_match_the_emulator():
    assert [
        seed for seed in range(400) if not is_equal_to_emulator(build_random_design(seed))
    ] == []


@pytest.mark.parametrize(
    "design_factory", [build_quadratic_design, build_table_design, build_compact_design]
)
@pytest.mark.parametrize("outputs", [1, 3])
def test_each_form_matches_the_emulator(design_factory, outputs):
    assert all(is_equal_to_emulator(design_factory(seed, outputs=outputs)) for seed in range(4))


@pytest.mark.parametrize("design_factory", [build_edge_case_design, build_wide_design])
def test_edge_case_designs_match_the_emulator(design_factory):
    assert is_equal_to_emulator(design_factory())


@pytest.mark.parametrize("widths", [(1, 9), (4, 4), (18, 27), (19, 27), (18, 28), (31, 31)])
@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("family", [Family.KINTEX_7, Family.ULTRASCALE_PLUS, Family.VERSAL])
def test_products_of_every_size_are_exact_and_fit_dsp_blocks(widths, signed, family):
    inputs = [
        FeaturePort(f"x{k}", Format.from_bits(bits, signed=signed)) for k, bits in enumerate(widths)
    ]
    design = build_scored_design(inputs, [Product("products", ("input",), ((0, 1), (1, 1)))], 2)
    blocks = [c for c in build_netlist(design, family).builder.cells if isinstance(c, Multiplier)]
    wide_bits, narrow_bits = family.dsp_port_widths
    assert is_equal_to_emulator(design, family=family)
    assert all(len(block.a) <= narrow_bits and len(block.b) <= wide_bits for block in blocks)


@pytest.mark.parametrize("objects", [1, 2, 3, 7, 20, 40])
def test_the_event_decision_matches_for_every_multiplicity(objects):
    design = build_scored_design(
        [FeaturePort(f"x{k}", Format.from_bits(4)) for k in range(2)],
        [build_affine("readout", ["input"], [[1, -2]], [0], 0)],
        1,
    )
    for min_objects in range(1, objects + 1):
        options = FirmwareOptions(top="event", objects=objects, min_objects=min_objects)
        vectors = build_bus_vectors(design, draw_codes(design, 50), options)
        assert set(vectors.outputs.flat) == {0, 1}
        assert (simulate_netlist(design, vectors.inputs, options) == vectors.outputs).all()


def test_events_of_random_graphs_match_the_emulator():
    for seed in range(60):
        design = build_random_design(seed)
        options = FirmwareOptions(top="event", objects=3, min_objects=1 + seed % 3)
        vectors = build_bus_vectors(design, draw_codes(design, 60), options)
        assert (simulate_netlist(design, vectors.inputs, options) == vectors.outputs).all(), seed


def test_an_event_of_too_many_luts_is_refused():
    options = FirmwareOptions(top="event", objects=256)
    with pytest.raises(InputError, match=r"`objects`=256 .* use at most \d+"):
        build_netlist(build_quadratic_design(features=12), options=options)


@pytest.mark.parametrize("target", [Format(5, 5, 0), Format.from_bits(12, -4)])
def test_constant_bits_of_a_factor_take_no_dsp_block(target):
    layers = [
        Requantize("factors", ("input",), (target, Format.from_bits(4))),
        Product("products", ("factors",), ((0, 1),)),
    ]
    inputs = [FeaturePort(f"x{k}", Format.from_bits(3 + k)) for k in range(2)]
    design = build_scored_design(inputs, layers, 1)
    assert is_equal_to_emulator(design)
    assert not any(isinstance(cell, Multiplier) for cell in build_netlist(design).builder.cells)


def test_a_readout_of_zeros_is_a_constant():
    layer = build_affine("readout", ["input"], [[0]], [-5], 0)
    assert is_equal_to_emulator(
        build_scored_design([FeaturePort("x", Format.from_bits(8))], [layer], 1, threshold=-5)
    )


def test_a_constant_table_of_a_wide_saturated_value_is_not_enumerated():
    layers = [
        Requantize("clipped", ("input",), (Format(0, 3, 0),)),
        Table("flat", ("clipped",), (Lookup((0,), (7,) * 4, 0),)),
    ]
    assert is_equal_to_emulator(
        build_scored_design([FeaturePort("x", Format.from_bits(50))], layers, 1, threshold=7)
    )


def test_a_value_narrower_than_its_format_rounds_and_saturates():
    layers = [
        Requantize("widened", ("input",), (Format.from_bits(16),)),
        Requantize("rounded", ("widened",), (Format(-362, -339, 6),)),
    ]
    assert is_equal_to_emulator(
        build_scored_design([FeaturePort("x", Format.from_bits(14))], layers, 1, threshold=-339)
    )


def test_a_sum_of_many_extremes_of_one_sign_is_exact():
    inputs = [FeaturePort(f"x{k}", Format.from_bits(12)) for k in range(70)]
    design = build_scored_design(
        inputs, [build_affine("readout", ["input"], [[-2047] * 70], [0], 0)], 1
    )
    codes = np.array([[-2048] * 70, [2047] * 70])
    assert simulate_netlist(design, codes)[:, 0].tolist() == [70 * 2047 * 2048, -70 * 2047 * 2047]
