"""Register-to-register paths from routed Vivado reports, in the terms of the pipeline scheduler."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from photrig.backends.families import Family, find_family, find_speed_grade
from photrig.backends.rtl.delays import DelayModel
from photrig.budget.vendor_reports import read_report_text
from photrig.budget.vivado_header import ReportKind, read_header
from photrig.budget.vivado_timing import iterate_setup_paths, read_timing
from photrig.budget.vivado_utilisation import read_utilisation

_ELEMENT_PATTERN = re.compile(
    r"(?:(?P<cell>\w+) \(Prop_(?P<arc>\S+)\)|net \(fo=(?P<fanout>\d+)[^)]*\))\s+(?P<ns>-?[\d.]+)"
)
_CARRY_CELLS = ("CARRY4", "CARRY8", "LOOKAHEAD8")


@dataclass
class RoutedPath:
    """A setup path within one clock domain. Times are in ns.

    Attributes:
        period_ns: The clock constraint.
        delay_ns: The shortest period that the path meets, without user-specified uncertainty.
        is_modelled: Whether it runs from a flip-flop to a flip-flop's D input within one SLR,
            through only LUTs, carry chains and multipliers.
        register_delays: The clock-to-output delay of its first flip-flop, if it starts at one.
        lut_delays: The delay of each LUT.
        chains: The number of cells and the delay of each carry chain.
        dsp_delays: The delay of each multiplier without registers.
        fanouts: The number of loads of each net that leaves its slice, except carries.
        routing_ns: The total delay of those nets.
    """

    period_ns: float
    delay_ns: float
    is_modelled: bool
    register_delays: list[float] = field(default_factory=list)
    lut_delays: list[float] = field(default_factory=list)
    chains: list[tuple[int, float]] = field(default_factory=list)
    dsp_delays: list[float] = field(default_factory=list)
    fanouts: list[int] = field(default_factory=list)
    routing_ns: float = 0.0

    @property
    def level_count(self) -> int:
        """The number of LUTs, carry chains and multipliers."""
        return len(self.lut_delays) + len(self.chains) + len(self.dsp_delays)

    @property
    def endpoint_ns(self) -> float:
        """The remainder of the delay: nets inside slices, setup, skew and jitter."""
        cell_delays = [*self.register_delays, *self.lut_delays, *self.dsp_delays]
        cell_delays += [chain_ns for _, chain_ns in self.chains]
        return self.delay_ns - self.routing_ns - sum(cell_delays)

    def estimate_delay_ns(self, model: DelayModel) -> float:
        """Return the delay that `model` predicts. No measured delay is used."""
        return (
            model.register_ns
            + model.lut_ns * len(self.lut_delays)
            + model.dsp_ns * len(self.dsp_delays)
            + sum(model.estimate_chain_ns(cell_count) for cell_count, _ in self.chains)
            + sum(map(model.estimate_net_ns, self.fanouts))
        )


@dataclass(frozen=True)
class RoutedDesign:
    """The paths of one report, with the design's repository, part and LUT count."""

    repository: str
    family: Family
    speed_grade: str
    lut_count: int
    paths: list[RoutedPath]

    def find_critical_path(self) -> RoutedPath | None:
        """Return the modelled path with two or more logic levels that fills most of its period."""
        paths = [path for path in self.paths if path.is_modelled and path.level_count >= 2]
        return max(paths, key=lambda path: path.delay_ns / path.period_ns, default=None)


def read_design(directory: Path, repository: str) -> RoutedDesign:
    """Read the one timing report and the one utilization report in `directory`."""
    headers = filter(None, map(read_header, directory.iterdir()))
    utilisation, timing = sorted(headers, key=lambda h: h.kind is not ReportKind.UTILISATION)
    read_timing(timing)  # Raises InputError if the report is truncated.
    family = find_family(timing.part)
    return RoutedDesign(
        repository,
        family,
        find_speed_grade(timing.part, family),
        read_utilisation(utilisation).resources.lut,
        list(_iterate_paths(read_report_text(timing.path))),
    )


def _iterate_paths(report: str) -> Iterator[RoutedPath]:
    for clock, text in iterate_setup_paths(report):
        # Rules separate the summary, the launch clock, the data path and the capture clock.
        summary, *sections = re.split(r"\n  -{20,}.*", text)
        endpoints = re.findall(r"cell (\w+) clocked by (\S+)", summary)
        requirement = re.search(r"Requirement: +([\d.]+)", summary)
        if [name for _, name in endpoints] != [clock.name] * 2 or len(sections) < 3:
            continue
        if abs(float(requirement[1]) - clock.period_ns) > 0.002:  # A timing exception.
            continue
        uncertainty = re.search(r"\(UU\): +([\d.]+)", summary)
        is_modelled = (
            all(cell.startswith("FD") for cell, _ in endpoints)
            and bool(re.search(r"Destination: +\S+/D\s", summary))
            and "SLR Crossing" not in sections[1]
        )
        delay_ns = clock.critical_path_ns - (float(uncertainty[1]) if uncertainty else 0)
        path = RoutedPath(clock.period_ns, delay_ns, is_modelled)
        _add_elements(path, sections[1])
        yield path


def _add_elements(path: RoutedPath, text: str) -> None:
    """Add the cells and nets that the data path section `text` lists to `path`."""
    previous_cell, fanout, net_ns, dsp_ns = "", 0, 0.0, None
    for element in _ELEMENT_PATTERN.finditer(text):
        cell, arc, delay_ns = element["cell"], element["arc"], float(element["ns"])
        if not cell:
            fanout, net_ns = int(element["fanout"]), delay_ns
            continue
        is_routed = True
        if cell.startswith("FD") and not previous_cell:
            path.register_delays.append(delay_ns)
            is_routed = False
        elif cell.startswith("LUT"):
            path.lut_delays.append(delay_ns)
            is_routed = previous_cell != "LOOKAHEAD8"
        elif cell in _CARRY_CELLS and re.search("_CIN?_", arc) and path.chains:
            cell_count, chain_ns = path.chains.pop()
            path.chains.append((cell_count + 1, chain_ns + net_ns + delay_ns))
            is_routed = False
        elif cell in _CARRY_CELLS:
            path.chains.append((1, delay_ns))
            is_routed = not (previous_cell.startswith("LUT") and fanout == 1)
        elif cell == "DSP48E1" and re.search(r"_[AB]\[\d+\]_P\[", arc):
            path.dsp_delays.append(delay_ns)
        elif cell == "DSP_A_B_DATA" and re.search(r"_[AB]\[\d+\]_[AB]2_DATA", arc):
            dsp_ns = delay_ns  # A DSP48E2 is listed as a series of internal cells.
        elif dsp_ns and re.fullmatch("DSP_(PREADD_DATA|MULTIPLIER|M_DATA|ALU|OUTPUT)", cell):
            dsp_ns, is_routed = dsp_ns + delay_ns, False
            if cell == "DSP_OUTPUT":
                path.dsp_delays.append(dsp_ns)
                dsp_ns = None
        else:
            path.is_modelled = False
        if is_routed:
            path.fanouts.append(fanout)
            path.routing_ns += net_ns
        previous_cell = cell
    if fanout > 1:  # A flip-flop that is a net's only load shares the slice of its driver.
        path.fanouts.append(fanout)
        path.routing_ns += net_ns
