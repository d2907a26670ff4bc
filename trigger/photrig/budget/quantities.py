"""Latency and resource records, and their sources. `None` means unknown, never zero.

The field names of the structs are keys of report.json.
"""

from enum import StrEnum
from typing import Self

import msgspec

from photrig.errors import InputError, format_unknown_name

RESOURCE_KINDS = ("lut", "ff", "dsp", "bram")
ARRIVAL_STAGE = "arrival of elements"  # The cycles of a streamed set before its last.


class FirmwareKind(StrEnum):
    """The firmware that a verdict describes."""

    HLS = "hls"
    RTL = "rtl"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the member whose value is `text`, "hls" or "rtl"."""
        if text not in cls:
            raise InputError(format_unknown_name("`firmware`", text, [kind.value for kind in cls]))
        return cls(text)


class MeasurementSource(StrEnum):
    """The source of a value. The members are in order of increasing reliability."""

    ESTIMATE = "estimate"
    RTL = "rtl"
    YOSYS = "yosys"
    COSIM = "cosim"
    CSYNTH = "csynth"
    VIVADO = "vivado"

    @property
    def is_vendor(self) -> bool:
        """Whether the source is one of AMD's tools."""
        return self in (MeasurementSource.COSIM, MeasurementSource.CSYNTH, MeasurementSource.VIVADO)

    @property
    def description(self) -> str:
        """The source's name in reports."""
        return {
            MeasurementSource.ESTIMATE: "estimate",
            MeasurementSource.RTL: "RTL simulation",
            MeasurementSource.YOSYS: "Yosys synthesis",
            MeasurementSource.COSIM: "HLS co-simulation",
            MeasurementSource.CSYNTH: "HLS synthesis",
            MeasurementSource.VIVADO: "Vivado",
        }[self]


class LatencyStage(msgspec.Struct, frozen=True):
    """The part of the latency that is spent in one layer.

    Attributes:
        name: The name of the layer.
        cycles: The duration in clock cycles. It is fractional where layers share a cycle.
        ns: The duration in nanoseconds.
    """

    name: str
    cycles: float
    ns: float


class Latency(msgspec.Struct, frozen=True, omit_defaults=True):
    """The timing of a pipeline.

    Attributes:
        cycles: The time from input to output, in clock cycles.
        ns: The same time in nanoseconds.
        ii: The initiation interval: the number of cycles between two inputs.
        stages: The consecutive stages, if they are known.
        period_ns: The longest delay between registers in nanoseconds, if it is known.
    """

    cycles: int | None
    ns: float | None
    ii: int | None
    stages: tuple[LatencyStage, ...] = ()
    period_ns: float | None = None


class Resources(msgspec.Struct, frozen=True, omit_defaults=True):
    """The number of FPGA cells in use.

    Attributes:
        lut: Lookup tables.
        ff: Flip-flops.
        dsp: DSP blocks.
        bram: Block RAM, in blocks of 36 kbit.
        carry: Carry cells.
        depth: Cells on the longest path from an input to an output.
    """

    lut: int | None
    ff: int | None
    dsp: int | None
    bram: float | None
    carry: int | None = None
    depth: int | None = None


class HlsEstimate(msgspec.Struct, frozen=True):
    """The predicted HLS synthesis report of a design.

    Attributes:
        latency: The largest latency that the report is likely to have.
        resources: The largest resources that it is likely to have.
        expected_latency: Its most likely latency.
        expected_resources: Its most likely resources.
        unknown_reason: Why the values are unknown, or empty if they are known.
    """

    latency: Latency
    resources: Resources
    expected_latency: Latency
    expected_resources: Resources
    unknown_reason: str = ""
