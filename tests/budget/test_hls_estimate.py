import pytest
from designs import build_affine, build_design, build_quadratic_design
from set_designs import build_compact_set_design, build_set_design

from photrig.backends.hls.options import HlsOptions
from photrig.backends.target import Target
from photrig.budget.hls_estimate import estimate_hls_project
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Product, RegisterBounds, Table
from photrig.ir.ports import FeaturePort

INPUTS = [FeaturePort(name, Format.from_bits(12)) for name in "ab"]


def estimate(design, part="vu13p", clock_mhz=360, **options):
    return estimate_hls_project(design, HlsOptions(target=Target(part, clock_mhz), **options))


def test_constant_weights_use_adders_and_zero_weights_use_nothing():
    dense, sparse = (
        estimate(build_design(INPUTS, [build_affine("a", ["input"], [weights], [0], 0)]))
        for weights in ([1237, -859], [1, 0])
    )
    assert dense.resources.dsp == sparse.resources.dsp == 0
    assert sparse.expected_resources.lut < 25 < 100 < dense.expected_resources.lut


def test_each_distinct_product_and_register_weight_needs_one_multiplier():
    layers = [
        Product("products", ("input",), ((0, 0), (0, 1), (1, 0))),
        build_affine("readout", ["products"], [[0, 1, 2]], [0], 0, RegisterBounds((-8, 7), (0, 0))),
    ]
    assert estimate(build_design(INPUTS, layers)).expected_resources.dsp == 2 + 3


def test_the_bounds_exceed_the_expected_values_and_the_stages_add_up():
    result = estimate(build_quadratic_design())
    assert result.resources.lut > result.expected_resources.lut > 0
    assert result.resources.ff > result.expected_resources.ff > 0
    assert result.latency.cycles > result.expected_latency.cycles > 0
    for latency in (result.latency, result.expected_latency):
        assert sum(stage.cycles for stage in latency.stages) == pytest.approx(latency.cycles)


def test_faster_clocks_slower_parts_and_more_uncertainty_take_more_cycles():
    def count_cycles(*arguments, **options):
        return estimate(build_quadratic_design(), *arguments, **options).expected_latency.cycles

    assert count_cycles("vu13p", 200) < count_cycles("vu13p", 480)
    assert count_cycles("vu13p", 200) < count_cycles("7vx690t", 200) < count_cycles("7z020", 200)
    assert count_cycles(hls_tool="vivado") < count_cycles(hls_tool="vitis")


def test_a_rom_takes_a_cycle_and_one_lut_for_each_bit_of_64_entries():
    def estimate_table(address_bits):
        ports = [FeaturePort("a", Format.from_bits(address_bits))]
        lookup = Lookup((0,), tuple(k % 32 for k in range(1 << address_bits)), 0)
        return estimate(build_design(ports, [Table("table", ("input",), (lookup,))]), "vu13p", 100)

    small, large = estimate_table(6), estimate_table(12)
    assert large.expected_resources.lut - small.expected_resources.lut == 5 * 63
    assert small.expected_latency.cycles == 1


def test_the_logic_of_a_set_grows_with_the_elements_per_cycle():
    design = build_compact_set_design(set_size=32)
    results = [estimate(design, elements_per_cycle=count) for count in (4, 8, 16, 32)]
    luts = [result.expected_resources.lut for result in results]
    assert luts[2] - luts[1] == pytest.approx(2 * (luts[1] - luts[0]), rel=0.02)
    assert luts[3] - luts[2] == pytest.approx(2 * (luts[2] - luts[1]), rel=0.05)
    assert [result.latency.ii for result in results] == [8, 4, 2, 1]
    assert results[3] == estimate(design)
    latency = results[0].latency
    assert (latency.stages[0].name, latency.stages[0].cycles) == ("arrival of elements", 7)
    assert sum(stage.cycles for stage in latency.stages) == pytest.approx(latency.cycles)


def test_every_element_has_its_own_instance_of_the_subgraph():
    small, large = (estimate(build_set_design(set_size=size)) for size in (2, 20))
    assert large.expected_resources.lut > 6 * small.expected_resources.lut


@pytest.mark.parametrize(
    ("build", "part", "clock_mhz", "reason"),
    [
        (build_quadratic_design, "vp1802", 360, "versal"),
        (build_quadratic_design, "vu13p", 520, "above 500 MHz"),
    ],
)
def test_values_without_a_basis_are_unknown(build, part, clock_mhz, reason):
    result = estimate(build(), part, clock_mhz)
    assert result.latency.cycles is result.resources.lut is result.resources.dsp is None
    assert reason in result.unknown_reason
