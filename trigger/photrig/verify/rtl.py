"""Simulation of the Verilog with Verilator and of the VHDL with GHDL, against the emulator."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from photrig.arrays import IntArray
from photrig.backends.element_stream import plan_element_stream
from photrig.backends.external_tools import (
    ProcessResult,
    format_exit_message,
    require_tools,
    run_tool,
)
from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.interface import RtlInterface
from photrig.backends.rtl.languages import VERILOG, VHDL, HdlSyntax
from photrig.backends.rtl.project import BUILD_COMMANDS, RUN_COMMANDS, RtlProject
from photrig.backends.rtl.stimulus import BusVectors, StimulusCycle, build_bus_vectors
from photrig.design.design import Design
from photrig.design.working_points import WorkingPoint
from photrig.errors import MissingToolError
from photrig.ir.operations import Pool
from photrig.verify.register_vectors import randomize_registers
from photrig.verify.results import VerificationResult, VerificationStatus, compare_outputs

_REQUIRED_TOOLS = {VERILOG: ("verilator", "make", "g++"), VHDL: ("ghdl",)}

# The simulation is short, so optimization would take more time than it saves. The C++ has short
# functions, because g++ is superlinear in their length, in one file, which parses the headers once.
_FAST_BUILD_FLAGS = {
    VERILOG: [
        *("-j", "0", "-fno-dfg", "--no-decoration"),
        *("--output-split", "0", "--output-split-cfuncs", "1000"),
        *("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"),
    ],
    VHDL: [],
}


def check_verilog(design: Design, codes: IntArray, options: FirmwareOptions) -> VerificationResult:
    """Run `check` on the Verilog of `design`, with `codes` and `options`."""
    return check(design, codes, options, VERILOG)


def check_vhdl(design: Design, codes: IntArray, options: FirmwareOptions) -> VerificationResult:
    """Run `check` on the VHDL of `design`, with `codes` and `options`."""
    return check(design, codes, options, VHDL)


def check(
    design: Design,
    codes: IntArray,
    request: FirmwareOptions,
    language: HdlSyntax,
    reload: Design | None = None,
) -> VerificationResult:
    """Simulate the RTL cycle by cycle, and compare its outputs and latency with those expected.

    Args:
        design: The design to export and simulate.
        codes: The test vectors, shaped (events, inputs).
        request: The name, interface and target of the export.
        language: `VERILOG` or `VHDL`.
        reload: For a reloadable design, the design whose constants are loaded while events
            stream, after which all vectors run again. By default, the constants are random.
    """
    try:
        require_tools(*_REQUIRED_TOOLS[language])
    except MissingToolError as error:
        return VerificationResult(VerificationStatus.TOOL_MISSING, reason=str(error))
    if design.reloadable:
        reload = reload or randomize_registers(design)
    result = _simulate_design(design, codes, request, language, reload)
    if result.first_event is None or request.top == "event":
        return result
    for truncated in _iterate_truncated_designs(design):
        options = request
        if not isinstance(truncated.layers[-1], Pool):  # It may output the ports of elements.
            options = replace(request, elements_per_cycle=None)
        layer_result = _simulate_design(truncated, codes[[result.first_event]], options, language)
        if layer_result.first_layer == truncated.score_layer:
            reason = layer_result.reason.replace("event 0", f"event {result.first_event}", 1)
            return replace(result, first_layer=layer_result.first_layer, reason=reason)
    return result


def _iterate_truncated_designs(design: Design) -> Iterator[Design]:
    """Yield the design up to each inner layer. The RTL merges layers; only outputs are visible."""
    for layer_count, layer in enumerate(design.layers[:-1], 1):
        formats = design.formats[layer.name]
        yield design.replace(
            layers=design.layers[:layer_count],
            outputs=tuple(f"element{k}" for k in range(len(formats))),
            working_points=(WorkingPoint("default", formats[0].low),),
        )


def _simulate_design(
    design: Design,
    codes: IntArray,
    options: FirmwareOptions,
    language: HdlSyntax,
    reload: Design | None = None,
) -> VerificationResult:
    with TemporaryDirectory() as directory:
        project = RtlProject(design, options, language)
        project.write_source(Path(directory))
        stimulus = project.write_testbench(Path(directory), codes, reload)
        process = run_simulation(Path(directory), options.name, language)
    return parse_simulation_log(process, design, codes, stimulus, reload, options)


def run_simulation(project_directory: Path, name: str, language: HdlSyntax) -> ProcessResult:
    """Build and run a test bench with the commands of its README; return the last process run.

    Args:
        project_directory: The directory of an RTL export.
        name: The name of its top level.
        language: Its language.
    """
    build_command, run_command = (
        commands[language].format(name=name, build=".").split()
        for commands in (BUILD_COMMANDS, RUN_COMMANDS)
    )
    process = run_tool(build_command + _FAST_BUILD_FLAGS[language], project_directory / "sim")
    return process if process.returncode else run_tool(run_command, project_directory / "sim")


def parse_simulation_log(
    process: ProcessResult,
    design: Design,
    codes: IntArray,
    stimulus: list[StimulusCycle],
    reload: Design | None = None,
    options: FirmwareOptions | None = None,
) -> VerificationResult:
    """Return the result that a test bench's log reports.

    Args:
        process: The result of `run_simulation`.
        design: The design that was simulated.
        codes: The test vectors, shaped (events, inputs).
        stimulus: The cycles that the test bench drove.
        reload: The design whose constants were loaded during the simulation, if any.
        options: The interface that was simulated, by default "array".
    """
    log = process.stdout
    summary = re.search(r"results (\d+), mismatches (\d+), mistimed (\d+), latency (\d+)", log)
    if not summary:
        return VerificationResult(VerificationStatus.FAILED, reason=format_exit_message(process))
    result_count, mismatch_count, mistimed_count, latency = map(int, summary.groups())
    if options and (stream := plan_element_stream(design, options.elements_per_cycle)):
        latency += stream.cycle_count - 1  # The test bench counts from an event's last cycle.
    event_count = 1 + max(cycle.event_index for cycle in stimulus)
    failure = VerificationResult(
        VerificationStatus.FAILED, event_count, min(mismatch_count, event_count), cycles=latency
    )
    if mistimed_count:
        reason = f"{mistimed_count:,} results were early, late, missing or unexpected"
        return replace(failure, reason=reason)
    if match := re.search(r"first mismatch: line (\d+) gave (\w+)", log):
        cycle_index, hex_digits = int(match[1]), match[2]
        event_index = stimulus[cycle_index].event_index
        is_reloaded = any(cycle.swap for cycle in stimulus[:cycle_index])
        if options and options.top == "event":
            vectors = build_bus_vectors(design, codes, options, reload if is_reloaded else None)
            mismatch = _compare_decisions(vectors, event_index, hex_digits)
        else:
            active_design = reload if reload and is_reloaded else design
            mismatch = _compare_output_word(active_design, codes, event_index, hex_digits)
        reason = mismatch.reason + (", after the registers were reloaded" if is_reloaded else "")
        return replace(
            failure, first_event=event_index, first_layer=mismatch.first_layer, reason=reason
        )
    if process.returncode or result_count < event_count:
        return replace(failure, reason=format_exit_message(process))
    note = "each before and after a reload" if reload else ""
    return VerificationResult(
        VerificationStatus.PASSED, event_count, 0, reason=note, cycles=latency
    )


def _compare_decisions(
    vectors: BusVectors, event_index: int, hex_digits: str
) -> VerificationResult:
    outputs = vectors.outputs if vectors.reloaded_outputs is None else vectors.reloaded_outputs
    expected = sum(bit << k for k, bit in enumerate(outputs[event_index].tolist()))
    reason = (
        f"first in event {event_index}: the accept bits are 0x{hex_digits}, "
        f"but the emulator has 0x{expected:0{len(hex_digits)}x}"
    )
    return VerificationResult(VerificationStatus.FAILED, reason=reason)


def _compare_output_word(
    design: Design, codes: IntArray, event_index: int, hex_digits: str
) -> VerificationResult:
    if not re.fullmatch(r"[0-9a-fA-F]+", hex_digits):
        reason = f"first in event {event_index}: undefined bits in {hex_digits}"
        return VerificationResult(VerificationStatus.FAILED, reason=reason)
    output_bus = RtlInterface.from_design(design).outputs
    outputs = design.run(codes)
    outputs[event_index] = np.array(output_bus.unpack(int(hex_digits, 16)))
    return compare_outputs(design, codes, outputs)
