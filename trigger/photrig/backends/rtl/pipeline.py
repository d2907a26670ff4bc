"""Scheduling of a netlist into pipeline stages."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain

from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.elaboration import Netlist, build_netlist
from photrig.backends.rtl.netlist import (
    Accumulator,
    Bits,
    Cell,
    ConfigRegister,
    Multiplier,
    Net,
    compute_support,
    find_live_cells,
    get_operands,
)
from photrig.backends.rtl.timing import NetlistTiming
from photrig.backends.target import Target
from photrig.design.design import Design
from photrig.errors import InputError

# An accumulator moves to the stage of its operand, and then to the next if its loop does not fit.
_MAX_ATTEMPTS = 3


# The timing of a cell's input: its driver's ready stage, the time in it, and the net's delay.
_Arrival = tuple[int, float, float]


@dataclass(frozen=True)
class ScheduledCell:
    """A cell and its position in the pipeline.

    Attributes:
        cell: The cell.
        layer: The name of the layer that it belongs to.
        input_nets: The nets that it reads.
        stage: The stage in which it reads them, counted from zero.
        ready_stage: The first stage in which its outputs can be read.
        finish_time: The time at which its outputs are valid, in clock cycles.
    """

    cell: Cell
    layer: str
    input_nets: tuple[Net, ...]
    stage: int
    ready_stage: int
    finish_time: float


@dataclass(frozen=True)
class Pipeline:
    """A scheduled netlist.

    Attributes:
        cells: The cells that the outputs depend on, by index.
        outputs: The wires of each score, and then of each accept bit.
        latency: The stage in which the outputs are read, directly from registers.
        last_read_stage: The last stage that reads each net.
        period_ns: The estimated delay of the longest path between two registers, in ns. It exceeds
            the clock period only if a single cell does.
        feedback: The wires of the next value of each `Accumulator`, by its `index`.
        cycles_per_event: The initiation interval. Stage 0 is an event's last cycle.
    """

    cells: dict[int, ScheduledCell]
    outputs: tuple[Bits, ...]
    latency: int
    last_read_stage: dict[Net, int]
    period_ns: float
    feedback: Sequence[Bits]
    cycles_per_event: int

    @property
    def total_latency(self) -> int:
        """The cycles from an event's first cycle to its result, if none of its cycles is idle."""
        return self.cycles_per_event - 1 + self.latency


def schedule_pipeline(
    design: Design, target: Target, options: FirmwareOptions | None = None
) -> Pipeline:
    """Build the netlist of `design` with the interface of `options`; schedule it for `target`."""
    with pause_garbage_collection():
        return schedule_netlist(build_netlist(design, target.device.family, options), target)


