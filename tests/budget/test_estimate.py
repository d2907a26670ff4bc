import numpy as np
import pytest
from designs import build_affine, build_quadratic_design, build_table_design
from rtl_designs import build_compact_design, build_scored_design, skip_without_tools
from set_designs import build_compact_set_design

from photrig.backends.options import FirmwareOptions
from photrig.backends.target import Target
from photrig.budget.estimate import estimate_latency_and_resources, estimate_lut_upper_bound
from photrig.budget.yosys import synthesise
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Product, Table
from photrig.ir.ports import FeaturePort


def build_unsigned_ports(count, bits):
    return [FeaturePort(f"x{k}", Format.from_bits(bits, signed=False)) for k in range(count)]


def estimate_sum_luts(inputs, weights, preceding_layers=()):
    """Count only the LUTs of the sum: every event passes the threshold, so it needs none."""
    source = preceding_layers[-1].name if preceding_layers else "input"
    layers = [*preceding_layers, build_affine("readout", [source], weights, [0] * len(weights), 0)]
    return estimate_latency_and_resources(
        build_scored_design(inputs, layers, len(weights)), Target()
    )[1].lut


def test_an_adder_uses_one_lut_per_overlapping_column_but_the_first():
    assert estimate_sum_luts(build_unsigned_ports(2, 8), [[1, 1]]) == 7
    assert estimate_sum_luts(build_unsigned_ports(2, 8), [[1, 8]]) == 4
    assert estimate_sum_luts(build_unsigned_ports(2, 8), [[1, 256]]) == 0


def test_an_inverter_counts_as_a_lut():
    complement = Table("complement", ("input",), (Lookup((0,), tuple(range(15, -1, -1)), 0),))
    assert estimate_sum_luts(build_unsigned_ports(1, 4), [[1]], [complement]) == 4


def test_a_sum_of_negated_inputs_needs_no_inverter_per_input():
    ports = build_unsigned_ports(16, 8)
    assert estimate_sum_luts(ports, [[-1] * 16]) < estimate_sum_luts(ports, [[1] * 16]) + 24


@pytest.mark.parametrize(
    ("part", "expected_carry", "expected_dsps"),
    [("xc7vx690t", 5, (2, 2)), ("xcvu13p", 3, (1, 2)), ("xcvp1802", 3, (1, 1))],
)
def test_carry_cells_and_dsp_blocks_have_the_size_of_the_family(
    part, expected_carry, expected_dsps
):
    def estimate_resources(widths, layer):
        ports = [FeaturePort(f"x{k}", Format.from_bits(bits)) for k, bits in enumerate(widths)]
        design = build_scored_design(ports, [layer], 1)
        return estimate_latency_and_resources(design, Target(part, 100))[1]

    adder = build_affine("readout", ["input"], [[1, 1]], [0], 0)
    product = Product("products", ("input",), ((0, 1),))
    assert estimate_resources((16, 16), adder).carry == expected_carry
    dsp_counts = tuple(estimate_resources(widths, product).dsp for widths in [(27, 18), (22, 22)])
    assert dsp_counts == expected_dsps


def test_a_common_subexpression_is_counted_once():
    assert estimate_sum_luts(build_unsigned_ports(2, 8), [[1, 1], [4, 4]]) == 7


def test_a_long_sum_uses_fewer_luts_than_an_adder_tree():
    assert estimate_sum_luts(build_unsigned_ports(32, 8), [[1] * 32]) < 0.7 * 31 * 8


@pytest.mark.parametrize(("address_bits", "expected_luts"), [(5, 8), (6, 11)])
def test_a_table_of_five_address_bits_shares_the_adders_luts(address_bits, expected_luts):
    entries = tuple(
        np.random.default_rng(0).permutation(np.arange(1 << address_bits) % 16).tolist()
    )
    tables = Table("tables", ("input",), tuple(Lookup((k,), entries, 0) for k in range(2)))
    assert (
        estimate_sum_luts(build_unsigned_ports(2, address_bits), [[1, 1]], [tables])
        == expected_luts
    )


def test_a_faster_clock_takes_more_cycles_and_registers_but_about_the_same_luts():
    slow, default, fast = (
        estimate_latency_and_resources(build_quadratic_design(), Target(clock_mhz=mhz))
        for mhz in (1, 360, 480)
    )
    assert 1 == slow[0].cycles < default[0].cycles < fast[0].cycles
    assert slow[1].ff < default[1].ff < fast[1].ff
    assert slow[1].lut <= default[1].lut <= 1.03 * slow[1].lut  # Stages share no inverters.


def test_the_stages_follow_the_layers_and_fill_all_but_the_last_cycle():
    design = build_quadratic_design()
    latency, _ = estimate_latency_and_resources(design, Target())
    names = [stage.name for stage in latency.stages]
    assert names == [layer.name for layer in design.all_layers if layer.name in names]
    assert {"mixed", "products", "readout"} <= set(names)
    assert latency.cycles - 1 <= sum(stage.cycles for stage in latency.stages) <= latency.cycles


@skip_without_tools("yosys")
@pytest.mark.parametrize(
    "design",
    [
        build_compact_design(seed=11, tables=3),
        build_compact_design(seed=12, tables=10, outputs=2),
        build_table_design(seed=13),
        build_quadratic_design(seed=14, features=2),
        build_quadratic_design(seed=15, features=2, reloadable=True),
    ],
    ids=["tiny", "compact", "tables", "substrate", "reloadable"],
)
def test_yosys_agrees_with_the_estimate_and_stays_within_the_bound(design):
    estimated, mapped = (
        estimate_latency_and_resources(design, Target())[1],
        synthesise(design, Target()),
    )
    assert mapped.lut <= estimate_lut_upper_bound(design, Target())
    assert estimated.dsp == mapped.dsp
    for kind in ("lut", "ff", "carry"):
        assert getattr(estimated, kind) == pytest.approx(getattr(mapped, kind), rel=0.05)


@skip_without_tools("yosys")
def test_the_event_interface_is_counted_with_all_its_objects():
    design, target = build_compact_design(seed=11, tables=3), Target("xc7vx690t", 200)
    options = FirmwareOptions(top="event", objects=8, min_objects=2)
    estimated = estimate_latency_and_resources(design, target, options)[1]
    mapped = synthesise(design, target, options)
    assert mapped.lut > 6 * estimate_latency_and_resources(design, target)[1].lut
    for kind in ("lut", "ff", "carry"):
        assert getattr(estimated, kind) == pytest.approx(getattr(mapped, kind), rel=0.05)


@skip_without_tools("yosys")
@pytest.mark.parametrize("elements_per_cycle", [None, 2])
def test_yosys_agrees_with_the_estimate_of_a_set(elements_per_cycle):
    design = build_compact_set_design(set_size=5, sums=4, head_tables=10)
    options = FirmwareOptions(elements_per_cycle=elements_per_cycle)
    estimated = estimate_latency_and_resources(design, Target(), options)[1]
    mapped = synthesise(design, Target(), options)
    for kind in ("lut", "ff", "carry"):
        assert getattr(estimated, kind) == pytest.approx(getattr(mapped, kind), rel=0.02)


@pytest.mark.parametrize("bits", [3, 4, 6])
def test_a_dense_layer_of_narrow_inputs_takes_under_half_a_lut_per_bit_of_its_terms(bits):
    weights = np.random.default_rng(0).choice([-7, -5, -3, 3, 5, 6], (8, 24))  # Two digits each.
    lut_count = estimate_sum_luts(build_unsigned_ports(24, bits), weights)
    assert lut_count < 0.5 * 2 * weights.size * bits
