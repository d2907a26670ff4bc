import pytest

from photrig.budget.hls_model import (
    HlsCounts,
    HlsDelays,
    compute_upper_bounds,
    count_cost_terms,
    schedule_logic,
)
from photrig.budget.hls_operators import OperatorGraph, OperatorKind

DELAYS = HlsDelays(1, 1, 0, 2, 2.5, 1, 1.5, 2, 3)


def build_adder_chains(*lengths):
    """Return one function for each of `lengths`, with that many 8-bit adders in series."""
    graph = OperatorGraph()
    signal = graph.add_input(0, 255)
    for length in lengths:
        graph.start_function("chain")
        for _ in range(length):
            signal = graph.add_operator(OperatorKind.ADDER, [signal], 0, 255)
    return graph.compute_levels([signal])


@pytest.mark.parametrize(
    ("lengths", "speed_class", "is_inlined", "cycles"),
    [
        ((2,), "ultrascale_plus", False, 0),
        ((5,), "ultrascale_plus", False, 2),
        ((1, 1), "ultrascale_plus", False, 0),
        ((1, 3, 1, 1), "ultrascale_plus", False, 3),
        ((1, 3, 1, 1), "ultrascale_plus", True, 2),
        ((2,), "artix_7", False, 3),
    ],
)
def test_levels_share_a_cycle_while_their_delays_fit(lengths, speed_class, is_inlined, cycles):
    logic = build_adder_chains(*lengths)
    schedule = schedule_logic(logic, DELAYS, speed_class, 2.5, is_inlined=is_inlined)
    assert (schedule.cycles, schedule.register_bits) == (cycles, 8 * cycles)


def test_unused_operators_cost_nothing_and_skipped_values_stay_live():
    graph = OperatorGraph()
    a, b, wide = graph.add_input(0, 15), graph.add_input(0, 15), graph.add_input(0, 4095)
    graph.start_function("products")
    narrow_product, _ = graph.add_product(a, b), graph.add_product(b, b)
    graph.start_function("sum")
    logic = graph.compute_levels([graph.add_sum([narrow_product, graph.add_product(wide, a)])])
    assert [level.live_bits for levels in logic.functions for level in levels] == [
        8 + 4 + 12,
        24,
        16,
    ]
    schedule = schedule_logic(logic, DELAYS, "ultrascale_plus", 2.5)
    assert count_cost_terms(logic, schedule) == [(16, 1, 16, 0), (48, 20), (1,)]


def test_the_cycle_bound_scales_the_number_of_stages():
    ratios = HlsCounts(1.4, 1.2, 2, 1.1)
    assert compute_upper_bounds(HlsCounts(9, 100, 10.2, 0), ratios) == (13, 120, 21, 0)
    assert compute_upper_bounds(HlsCounts(0, 0, 0, 0), ratios).cycles == 1
