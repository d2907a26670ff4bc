"""The kernel's arithmetic instructions, which `Opcode` defines. Each vector lane is one event."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import batched, islice

from photrig.emulator.bytecode import BLOCK_EVENT_COUNT, SHUFFLE_ENTRY_COUNT, Field, Opcode
from photrig.emulator.llvm_builder import INDEX, LlvmValue, get_integer_type
from photrig.emulator.llvm_state import REGISTER_COUNT, KernelState, RegisterGroup

# Takes the sizes of the sources and of the arithmetic, and yields the registers of one pass.
type ValueEmitter = Callable[[KernelState, int, int], Iterable[LlvmValue]]

_BYTE_REGISTER_COUNT = REGISTER_COUNT // 2  # They hold one byte for each event of a 16-bit pass.
_GATHER_UNROLL_COUNT = 16


def emit_gather(state: KernelState, source_size: int, size: int) -> None:
    """Emit GATHER into `state`, for indices of `source_size` and entries of `size` bytes."""
    b = state.builder
    table = b.offset_pointer(state.arguments.tables, state.read_constant(0))
    indices = state.locate_source(0, source_size)
    results = state.locate_slot(state.read_field(Field.DESTINATION), size)
    with b.repeat(INDEX(BLOCK_EVENT_COUNT), _GATHER_UNROLL_COUNT) as start:
        for offset in range(_GATHER_UNROLL_COUNT):
            lane = b.add(start, INDEX(offset))
            index = b.read(
                b.offset_pointer(indices, lane, source_size), get_integer_type(source_size)
            )
            entry = b.offset_pointer(table, b.zext(index, INDEX), size)
            b.write(b.offset_pointer(results, lane, size), b.read(entry, get_integer_type(size)))


def _broadcast_constant(state: KernelState, index: LlvmValue, size: int) -> LlvmValue:
    return state.broadcast_word(state.read_constant(index), size)


def _emit_constant(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    return [_broadcast_constant(state, 0, size)] * REGISTER_COUNT


def _emit_copy(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    return state.read_source(0, source_size, size)


def _emit_element(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    return state.read_source(state.builder.load(state.iteration), source_size, size)


def _emit_product(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    factors = [state.read_source(k, source_size, size) for k in range(2)]
    return map(state.builder.mul, *factors, strict=True)


def _emit_high_product(state: KernelState, source_size: int, size: int) -> Iterator[LlvmValue]:
    b, shifts = state.builder, [_broadcast_constant(state, k, size) for k in range(2)]
    for sources in zip(*(state.read_source(k, source_size, size) for k in range(2)), strict=True):
        factors = list(map(b.shl, sources, shifts, strict=True))
        # The low 16 bits show a tie above an even number, which must not be rounded up.
        low_bits = b.mul(*factors)
        is_tie = b.icmp_signed("==", low_bits, low_bits.type(1 << 14))
        yield b.add(b.multiply_fractions(*factors), b.sext(is_tie, low_bits.type))


def _emit_comparison(state: KernelState, source_size: int, size: int) -> Iterator[LlvmValue]:
    b, threshold = state.builder, _broadcast_constant(state, 0, size)
    for value in state.read_source(0, source_size, size):
        yield b.zext(b.icmp_signed(">", value, threshold), value.type)


def _emit_sum(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    b, term_count = state.builder, state.read_field(Field.SOURCE_COUNT)
    total = RegisterGroup(b, [_broadcast_constant(state, term_count, size)] * REGISTER_COUNT)
    if b.has_avx2 and (source_size, size) == (2, 4):
        return _emit_pair_sum(state, total, term_count)
    with b.repeat(term_count) as index:
        weight = state.broadcast_word(b.resize(state.read_constant(index), source_size), size)
        total.add(b.mul(value, weight) for value in state.read_source(index, source_size, size))
    return total


def _emit_pair_sum(
    state: KernelState, total: RegisterGroup, term_count: LlvmValue
) -> Iterator[LlvmValue]:
    """Add two 16-bit terms at a time to the 32-bit `total`, and yield its registers."""
    b = state.builder
    # AVX2 interleaves within each half of a register. This order is its own inverse.
    order = [*range(4), *range(8, 12)], [*range(4, 8), *range(12, 16)]
    with b.repeat(term_count, 2) as first:
        indices = first, b.add(first, INDEX(1))
        weights = b.permute([_broadcast_constant(state, k, 2) for k in indices], [0, 16] * 8)
        sources = zip(*(state.read_source(k, 2, 2) for k in indices), strict=True)
        total.add(
            b.multiply_pairs(b.permute(pair, [k + j for k in lanes for j in (0, 16)]), weights)
            for pair in islice(sources, REGISTER_COUNT // 2)
            for lanes in order
        )
    return (b.permute(pair, lanes) for pair in batched(total, 2, strict=True) for lanes in order)


def _emit_address(state: KernelState, source_size: int, size: int) -> Iterator[LlvmValue]:
    """Pack the first half of the events into the low bytes, and the second into the high bytes."""
    b, registers = state.builder, list(state.read_source(0, source_size, size))
    pairs = [
        b.or_(low, b.shl(high, high.type(8)))
        for low, high in zip(registers, registers[_BYTE_REGISTER_COUNT:], strict=False)
    ]
    for offset in (0, SHUFFLE_ENTRY_COUNT):
        start = state.broadcast_word(b.add(state.read_constant(0), INDEX(offset)), 1)
        for pair in pairs:
            yield b.bitcast(b.sub(b.bitcast(pair, start.type), start), pair.type)


def _emit_lookups(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    """Add up each two looked-up bytes as one 16-bit number, and subtract the high byte's sum."""
    b, term_count = state.builder, state.read_field(Field.SOURCE_COUNT)
    bias = _broadcast_constant(state, b.mul(term_count, INDEX(2)), size)
    byte_bits, zero = bias.type(8), get_integer_type(1, b.register_size)(None)
    pair_total, high_total, byte_total = (
        RegisterGroup(b, [initial] * _BYTE_REGISTER_COUNT)
        for initial in (b.add(bias, b.shl(bias, byte_bits)), bias, zero)
    )
    with b.repeat(term_count) as index:
        offset, weight = (
            state.read_constant(b.add(b.mul(index, INDEX(2)), INDEX(k))) for k in range(2)
        )
        segment = b.offset_pointer(state.arguments.tables, offset)
        addresses = state.read_registers(state.locate_source(index, source_size), 1, 1)
        for start in (0, SHUFFLE_ENTRY_COUNT):
            entries = b.read_shuffle_entries(b.offset_pointer(segment, start))
            byte_total.add(
                b.shuffle_bytes(entries, indices)
                for indices in islice(addresses, _BYTE_REGISTER_COUNT)
            )
        with b.if_then(b.icmp_signed("!=", weight, INDEX(0))):
            pairs = [b.bitcast(register, bias.type) for register in byte_total]
            weights = state.broadcast_word(weight, size)
            pair_total.add(b.mul(pair, weights) for pair in pairs)
            high_total.add(b.mul(b.lshr(pair, byte_bits), weights) for pair in pairs)
            byte_total.assign([zero] * _BYTE_REGISTER_COUNT)
    shifted = (b.shl(high, byte_bits) for high in high_total)
    return [*map(b.sub, pair_total, shifted, strict=True), *high_total]


