"""Compilation of an HLS project's own sources and test bench, and comparison with the emulator."""

import filecmp
import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from photrig.arrays import IntArray
from photrig.backends.external_tools import (
    ProcessResult,
    format_exit_message,
    require_tools,
    run_tool,
)
from photrig.backends.hls.testbench import EVENT_FILES, TESTBENCH_FILES, write_vectors
from photrig.design.design import Design
from photrig.errors import InputError, MissingToolError
from photrig.verify.options import VerificationOptions
from photrig.verify.register_vectors import randomize_registers
from photrig.verify.results import (
    VerificationResult,
    VerificationStatus,
    compare_outputs,
    locate_first_mismatch,
)


class _TestbenchError(Exception):
    """The project does not compile, or its test bench does not pass."""


def check_hls(design: Design, codes: IntArray, options: VerificationOptions) -> VerificationResult:
    """Run an exported project on the given vectors, and then on its own.

    Args:
        design: The design that gives the expected outputs.
        codes: The test vectors, shaped (events, inputs).
        options: Its `hls_project` is required, and must have its interface. Nothing is written
            into that directory.
    """
    if options.hls_project is None:
        raise InputError("`hls_project` must be the directory of an exported project, not None")
    name = find_project_name(options.hls_project)
    with TemporaryDirectory(prefix="photrig-") as build_directory:
        testbench = _Testbench(options.hls_project.resolve(), name, Path(build_directory))
        try:
            require_tools("g++")
            return _run_checks(design, codes, testbench, options)
        except MissingToolError as error:
            return VerificationResult(VerificationStatus.TOOL_MISSING, reason=str(error))
        except _TestbenchError as error:
            return VerificationResult(VerificationStatus.FAILED, reason=str(error))


def find_project_name(project_directory: Path) -> str:
    """Return the name of the top function of the HLS project in `project_directory`."""
    names = [path.name.removesuffix("_test.cpp") for path in project_directory.glob("*_test.cpp")]
    if len(names) != 1:
        raise InputError(
            f'`hls_project`="{project_directory}" is not an HLS project with one test bench '
            "(NAME_test.cpp); pass the output directory of an export to hls"
        )
    return names[0]


@dataclass(frozen=True)
class _Testbench:
    project_directory: Path
    name: str
    build_directory: Path

    def build(self, *flags: str) -> None:
        # One translation unit, because parsing the ap_types headers takes most of the time.
        command = ["g++", "-std=c++14", "-w", "-Ifirmware/ap_types", *flags]
        command += ["-include", f"firmware/{self.name}.cpp", f"./{self.name}_test.cpp"]
        command += ["-o", str(self.build_directory / "bench")]
        if (process := run_tool(command, self.project_directory)).returncode:
            raise _TestbenchError(f"the project does not compile: {format_exit_message(process)}")

    def run(self) -> ProcessResult:
        for name in (TESTBENCH_FILES.results, EVENT_FILES.results):
            (self.build_directory / name).unlink(missing_ok=True)
        return run_tool([str(self.build_directory / "bench")], self.build_directory)

    def read_codes(self, file_name: str, process: ProcessResult) -> IntArray:
        path = self.build_directory / file_name
        if process.returncode not in (0, 1) or not path.is_file():
            raise _TestbenchError(f"its test bench stopped early: {format_exit_message(process)}")
        return np.loadtxt(path, np.int64, ndmin=2)


def _run_checks(
    design: Design, codes: IntArray, testbench: _Testbench, options: VerificationOptions
) -> VerificationResult:
    testbench.build("-O1")
    weights_link = testbench.build_directory / "weights"  # Earlier exports read text weights here.
    weights_link.symlink_to(testbench.project_directory / "firmware/weights")
    if design.reloadable:
        result = _compare_design(randomize_registers(design), codes, testbench, options)
        if result.status is not VerificationStatus.PASSED:
            return replace(result, reason=f"{result.reason}, with random registers")
    result = _compare_design(design, codes, testbench, options)
    if result.status is VerificationStatus.PASSED:
        _check_project_vectors(testbench)
    return result


def _compare_design(
    design: Design, codes: IntArray, testbench: _Testbench, options: VerificationOptions
) -> VerificationResult:
    write_vectors(design, codes, testbench.build_directory, options)
    process = testbench.run()
    result = compare_outputs(design, codes, testbench.read_codes(TESTBENCH_FILES.results, process))
    if result.first_event is not None:
        layer_codes = _trace_event(design, codes[result.first_event], testbench)
        return locate_first_mismatch(result, design, codes, layer_codes)
    if result.status is VerificationStatus.PASSED and options.top == "event":
        result = _compare_decisions(testbench, process, result)
    if result.status is VerificationStatus.PASSED and process.returncode:
        raise _TestbenchError(f"its test bench failed: {format_exit_message(process)}")
    return result


def _compare_decisions(
    testbench: _Testbench, process: ProcessResult, object_result: VerificationResult
) -> VerificationResult:
    """Return the result of the event interface, given that every single object matched."""
    actual = testbench.read_codes(EVENT_FILES.results, process)
    expected = testbench.read_codes(EVENT_FILES.outputs, process)
    if actual.shape != expected.shape:
        raise _TestbenchError(f"its decisions have the shape {actual.shape}, not {expected.shape}")
    mismatch_indices = np.flatnonzero((actual != expected).any(axis=1)).tolist()
    if not mismatch_indices:
        reason = f"also in the decisions on {len(expected):,} events of several objects"
        return replace(object_result, reason=reason)
    first = mismatch_indices[0]
    reason = (
        f"first in the decision on event {first}: accept bits {actual[first].tolist()}, "
        f"but the emulator has {expected[first].tolist()}"
    )
    return VerificationResult(
        VerificationStatus.FAILED, len(expected), len(mismatch_indices), first, reason=reason
    )


def _check_project_vectors(testbench: _Testbench) -> None:
    """Run the vectors in the project's tb_data/, unless they equal those that were just run."""
    source, destination = testbench.project_directory, testbench.build_directory
    vector_files = [TESTBENCH_FILES.inputs, TESTBENCH_FILES.outputs, TESTBENCH_FILES.registers]
    vector_files += [EVENT_FILES.inputs, EVENT_FILES.outputs]
    names = [name for name in vector_files if (destination / name).is_file()]
    if filecmp.cmpfiles(source, destination, names, shallow=False)[0] == names:
        return
    for name in names:
        (destination / name).unlink()
        if (source / name).is_file():
            shutil.copyfile(source / name, destination / name)
    if (process := testbench.run()).returncode:
        raise _TestbenchError(
            f"its test bench fails on the vectors in tb_data: {format_exit_message(process)}"
        )


def _trace_event(design: Design, event: IntArray, testbench: _Testbench) -> dict[str, list[float]]:
    """Return each layer's codes for one event."""
    testbench.build("-O0", "-include", str(Path(__file__).with_name("trace.h")))
    write_vectors(design, event[None], testbench.build_directory)
    # A layer has one line for each of its C++ arrays, in each call. The last call counts.
    tokens_by_layer: dict[str, list[str]] = defaultdict(list)
    for line in testbench.run().stdout.splitlines():
        if line.startswith("trace "):
            _, layer_name, *tokens = line.split()
            tokens_by_layer[layer_name] += tokens
    return {
        layer_name: [
            float.fromhex(token) / element.step if "x" in token else int(token)
            for token, element in zip(printed[-len(formats) :], formats, strict=False)
        ]
        for layer_name, formats in design.formats.items()
        if (printed := tokens_by_layer.get(layer_name))
    }
