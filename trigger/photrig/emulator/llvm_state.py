"""The kernel's arguments and variables, and access to the operands of the current instruction."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from photrig.emulator.bytecode import Field
from photrig.emulator.llvm_builder import (
    INDEX,
    POINTER,
    LlvmValue,
    VectorBuilder,
    get_integer_type,
)

CACHE_LINE_SIZE = 64
WORD_SIZE = 8

REGISTER_COUNT = 8  # Half of the vector registers hold the value that is being computed.


class KernelArguments(NamedTuple):
    """The parameters of the kernel: five pointers, then 64-bit integers. Strides are in bytes.

    Attributes:
        words: The program's instructions.
        tables: The program's tables.
        workspace: Memory for the slots.
        inputs: The input matrix. Either its rows or its columns are contiguous.
        outputs: The int64 output matrix, whose columns are contiguous.
        event_count: The rows of both matrices; at least BLOCK_EVENT_COUNT.
        row_stride: The distance between rows of the input.
        column_stride: The distance between columns of the input.
        output_stride: The distance between columns of the output.
        prefetch_stride: How far each instruction advances the prefetching of the next block.
    """

    words: LlvmValue
    tables: LlvmValue
    workspace: LlvmValue
    inputs: LlvmValue
    outputs: LlvmValue
    event_count: LlvmValue
    row_stride: LlvmValue
    column_stride: LlvmValue
    output_stride: LlvmValue
    prefetch_stride: LlvmValue


ARGUMENT_TYPES = (POINTER,) * 5 + (INDEX,) * 5


class RegisterGroup:
    """Variables of `builder` that start with the values of `registers`."""

    def __init__(self, builder: VectorBuilder, registers: Iterable[LlvmValue]) -> None:
        self._builder = builder
        self._variables = [builder.create_variable(register) for register in registers]

    def __iter__(self) -> Iterator[LlvmValue]:
        return map(self._builder.load, self._variables)

    def assign(self, registers: Iterable[LlvmValue]) -> None:
        """Replace the values by `registers`, finishing each before the next is generated."""
        for variable, register in zip(self._variables, registers, strict=True):
            self._builder.store(self._builder.finish_register(register), variable)

    def add(self, registers: Iterable[LlvmValue]) -> None:
        """Add `registers` to the values."""
        self.assign(map(self._builder.add, registers, self, strict=True))


class KernelState:
    """The variables of the function that `builder` appends to.

    An instruction runs in one or more passes, each on as many events as fit the vector registers.

    Attributes:
        instruction: The address of the current instruction.
        block_start: The first event of the current block.
        lane: The first event of the current pass, within the block.
        iteration: The index of the current set element.
        columns: The address that input column 0 would have in the current block.
        column_stride: The bytes between columns at `columns`.
        is_invalid: Not zero if any feature was not finite.
    """

    def __init__(self, builder: VectorBuilder) -> None:
        self.builder = builder
        self.arguments = KernelArguments(*builder.function.args)
        self.instruction = builder.create_variable(self.arguments.words)
        self.block_start, self.lane, self.iteration = (
            builder.create_variable(INDEX(0)) for _ in range(3)
        )
        self.columns = builder.create_variable(self.arguments.inputs)
        self.column_stride = builder.create_variable(INDEX(0))
        self.is_invalid = builder.create_variable(INDEX(0))

    def count_lanes(self, work_size: int) -> int:
        """Return the events of one pass with arithmetic of `work_size` bytes."""
        return REGISTER_COUNT * self.builder.register_size // work_size

    def read_field(self, field: Field) -> LlvmValue:
        """Return `field` of the current instruction."""
        return self.builder.read(self._locate_word(field), INDEX)

    def locate_constant(self, index: Any) -> LlvmValue:
        """Return the address of the current instruction's constant `index`."""
        b = self.builder
        constants = b.offset_pointer(
            self._locate_word(len(Field)), self.read_field(Field.SOURCE_COUNT), WORD_SIZE
        )
        return b.offset_pointer(constants, index, WORD_SIZE)

    def read_constant(self, index: Any) -> LlvmValue:
        """Return the current instruction's constant `index`."""
        return self.builder.read(self.locate_constant(index), INDEX)

    def broadcast_word(self, word: LlvmValue, size: int) -> LlvmValue:
        """Return a register full of copies of `word`, resized to `size` bytes."""
        b = self.builder
        return b.broadcast(b.resize(word, size), b.register_size // size)

    def locate_slot(self, offset: LlvmValue, size: int) -> LlvmValue:
        """Return the address of this pass in the slot at `offset`, of `size` bytes per event."""
        b = self.builder
        lanes = b.offset_pointer(self.arguments.workspace, b.load(self.lane), size)
        return b.offset_pointer(lanes, offset)

    def locate_source(self, index: Any, size: int) -> LlvmValue:
        """Return the address of this pass in the source `index`, of `size` bytes per event."""
        b = self.builder
        offset = b.read(b.offset_pointer(self._locate_word(len(Field)), index, WORD_SIZE), INDEX)
        return self.locate_slot(offset, size)

    def read_source(self, index: Any, source_size: int, size: int) -> Iterator[LlvmValue]:
        """Yield the registers of this pass in the source `index`; each is read when it is needed.

        Values of `source_size` bytes are extended to `size` bytes.
        """
        return self.read_registers(self.locate_source(index, source_size), source_size, size)

    def read_registers(
        self, pointer: LlvmValue, source_size: int, size: int
    ) -> Iterator[LlvmValue]:
        """Yield registers of integers at `pointer`, resized from `source_size` to `size` bytes."""
        b, lane_count = self.builder, self.builder.register_size // size
        for index in range(REGISTER_COUNT):
            address = b.offset_pointer(pointer, index, lane_count * source_size)
            yield b.resize(b.read(address, get_integer_type(source_size, lane_count)), size)

    def _locate_word(self, index: int) -> LlvmValue:
        return self.builder.offset_pointer(
            self.builder.load(self.instruction), int(index), WORD_SIZE
        )
