"""A pipeline as named signals and expressions, for the template of either language."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from operator import xor
from typing import assert_never

from photrig.backends.rtl.address_decoder import list_pages
from photrig.backends.rtl.interface import RtlInterface
from photrig.backends.rtl.languages import HdlSyntax
from photrig.backends.rtl.netlist import (
    ONE,
    Accumulator,
    Adder,
    Bit,
    ConfigRegister,
    InputPort,
    Lut,
    Multiplier,
    Net,
    build_wire,
    combine_bits,
)
from photrig.backends.rtl.pipeline import Pipeline
from photrig.ir.registers import WORD_BITS, RegisterMapEntry


@dataclass(frozen=True)
class LutCall:
    """The arguments of one LUT.

    Attributes:
        input_count: The number of address bits.
        truth_table: The literal of its contents.
        address: The expression of its address.
    """

    input_count: int
    truth_table: str
    address: str


@dataclass(frozen=True)
class Assignment:
    """A signal and its driver.

    Attributes:
        name: The name of the signal.
        width: Its width, in bits.
        value: The expression that drives it.
        stage: The pipeline stage in which it is valid.
        lut: The parts of `value`, if that is a single LUT.
        uses_dsp: True for a product or its first register, False for a sum, and otherwise None.
    """

    name: str
    width: int
    value: str
    stage: int
    lut: LutCall | None = None
    uses_dsp: bool | None = None


@dataclass(frozen=True)
class ConfigRegisterDeclaration:
    """A reloadable constant.

    Attributes:
        name: The name of its signal.
        width: Its width, in bits.
        initial_value: The literal of its value at power-up.
        stage: The pipeline stage in which a swap takes effect.
        register_name: Its name in the register map.
        word_slices: For each of its words: the address, the lowest bit set, and the bit count.
    """

    name: str
    width: int
    initial_value: str
    stage: int
    register_name: str
    word_slices: tuple[tuple[int, int, int], ...]


class HdlEmitter:
    """The signals of a pipeline. Each is named LAYER_INDEX; `_d2` marks a delay of two cycles.

    Args:
        pipeline: The scheduled cells.
        interface: The bit map of the ports.
        registers: The design's register map.
        language: The syntax of the expressions.

    Attributes:
        wires: The combinational signals, by stage.
        delay_registers: The pipeline registers.
        config_registers: The reloadable constants.
        accumulators: The registers that pool a set over several cycles, with their next values.
        decoder_pages: The pages of the register image that the address decoder selects.
        output_expression: The expression that drives the output bus.
        lut_sizes: The input counts of the LUT functions that the expressions call.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        interface: RtlInterface,
        registers: Sequence[RegisterMapEntry],
        language: HdlSyntax,
    ) -> None:
        self._pipeline, self._interface, self._language = pipeline, interface, language
        self._registers = registers
        self._port_prefixes = {
            prefix
            for port in interface.data_ports
            for prefix in accumulate(port.name.split("_"), "{}_{}".format)
        }
        self.lut_sizes: set[int] = set()
        self.wires = sorted(self._emit_wires(), key=lambda assignment: assignment.stage)
        self.delay_registers = list(self._emit_delay_registers())
        self.config_registers = list(self._emit_config_registers())
        self.accumulators = list(self._emit_accumulators())
        addresses = [word[0] for register in self.config_registers for word in register.word_slices]
        self.decoder_pages = list_pages(addresses, interface.address_bits)
        output_bits = [bit for output in pipeline.outputs for bit in output]
        self.output_expression = self._format_bits(output_bits, pipeline.latency)

    def _emit_wires(self) -> Iterator[Assignment]:
        for index, scheduled in self._pipeline.cells.items():
            name, width, stage = self._get_name(index), self._get_width(index), scheduled.stage
            match cell := scheduled.cell:
                case InputPort():
                    low = self._interface.inputs.fields[cell.index].low
                    value = self._language.format_slice("features", low, width)
                    yield Assignment(name, width, value, 0)
                case Lut():
                    yield self._emit_lut(name, cell.function, stage)
                case Multiplier():
                    factors = self._format_bits(cell.a, stage), self._format_bits(cell.b, stage)
                    value = self._language.multiply_template.format(*factors)
                    yield Assignment(name, width, value, stage, uses_dsp=True)
                case Adder():
                    yield from self._emit_adder(index, cell, stage)
                case ConfigRegister() | Accumulator():
                    pass  # See `_emit_config_registers` and `_emit_accumulators`.
                case _:
                    assert_never(cell)

    def _emit_lut(self, name: str, function: Bit, stage: int) -> Assignment:
        value = self._format_bits([function], stage)
        return Assignment(name, 1, value, stage, self._build_lut_call(function, stage))

    def _emit_adder(self, index: int, adder: Adder, stage: int) -> Iterator[Assignment]:
        """Emit a sum. If LUTs are instantiated, a column's is s = a ^ b, and b is read as s ^ a."""
        name, language = self._get_name(index), self._language
        a_overrides: dict[int, str] = {}
        b_overrides: dict[int, str] = {}
        columns = zip(adder.a, adder.b, strict=True) if language.instantiates_luts else ()
        for k, (a, b) in enumerate(columns):
            if len(a.nets) > 1:
                a_overrides[k + 1] = f"{name}_a{k}"
                yield self._emit_lut(a_overrides[k + 1], a, stage)
            if len(b.nets) > 1 and len((propagate := combine_bits(xor, a, b)).nets) > 1:
                yield self._emit_lut(f"{name}_s{k}", propagate, stage)
                a_text = a_overrides.get(k + 1) or self._format_bits([a], stage)
                b_overrides[k] = f"({name}_s{k} ^ {a_text})"
        inverse = language.invert_template.format(self._format_bits(adder.b, stage, b_overrides))
        subtrahend = language.format_concatenation([self._format_bits([ONE], stage), inverse])
        minuend = self._format_bits([adder.carry, *adder.a], stage, a_overrides)
        yield Assignment(
            name, self._get_width(index), f"{minuend} - {subtrahend}", stage, uses_dsp=False
        )

    def _emit_delay_registers(self) -> Iterator[Assignment]:
        last_stages: dict[int, int] = {}
        for net, stage in self._pipeline.last_read_stage.items():
            last_stages[net.cell] = max(stage, last_stages.get(net.cell, 0))
        for index, scheduled in self._pipeline.cells.items():
            for delay in range(1, last_stages[index] - scheduled.stage + 1):
                name, source = self._get_name(index, delay), self._get_name(index, delay - 1)
                uses_dsp = (delay == 1 and isinstance(scheduled.cell, Multiplier)) or None
                stage = scheduled.stage + delay
                yield Assignment(name, self._get_width(index), source, stage, uses_dsp=uses_dsp)

    def _emit_accumulators(self) -> Iterator[Assignment]:
        for index, scheduled in self._pipeline.cells.items():
            if isinstance(cell := scheduled.cell, Accumulator):
                value = self._format_bits(self._pipeline.feedback[cell.index], scheduled.stage)
                yield Assignment(self._get_name(index), cell.width, value, scheduled.stage)

    def _emit_config_registers(self) -> Iterator[ConfigRegisterDeclaration]:
        for index, scheduled in self._pipeline.cells.items():
            if isinstance(scheduled.cell, ConfigRegister):
                register, width = self._registers[scheduled.cell.index], scheduled.cell.width
                word_slices = tuple(
                    (register.address + word, low, min(width - low, WORD_BITS))
                    for word, low in enumerate(range(0, width, WORD_BITS))
                )
                value = self._language.format_constant(register.value, width)
                yield ConfigRegisterDeclaration(
                    self._get_name(index), width, value, scheduled.stage, register.name, word_slices
                )

    def _format_bits(
        self, bits: Sequence[Bit], stage: int, overrides: Mapping[int, str] | None = None
    ) -> str:
        """Return the expression of `bits` in `stage`, with runs merged into slices or literals.

        `overrides` gives the expressions of some bits, by position.
        """
        expressions = overrides or {}

        def get_run_key(position: int) -> object:
            nets, truth_table = bits[position]
            if position in expressions or len(nets) > 1:
                return position
            return (nets[0].cell, nets[0].bit - position, truth_table) if nets else None

        runs = (list(positions) for _, positions in groupby(range(len(bits)), get_run_key))
        parts = [
            expressions.get(run[0]) or self._format_run(bits[run[0] : run[-1] + 1], stage)
            for run in runs
        ]
        return self._language.format_concatenation(parts)

    def _format_run(self, bits: Sequence[Bit], stage: int) -> str:
        if call := self._build_lut_call(bits[0], stage):
            self.lut_sizes.add(call.input_count)
            return f"lut{call.input_count}({call.truth_table}, {call.address})"
        if not bits[0].nets:
            return self._format_literal([bit.truth_table[0] for bit in bits])
        text = self._format_slice(bits[0].nets[0], len(bits), stage)
        return text if bits[0].is_wire else self._language.invert_template.format(text)

    def _build_lut_call(self, bit: Bit, stage: int) -> LutCall | None:
        if len(bit.nets) < 2:
            return None
        address = self._format_bits([build_wire(net) for net in bit.nets], stage)
        return LutCall(len(bit.nets), self._format_literal(bit.truth_table), address)

    def _format_literal(self, bit_values: Sequence[int]) -> str:
        value = sum(bit << k for k, bit in enumerate(bit_values))
        return self._language.format_constant(value, len(bit_values))

    def _format_slice(self, net: Net, width: int, stage: int) -> str:
        name = self._get_name(net.cell, stage - self._pipeline.cells[net.cell].stage)
        if width == self._get_width(net.cell):
            return name
        return self._language.format_slice(name, net.bit + self._count_carry_bits(net.cell), width)

    def _get_name(self, index: int, delay: int = 0) -> str:
        name = f"{self._pipeline.cells[index].layer}_{index}"
        while name in self._port_prefixes:  # Such as accept_99, for a working point named "99".
            name += "x"
        return f"{name}_d{delay}" if delay else name

    def _get_width(self, index: int) -> int:
        return self._pipeline.cells[index].cell.width + self._count_carry_bits(index)

    def _count_carry_bits(self, index: int) -> int:
        """Return 1 for an adder, whose signal has a bit below its sum for the carry input."""
        return isinstance(self._pipeline.cells[index].cell, Adder)
