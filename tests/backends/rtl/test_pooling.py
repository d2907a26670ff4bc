"""The netlist of a `Pool` against the emulator, and its size."""

import numpy as np
import pytest
from designs import build_affine
from netlist_simulator import simulate_netlist
from set_designs import (
    assemble_set_design,
    build_compact_set_design,
    build_random_set_design,
    build_set_design,
    draw_set_codes,
    shuffle_elements,
)

from photrig.backends.element_stream import plan_element_stream
from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.elaboration import build_netlist
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.design.cut import CompiledCut
from photrig.design.working_points import WorkingPoint
from photrig.errors import InputError
from photrig.ir.formats import Format
from photrig.ir.operations import Compare, Lookup, Reduction, Table
from photrig.ir.ports import FeaturePort


def is_equal_to_emulator(design, elements_per_cycle=None):
    """Compare the netlist on shuffled sets with the emulator on the original ones."""
    codes = draw_set_codes(design, 40)
    inputs = shuffle_elements(design, codes)
    if stream := plan_element_stream(design, elements_per_cycle):
        inputs = stream.split_codes(inputs)
    options = FirmwareOptions(elements_per_cycle=elements_per_cycle)
    layers = design.trace(codes, object)
    expected = np.hstack([layers[design.score_layer], layers["accept"]])
    return (simulate_netlist(design, inputs, options) == expected).all()


def build_pooled_table(entries, reduction=Reduction.SUM, set_size=32):
    table = Table("values", ("input",), (Lookup((0,), tuple(map(int, entries)), 0),))
    element = [Format(0, len(entries) - 1, 0)]
    design = assemble_set_design([], element, set_size, [table], [reduction])
    return design.replace(working_points=(WorkingPoint("all", design.score_formats[0].low),))


def count_luts(design):
    return estimate_latency_and_resources(design, Target())[1].lut


@pytest.mark.parametrize("elements_per_cycle", [None, 1, 3])
def test_random_set_designs_match_in_any_order(elements_per_cycle):
    designs = {seed: build_random_set_design(seed) for seed in range(70)}
    assert [k for k, d in designs.items() if not is_equal_to_emulator(d, elements_per_cycle)] == []


@pytest.mark.parametrize("elements_per_cycle", [None, 4])
def test_each_form_of_set_design_matches(elements_per_cycle):
    for design in (
        build_set_design(set_size=9),
        build_set_design(needs_mask=False),
        build_compact_set_design(set_size=10, sums=4, head_tables=10),
    ):
        assert is_equal_to_emulator(design, elements_per_cycle)


@pytest.mark.parametrize("elements_per_cycle", [None, 2])
def test_a_cut_on_a_further_column_matches(elements_per_cycle):
    design = build_set_design()
    ports = (*design.inputs, FeaturePort("quality", Format.from_bits(3)))
    comparison = Compare("cut_passes", ("input",), (len(design.inputs),), (0,))
    design = design.attach_cut(CompiledCut("quality >= 0", design.inputs, (comparison,)), ports)
    assert is_equal_to_emulator(design, elements_per_cycle)


@pytest.mark.parametrize("bits", [1, 3, 4, 7, 8, 15, 16, 40])
@pytest.mark.parametrize("signed", [False, True])
def test_maxima_and_sums_of_every_width_match(bits, signed):
    subgraph = [build_affine("values", ["input"], [[1], [1]], [0, 0], 0)]
    element = [Format.from_bits(bits, signed=signed)]
    design = assemble_set_design([], element, 5, subgraph, list(Reduction))
    assert is_equal_to_emulator(design)
    assert is_equal_to_emulator(design, 2)


@pytest.mark.parametrize(("address_bits", "max_luts_per_bit"), [(5, 1.15), (6, 1.65)])
def test_a_pooled_table_takes_few_luts_per_bit(address_bits, max_luts_per_bit):
    entries = np.random.default_rng(0).integers(16, size=1 << address_bits)
    entries[0] = 0
    assert count_luts(build_pooled_table(entries)) < max_luts_per_bit * 4 * 32


@pytest.mark.parametrize("reduction", list(Reduction))
def test_the_mask_is_omitted_if_padding_gives_the_identity(reduction):
    entries = np.random.default_rng(0).integers(16, size=256)
    unmasked, masked = (
        count_luts(build_pooled_table([first, 0, *entries[2:]], reduction)) for first in (0, 5)
    )
    assert unmasked + 32 < masked < unmasked + 6 * 32


def test_a_set_of_too_many_luts_is_refused():
    weights = np.random.default_rng(0).integers(-(2**15), 2**15, (16, 16))
    subgraph = [build_affine("values", ["input"], weights, [0] * 16, 0)]
    design = assemble_set_design(
        [], [Format.from_bits(16)] * 16, 128, subgraph, [Reduction.SUM] * 16
    )
    with pytest.raises(
        InputError, match=r"128 set elements .* `elements_per_cycle` of at most \d+"
    ):
        build_netlist(design)


def test_a_clock_that_an_accumulator_cannot_reach_is_refused():
    subgraph = [build_affine("values", ["input"], [[1]], [0], 0)]
    design = assemble_set_design([], [Format.from_bits(15)], 4, subgraph, [Reduction.MAX])
    target = Target(clock_mhz=770)
    assert estimate_latency_and_resources(design, target)[0].period_ns <= target.period_ns
    with pytest.raises(InputError, match="accumulator cannot be updated within one cycle"):
        estimate_latency_and_resources(design, target, FirmwareOptions(elements_per_cycle=1))
