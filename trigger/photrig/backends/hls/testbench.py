"""The files that a project's test bench reads and writes: integer codes, one event per line."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from photrig.arrays import IntArray
from photrig.backends.event_vectors import build_event_vectors
from photrig.backends.options import FirmwareOptions
from photrig.design.design import Design
from photrig.ir.registers import build_register_map

TRACE_MACRO = "TRACE_LAYER"  # If defined, the top function calls it with each layer's array.


class _TestbenchFiles(NamedTuple):
    inputs: str = "tb_data/tb_input_features.dat"
    outputs: str = "tb_data/tb_output_predictions.dat"
    registers: str = "tb_data/tb_registers.dat"
    results: str = "tb_data/csim_results.log"


class _EventFiles(NamedTuple):
    inputs: str = "tb_data/tb_input_events.dat"
    outputs: str = "tb_data/tb_output_decisions.dat"
    results: str = "tb_data/event_results.log"


TESTBENCH_FILES = _TestbenchFiles()
EVENT_FILES = _EventFiles()  # For `top`="event".


def write_vectors(
    design: Design, codes: IntArray, project_directory: Path, options: FirmwareOptions | None = None
) -> None:
    """Write the test bench's inputs, expected outputs and any register values.

    Args:
        design: The design that gives the expected outputs.
        codes: The input codes, shaped (events, inputs).
        project_directory: The directory in which tb_data/ is written.
        options: With `top`="event", whole events and their decisions are written too.
    """
    (project_directory / TESTBENCH_FILES.inputs).parent.mkdir(parents=True, exist_ok=True)
    _write_rows(project_directory / TESTBENCH_FILES.inputs, codes)
    _write_rows(project_directory / TESTBENCH_FILES.outputs, design.run(codes))
    if values := [register.value for register in build_register_map(design.firmware_graph)]:
        _write_rows(project_directory / TESTBENCH_FILES.registers, np.array([values]))
    if options and options.top == "event":
        events = build_event_vectors(design, codes, options)
        slots = np.concatenate([events.is_valid[:, :, None], events.codes], axis=2)
        _write_rows(
            project_directory / EVENT_FILES.inputs, slots.reshape(len(slots), -1).astype(np.int64)
        )
        _write_rows(project_directory / EVENT_FILES.outputs, events.decisions.astype(np.int64))


def _write_rows(path: Path, rows: IntArray) -> None:
    """Write one line of integers per row. A JSON encoder is several times as fast as `savetxt`."""
    with path.open("wb") as file:
        for row in rows:
            file.write(msgspec.json.encode(row.tolist())[1:-1].replace(b",", b" ") + b"\n")
