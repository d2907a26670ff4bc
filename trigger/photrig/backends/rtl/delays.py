"""Cell and net delays, fitted to routed timing reports. docs/timing.md gives the method."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from photrig.backends.families import Family

COEFFICIENTS_PATH = Path(__file__).with_name("delay_coefficients.json")
CONGESTION_LUT_COUNT = 10_000
LARGE_DESIGN_LUT_COUNT = 50_000
MAX_EFFECTIVE_FANOUT = 32  # The router serves the critical load of a larger net first.


class CellDelays(msgspec.Struct, frozen=True):
    """The delays inside the cells of one family and speed grade, in ns.

    Attributes:
        register: From a flip-flop's clock to its output.
        lut: Through a LUT.
        chain: Through a carry chain of one cell.
        carry: Through each further cell of a carry chain.
        dsp: Through the multiplier of a DSP block, without registers.
    """

    register: float
    lut: float
    chain: float
    carry: float
    dsp: float


class RoutingDelays(msgspec.Struct, frozen=True):
    """The routing delays of a part whose `CellDelays.register` is 0.1 ns.

    Attributes:
        net: The delay of a net with one load in a small design, in ns.
        fanout: The increase for each doubling of the number of loads, in ns.
        congestion: The increase for each unit of ln(1 + LUTs / `CONGESTION_LUT_COUNT`), in ns.
        chain: The increase for a net that a carry chain drives, in ns.
        endpoint: The nets inside slices, the setup time, and the clock's skew and jitter, in ns.
        distance: The increase of a path for each unit of ln(LUTs / `LARGE_DESIGN_LUT_COUNT`) in a
            design larger than that, in ns.
        exponent: On other parts these delays scale with this power of `CellDelays.register`.
    """

    net: float
    fanout: float
    congestion: float
    chain: float
    endpoint: float
    distance: float
    exponent: float


class DelayCoefficients(msgspec.Struct, frozen=True):
    """The result of the fit.

    Attributes:
        cells: The cell delays by family and speed grade.
        routing: The routing delays.
        margins: By family, the factor on the routing delays that makes the estimate rarely
            optimistic.
    """

    cells: dict[Family, dict[str, CellDelays]]
    routing: RoutingDelays
    margins: dict[Family, float]

    def build_model(self, family: Family, speed_grade: str, lut_count: int) -> DelayModel:
        """Return the delays of a design of `lut_count` LUTs on `family` at `speed_grade`."""
        cells, routing = self.cells[family][speed_grade], self.routing
        scale = self.margins[family] * (cells.register / 0.1) ** routing.exponent
        congestion_ns = routing.congestion * math.log1p(lut_count / CONGESTION_LUT_COUNT)
        distance_ns = routing.distance * math.log(max(lut_count / LARGE_DESIGN_LUT_COUNT, 1))
        return DelayModel(
            register_ns=cells.register + scale * (routing.endpoint + distance_ns),
            lut_ns=cells.lut,
            chain_ns=cells.chain + scale * routing.chain,
            carry_ns=cells.carry,
            dsp_ns=cells.dsp,
            net_ns=scale * (routing.net + congestion_ns),
            fanout_ns=scale * routing.fanout,
        )


@dataclass(frozen=True)
class DelayModel:
    """The delays in one design on one part, in ns. A path's delay is the sum over its elements.

    Attributes:
        register_ns: The fixed delay of every path between two registers.
        lut_ns: The delay of a LUT.
        chain_ns: The delay of a carry chain of one cell, without the LUT before it.
        carry_ns: The delay of each further carry cell.
        dsp_ns: The delay of a multiplier without registers.
        net_ns: The delay of a net with one load.
        fanout_ns: The increase for each doubling of the number of loads.
    """

    register_ns: float
    lut_ns: float
    chain_ns: float
    carry_ns: float
    dsp_ns: float
    net_ns: float
    fanout_ns: float

    def estimate_net_ns(self, fanout: int) -> float:
        """Return the delay of a net with `fanout` loads, in ns."""
        return self.net_ns + self.fanout_ns * math.log2(min(fanout, MAX_EFFECTIVE_FANOUT))

    def estimate_chain_ns(self, cell_count: int) -> float:
        """Return the delay of a carry chain of `cell_count` cells, in ns."""
        return self.chain_ns + self.carry_ns * (cell_count - 1)


@cache
def load_coefficients() -> DelayCoefficients:
    """Return the coefficients that benchmarks/delays/fit.py wrote."""
    return msgspec.json.decode(COEFFICIENTS_PATH.read_bytes(), type=DelayCoefficients)
