"""The RTL export: the design, its self-checking test bench and the description of its ports."""

from pathlib import Path

import msgspec

from photrig.arrays import IntArray
from photrig.backends.event_vectors import resolve_min_objects
from photrig.backends.options import FirmwareOptions
from photrig.backends.port_names import escape_markdown, quote_for_comment
from photrig.backends.register_image import write_register_image
from photrig.backends.rtl.address_decoder import PAGE_ADDRESS_BITS
from photrig.backends.rtl.emitter import HdlEmitter
from photrig.backends.rtl.interface import RtlInterface
from photrig.backends.rtl.languages import VERILOG, VHDL, HdlSyntax
from photrig.backends.rtl.pipeline import schedule_pipeline
from photrig.backends.rtl.port_rows import build_port_rows
from photrig.backends.rtl.stimulus import (
    StimulusCycle,
    build_bus_vectors,
    build_stimulus,
    count_line_bits,
    iterate_vector_lines,
)
from photrig.backends.rtl.vivado import VIVADO_COMMAND, write_vivado_files
from photrig.backends.templates import render_template
from photrig.design.design import Design
from photrig.design.port_table import list_external_logic
from photrig.ir.registers import build_register_map

# Commands to run in sim/. {name} is the top level and {build} the build directory.
BUILD_COMMANDS = {
    VERILOG: "verilator --binary -Mdir {build} --top-module {name}_tb {name}_tb.v ../rtl/{name}.v",
    VHDL: "ghdl -a --std=08 --workdir={build} ../rtl/{name}.vhd {name}_tb.vhd",
}
RUN_COMMANDS = {
    VERILOG: "{build}/V{name}_tb",
    VHDL: "ghdl --elab-run --std=08 --workdir={build} {name}_tb --ieee-asserts=disable",
}


class RtlProject:
    """The files of one design in one language.

    Args:
        design: The design to export.
        options: The name and interface of the top level, and the part and clock.
        language: `VERILOG` or `VHDL`.

    Attributes:
        latency: The clock cycles from an event's first cycle to its result, without idle cycles.
    """

    def __init__(self, design: Design, options: FirmwareOptions, language: HdlSyntax) -> None:
        self._design, self._options, self._language = design, options, language
        self._pipeline = schedule_pipeline(design, options.target, options)
        self._interface = RtlInterface.from_design(design, options)
        self._registers = build_register_map(design.firmware_graph)
        self.latency = self._pipeline.total_latency

    def write_source(self, output_directory: Path) -> Path:
        """Write the one synthesizable file under `output_directory`, and return its path."""
        emitter = HdlEmitter(self._pipeline, self._interface, self._registers, self._language)
        path = output_directory / "rtl" / f"{self._options.name}{self._language.suffix}"
        self._render_file(
            f"top{self._language.suffix}", path, emitter=emitter, page_bits=PAGE_ADDRESS_BITS
        )
        return path

    def write_testbench(
        self, output_directory: Path, codes: IntArray, reload: Design | None = None
    ) -> list[StimulusCycle]:
        """Write the test bench and its vectors, and return the stimulus of each cycle.

        Args:
            output_directory: The directory in which sim/ is written.
            codes: The test vectors, shaped (events, inputs).
            reload: The design whose constants the test bench loads while events stream, if any.
        """
        vectors = build_bus_vectors(self._design, codes, self._options, reload)
        stimulus = build_stimulus(vectors.cycle_counts, self._pipeline.latency, reload)
        suffix, line_bits = self._language.suffix, count_line_bits(self._interface)
        path = output_directory / "sim" / f"{self._options.name}_tb{suffix}"
        self._render_file(f"testbench{suffix}", path, cycles=len(stimulus), line_bits=line_bits)
        with path.with_name("vectors.hex").open("w") as file:
            file.writelines(iterate_vector_lines(self._interface, vectors, stimulus))
        return stimulus

    def write(self, output_directory: Path, codes: IntArray) -> None:
        """Write all files into `output_directory`, with the test vectors `codes`."""
        self.write_source(output_directory)
        self.write_testbench(output_directory, codes)
        commands = [
            templates[self._language].format(name=self._options.name, build='"$build"')
            for templates in (BUILD_COMMANDS, RUN_COMMANDS)
        ]
        self._render_file(
            "README.md",
            output_directory / "README.md",
            commands=commands,
            vivado_command=" ".join(VIVADO_COMMAND),
        )
        write_vivado_files(output_directory, self._options, self._language)
        text = msgspec.json.format(msgspec.json.encode(self._describe_interface()), indent=1)
        (output_directory / "interface.json").write_bytes(text + b"\n")
        if self._registers:
            write_register_image(self._design, output_directory / "registers.hex")

    def _describe_interface(self) -> dict[str, object]:
        """Return the content of interface.json."""
        options, ports = self._options, self._interface.data_ports
        description: dict[str, object] = {
            "top": options.name,
            "interface": options.top,
            "part": options.target.part,
            "clock_mhz": options.target.clock_mhz,
            "latency": self.latency,
        }
        if stream := self._interface.stream:
            description["latency_from_last_cycle"] = self._pipeline.latency
            description["ii"] = stream.cycle_count
            description["set_size"] = len(stream.elements)
            description["elements_per_cycle"] = stream.lane_count
        if options.top == "event":
            description["objects"] = options.objects
            description["min_objects"] = resolve_min_objects(self._design, options)
        return description | {
            "input_ports": [port.name for port in self._interface.inputs.ports],
            "output_ports": [port.name for port in self._interface.outputs.ports],
            **{port.name: port.fields for port in ports},
            "registers": self._registers,
            "external_logic": list_external_logic(self._design),
        }

    def _render_file(self, template_name: str, path: Path, **variables: object) -> None:
        text = render_template(
            f"rtl/templates/{template_name}.j2",
            name=self._options.name,
            options=self._options,
            port_rows=build_port_rows(self._interface),
            external_logic=list_external_logic(self._design),
            quote_for_comment=quote_for_comment,
            escape_markdown=escape_markdown,
            clock=f"{self._options.target.clock_mhz:g}",
            latency=self._pipeline.latency,
            total_latency=self.latency,
            ports=self._interface,
            language=self._language,
            **variables,
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def write_verilog(
    design: Design, codes: IntArray, output_directory: Path, options: FirmwareOptions
) -> None:
    """Write `design` as Verilog to `output_directory`, with test vectors `codes` and `options`."""
    RtlProject(design, options, VERILOG).write(output_directory, codes)


def write_vhdl(
    design: Design, codes: IntArray, output_directory: Path, options: FirmwareOptions
) -> None:
    """Write `design` as VHDL to `output_directory`, with test vectors `codes` and `options`."""
    RtlProject(design, options, VHDL).write(output_directory, codes)
