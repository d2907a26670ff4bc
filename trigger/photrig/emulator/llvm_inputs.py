"""The kernel's input instructions, which `Opcode` defines."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import batched

from llvmlite import ir

from photrig.emulator.bytecode import BLOCK_EVENT_COUNT, MIN_TRANSPOSED_COLUMN_COUNT, Opcode
from photrig.emulator.llvm_arithmetic import ValueEmitter
from photrig.emulator.llvm_builder import (
    FLOAT_TYPES,
    INDEX,
    LlvmValue,
    VectorBuilder,
    get_integer_type,
)
from photrig.emulator.llvm_state import REGISTER_COUNT, KernelState, RegisterGroup

_TRANSPOSE_UNROLL_COUNT = 2
_SHUFFLE_SIZE = 16  # Shuffles are fast only within this many bytes of a register.


def emit_load(state: KernelState, size: int) -> None:
    """Emit LOAD into `state`, for values of `size` bytes. Only rows need to be transposed."""
    b, arguments = state.builder, state.arguments
    rows = b.offset_pointer(arguments.inputs, b.load(state.block_start), arguments.row_stride)
    has_columns = b.icmp_signed("==", arguments.row_stride, INDEX(size))
    with b.if_else(has_columns) as (if_columns, if_rows):
        with if_columns:
            b.store(rows, state.columns)
            b.store(arguments.column_stride, state.column_stride)
        with if_rows:
            first, stop = state.read_constant(0), state.read_constant(1)
            stop = b.add(first, stop)
            first = _select_smaller(b, first, b.sub(stop, INDEX(MIN_TRANSPOSED_COLUMN_COUNT)))
            slot_size = size * BLOCK_EVENT_COUNT
            b.store(b.offset_pointer(arguments.workspace, first, -slot_size), state.columns)
            b.store(INDEX(slot_size), state.column_stride)
            _emit_transpose(state, b.offset_pointer(rows, first, size), b.sub(stop, first), size)


def _select_smaller(b: VectorBuilder, left: LlvmValue, right: LlvmValue) -> LlvmValue:
    return b.select(b.icmp_signed("<", left, right), left, right)


def _emit_transpose(state: KernelState, rows: LlvmValue, count: LlvmValue, size: int) -> None:
    """Copy `count` columns of a block of `rows` to the start of the workspace, in square tiles."""
    b, row_stride = state.builder, state.arguments.row_stride
    tile_size, row_count = _SHUFFLE_SIZE // size, b.register_size // size
    tile_row_type = ir.VectorType(FLOAT_TYPES[size], tile_size)
    slot_size = size * BLOCK_EVENT_COUNT
    row_step = _TRANSPOSE_UNROLL_COUNT * row_count
    with b.repeat(INDEX(BLOCK_EVENT_COUNT), row_step) as row, b.repeat(count, tile_size) as start:
        column = _select_smaller(b, start, b.sub(count, INDEX(tile_size)))  # Tiles may overlap.
        source = b.offset_pointer(b.offset_pointer(rows, row, row_stride), column, size)
        lanes = b.offset_pointer(state.arguments.workspace, row, size)
        slots = b.offset_pointer(lanes, column, slot_size)
        for first_row in range(0, row_step, row_count):
            tile_rows = [
                b.read(b.offset_pointer(source, first_row + k, row_stride), tile_row_type)
                for k in range(row_count)
            ]
            registers = [b.concatenate(tile_rows[k::tile_size]) for k in range(tile_size)]
            for index, register in enumerate(_transpose_tiles(b, registers)):
                b.write(b.offset_pointer(slots, index * slot_size + first_row * size), register)


def _transpose_tiles(b: VectorBuilder, registers: Sequence[LlvmValue]) -> Sequence[LlvmValue]:
    """Transpose the square tiles that lie side by side in `registers`, by repeated interleaving."""
    tile_size, lane_count = len(registers), registers[0].type.count
    half = tile_size // 2
    for _ in range(half.bit_length()):
        registers = [
            b.permute(
                registers[index // 2 :: half],
                [
                    tile + index % 2 * half + k // 2 + k % 2 * lane_count
                    for tile in range(0, lane_count, tile_size)
                    for k in range(tile_size)
                ],
            )
            for index in range(tile_size)
        ]
    return registers


def _locate_column(state: KernelState, source_size: int) -> LlvmValue:
    """Return the address of this pass in the instruction's column."""
    b = state.builder
    column = b.offset_pointer(
        b.load(state.columns), state.read_constant(0), b.load(state.column_stride)
    )
    return b.offset_pointer(column, b.load(state.lane), source_size)


def _emit_codes(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    return state.read_registers(_locate_column(state, source_size), source_size, size)


def _emit_encoding(
    state: KernelState, source_size: int, size: int, float_size: int
) -> Iterable[LlvmValue]:
    """Emit `encode_features` with arithmetic of `float_size` bytes. NaN gives the lowest code."""
    b = state.builder
    lane_count = b.register_size // float_size
    raw_type, float_type = (
        ir.VectorType(FLOAT_TYPES[k], lane_count) for k in (source_size, float_size)
    )
    bits_type, zero = get_integer_type(float_size, lane_count), raw_type(None)

    def read_constant(index: int, constant_size: int = float_size) -> LlvmValue:
        number = b.read(state.locate_constant(index), FLOAT_TYPES[8])
        return b.broadcast(b.fptrunc(number, FLOAT_TYPES[constant_size]), lane_count)

    def emit_codes(lane: int, *, should_divide: bool) -> LlvmValue:
        raw = b.read(b.offset_pointer(column, lane, source_size), raw_type)
        first, second = nan_if_invalid  # They alternate, which halves the dependency chain.
        nan_if_invalid.assign([second, b.multiply_add(raw, zero, first)])
        value = b.fpext(raw, float_type)
        value = b.clip(b.fdiv(value, divisor) if should_divide else value, low, high)
        value = b.select(b.fcmp_ordered("==", raw, missing), fill, value)
        return b.sub(b.bitcast(b.fadd(value, magic), bits_type), b.bitcast(magic, bits_type))

    column, missing = _locate_column(state, source_size), read_constant(1, source_size)
    divisor, fill, low, high, magic = map(read_constant, range(2, 7))
    nan_if_invalid = RegisterGroup(b, [zero, zero])
    codes = RegisterGroup(b, [state.broadcast_word(INDEX(0), size)] * REGISTER_COUNT)
    has_divisor = b.fcmp_ordered("!=", b.extract_element(divisor, INDEX(0)), float_type.element(1))
    cases = (False, True) if float_size == 8 else (False,)
    for should_divide in b.iterate_cases(b.zext(has_divisor, INDEX), cases):
        lanes = range(0, state.count_lanes(size), lane_count)
        parts = (emit_codes(lane, should_divide=should_divide) for lane in lanes)
        codes.assign(
            b.resize_exactly(b.concatenate(group), size)
            for group in batched(parts, len(lanes) // REGISTER_COUNT, strict=True)
        )
    mask = b.bitcast(b.fcmp_unordered("uno", *nan_if_invalid), ir.IntType(lane_count))
    b.store(b.or_(b.load(state.is_invalid), b.zext(mask, INDEX)), state.is_invalid)
    return codes


INPUT_EMITTERS: dict[Opcode, ValueEmitter] = {
    Opcode.READ_CODES: _emit_codes,
    Opcode.ENCODE_SINGLE: partial(_emit_encoding, float_size=4),
    Opcode.ENCODE_DOUBLE: partial(_emit_encoding, float_size=8),
}
