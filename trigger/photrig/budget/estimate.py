"""Latency and resource estimates from the pipelined netlist from which the RTL is emitted.

No external tool is run. docs/rtl.md gives the formula.
"""

import math
from collections import Counter
from functools import lru_cache
from itertools import groupby
from typing import assert_never

from photrig.backends.families import Family
from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.address_decoder import count_address_bits, count_decoder_luts
from photrig.backends.rtl.netlist import (
    ZERO,
    Accumulator,
    Adder,
    Cell,
    ConfigRegister,
    InputPort,
    Lut,
    Multiplier,
    Net,
    collect_inverted_nets,
    compute_support,
    count_cell_luts,
)
from photrig.backends.rtl.pipeline import (
    Pipeline,
    ScheduledCell,
    pause_garbage_collection,
    schedule_pipeline,
)
from photrig.backends.target import Target
from photrig.budget.quantities import ARRIVAL_STAGE, Latency, LatencyStage, Resources
from photrig.design.design import Design
from photrig.ir.registers import build_register_map

LUT_MARGIN_FRACTION = 0.02


def estimate_latency_and_resources(
    design: Design, target: Target, options: FirmwareOptions | None = None
) -> tuple[Latency, Resources]:
    """Estimate the latency and resources of a design's RTL.

    Args:
        design: The design.
        target: The part and the clock.
        options: The interface of the top level, by default "array". Their own target is not read.

    Raises:
        UnsupportedOperationError: The RTL back end does not support an operation of `design`.
    """
    return _estimate_design(design, target, options)[:2]


def estimate_lut_upper_bound(design: Design, target: Target) -> int:
    """Estimate the LUT count of `design` on `target`, plus a margin for synthesis.

    The margin covers the logic of the adders, whose mapping is left to the synthesis tool, and the
    adder that Yosys needs for a Versal multiplier that exceeds its DSP48E2.
    """
    return _estimate_design(design, target, None)[2]


@lru_cache(maxsize=64)  # A search asks for the bounds of the designs that it has just estimated.
@pause_garbage_collection()
def _estimate_design(
    design: Design, target: Target, options: FirmwareOptions | None
) -> tuple[Latency, Resources, int]:
    pipeline = schedule_pipeline(design, target, options)
    resources = _count_resources(design, pipeline, target)
    upper_bound = _compute_upper_bound(pipeline, resources.lut or 0)
    return _compute_latency(pipeline, target), resources, upper_bound


def _compute_upper_bound(pipeline: Pipeline, lut_count: int) -> int:
    max_narrow_bits = min(Family.ULTRASCALE_PLUS.dsp_port_widths)
    cells = (scheduled.cell for scheduled in pipeline.cells.values())
    return math.ceil(lut_count * (1 + LUT_MARGIN_FRACTION)) + sum(
        cell.width
        for cell in cells
        if isinstance(cell, Multiplier) and min(len(cell.a), len(cell.b)) > max_narrow_bits
    )


def _compute_latency(pipeline: Pipeline, target: Target) -> Latency:
    """Attribute to each layer the time that the critical path spends in it, including waits."""
    critical_path: list[ScheduledCell] = []
    nets = compute_support(bit for output in pipeline.outputs for bit in output)
    while nets:
        drivers = (pipeline.cells[net.cell] for net in nets)
        critical_path.append(max(drivers, key=lambda cell: cell.finish_time))
        nets = critical_path[-1].input_nets
    stages, start_time = [], 0.0
    if arrival_cycles := pipeline.cycles_per_event - 1:
        stages.append(
            LatencyStage(ARRIVAL_STAGE, arrival_cycles, arrival_cycles * target.period_ns)
        )
    for layer, cells in groupby(reversed(critical_path), key=lambda cell: cell.layer):
        end_time = math.floor(100 * max(cell.finish_time for cell in cells)) / 100
        if cycles := round(end_time - start_time, 2):
            stages.append(LatencyStage(layer, cycles, cycles * target.period_ns))
        start_time = end_time
    latency, interval = pipeline.total_latency, pipeline.cycles_per_event
    return Latency(latency, latency * target.period_ns, interval, tuple(stages), pipeline.period_ns)


def _count_resources(design: Design, pipeline: Pipeline, target: Target) -> Resources:
    counts: Counter[str] = Counter(ff=pipeline.latency)  # One flip-flop per stage for `valid`.
    inverters: set[tuple[Net, int]] = set()  # All readers in one stage share a net's inverter.
    family = target.device.family
    for scheduled in pipeline.cells.values():
        for kind, count in _count_cell_resources(scheduled.cell, family).items():
            counts[kind] += count
        inverters.update((net, scheduled.stage) for net in collect_inverted_nets(scheduled.cell))
    for net, stage in pipeline.last_read_stage.items():
        counts["ff"] += stage - pipeline.cells[net.cell].stage
    counts.update(_count_reload_resources(design, pipeline))
    counts.update(_count_stream_resources(pipeline))
    return Resources(
        counts["lut"] + len(inverters), counts["ff"], counts["dsp"], 0, counts["carry"]
    )


def _count_reload_resources(design: Design, pipeline: Pipeline) -> dict[str, int]:
    """Count the address decoder's LUTs, and the flip-flops that delay cfg_swap."""
    stages = {
        scheduled.cell.index: scheduled.stage
        for scheduled in pipeline.cells.values()
        if isinstance(scheduled.cell, ConfigRegister)
    }
    if not stages:
        return {}
    registers = build_register_map(design.firmware_graph)
    addresses = [registers[k].address + w for k in stages for w in range(registers[k].word_count)]
    address_bits = count_address_bits(sum(register.word_count for register in registers))
    return {"lut": count_decoder_luts(addresses, address_bits), "ff": max(stages.values())}


def _count_stream_resources(pipeline: Pipeline) -> dict[str, int]:
    """Count the accumulators' flip-flops, and the logic that enables and clears them."""
    if pipeline.cycles_per_event == 1:
        return {}
    stages = {s.stage for s in pipeline.cells.values() if isinstance(s.cell, Accumulator)}
    state_bits = sum(bit != ZERO for bits in pipeline.feedback for bit in bits)
    return {"lut": 1 + len(stages), "ff": state_bits + max(stages, default=0)}


def _count_cell_resources(cell: Cell, family: Family) -> dict[str, int]:
    match cell:
        case Adder():  # The carry input takes a column.
            carry_count = math.ceil((cell.width + 1) / family.carry_width)
            return {"lut": count_cell_luts(cell), "carry": carry_count}
        case Multiplier():
            return {"dsp": 1}
        case ConfigRegister():  # Two register banks.
            return {"ff": 2 * cell.width}
        case Lut() | InputPort() | Accumulator():
            return {"lut": count_cell_luts(cell)}
        case _:
            assert_never(cell)
