"""Building firmware with AMD's tools: HLS synthesis if it needs that, then place and route."""

import logging
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from photrig import progress
from photrig.backends import external_tools
from photrig.backends.rtl.vivado import VIVADO_COMMAND, VIVADO_DIRECTORY
from photrig.backends.templates import render_template
from photrig.budget.measurement_set import MeasurementSet
from photrig.budget.project_reader import (
    HLS_SCRIPT,
    check_is_amd_project,
    find_csynth_report,
    is_rtl_export,
    read_project,
)
from photrig.budget.vendor_reports import read_csynth
from photrig.budget.vivado_directory import iterate_headers, select_reports
from photrig.errors import InputError, MissingToolError

_HLS_COMMANDS = {  # By hls4ml back end, newest first.
    "vitis": (
        ("vitis-run", "--mode", "hls", "--tcl", HLS_SCRIPT),
        ("vitis_hls", "-f", HLS_SCRIPT),
    ),
    "vivado": (("vivado_hls", "-f", HLS_SCRIPT),),
}

log = logging.getLogger(__name__)


class BuildError(InputError):
    """A vendor tool failed, or wrote reports that cannot be read."""


def find_hls_command(*backends: str) -> tuple[str, Sequence[str]]:
    """Return the first hls4ml back end whose HLS tool is installed, and that tool's command.

    Args:
        *backends: The back ends to consider, "vitis" or "vivado". By default, both.

    Raises:
        MissingToolError: None of their tools is on the PATH.
    """
    candidates = [
        (backend, command)
        for backend in backends or _HLS_COMMANDS
        for command in _HLS_COMMANDS[backend]
    ]
    for backend, command in candidates:
        if shutil.which(command[0]):
            return backend, command
    raise MissingToolError(
        f"{' or '.join(command[0] for _, command in candidates)} must be on the PATH; install AMD "
        "Vitis (or Vivado 2020.1 for vivado_hls) and source its settings64.sh"
    )


def require_vivado() -> None:
    """Raise MissingToolError unless Vivado is on the PATH."""
    if not shutil.which(VIVADO_COMMAND[0]):
        raise MissingToolError(
            "vivado must be on the PATH; install AMD Vivado and source its settings64.sh"
        )


def build_vendor_project(project_directory: Path) -> MeasurementSet:
    """Place and route the firmware in `project_directory`, and read its reports.

    Args:
        project_directory: An RTL export, or an hls4ml project, which is first synthesised and
            co-simulated.

    Raises:
        BuildError: A tool failed, or its reports cannot be read.
    """
    check_is_amd_project(project_directory)
    hls_command = None
    if is_rtl_export(project_directory):
        require_vivado()
    elif (project_directory / HLS_SCRIPT).is_file():
        _, hls_command = find_hls_command(_detect_backend(project_directory))
    else:
        raise InputError(
            f"{project_directory} has no {HLS_SCRIPT}, so it is not an hls4ml project, and no "
            f"{VIVADO_DIRECTORY}/{VIVADO_COMMAND[-1]}, so it is not an RTL export"
        )
    try:
        if hls_command:
            return _build_hls_project(project_directory, hls_command)
        _run_vivado(project_directory / VIVADO_DIRECTORY)
        return read_project(project_directory)
    except InputError as error:
        raise BuildError(error) from None


def _build_hls_project(project_directory: Path, hls_command: Sequence[str]) -> MeasurementSet:
    previous_timestamps = _read_report_timestamps(project_directory)
    progress.report_step(f"Synthesising and co-simulating with {hls_command[0]}")
    process = external_tools.run_tool(hls_command, project_directory)
    new_timestamps = _read_report_timestamps(project_directory) - previous_timestamps
    new_reports = [path.name for path, _ in new_timestamps]
    if not any(name.endswith("csynth.xml") for name in new_reports):
        raise InputError(
            f"HLS synthesis wrote no report. {external_tools.format_exit_message(process)}"
        )
    has_cosim_report = any(name.endswith("cosim.rpt") for name in new_reports)
    if process.returncode:
        message = external_tools.format_exit_message(process)
        if has_cosim_report:
            measurements = read_project(project_directory)
            if measurements.cosimulation_passed is False:
                log.warning("%s", message)
                return measurements
        raise InputError(message)
    if not has_cosim_report:
        log.warning("The build options in %s disable co-simulation", project_directory)
    _route_hls_project(project_directory)
    return read_project(project_directory)


def _route_hls_project(project_directory: Path) -> None:
    """Place and route the Verilog that the HLS tool wrote."""
    if not shutil.which(VIVADO_COMMAND[0]):
        log.warning("vivado is missing, so the resources and timing are the HLS tool's estimates")
        return
    if not (csynth_path := find_csynth_report(project_directory.resolve())):
        raise InputError(f"{project_directory} has no HLS synthesis report")
    report = read_csynth(csynth_path)
    directory = project_directory / VIVADO_DIRECTORY
    sources = os.path.relpath(csynth_path.parents[1] / "verilog", directory.resolve())
    for value in (sources, report.top_function):  # They are written into a Tcl script.
        if not re.fullmatch(r"[\w./+-]+", value):
            raise InputError(f"{value!r} has characters that the Vivado script cannot contain")
    directory.mkdir(exist_ok=True)
    (directory / VIVADO_COMMAND[-1]).write_text(
        render_template("rtl/templates/build_hls.tcl.j2", report=report, sources=sources)
    )
    _run_vivado(directory)


def _run_vivado(directory: Path) -> None:
    """Run the script in `directory`, which must write a routed timing report to reports/."""
    shutil.rmtree(directory / "reports", ignore_errors=True)
    progress.report_step("Placing and routing with vivado")
    process = external_tools.run_tool(VIVADO_COMMAND, directory)
    if process.returncode:
        raise InputError(external_tools.format_exit_message(process))
    reports = select_reports(iterate_headers(directory / "reports"))
    if not (reports and reports.timing and reports.utilisation):
        raise InputError(f"a report is missing. {external_tools.format_exit_message(process)}")


def _detect_backend(project_directory: Path) -> str:
    path = project_directory / "project.tcl"  # Absent if hls4ml predates its Vitis back end.
    is_vitis = path.is_file() and re.search(b'set backend "vitis', path.read_bytes())
    return "vitis" if is_vitis else "vivado"


def _read_report_timestamps(project_directory: Path) -> set[tuple[Path, int]]:
    """Return each file in syn/report and sim/report with its modification time."""
    paths = project_directory.glob("*/*/s[iy][mn]/report/*")
    return {(path, path.stat().st_mtime_ns) for path in paths}