def _emit_any(state: KernelState, source_size: int, size: int) -> Iterable[LlvmValue]:
    b, zero = state.builder, state.broadcast_word(INDEX(0), size)
    bits = RegisterGroup(b, [zero] * REGISTER_COUNT)
    with b.repeat(state.read_field(Field.SOURCE_COUNT)) as index:
        bits.assign(map(b.or_, bits, state.read_source(index, source_size, size), strict=True))
    return (b.sext(b.icmp_signed("!=", register, zero), zero.type) for register in bits)


def _emit_reduction(
    state: KernelState, source_size: int, size: int, *, is_sum: bool
) -> Iterator[LlvmValue]:
    b, sources = state.builder, [state.read_source(k, source_size, size) for k in range(3)]
    for total, value, mask in zip(*sources, strict=True):
        if is_sum:
            yield b.add(total, b.and_(value, mask))
        else:
            is_present = b.icmp_signed("<", mask, mask.type(None))
            yield b.select(is_present, b.select_extreme(">", total, value), total)


ARITHMETIC_EMITTERS: dict[Opcode, ValueEmitter] = {
    Opcode.CONSTANT: _emit_constant,
    Opcode.COPY: _emit_copy,
    Opcode.SUM: _emit_sum,
    Opcode.PRODUCT: _emit_product,
    Opcode.HIGH_PRODUCT: _emit_high_product,
    Opcode.COMPARE: _emit_comparison,
    Opcode.ADDRESS: _emit_address,
    Opcode.LOOKUP: _emit_lookups,
    Opcode.READ_ELEMENT: _emit_element,
    Opcode.ANY: _emit_any,
    Opcode.MASKED_SUM: partial(_emit_reduction, is_sum=True),
    Opcode.MASKED_MAX: partial(_emit_reduction, is_sum=False),
}
