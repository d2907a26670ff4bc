"""Parsers for the reports of Vivado HLS and Vitis HLS.

A value that the tool reports as unknown is None. A value that is absent raises InputError.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from photrig.backends.devices import Device, find_device
from photrig.budget.clock import Clock
from photrig.budget.quantities import Latency, Resources
from photrig.errors import InputError

_UNKNOWN_MARKERS = {"?", "undef", "NA", "N/A", "-"}
_UNSPECIFIED_II = 2**32 - 1


@dataclass(frozen=True)
class HlsReport:
    """The contents of an HLS synthesis report.

    Attributes:
        top_function: The name of the synthesised function.
        version: The version of the HLS tool.
        part: The FPGA's part number.
        device: The capacity of that part.
        clock: The target clock.
        uncertainty_ns: The part of the clock period that the tool reserves for routing.
        requested_ii: The target initiation interval in cycles, if one was set.
        latency: The worst-case latency and initiation interval, and the estimated period.
        resources: The tool's resource estimate.
    """

    top_function: str
    version: str
    part: str
    device: Device
    clock: Clock
    uncertainty_ns: float | None
    requested_ii: int | None
    latency: Latency
    resources: Resources


def read_csynth(path: Path) -> HlsReport:
    """Read the HLS synthesis report NAME_csynth.xml at `path`, taking each range's worst case."""
    try:
        return _parse_hls_report(ElementTree.fromstring(path.read_bytes()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise build_damaged_report_error(path, error) from None


def read_cosim(path: Path, clock: Clock) -> tuple[bool, Latency]:
    """Read a co-simulation report.

    Args:
        path: The file NAME_cosim.rpt.
        clock: The clock that converts cycles to nanoseconds.

    Returns:
        Whether the co-simulation passed, and its maximum latency and initiation interval.
    """
    # The columns are language, status, latency (min, mean, max) and interval (min, mean, max).
    lines = re.findall(
        r"^\| *(?:VHDL|Verilog)((?:\|[^|\n]*){7})\|", read_report_text(path), re.MULTILINE
    )
    rows = [row for line in lines if (row := line.replace(" ", "").split("|"))[1] != "NA"]
    if len(lines) != 2 or not rows:
        raise build_damaged_report_error(path, "it has no result")
    try:
        cycles, ii = (_find_maximum([_parse_count(row[index]) for row in rows]) for index in (4, 7))
    except ValueError as error:
        raise build_damaged_report_error(path, error) from None
    # With a single test vector, some versions print an interval of zero.
    return all(row[1] == "Pass" for row in rows), _build_latency(cycles, ii or None, clock)


def read_export_report(path: Path) -> tuple[float | None, Resources, bool]:
    """Read the report NAME_export.rpt at `path`.

    Returns:
        The achieved clock period in nanoseconds, the resources, and whether both are after routing
        rather than after synthesis.
    """
    text, counts = read_report_text(path), []
    if not re.search(r"^(Timing (not )?met|No Sequential Path)", text, re.MULTILINE):
        raise build_damaged_report_error(path, "it has no timing result")
    for name in ("LUT", "FF", "DSP", "BRAM"):
        if not (matches := re.findall(rf"^{name}: +(\d{{1,9}})\s", text, re.MULTILINE)):
            raise build_damaged_report_error(path, f"it has no {name} count")
        counts.append(int(matches[-1]))
    lut, ff, dsp, bram_18k = counts
    periods = re.findall(r"^CP achieved post-\w+: +(\d+\.\d+)\s", text, re.MULTILINE)
    period_ns = float(periods[-1]) if periods else None
    return period_ns, Resources(lut, ff, dsp, bram_18k / 2), "post-implementation" in text.lower()


def _parse_hls_report(root: ElementTree.Element) -> HlsReport:
    def find_text(*paths: str) -> str:
        for path in paths:
            if text := root.findtext(path, "").strip():
                return text
        raise ValueError(f"it has no {paths[0].rpartition('/')[2]}")

    def parse_resources(group: str) -> Resources:
        lut, ff, dsp, bram_18k = (
            _parse_count(find_text(*(f"AreaEstimates/{group}/{tag}" for tag in tags)))
            for tags in (["LUT"], ["FF"], ["DSP", "DSP48E"], ["BRAM_18K"])
        )
        return Resources(lut, ff, dsp, None if bram_18k is None else bram_18k / 2)

    part = find_text("UserAssignments/Part")
    target_period_ns = _parse_number(find_text("UserAssignments/TargetClockPeriod"))
    clock = Clock.from_reported_period(target_period_ns or 0)
    cycles, ii = (
        _parse_count(find_text(f"PerformanceEstimates/SummaryOfOverallLatency/{tag}"))
        for tag in ("Worst-caseLatency", "Interval-max")
    )
    # Combinational logic is reported with an interval of zero, and accepts an input every cycle.
    ii = 1 if ii == cycles == 0 else ii or None
    period_ns = _parse_number(
        find_text("PerformanceEstimates/SummaryOfTimingAnalysis/EstimatedClockPeriod")
    )
    requested_ii = _parse_count(root.findtext("UserAssignments/TargetInitiationInterval") or "?")
    return HlsReport(
        top_function=find_text("UserAssignments/TopModelName"),
        version=find_text("ReportVersion/Version"),
        part=part,
        device=find_device(part) or build_device(part, parse_resources("AvailableResources")),
        clock=clock,
        uncertainty_ns=_parse_number(root.findtext("UserAssignments/ClockUncertainty") or "?"),
        requested_ii=None if requested_ii == _UNSPECIFIED_II else requested_ii,
        latency=_build_latency(cycles, ii, clock, period_ns),
        resources=parse_resources("Resources"),
    )


def build_device(part: str, capacity: Resources | None) -> Device:
    """Return a die named `part` with a report's `capacity`, whose counts are 0 if it is unknown."""
    counts = [capacity.lut, capacity.ff, capacity.dsp, capacity.bram] if capacity else [None] * 4
    lut, ff, dsp, bram = (0 if None in counts else int(count or 0) for count in counts)
    return Device(part, "", lut, ff, dsp, bram)


def _build_latency(
    cycles: int | None, ii: int | None, clock: Clock, period_ns: float | None = None
) -> Latency:
    return Latency(cycles, None if cycles is None else cycles * clock.period_ns, ii, (), period_ns)


def _find_maximum(counts: list[int | None]) -> int | None:
    """Return the largest count, or None if any is unknown."""
    return None if None in counts else max(count or 0 for count in counts)


def _parse_number(text: str) -> float | None:
    if text in _UNKNOWN_MARKERS:
        return None
    if not re.fullmatch(r"\d{1,15}(\.\d+)?", text):
        raise ValueError(f"{text[:20]!r} is not a number")
    return float(text)


def _parse_count(text: str) -> int | None:
    return None if _parse_number(text) is None else int(text)


def read_report_text(path: Path) -> str:
    """Return the text of the report at `path`, which may contain any bytes."""
    return path.read_text("latin-1")


def build_damaged_report_error(path: Path, reason: object) -> InputError:
    """Return the error for the report at `path`, which cannot be read for `reason`."""
    return InputError(f"{path} is truncated or damaged ({reason}); rebuild the project")
