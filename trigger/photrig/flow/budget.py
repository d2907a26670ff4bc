"""Assessment of the latency and resources of a design or a built project against a budget."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from photrig import progress
from photrig.backends.element_stream import get_set_size, plan_element_stream
from photrig.backends.event_vectors import resolve_min_objects
from photrig.backends.hls.manifest import read_manifest
from photrig.backends.hls.options import HlsOptions
from photrig.backends.options import FirmwareOptions
from photrig.backends.target import PartLike, Target, check_clock
from photrig.budget.assessment import Assessment
from photrig.budget.clock import Clock
from photrig.budget.element_rates import estimate_element_rates
from photrig.budget.estimate import estimate_latency_and_resources
from photrig.budget.hls_estimate import estimate_hls_project
from photrig.budget.limits import Budget
from photrig.budget.loading import load_budget
from photrig.budget.measurement_set import MeasurementSet
from photrig.budget.project_reader import read_project
from photrig.budget.quantities import FirmwareKind, Latency, MeasurementSource
from photrig.budget.vendor_build import build_vendor_project, find_hls_command, require_vivado
from photrig.design.design import Design
from photrig.design.port_table import list_external_logic
from photrig.errors import InputError, MissingToolError
from photrig.files import PathLike, compute_sha256, stage_directory
from photrig.report.budget import budget_section
from photrig.report.provenance import Provenance, build_provenance_section
from photrig.report.verdict import build_budget_verdict

# The back end whose export AMD's tools build. It is also the name of the export's directory.
VENDOR_BACKENDS = {FirmwareKind.HLS: "hls", FirmwareKind.RTL: "verilog"}


def assess(
    design: Design,
    target: Target | None = None,
    budget: Budget | PathLike | None = None,
    *,
    firmware: str | None = None,
    top: str = "array",
    elements_per_cycle: int | None = None,
    hls_tool: str = HlsOptions.hls_tool,
    part: PartLike | None = None,
    clock: float | None = None,
    simulated_cycles: int | None = None,
    yosys: bool = False,
    vendor: PathLike | None = None,
) -> Assessment:
    """Compare the latency and resources of a design's firmware with a budget.

    Args:
        design: The design to assess.
        target: The FPGA and its clock. By default, a VU13P at 360 MHz.
        budget: A `Budget`, a duration such as "50ns", the name of a preset or the path of a TOML
            file. By default, reference values that cannot fail the assessment.
        firmware: The firmware to judge, "hls" or "rtl". By default, that of `vendor`, or else RTL.
        top: The interface: "array", "ports", or "event" with a slot for each object of `budget`.
        elements_per_cycle: The number of a set's elements that arrive in one cycle; by default all.
        hls_tool: The compiler, "vitis" or "vivado", whose clock uncertainty the HLS estimate uses.
        part: An FPGA part that overrides that of `target`.
        clock: A frequency in MHz that overrides that of `target`.
        simulated_cycles: The latency in cycles that an RTL simulation measured, if one was run.
        yosys: Whether to synthesise the design's Verilog with Yosys.
        vendor: The directory of the design's exported HLS project or RTL, to build it with AMD's
            tools.
    """
    target, budget = (target or Target()).apply_overrides(part, clock), load_budget(budget)
    slots = count_object_slots(top, budget)
    options = HlsOptions(
        target=target,
        top=top,
        objects=slots,
        elements_per_cycle=elements_per_cycle,
        hls_tool=hls_tool,
    )
    stream = plan_element_stream(design, elements_per_cycle)
    interval = stream.cycle_count if stream else 1
    if slots:
        resolve_min_objects(design, options)
    if vendor is None:
        kind = FirmwareKind.parse(firmware or "rtl")
        measurements = MeasurementSet.from_target(target)
    else:
        is_hls_project = Path(vendor, "build_prj.tcl").is_file()
        kind = _match_firmware(FirmwareKind("hls" if is_hls_project else "rtl"), firmware, vendor)
        if is_hls_project and (actual := read_manifest(Path(vendor)).calls_per_event) != interval:
            raise InputError(
                f"{vendor} takes an event in {actual} cycles, but "
                f"`elements_per_cycle`={elements_per_cycle} gives {interval}"
            )
        measurements = build_vendor_project(Path(vendor))
        requested_ii = interval if is_hls_project else None
        measurements = replace(
            measurements, clock=Clock(target.clock_mhz), requested_ii=requested_ii
        )
    hls_estimate = estimate_hls_project(design, options)
    if kind is FirmwareKind.HLS:
        estimate = hls_estimate.latency, hls_estimate.resources
    else:
        estimate = estimate_latency_and_resources(design, target, options)
    measurements = replace(
        measurements.merge_source(MeasurementSource.ESTIMATE, *estimate),
        firmware=kind,
        object_slots=slots,
        elements_per_cycle=stream.lane_count if stream else get_set_size(design),
        external_logic=tuple(list_external_logic(design)),
        hls_estimate=None if MeasurementSource.CSYNTH in measurements.latency else hls_estimate,
    )
    if simulated_cycles is not None:  # The test bench applies events without gaps.
        latency = Latency(simulated_cycles, simulated_cycles * target.period_ns, interval)
        measurements = measurements.merge_source(MeasurementSource.RTL, latency)
    if yosys:
        from photrig.budget.yosys import synthesise

        progress.report_step("Synthesising with Yosys")
        resources = synthesise(design, target, options)
        measurements = measurements.merge_source(MeasurementSource.YOSYS, resources=resources)
    assessment = Assessment(measurements, budget)
    if get_set_size(design) is None:
        return assessment
    return Assessment(
        measurements, budget, partial(estimate_element_rates, design, options, assessment)
    )


def count_object_slots(top: str, budget: Budget) -> int | None:
    """Return the objects of `budget` if `top` is "event", which takes them together; else None."""
    if top != "event":
        return None
    if budget.objects < 2:
        raise InputError(f'`top`="event" needs `objects` of at least 2, not {budget.objects}')
    if budget.instances > 1:
        raise InputError(
            f'`top`="event" scores all objects in one instance; omit `instances`={budget.instances}'
        )
    return budget.objects


def assess_project(
    directory: PathLike,
    budget: Budget | PathLike | None = None,
    *,
    firmware: str | None = None,
    top: str = "array",
    clock: float | None = None,
    vendor: bool = False,
) -> Assessment:
    """Compare the latency and resources of a built project with a budget.

    Args:
        directory: An hls4ml project, one of its solutions, exported RTL, or a directory of reports.
        budget: The budget, in any form that `assess` accepts.
        firmware: "hls" or "rtl". It must agree with the directory, if that tells.
        top: "event" if the project takes all objects of `budget` together.
        clock: A frequency in MHz that overrides the one for which the project was built.
        vendor: Whether to build the project with AMD's tools first.
    """
    budget = load_budget(budget)
    FirmwareOptions(top=top, objects=(slots := count_object_slots(top, budget)))
    measurements = (build_vendor_project if vendor else read_project)(Path(directory))
    kind = (
        FirmwareKind.HLS
        if MeasurementSource.CSYNTH in measurements.latency
        else measurements.firmware
    )
    measurements = replace(
        measurements,
        firmware=_match_firmware(kind, firmware, directory),
        object_slots=measurements.object_slots or slots,
    )
    if clock is not None and clock != measurements.clock.mhz:
        check_clock(measurements.part, clock)
        note = f"The project was built for {measurements.clock.mhz:.4g} MHz."
        measurements = replace(measurements, clock=Clock(clock), notes=(*measurements.notes, note))
    return Assessment(measurements, budget)


def assess_path(
    path: Path,
    budget: Budget,
    target: Target,
    *,
    has_part: bool,
    has_clock: bool,
    firmware: str | None,
    top: str,
    elements_per_cycle: int | None = None,
    yosys: bool,
    vendor: bool,
    output_directory: Path | None,
    command: str,
) -> Assessment:
    """Assess a design file or a built project, and optionally write a report.

    Args:
        path: A design.json, or the directory of a project.
        budget: The limits and the workload.
        target: The FPGA and its clock.
        has_part: Whether the part of `target` was specified. If not, a project has its own.
        has_clock: The same for the clock.
        firmware: "hls" or "rtl". By default a design is judged as RTL, but as HLS if `vendor` is
            set and an HLS tool is installed.
        top: The interface, as for `assess`.
        elements_per_cycle: As for `assess`. A project has its own.
        yosys: Whether to synthesise the design's Verilog with Yosys.
        vendor: Whether to build with AMD's tools. A design is first exported to hls/ or verilog/
            in `output_directory`.
        output_directory: Where to write the report, or None for no report.
        command: The command line to record in the report.
    """
    if output_directory and path.resolve().is_relative_to(output_directory.resolve()):
        raise InputError(
            f'`output_directory`="{output_directory}" contains the input {path}; '
            f"use a separate directory, such as {output_directory / 'budget'}"
        )
    if path.suffix in (".xml", ".rpt"):
        raise InputError(f"{path} is a single report; pass its directory, or the whole project")
    if path.is_dir():
        if yosys:
            raise InputError(f"`yosys`=True needs a design.json, but {path} is a directory")
        if elements_per_cycle is not None:
            raise InputError(
                f"`elements_per_cycle`={elements_per_cycle} needs a design.json, but {path} is a "
                "directory, whose firmware has its own"
            )
        clock_mhz = target.clock_mhz if has_clock else None
        assessment = assess_project(
            path, budget, firmware=firmware, top=top, clock=clock_mhz, vendor=vendor
        )
        if has_part and target.device.name != assessment.measurements.device.name:
            raise InputError(
                f"{path} was built for {assessment.measurements.part}, not {target.part}; "
                "omit `part`"
            )
    else:
        design, project_directory = Design.load(path), None
        options = HlsOptions(
            target=target,
            top=top,
            objects=count_object_slots(top, budget),
            elements_per_cycle=elements_per_cycle,
        )
        if vendor:
            project_directory, options = _export_for_vendor(
                design, firmware, options, output_directory
            )
        assessment = assess(
            design,
            target,
            budget,
            firmware=firmware,
            top=top,
            elements_per_cycle=elements_per_cycle,
            hls_tool=options.hls_tool,
            yosys=yosys,
            vendor=project_directory,
        )
    if output_directory:
        _write_budget_report(assessment, path, output_directory, command)
    return assessment


def _match_firmware[Kind: (FirmwareKind, FirmwareKind | None)](
    found: Kind, firmware: str | None, directory: PathLike
) -> Kind:
    """Return the kind of firmware in `directory`, which `firmware` must not contradict."""
    if firmware is None:
        return found
    kind = FirmwareKind.parse(firmware)
    if found not in (None, kind):
        raise InputError(
            f'`firmware`="{kind}" does not match {directory}, which has {str(found).upper()}'
        )
    return kind


def _export_for_vendor(
    design: Design, firmware: str | None, options: HlsOptions, output_directory: Path | None
) -> tuple[Path, HlsOptions]:
    """Export for the installed tools, and return the directory and the options that were used."""
    from photrig.flow.export import export

    kind = FirmwareKind.parse(firmware or "hls")
    if kind is FirmwareKind.HLS:
        try:
            options = replace(options, hls_tool=find_hls_command()[0])
        except MissingToolError:
            if firmware or not shutil.which("vivado"):
                raise
            kind = FirmwareKind.RTL
    else:
        require_vivado()
    if output_directory is None:
        raise InputError("`vendor`=True needs `output_directory`, in which the firmware is built")
    backend = VENDOR_BACKENDS[kind]
    return export(design, backend, output_directory / backend, **vars(options)), options


def _write_budget_report(
    assessment: Assessment, input_path: Path, output_directory: Path, command: str
) -> None:
    from photrig.report.page import write_page_files

    digests = {input_path.name: compute_sha256(input_path)} if input_path.is_file() else {}
    provenance = Provenance(command, file_digests=digests)
    sections = [budget_section(assessment), build_provenance_section(provenance)]
    verdict = build_budget_verdict(assessment)
    with stage_directory(output_directory, "budget") as staging_directory:
        write_page_files(staging_directory, f"Budget of {input_path}", sections, verdict)