@contextmanager
def pause_garbage_collection() -> Iterator[None]:
    """Avoid collections, each of which would scan the many small tuples of a netlist."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def schedule_netlist(netlist: Netlist, target: Target) -> Pipeline:
    """Schedule each cell of `netlist` as early as the clock of `target` allows.

    Raises:
        InputError: A cell cannot run at that clock, however it is placed.
    """
    output_nets = compute_support(bit for output in netlist.outputs for bit in output)
    feedback = netlist.builder.feedback
    roots = compute_support(chain(*netlist.outputs, *feedback))
    live_cells = find_live_cells(netlist.builder.cells, roots)
    timing = NetlistTiming(live_cells.values(), target)
    feedback_nets = {
        index: compute_support(feedback[cell.index])
        for index, cell in live_cells.items()
        if isinstance(cell, Accumulator)
    }
    stages = dict.fromkeys(feedback_nets, 0)
    for _ in range(_MAX_ATTEMPTS):
        cells, logic_ns = _schedule_cells(live_cells, netlist.builder.cell_layers, timing, stages)
        previous_stages, stages = (
            stages,
            {
                index: max(cells[k].stage for k in (index, *(net.cell for net in nets)))
                for index, nets in feedback_nets.items()
            },
        )
        if stages == previous_stages:
            break
    else:
        raise InputError(
            f"`clock_mhz`={target.clock_mhz:g} is too fast for `elements_per_cycle` on "
            f"{target.part}: an accumulator cannot be updated within one cycle"
        )
    latency = 1 + max((cells[net.cell].ready_stage for net in output_nets), default=0)
    first_read_stage: dict[int, int] = {}
    last_read_stage: dict[Net, int] = {}
    readers = [(reader.stage, reader.input_nets) for reader in cells.values()]
    readers += ((cells[index].stage, nets) for index, nets in feedback_nets.items())
    for stage, nets in [*sorted(readers), (latency, output_nets)]:
        for net in nets:
            first_read_stage.setdefault(net.cell, stage)
            last_read_stage[net] = stage
    for index, scheduled in cells.items():
        # A register swaps its value when the event reaches its first reader.
        if isinstance(scheduled.cell, ConfigRegister):
            stage = min(first_read_stage[index], latency - 1)
            cells[index] = replace(scheduled, stage=stage, ready_stage=stage)
    period_ns = timing.estimate_period_ns(logic_ns)
    return Pipeline(
        cells,
        netlist.outputs,
        latency,
        last_read_stage,
        period_ns,
        feedback,
        netlist.cycles_per_event,
    )


def _schedule_cells(
    live_cells: Mapping[int, Cell],
    layers: Sequence[str],
    timing: NetlistTiming,
    accumulator_stages: Mapping[int, int],
) -> tuple[dict[int, ScheduledCell], float]:
    """Return the schedule, and the delay in ns of the longest path within a stage."""
    cells: dict[int, ScheduledCell] = {}
    arrivals: dict[int, tuple[int, float]] = {}
    logic_ns, net_delays = 0.0, timing.net_delays
    for index, cell in live_cells.items():
        input_nets = compute_support(get_operands(cell))
        inputs = [(*arrivals[net.cell], net_delays[net]) for net in input_nets]
        stage, ready_stage, finish_ns, path_ns = _schedule_cell(cell, inputs, timing)
        if index in accumulator_stages:
            stage = ready_stage = accumulator_stages[index]
        arrivals[index], logic_ns = (ready_stage, finish_ns), max(logic_ns, path_ns)
        finish_time = ready_stage + (finish_ns and finish_ns / timing.logic_budget_ns)
        cells[index] = ScheduledCell(
            cell, layers[index], input_nets, stage, ready_stage, finish_time
        )
    return cells, logic_ns


def _schedule_cell(
    cell: Cell, arrivals: list[_Arrival], timing: NetlistTiming
) -> tuple[int, int, float, float]:
    """Schedule `cell` in the first stage that it fits in, given when each of its inputs is valid.

    Returns:
        Its stage, its ready stage, the time in ns within that stage at which its outputs are valid,
        and the delay in ns of the longest path through it.
    """
    delay_ns = timing.estimate_cell_ns(cell)
    stage, start_ns, max_net_ns, has_logic = 0, 0.0, 0.0, False
    for driver_stage, driver_ns, net_ns in arrivals:
        if driver_stage > stage:  # All inputs so far then come from registers.
            stage, start_ns, has_logic = driver_stage, max_net_ns, False
        max_net_ns = max(max_net_ns, net_ns)
        if driver_stage == stage and driver_ns:
            start_ns, has_logic = max(start_ns, driver_ns + net_ns), True
        else:
            start_ns = max(start_ns, net_ns)
    finish_ns = delay_ns + start_ns
    if finish_ns >= timing.logic_budget_ns and has_logic:
        stage, finish_ns = stage + 1, delay_ns + max_net_ns
    if finish_ns < timing.logic_budget_ns or not arrivals:
        return stage, stage, finish_ns, finish_ns
    if isinstance(cell, Multiplier):  # Synthesis packs the two registers after it into the DSP.
        return stage, stage + 2, 0.0, finish_ns - delay_ns / 2
    return stage, stage + 1, 0.0, finish_ns
