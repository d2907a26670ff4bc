"""Reading the measurements of a project that the vendor tools have built."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from photrig.backends.hls.manifest import read_manifest
from photrig.backends.rtl.vivado import VIVADO_DIRECTORY
from photrig.backends.target import Target
from photrig.budget.clock import Clock
from photrig.budget.measurement_set import MeasurementSet
from photrig.budget.quantities import FirmwareKind, Latency, MeasurementSource
from photrig.budget.vendor_reports import (
    HlsReport,
    read_cosim,
    read_csynth,
    read_export_report,
)
from photrig.budget.vivado_directory import VivadoReports, iterate_headers, select_reports
from photrig.budget.vivado_header import ReportHeader, VivadoStage
from photrig.errors import InputError

HLS_SCRIPT = "build_prj.tcl"  # By default it synthesises, co-simulates and compares the outputs.

# Relative to a solution, its two parent directories, and a project of hls4ml's Vitis Unified
# back end.
_REPORT_DIRECTORY_PATTERNS = [
    f"{prefix}syn/report" for prefix in ("", "*/", "*/*/", "vitis_workspace/*/*/hls/")
]
# Copying or cloning a project shifts its files' modification times by about this much.
_COPY_TOLERANCE_SECONDS = 5
_SOURCE_SUFFIXES = (".cpp", ".h", ".tcl", ".xml", ".v", ".vhd", ".xdc")
_EXPORT_WRAPPER = "bd_0_wrapper"  # The top level in which the HLS tool implements its export.
_FOREIGN_PROJECT_PATTERNS = {  # What hls4ml's other back ends write. The first match applies.
    "Intel oneAPI": ["src/exception_handler.hpp"],
    "Siemens Catapult": ["firmware/ac_simutils"],
    "Intel Quartus": ["firmware/ac_types", "*.qpf"],
}


class _RtlInterface(msgspec.Struct):
    """The fields of an RTL export's interface.json that a budget needs."""

    part: str
    clock_mhz: float
    latency: int
    objects: int | None = None
    ii: int = 1


def read_project(directory: Path) -> MeasurementSet:
    """Read the vendor tools' reports.

    Args:
        directory: An hls4ml project, one of its solutions, an RTL export, or any directory with HLS
            or Vivado reports.

    Raises:
        InputError: The reports are missing, ambiguous, damaged or older than the sources.
    """
    directory = directory.resolve()
    check_is_amd_project(directory)
    if is_rtl_export(directory):
        return _read_rtl_export(directory)
    if csynth_path := find_csynth_report(directory):
        return _read_hls_project(csynth_path)
    if (design_path := directory / "design.json").is_file():
        raise InputError(
            f"{directory} is the output directory of a run; pass its hls/ or verilog/ directory if "
            f"that has been built, or {design_path}"
        )
    if reports := select_reports(iterate_headers(directory)):
        return _read_vivado_reports(reports)
    if (directory / HLS_SCRIPT).is_file():
        raise InputError(f"{directory} has no HLS synthesis report; `vendor`=True builds it")
    raise InputError(
        f"{directory} has no HLS synthesis report, and no Vivado utilization or timing report; "
        "pass a directory that has them, or a design.json"
    )


def find_csynth_report(directory: Path) -> Path | None:
    """Return the top function's HLS synthesis report in `directory`; None if there is none."""
    report_directory = _find_report_directory(directory)
    return _find_top_report(report_directory) if report_directory else None


def is_rtl_export(directory: Path) -> bool:
    """Return whether `directory` is a Verilog or VHDL export with a Vivado script."""
    return (directory / "interface.json").is_file() and (directory / VIVADO_DIRECTORY).is_dir()


def check_is_amd_project(directory: Path) -> None:
    """Raise InputError if `directory` is a project for another vendor's tools."""
    for tool, patterns in _FOREIGN_PROJECT_PATTERNS.items():
        if path := next((path for pattern in patterns for path in directory.glob(pattern)), None):
            raise InputError(
                f"{directory} is a project for {tool} (it has {path.relative_to(directory)}); "
                "only projects and reports of AMD's tools can be read or built"
            )


def _read_vivado_reports(reports: VivadoReports) -> MeasurementSet:
    if timing := reports.main_clock:
        clock, notes = Clock.from_reported_period(timing.period_ns, resolution_ns=0.001), []
    else:
        clock, notes = Clock(Target.clock_mhz), ["The reports do not give the clock frequency."]
    measurements = MeasurementSet(reports.header.part, reports.device, clock, notes=tuple(notes))
    return reports.merge_into(measurements)


