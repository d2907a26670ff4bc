import pytest
from designs import build_quadratic_design, build_table_design

from photrig.backends.families import CLOCK_LIMITS, Family
from photrig.backends.rtl.delays import load_coefficients
from photrig.backends.rtl.netlist import Adder, Lut, Multiplier
from photrig.backends.rtl.pipeline import schedule_pipeline
from photrig.backends.rtl.timing import NetlistTiming
from photrig.backends.target import Target
from photrig.errors import InputError
from photrig.flow.budget import assess


def test_every_speed_grade_has_delays_that_grow_with_fanout_and_size():
    for family, grades in CLOCK_LIMITS.items():
        for grade in grades:
            small, large = (load_coefficients().build_model(family, grade, n) for n in (100, 10**5))
            assert 0 < small.estimate_net_ns(1) < small.estimate_net_ns(8)
            assert small.estimate_net_ns(8) < large.estimate_net_ns(8)


@pytest.mark.parametrize("target", [Target(), Target("7z020", 150), Target("vp1802", 480)])
@pytest.mark.parametrize("build_design", [build_quadratic_design, build_table_design])
def test_the_period_is_that_of_the_longest_path_in_any_stage(build_design, target):
    pipeline = schedule_pipeline(build_design(), target)
    timing = NetlistTiming([scheduled.cell for scheduled in pipeline.cells.values()], target)
    delays = {}
    for index, scheduled in pipeline.cells.items():
        arrivals = [
            timing.net_delays[net]
            + delays[net.cell] * (pipeline.cells[net.cell].stage == scheduled.stage)
            for net in scheduled.input_nets
        ]
        delays[index] = max(arrivals, default=0) + timing.estimate_cell_ns(scheduled.cell)
    assert pipeline.period_ns == timing.estimate_period_ns(max(delays.values())) <= target.period_ns


def test_a_slower_part_takes_more_cycles():
    parts = ["xcvu13p-flga2577-3-e", "xcvu13p-flga2577-1-e", "7z020"]
    cycles = [schedule_pipeline(build_quadratic_design(), Target(p, 250)).latency for p in parts]
    assert cycles == sorted(set(cycles))


def test_a_multiplier_that_exceeds_one_cycle_is_followed_by_two_registers():
    cells = schedule_pipeline(build_quadratic_design(), Target("7z020", 250)).cells.values()
    assert {c.ready_stage - c.stage for c in cells if isinstance(c.cell, Multiplier)} == {2}
    assert {c.ready_stage - c.stage for c in cells if isinstance(c.cell, Adder | Lut)} == {0}


def test_a_clock_that_the_dsp_blocks_cannot_reach_is_refused():
    target = Target("xcvu9p-flga2104-2LV-e", 700)
    with pytest.raises(InputError, match="DSP blocks reach at most 644 MHz"):
        schedule_pipeline(build_quadratic_design(bits=8, features=1, reloadable=True), target)


def test_a_clock_that_an_adder_cannot_reach_is_refused_with_the_limit():
    design = build_quadratic_design()
    with pytest.raises(InputError, match=r"adder reaches at most \d+ MHz") as error:
        schedule_pipeline(design, Target("7z020", 460))
    target = Target("7z020", int(str(error.value).split()[-2]))
    assert target.device.family is Family.ARTIX_7
    # The limit assumes ideal routing, so the estimate at that clock fails a budget.
    assert schedule_pipeline(design, target).period_ns > target.period_ns
    assert assess(design, target, "1us").failed
