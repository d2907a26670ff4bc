"""A model of what an HLS tool reports for fully parallel logic: cycles, LUTs, FFs and DSPs.

benchmarks/hls_estimate.py fits the coefficients to public reports. docs/budget.md gives the error.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import batched, groupby
from typing import Literal, NamedTuple

from photrig.budget.hls_operators import LogicLevel, OperatorKind, PipelineLogic

SpeedClass = Literal["ultrascale_plus", "slow_ultrascale_plus", "virtex_7", "artix_7"]


class HlsCounts(NamedTuple):
    """One value for each quantity that the model predicts.

    Attributes:
        cycles: The latency in clock cycles.
        lut: Lookup tables.
        ff: Flip-flops.
        dsp: DSP blocks.
    """

    cycles: float
    lut: float
    ff: float
    dsp: float


class HlsDelays(NamedTuple):
    """The delays in ns that an HLS tool assumes on UltraScale+, and factors for slower parts.

    Attributes:
        adder: The delay of a 16-bit adder.
        fused_adder: The delay of two levels of a tree of such adders, on UltraScale+.
        adder_growth: The relative increase of both with each further bit.
        lut_multiplier: The delay of a multiplier in LUTs.
        dsp_multiplier: The delay of a multiplier in DSP blocks.
        clamp: The delay of a comparison and a multiplexer.
        slow_ultrascale_plus: The factor for the speed grades -1 and -2LV.
        virtex_7: The factor for Virtex-7, Kintex-7 and UltraScale parts.
        artix_7: The factor for Artix-7 and the small Zynq-7000 parts.
    """

    adder: float
    fused_adder: float
    adder_growth: float
    lut_multiplier: float
    dsp_multiplier: float
    clamp: float
    slow_ultrascale_plus: float
    virtex_7: float
    artix_7: float


class HlsCoefficients(NamedTuple):
    """The fitted parameters of the model.

    Attributes:
        delays: The operators' delays.
        lut: The LUTs for each unit of the LUT terms of `count_cost_terms`.
        ff: The flip-flops for each unit of its FF terms.
        dsp: The DSP blocks for each unit of its DSP term.
        bound_ratios: The largest ratio of a report to its prediction. For cycles, it is the ratio
            of pipeline stages, which is one more than the cycles.
    """

    delays: HlsDelays
    lut: tuple[float, ...]
    ff: tuple[float, ...]
    dsp: tuple[float, ...]
    bound_ratios: HlsCounts


class HlsSchedule(NamedTuple):
    """The assignment of logic levels to clock cycles.

    Attributes:
        cycles: The number of cycle boundaries from the inputs to the outputs.
        end_times: The time at which each function ends, in cycles.
        register_bits: The number of bits that cross a cycle boundary, summed over boundaries.
    """

    cycles: int
    end_times: list[float]
    register_bits: int


def schedule_logic(
    logic: PipelineLogic,
    delays: HlsDelays,
    speed_class: SpeedClass,
    usable_period_ns: float,
    *,
    is_inlined: bool = False,
    module_ends: Collection[int] = (),
) -> HlsSchedule:
    """Chain logic levels within a cycle while their delays fit.

    Args:
        logic: The operators.
        delays: Their delays.
        speed_class: The class of the FPGA's family and speed grade.
        usable_period_ns: The clock period minus the tool's clock uncertainty.
        is_inlined: Whether the functions are inlined. If not, a function shares a cycle with its
            neighbours only if all of it fits in that cycle.
        module_ends: The indices of the functions that end a separately pipelined module, and
            therefore a cycle.
    """
    end_times, cycles, used_fraction, register_bits, live_bits = [], 0, 0.0, 0, 0
    for index, levels in enumerate(logic.functions):
        steps = [
            (delay_ns / usable_period_ns, level)
            for delay_ns, level in _iterate_level_delays(levels, delays, speed_class)
        ]
        total_fraction = 0 if is_inlined else sum(fraction for fraction, _ in steps)
        if used_fraction and used_fraction + total_fraction > 1:
            used_fraction = 1
        for fraction, level in steps:
            if OperatorKind.ROM in level.widths:  # Its registers hold the entries.
                cycles, used_fraction = cycles + 1, 0
                register_bits += level.live_bits
            elif used_fraction and used_fraction + fraction > 1:
                cycles, used_fraction, register_bits = cycles + 1, 0, register_bits + live_bits
            live_bits, extra_cycles = level.live_bits, math.ceil(fraction) - 1
            cycles, register_bits = cycles + extra_cycles, register_bits + extra_cycles * live_bits
            used_fraction = min(used_fraction + fraction, 1)
        if total_fraction > 1 or (index in module_ends and used_fraction):
            used_fraction = 1
        end_times.append(cycles + used_fraction)
    return HlsSchedule(cycles, end_times, register_bits)


def count_cost_terms(logic: PipelineLogic, schedule: HlsSchedule) -> list[tuple[int, ...]]:
    """Return the quantities of `logic` with `schedule` that cost LUTs, FFs and DSP blocks.

    Returns:
        For LUTs: the adders' bits, their number, the squared widths of the multipliers in LUTs,
        and the clamps' bits. For FFs: the bits that cross a cycle boundary, and the input bits.
        For DSP blocks: those that the multipliers need.
    """
    levels = [level for function_levels in logic.functions for level in function_levels]

    def list_widths(*kinds: OperatorKind) -> list[int]:
        return [width for level in levels for kind in kinds for width in level.widths.get(kind, ())]

    adder_widths = list_widths(OperatorKind.ADDER, OperatorKind.TREE_ADDER)
    lut_terms = (
        sum(adder_widths),
        len(adder_widths),
        sum(width**2 for width in list_widths(OperatorKind.LUT_MULTIPLIER)),
        sum(list_widths(OperatorKind.CLAMP)),
    )
    dsp_count = sum(level.dsp_count for level in levels)
    return [lut_terms, (schedule.register_bits, logic.input_bits), (dsp_count,)]


def predict_counts(
    logic: PipelineLogic, schedule: HlsSchedule, coefficients: HlsCoefficients
) -> HlsCounts:
    """Return the expected report for `logic` with `schedule`, according to `coefficients`."""
    costs = coefficients.lut, coefficients.ff, coefficients.dsp
    terms = count_cost_terms(logic, schedule)
    lut, ff, dsp = map(math.sumprod, costs, terms, strict=True)
    rom_lut_count = sum(level.rom_lut_count for levels in logic.functions for level in levels)
    return HlsCounts(schedule.cycles, lut + rom_lut_count, ff, dsp)


def compute_upper_bounds(expected: HlsCounts, bound_ratios: HlsCounts) -> HlsCounts:
    """Return `expected` times `bound_ratios`, rounded up."""
    stages, lut, ff, dsp = (
        math.ceil(round(count * ratio, 6))
        for count, ratio in zip((expected.cycles + 1, *expected[1:]), bound_ratios, strict=True)
    )
    return HlsCounts(stages - 1, lut, ff, dsp)


def _iterate_level_delays(
    levels: Sequence[LogicLevel], delays: HlsDelays, speed_class: SpeedClass
) -> Iterator[tuple[float, LogicLevel]]:
    """Yield each level's delay in ns and the level, or the second of two levels that fuse."""
    factor = 1 if speed_class == "ultrascale_plus" else getattr(delays, speed_class)
    can_fuse = speed_class == "ultrascale_plus"
    for is_tree, group in groupby(
        levels, lambda level: [*level.widths] == [OperatorKind.TREE_ADDER]
    ):
        for *fused_levels, level in batched(group, 2 if is_tree and can_fuse else 1, strict=False):
            delay_ns = max(_compute_delay(*pair, delays) for pair in level.max_widths.items())
            if fused_levels:
                delay_ns *= delays.fused_adder / delays.adder
            yield factor * delay_ns, level


def _compute_delay(kind: OperatorKind, width: int, delays: HlsDelays) -> float:
    match kind:
        case OperatorKind.ADDER | OperatorKind.TREE_ADDER:
            return delays.adder * (1 + delays.adder_growth * (width - 16))
        case OperatorKind.LUT_MULTIPLIER:
            return delays.lut_multiplier
        case OperatorKind.DSP_MULTIPLIER:
            return delays.dsp_multiplier
        case OperatorKind.CLAMP | OperatorKind.ROM:  # The fitted reports have no ROM.
            return delays.clamp