def _read_rtl_export(directory: Path) -> MeasurementSet:
    interface_path = directory / "interface.json"
    try:
        interface = msgspec.json.decode(interface_path.read_bytes(), type=_RtlInterface)
    except msgspec.DecodeError as error:
        raise InputError(f"{interface_path} is damaged ({error}); export it again") from None
    if not (reports := select_reports(iterate_headers(directory))):
        raise InputError(f"{directory} has no Vivado reports; `vendor`=True builds it")
    sources = [*(directory / "rtl").glob("*"), *(directory / VIVADO_DIRECTORY).glob("*.xdc")]
    if newer_path := _find_newer_dependency(reports.header.path, directory, *sources):
        raise _build_stale_report_error(reports.header.path, newer_path)
    clock = Clock(interface.clock_mhz)
    latency = Latency(interface.latency, interface.latency * clock.period_ns, interface.ii)
    measurements = MeasurementSet(
        interface.part,
        reports.device,
        clock,
        firmware=FirmwareKind.RTL,
        object_slots=interface.objects,
    )
    return reports.merge_into(measurements.merge_source(MeasurementSource.ESTIMATE, latency))


def _read_hls_project(csynth_path: Path) -> MeasurementSet:
    """Read the reports of one solution. Those older than `csynth_path` are ignored."""
    solution = csynth_path.parents[2] if csynth_path.match("syn/report/*") else csynth_path.parent
    root = _find_project_root(solution)
    if newer_path := _find_newer_dependency(csynth_path, root):
        raise _build_stale_report_error(csynth_path, newer_path)
    report, manifest = read_csynth(csynth_path), read_manifest(root)
    call_count = manifest.calls_per_event
    measurements = MeasurementSet(
        report.part,
        report.device,
        report.clock,
        requested_ii=report.requested_ii and report.requested_ii * call_count,
        object_slots=manifest.objects,
        elements_per_cycle=manifest.elements_per_cycle,
    )
    latency = _convert_to_event_latency(report.latency, call_count, report.clock)
    measurements = measurements.merge_source(MeasurementSource.CSYNTH, latency, report.resources)
    notes = [f"Read from HLS {report.version}, top function {report.top_function}."]
    if call_count > 1:
        notes.append(
            f"The cycles and the II are those of an event, which takes {call_count} calls."
        )

    def find_current_report(*paths: Path) -> Path | None:
        path = next((path for path in paths if path.is_file()), None)
        if path and (newer_path := _find_newer_dependency(path, root, csynth_path)):
            notes.append(f"{path.name} is older than {newer_path.name}, and is ignored.")
            return None
        return path

    cosim_name = f"{report.top_function}_cosim.rpt"
    if path := find_current_report(solution / "sim/report" / cosim_name, solution / cosim_name):
        passed, latency = read_cosim(path, report.clock)
        passed = passed and not _has_output_mismatch(root)
        measurements = replace(measurements, cosimulation_passed=passed)
        if passed:
            latency = _convert_to_event_latency(latency, call_count, report.clock)
            measurements = measurements.merge_source(MeasurementSource.COSIM, latency)
            notes.append("Co-simulation passed.")
    headers = _iterate_solution_headers(root, solution, report.top_function)
    reports = select_reports(header for header in headers if find_current_report(header.path))
    export_path = find_current_report(*sorted(solution.glob("impl/report/*/*_export.rpt")))
    measurements = replace(measurements, notes=tuple(notes))
    timing = reports.timing if reports else None
    if export_path and not (timing and timing.stage is VivadoStage.ROUTED):
        period_ns, resources, is_routed = read_export_report(export_path)
        stage = VivadoStage.ROUTED if is_routed else VivadoStage.SYNTHESISED
        latency = Latency(None, None, None, period_ns=period_ns)
        measurements = measurements.merge_source(MeasurementSource.VIVADO, latency, resources)
        note = f"Vivado's figures are those of the {stage} design, from {export_path.name}."
        measurements = replace(measurements, vivado_stage=stage.value, notes=(*notes, note))
    elif reports:
        measurements = reports.merge_into(measurements)
    if measurements.period_ns.source is not MeasurementSource.CSYNTH:
        return measurements
    all_notes = (*measurements.notes, *_iterate_unrouted_timing_notes(report))
    return replace(measurements, notes=all_notes)


