"""The bytecode interpreter as an LLVM module.

Its one function, `run`, takes `KernelArguments` and returns whether all features were finite.
"""

from collections.abc import Sequence
from itertools import batched

from llvmlite import ir

from photrig.emulator.bytecode import (
    BLOCK_EVENT_COUNT,
    INTEGER_SIZES,
    OUTPUT_STORE,
    VARIANTS,
    Field,
    Opcode,
    Overflow,
    Rounding,
)
from photrig.emulator.llvm_arithmetic import ARITHMETIC_EMITTERS, emit_gather
from photrig.emulator.llvm_builder import BYTE, INDEX, LlvmValue, VectorBuilder
from photrig.emulator.llvm_inputs import INPUT_EMITTERS, emit_load
from photrig.emulator.llvm_state import (
    ARGUMENT_TYPES,
    CACHE_LINE_SIZE,
    REGISTER_COUNT,
    WORD_SIZE,
    KernelState,
    RegisterGroup,
)

_VALUE_EMITTERS = ARITHMETIC_EMITTERS | INPUT_EMITTERS
_PREFETCH_LINE_COUNT = 3  # For each instruction.


def build_kernel_module(*, has_avx2: bool) -> str:
    """Return the kernel's LLVM assembly, which is portable unless `has_avx2`."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(BYTE, ARGUMENT_TYPES), "run")
    function.attributes.add("nounwind")
    b = VectorBuilder(function.append_basic_block(), has_avx2=has_avx2)
    b.branch(body := b.append_basic_block())
    b.position_at_end(body)
    state = KernelState(b)
    event_count = state.arguments.event_count
    with b.repeat(event_count, BLOCK_EVENT_COUNT) as start:
        # The last block overlaps the one before, so that none is partly filled.
        last_start = b.sub(event_count, INDEX(BLOCK_EVENT_COUNT))
        b.store(
            b.select(b.icmp_signed("<", start, last_start), start, last_start), state.block_start
        )
        _emit_block(state)
    b.ret(b.zext(b.icmp_signed("==", b.load(state.is_invalid), INDEX(0)), BYTE))
    return str(module)


class _Prefetcher:
    """Loads the next block of the input a little at each instruction, behind the arithmetic."""

    def __init__(self, state: KernelState) -> None:
        b, arguments = self._builder, self._arguments = state.builder, state.arguments
        start = b.add(b.load(state.block_start), INDEX(BLOCK_EVENT_COUNT))
        first = b.offset_pointer(arguments.inputs, start, arguments.row_stride)
        self._column_size = b.mul(arguments.row_stride, INDEX(BLOCK_EVENT_COUNT))
        self._address = b.create_variable(first)
        self._remaining_size = b.create_variable(self._column_size)

    def advance(self) -> None:
        """Emit one step. Contiguous rows count as one column, which ends with the program."""
        b, stride = self._builder, self._arguments.prefetch_stride
        address = b.load(self._address)
        for line in range(_PREFETCH_LINE_COUNT):
            b.prefetch(b.offset_pointer(address, line, CACHE_LINE_SIZE))
        b.store(b.offset_pointer(address, stride), self._address)
        remaining_size = b.add_to_variable(self._remaining_size, b.neg(stride))
        with b.if_then(b.icmp_signed("<=", remaining_size, INDEX(0)), likely=False):
            gap = b.sub(self._arguments.column_stride, self._column_size)
            b.store(b.offset_pointer(b.load(self._address), gap), self._address)
            b.add_to_variable(self._remaining_size, self._column_size)


def _emit_block(state: KernelState) -> None:
    """Emit the loop that runs the program on one block of events."""
    b, arguments = state.builder, state.arguments
    prefetcher = _Prefetcher(state)
    loop_start = b.create_variable(arguments.words)
    values = {
        size: RegisterGroup(b, [state.broadcast_word(INDEX(0), size)] * REGISTER_COUNT)
        for size in INTEGER_SIZES
    }
    finish_blocks = {size: b.append_basic_block() for size in INTEGER_SIZES}
    dispatch, advance, end = (b.append_basic_block() for _ in range(3))
    b.store(arguments.words, state.instruction)
    b.branch(dispatch)

    b.position_at_end(dispatch)
    for opcode, source_size, size in b.iterate_cases(state.read_field(Field.VARIANT), VARIANTS):
        match opcode:
            case Opcode.GATHER:
                emit_gather(state, source_size, size)
            case Opcode.LOAD:
                emit_load(state, source_size)
            case Opcode.BEGIN_LOOP:
                b.store(b.load(state.instruction), loop_start)
                b.store(INDEX(0), state.iteration)
            case Opcode.END_LOOP:
                iteration = b.add_to_variable(state.iteration, INDEX(1))
                with b.if_then(b.icmp_signed("<", iteration, state.read_constant(0))):
                    b.store(b.load(loop_start), state.instruction)
            case Opcode.END:
                b.branch(end)
            case _:
                values[size].assign(_VALUE_EMITTERS[opcode](state, source_size, size))
                b.branch(finish_blocks[size])
    b.branch(advance)

    for size, block in finish_blocks.items():
        b.position_at_end(block)
        _emit_rounding(state, values[size], size)
        _emit_store(state, list(values[size]), size)
        lane = b.add_to_variable(state.lane, INDEX(state.count_lanes(size)))
        b.cbranch(b.icmp_unsigned("<", lane, INDEX(BLOCK_EVENT_COUNT)), dispatch, advance)

    b.position_at_end(advance)
    b.store(INDEX(0), state.lane)
    word_count = state.read_field(Field.WORD_COUNT)
    b.store(b.offset_pointer(b.load(state.instruction), word_count, WORD_SIZE), state.instruction)
    prefetcher.advance()
    b.branch(dispatch)
    b.position_at_end(end)


def _emit_rounding(state: KernelState, values: RegisterGroup, size: int) -> None:
    b = state.builder

    def broadcast_field(field: Field) -> LlvmValue:
        return state.broadcast_word(state.read_field(field), size)

    with b.if_then(b.icmp_signed("!=", state.read_field(Field.INCREMENT), INDEX(0))):
        values.add([broadcast_field(Field.INCREMENT)] * REGISTER_COUNT)
    for rounding in b.iterate_cases(state.read_field(Field.ROUNDING), Rounding):
        shift = broadcast_field(Field.SHIFT)
        if rounding is Rounding.FLOOR_TIES_TO_EVEN:
            values.assign(b.sub(x, b.and_(b.lshr(x, shift), x.type(1))) for x in values)
        if rounding is not Rounding.NONE:
            values.assign(b.ashr(x, shift) for x in values)
    for overflow in b.iterate_cases(state.read_field(Field.OVERFLOW), Overflow):
        low, high = map(broadcast_field, (Field.LOW, Field.HIGH))
        if overflow is Overflow.SATURATE:
            values.assign(b.clip(x, low, high) for x in values)


def _emit_store(state: KernelState, registers: Sequence[LlvmValue], work_size: int) -> None:
    b, arguments = state.builder, state.arguments
    destination = state.read_field(Field.DESTINATION)
    for store, size in b.iterate_cases(
        state.read_field(Field.STORE), enumerate([*INTEGER_SIZES, 8])
    ):
        if store == OUTPUT_STORE:
            column = b.offset_pointer(arguments.outputs, destination, arguments.output_stride)
            event = b.add(b.load(state.block_start), b.load(state.lane))
            pointer = b.offset_pointer(column, event, size)
        else:
            pointer = state.locate_slot(destination, size)
        for group in batched(registers, max(work_size // size, 1), strict=True):
            values = b.resize_exactly(b.concatenate(group), size)
            b.write(pointer, values)
            pointer = b.offset_pointer(pointer, values.type.count, size)
