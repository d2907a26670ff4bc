"""Trees of LUTs: the OR of many bits, and the larger of two unsigned integers."""

from collections.abc import Sequence
from itertools import batched, chain

from photrig.backends.rtl.adders import build_carry_chain
from photrig.backends.rtl.netlist import ZERO, Bit, Bits, NetlistBuilder
from photrig.backends.rtl.truth_tables import LUT_INPUTS

_GROUP_BITS = LUT_INPUTS // 2  # One LUT compares this many bits of two integers.
_MAX_LUT_COMPARATOR_BITS = 15  # A carry chain is a little larger, but then faster.


def build_or_tree(netlist: NetlistBuilder, bits: Sequence[Bit]) -> Bit:
    """Build the OR of `bits` in `netlist`."""
    while len(bits) > 1:
        # Small functions merge into one LUT. The others need one each, and an input of the next.
        group_size = LUT_INPUTS // max(len(bit.nets) or 1 for bit in bits)
        groups = batched(bits, group_size if group_size > 1 else LUT_INPUTS, strict=False)
        bits = [netlist.build_gate(_compute_or, *group) for group in groups]
    return bits[0]


def build_maximum(netlist: NetlistBuilder, x: Bits, y: Bits) -> Bits:
    """Build the larger of the unsigned integers `x` and `y`, of equal width, in `netlist`."""
    pairs = [
        (netlist.materialize_bit(a), netlist.materialize_bit(b)) for a, b in zip(x, y, strict=True)
    ]
    # The top bits of the result depend only on the top bits of the operands.
    low_pairs, top_pairs = pairs[:-_GROUP_BITS], pairs[-_GROUP_BITS:]
    top_bits = [
        netlist.build_gate(_select_lowest_bit, *chain(*top_pairs[k:]))
        for k in range(len(top_pairs))
    ]
    if not low_pairs:
        return tuple(top_bits)
    is_greater = _build_greater(netlist, pairs)
    if len(is_greater.nets) > LUT_INPUTS - 2:
        is_greater = netlist.materialize_bit(is_greater)
    return (*(netlist.build_gate(_select_bit, is_greater, *pair) for pair in low_pairs), *top_bits)


def _build_greater(netlist: NetlistBuilder, pairs: Sequence[tuple[Bit, Bit]]) -> Bit:
    """Build x > y, given the bits (x, y) of each position."""
    if len(pairs) > _MAX_LUT_COMPARATOR_BITS:  # It is the carry output of x + ~y.
        width = len(pairs) + 1
        sum_bits = build_carry_chain(netlist, [(a, ~b) for a, b in pairs], ZERO, width)
        return sum_bits[-1] if len(sum_bits) == width else ZERO
    is_greater = ZERO
    for index, group in enumerate(batched(pairs, _GROUP_BITS, strict=False)):
        bits = list(chain(*group))
        if index and len(group) < _GROUP_BITS:
            is_greater = netlist.build_gate(_compare_with_carry, is_greater, *bits)
            continue
        greater = netlist.build_gate(_is_greater, *bits)
        not_less = netlist.build_gate(_is_not_less, *bits)
        is_greater = netlist.build_gate(_select_bit, is_greater, not_less, greater)
    return is_greater


def _compute_or(*bits: int) -> int:
    return max(bits)


def _select_bit(condition: int, if_true: int, if_false: int) -> int:
    return if_true if condition else if_false


def _compare_with_carry(carry: int, *bits: int) -> int:
    """Return whether x > y, or `carry` in a tie. `bits` are x0, y0, x1, y1, and so on."""
    x, y = bits[-2::-2], bits[::-2]
    return carry if x == y else int(x > y)


def _is_greater(*bits: int) -> int:
    return _compare_with_carry(0, *bits)


def _is_not_less(*bits: int) -> int:
    return _compare_with_carry(1, *bits)


def _select_lowest_bit(*bits: int) -> int:
    return bits[0] if _is_greater(*bits) else bits[1]
