"""The delays of one netlist's cells and nets on a target, and the check of its clock."""

import math
from collections import Counter
from collections.abc import Collection
from typing import assert_never

from msgspec.structs import replace

from photrig.backends.families import Family
from photrig.backends.rtl.delays import DelayModel, load_coefficients
from photrig.backends.rtl.netlist import (
    Accumulator,
    Adder,
    Cell,
    ConfigRegister,
    InputPort,
    Lut,
    Multiplier,
    count_cell_luts,
    get_operands,
)
from photrig.backends.target import Target
from photrig.errors import InputError


class NetlistTiming:
    """The estimated delays in one netlist.

    Args:
        cells: All cells of the netlist.
        target: The part and the clock.

    Attributes:
        net_delays: The delay of each net that a cell reads, in ns.
        logic_budget_ns: The part of a clock period that is left for cells and nets, in ns.

    Raises:
        InputError: A cell cannot run at the clock of `target`, however it is placed.
    """

    def __init__(self, cells: Collection[Cell], target: Target) -> None:
        self._family = target.device.family
        has_dsp = any(isinstance(cell, Multiplier) for cell in cells)
        self._min_period_ns = 1000 / target.clock_limits.dsp_mhz if has_dsp else 0.0
        self._check_clock(cells, target)
        lut_count = sum(map(count_cell_luts, cells))
        self._model = load_coefficients().build_model(self._family, target.speed_grade, lut_count)
        fanouts = Counter(net for cell in cells for bit in get_operands(cell) for net in bit.nets)
        self.net_delays = {net: self._model.estimate_net_ns(n) for net, n in fanouts.items()}
        self.logic_budget_ns = target.period_ns - self._model.register_ns

    def estimate_cell_ns(self, cell: Cell) -> float:
        """Return the combinational delay of `cell`, in ns."""
        return _estimate_cell_ns(cell, self._model, self._family)

    def estimate_period_ns(self, logic_ns: float) -> float:
        """Return the shortest clock period if the longest path's cells and nets take `logic_ns`."""
        period_ns = max(self._model.register_ns + logic_ns, self._min_period_ns)
        return math.floor(1000 * period_ns) / 1000

    def _check_clock(self, cells: Collection[Cell], target: Target) -> None:
        """Time each cell alone between registers, with the shortest nets and no margin."""
        prefix = f"`clock_mhz`={target.clock_mhz:g} is too fast for this design on {target.part}"
        coefficients = replace(load_coefficients(), margins={self._family: 1.0})
        model = coefficients.build_model(self._family, target.speed_grade, lut_count=0)
        limits = {"DSP blocks reach": self._min_period_ns}
        adders = [cell for cell in cells if isinstance(cell, Adder)]
        if slowest := max(
            adders, key=lambda cell: _estimate_cell_ns(cell, model, self._family), default=None
        ):
            delay_ns = model.net_ns + _estimate_cell_ns(slowest, model, self._family)
            limits[f"{slowest.width}-bit adder reaches"] = model.register_ns + delay_ns
        subject = max(limits, key=limits.__getitem__)
        if limits[subject] > target.period_ns:
            max_mhz = math.floor(round(1000 / limits[subject], 6))
            raise InputError(f"{prefix}: its {subject} at most {max_mhz} MHz")


def _estimate_cell_ns(cell: Cell, model: DelayModel, family: Family) -> float:
    match cell:
        case Lut():
            return model.lut_ns
        case Adder():
            carry_cell_count = math.ceil((cell.width + bool(cell.carry.nets)) / family.carry_width)
            # A second LUT reaches the chain through general routing.
            net_ns = model.net_ns * any(len(bit.nets) > 1 for bit in cell.a)
            return model.lut_ns + net_ns + model.estimate_chain_ns(carry_cell_count)
        case Multiplier():
            return model.dsp_ns
        case InputPort() | ConfigRegister() | Accumulator():
            return 0.0
        case _:
            assert_never(cell)
