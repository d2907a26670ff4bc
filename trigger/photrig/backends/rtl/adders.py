"""Two-operand adders on carry chains."""

from collections.abc import Sequence
from itertools import zip_longest

from photrig.backends.rtl.netlist import (
    ONE,
    ZERO,
    Adder,
    Bit,
    Bits,
    NetlistBuilder,
    combine_bits,
)
from photrig.backends.rtl.truth_tables import LUT_INPUTS
from photrig.backends.rtl.words import Word, build_lookup_table

_MIN_CHAIN_COLUMNS = 3  # Yosys builds a shorter adder from LUTs alone.


def add_words(netlist: NetlistBuilder, x: Word, y: Word, *, carry_in: bool = False) -> Word:
    """Build `x` + `y` in `netlist`. `carry_in` moves 1 from the sum's offset into its bits."""
    offset, low, high = x.offset + y.offset - carry_in, x.low + y.low, x.high + y.high
    pairs = list(zip_longest(x.bits, y.bits, fillvalue=ZERO))
    width = (high - offset).bit_length()
    bits = build_carry_chain(netlist, pairs, ONE if carry_in else ZERO, width)
    return Word(bits, offset, low, high)


def build_carry_chain(
    netlist: NetlistBuilder, pairs: Sequence[tuple[Bit, Bit]], carry: Bit, width: int
) -> Bits:
    """Return the bits of a sum, the lowest first.

    Args:
        netlist: The netlist that receives the cells.
        pairs: The two operand bits of each column, the lowest first.
        carry: The carry input.
        width: The maximum number of bits to return.
    """
    max_sum = sum((a != ZERO) + (b != ZERO) << k for k, (a, b) in enumerate(pairs))
    width = min(width, (max_sum + (carry != ZERO)).bit_length())
    pairs = [
        (ZERO, ONE) if a == ~b else (a, b) for a, b in [*pairs, *[(ZERO, ZERO)] * width][:width]
    ]
    if not pairs:
        return ()
    if len(variables := [bit for bit in (*pairs[0], carry) if bit.nets]) < 2:
        # The sum and carry of one signal and two constants need no column.
        inputs = (*pairs[0], carry)
        carry = combine_bits(_compute_carry, *inputs)
        return (
            combine_bits(_compute_sum, *inputs),
            *build_carry_chain(netlist, pairs[1:], carry, width - 1),
        )
    end = max(k for k, (a, b) in enumerate(pairs) if a.nets or b.nets) + 1
    if width > end + 1:  # Constant columns at the top are functions of one carry.
        *low_bits, carry = (*build_carry_chain(netlist, pairs[:end], carry, end + 1), ZERO)[
            : end + 1
        ]
        return (*low_bits, *build_carry_chain(netlist, pairs[end:], carry, width - end))
    if width + bool(carry.nets) < _MIN_CHAIN_COLUMNS:
        rows = [*zip(*pairs, strict=True), (carry,)]
        words = [Word(row, 0, 0, (1 << len(row)) - 1) for row in rows]
        table = build_lookup_table(netlist, lambda *values: sum(values), *words, offset=0)
        return table.bits[:width]
    if not carry.nets:  # With one of its two signals as the carry, the first column needs no LUT.
        needs_inverter = 1 if carry == ONE else -1
        variables.sort(
            key=lambda bit: (len(bit.nets), netlist.get_fixed_polarity(bit) != needs_inverter)
        )
        carry, pairs[0] = variables[0], (carry, variables[1])
    a, b = zip(*(_order_operands(netlist, *pair) for pair in pairs), strict=True)
    return netlist.add_cell(Adder(a, b, netlist.materialize_bit(carry)))


def _compute_sum(a: int, b: int, carry: int) -> int:
    return a ^ b ^ carry


def _compute_carry(a: int, b: int, carry: int) -> int:
    return a + b + carry >> 1


def _order_operands(netlist: NetlistBuilder, a: Bit, b: Bit) -> tuple[Bit, Bit]:
    """Return a column's bits as (a, b), where a is the simpler one, which the chain reads."""
    if (len(b.nets), not b.is_wire) < (len(a.nets), not a.is_wire):
        a, b = b, a
    if len({*a.nets, *b.nets}) > LUT_INPUTS:
        a = netlist.materialize_bit(a)
    if len({*a.nets, *b.nets}) > LUT_INPUTS:
        b = netlist.materialize_bit(b)
    return a, b
