"""Synthesis for UltraScale+ with Yosys. One script serves photrig's and third-party Verilog."""

import json
import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from photrig.backends import external_tools
from photrig.backends.families import Family
from photrig.backends.identifiers import check_name
from photrig.backends.options import FirmwareOptions
from photrig.backends.rtl.languages import VERILOG
from photrig.backends.rtl.project import RtlProject
from photrig.backends.target import Target
from photrig.budget.quantities import Resources
from photrig.design.design import Design
from photrig.errors import InputError
from photrig.files import PathLike

# Wide multiplexers, memories and shift registers are disabled, because LUT counts omit their logic.
SYNTHESIS_SCRIPT = (
    "synth_xilinx -family xcup -flatten -nowidelut -nobram -nolutram -nosrl -noiopad -noclkbuf"
)

LUT_CELL_TYPES = ("INV", *(f"LUT{count}" for count in range(1, 7)))  # An inverter takes a LUT.
CARRY_CELL_TYPES = ("CARRY4",)  # Yosys maps to these for UltraScale+ too.
YOSYS_CARRY_WIDTH = 4
YOSYS_FAMILY = Family.ULTRASCALE_PLUS
FLIP_FLOP_CELL_TYPES = ("FDRE", "FDSE", "FDCE", "FDPE")
DSP_CELL_TYPES = ("DSP48E2",)


@dataclass(frozen=True)
class MappedCells:
    """A netlist after technology mapping.

    Attributes:
        cell_types: The type of each cell, such as "LUT6".
        drivers: For each cell, the indices of the cells that drive its inputs.
        carry_chain_lengths: The number of CARRY4 cells in each carry chain.
    """

    cell_types: list[str]
    drivers: list[set[int]]
    carry_chain_lengths: list[int]

    @classmethod
    def from_yosys_module(cls, module: dict[str, Any]) -> Self:
        """Build the netlist of one `module` of Yosys's JSON output."""
        cells = [cell for cell in module["cells"].values() if cell["type"] != "$scopeinfo"]
        driver_by_net = {
            net: index for index, cell in enumerate(cells) for net in _list_nets(cell, "output")
        }
        drivers = [
            {driver_by_net[net] for net in _list_nets(cell, "input") if net in driver_by_net}
            for cell in cells
        ]
        return cls([cell["type"] for cell in cells], drivers, _measure_carry_chains(cells))

    def count_cells(self, types: Collection[str]) -> int:
        """Count the cells whose type is in `types`."""
        counts = Counter(self.cell_types)
        return sum(counts[cell_type] for cell_type in types)

    def compute_depth(
        self, types: Collection[str] = LUT_CELL_TYPES + CARRY_CELL_TYPES + DSP_CELL_TYPES
    ) -> int:
        """Return the largest number of cells of `types` on a path from an input to an output.

        Paths continue through flip-flops, so the depth is independent of pipelining. They end at
        those of a feedback loop, such as an accumulator's.
        """
        depths: dict[int, int] = {}
        drivers = dict(enumerate(self.drivers))
        drivers.update((index, set()) for index in self._find_loop_registers())
        for index in TopologicalSorter(drivers).static_order():
            input_depth = max((depths[driver] for driver in drivers[index]), default=0)
            depths[index] = input_depth + (self.cell_types[index] in types)
        return max(depths.values(), default=0)

    def _find_loop_registers(self) -> list[int]:
        """Return the indices of the flip-flops whose inputs depend on their own output."""
        from scipy.sparse import csgraph, csr_array

        sources = [driver for drivers in self.drivers for driver in drivers]
        if not sources:
            return []
        starts = [0, *accumulate(map(len, self.drivers))]
        graph = csr_array(([1] * len(sources), sources, starts), shape=(len(self.drivers),) * 2)
        components = csgraph.connected_components(graph, connection="strong")[1]
        return [
            index
            for index, drivers in enumerate(self.drivers)
            if self.cell_types[index] in FLIP_FLOP_CELL_TYPES
            and any(components[driver] == components[index] for driver in drivers)
        ]

    def to_resources(self, family: Family = YOSYS_FAMILY) -> Resources:
        """Return the cell counts and the logic depth, with chains in carry cells of `family`."""
        carry_count = sum(
            math.ceil(length * YOSYS_CARRY_WIDTH / family.carry_width)
            for length in self.carry_chain_lengths
        )
        return Resources(
            lut=self.count_cells(LUT_CELL_TYPES),
            ff=self.count_cells(FLIP_FLOP_CELL_TYPES),
            dsp=self.count_cells(DSP_CELL_TYPES),
            bram=0,
            carry=carry_count,
            depth=self.compute_depth(),
        )


def synthesise(design: Design, target: Target, options: FirmwareOptions | None = None) -> Resources:
    """Synthesise the Verilog of `design`, pipelined for `target`, and return its resources.

    Multipliers are mapped to DSP blocks. `options` select the interface, by default "array".

    Raises:
        MissingToolError: Yosys is not installed.
        UnsupportedOperationError: The RTL back end does not support an operation of `design`.
    """
    request = replace(options or FirmwareOptions(), target=target)
    project = RtlProject(design, request, VERILOG)
    with TemporaryDirectory() as directory:
        source_path = project.write_source(Path(directory))
        return map_verilog([source_path], request.name, dsp=True).to_resources(target.device.family)


def map_verilog(files: Sequence[PathLike], top: str, *, dsp: bool = False) -> MappedCells:
    """Synthesise any Verilog with `SYNTHESIS_SCRIPT` and return the mapped netlist.

    Args:
        files: The source files.
        top: The name of the top module.
        dsp: Whether multipliers may be mapped to DSP blocks.

    Raises:
        MissingToolError: Yosys is not installed.
        InputError: Yosys failed. The message includes the end of its log.
    """
    external_tools.require_tools("yosys")
    dsp_option = "" if dsp else " -nodsp"
    script = f"{SYNTHESIS_SCRIPT}{dsp_option} -top {check_name(top)}; json -o cells.json {top}"
    command = ["yosys", "-q", "-p", script, *(str(Path(file).resolve()) for file in files)]
    with TemporaryDirectory() as directory:
        process = external_tools.run_tool(command, Path(directory))
        if process.returncode:
            raise InputError(external_tools.format_exit_message(process))
        netlist = json.loads(Path(directory, "cells.json").read_bytes())
    return MappedCells.from_yosys_module(netlist["modules"][top])


def _measure_carry_chains(cells: list[dict[str, Any]]) -> list[int]:
    """Return the number of cells in each chain, where a cell's last CO drives the next CI."""
    pins = [cell["connections"] for cell in cells if cell["type"] in CARRY_CELL_TYPES]
    carry_outputs = {connections["CO"][-1] for connections in pins}
    successors = {c["CI"][0]: c for c in pins if c["CI"][0] in carry_outputs}
    lengths = []
    for connections in pins:
        if successors.get(connections["CI"][0]) is not connections:
            length, net = 1, connections["CO"][-1]
            while net in successors:
                length, net = length + 1, successors[net]["CO"][-1]
            lengths.append(length)
    return lengths


def _list_nets(cell: dict[str, Any], direction: str) -> list[int | str]:
    return [
        net
        for port, port_direction in cell["port_directions"].items()
        if port_direction == direction
        for net in cell["connections"][port]
    ]