def _convert_to_event_latency(call: Latency, call_count: int, clock: Clock) -> Latency:
    """Return the timing of `call_count` consecutive calls, from that of one `call`."""
    if call_count == 1:
        return call
    if call.ii is None or call.cycles is None:
        return Latency(None, None, call.ii and call.ii * call_count, period_ns=call.period_ns)
    cycles = call.cycles + (call_count - 1) * call.ii
    return Latency(cycles, cycles * clock.period_ns, call.ii * call_count, period_ns=call.period_ns)


def _iterate_solution_headers(root: Path, solution: Path, top: str) -> Iterator[ReportHeader]:
    """Yield the Vivado reports of the function `top`, and none of another solution or a system."""
    for header in iterate_headers(root):
        parts = header.path.relative_to(root).parts
        if parts[0].endswith("_prj") and not header.path.is_relative_to(solution):
            continue
        if len(parts) == 1 or header.design in (top, _EXPORT_WRAPPER):
            yield header


def _iterate_unrouted_timing_notes(report: HlsReport) -> Iterator[str]:
    """Yield the notes on a clock period that comes from HLS synthesis alone."""
    if (critical_path_ns := report.latency.period_ns) is None:
        return
    yield "The clock period is that of HLS synthesis, before placement and routing."
    slack_ns, uncertainty_ns = report.clock.period_ns - critical_path_ns, report.uncertainty_ns or 0
    if 0 <= slack_ns < uncertainty_ns - 0.01:  # Reports round the uncertainty to 0.01 ns.
        yield (
            f"It leaves {slack_ns:.2f} ns for routing, "
            f"less than the tool's clock uncertainty of {uncertainty_ns:.2f} ns."
        )


def _find_report_directory(directory: Path) -> Path | None:
    """Return the only directory with HLS synthesis reports; None if there is none."""
    candidates = [directory]
    for pattern in _REPORT_DIRECTORY_PATTERNS:
        candidates += directory.glob(pattern)
    matches = sorted(path for path in candidates if any(path.glob("*csynth.xml")))
    if len(matches) == 1:
        return matches[0]
    if matches:
        solutions = ", ".join(map(str, matches))
        raise InputError(f"{directory} has several solutions; pass one of {solutions}")
    return None


def _find_top_report(report_directory: Path) -> Path:
    """Return the top function's report, and never a layer's, which has the same format."""
    reports = sorted(report_directory.glob("*csynth.xml"))
    projects = [path.name for path in report_directory.parents[:3] if path.name.endswith("_prj")]
    name = projects[0].removesuffix("_prj") if projects else "myproject"
    for file_name in ("csynth.xml", f"{name}_axi_csynth.xml", f"{name}_csynth.xml"):
        if report_directory / file_name in reports:
            return report_directory / file_name
    # The names of hls4ml's layer reports contain "config".
    if projects or len(reports) > 1 or "config" in reports[0].name:
        raise InputError(
            f"{report_directory} has no {name}_csynth.xml; the synthesis may not have finished"
        )
    return reports[0]


def _find_project_root(solution: Path) -> Path:
    """Return the directory in which hls4ml keeps the sources of `solution`."""
    if solution.parent.name.endswith("_prj"):
        return solution.parents[1]
    return solution.parents[3] if solution.match("vitis_workspace/*/*/hls") else solution


def _has_output_mismatch(root: Path) -> bool:
    """Compare the output logs of the C and RTL simulations, which hls4ml's test bench does not."""
    c_log, rtl_log = (root / "tb_data" / f"{name}_results.log" for name in ("csim", "rtl_cosim"))
    is_same_run = (
        c_log.is_file() and rtl_log.is_file() and c_log.stat().st_mtime <= rtl_log.stat().st_mtime
    )
    return is_same_run and c_log.read_bytes() != rtl_log.read_bytes()


def _find_newer_dependency(report_path: Path, root: Path, *other_inputs: Path) -> Path | None:
    """Return a source file, or one of `other_inputs`, that was modified after `report_path`."""
    tolerances = dict.fromkeys((root / "firmware").rglob("*"), 0)
    tolerances |= dict.fromkeys([root / "project.tcl", *other_inputs], _COPY_TOLERANCE_SECONDS)
    report_time = report_path.stat().st_mtime
    for path, tolerance in tolerances.items():
        is_dependency = path.suffix in _SOURCE_SUFFIXES and path.exists()
        if is_dependency and path.stat().st_mtime > report_time + tolerance:
            return path
    return None


def _build_stale_report_error(report_path: Path, newer_path: Path) -> InputError:
    return InputError(
        f"{newer_path} is newer than {report_path.name}; rebuild the project with `vendor`=True"
    )
