"""Integers as bits, and arithmetic on them.

Every word is unsigned bits plus an offset that is known at build time. Sums then need no sign
extension, negation is an inversion inside a LUT, and a constant needs no logic until a reader
requires it in the bits.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from photrig.backends.rtl.netlist import (
    ONE,
    ZERO,
    Bit,
    Bits,
    Net,
    NetlistBuilder,
    compute_support,
)
from photrig.backends.rtl.roms import build_rom, count_rom_luts
from photrig.backends.rtl.truth_tables import LUT_INPUTS, TruthTable, split_bit_planes
from photrig.ir.formats import Format


@dataclass(frozen=True)
class Word:
    """The integer offset + sum_k bits[k] << k.

    Attributes:
        bits: The variable part, from the lowest bit up.
        offset: The constant part.
        low: A lower bound of the value, which is at least `offset`.
        high: An upper bound of the value.
    """

    bits: Bits
    offset: int
    low: int
    high: int

    @classmethod
    def from_constant(cls, value: int) -> Self:
        """Return the word without bits that equals `value`."""
        return cls((), value, value, value)

    @classmethod
    def from_code(cls, bits: Bits, code_format: Format) -> Self:
        """Return the word for the `bits` of a `code_format`, in two's complement if signed."""
        if not code_format.signed:
            return cls(bits, 0, code_format.low, code_format.high)
        return cls(
            (*bits[:-1], ~bits[-1]), -(1 << len(bits) - 1), code_format.low, code_format.high
        )

    @cached_property
    def nets(self) -> tuple[Net, ...]:
        """The nets that its bits depend on."""
        return compute_support(self.bits)

    @property
    def is_table(self) -> bool:
        """Whether it is logic that fits one LUT per bit, as would any function of it."""
        return len(self.nets) <= LUT_INPUTS and any(len(bit.nets) > 1 for bit in self.bits)

    def narrow_bounds(self, low: int, high: int) -> Word:
        """Return it with the known bounds `low` and `high`, without the bits that are then 0."""
        low, high = max(low, self.low), min(high, self.high)
        if low == high:
            return Word.from_constant(low)
        return Word(self.bits[: (high - self.offset).bit_length()], self.offset, low, high)

    def add_constant(self, constant: int) -> Word:
        """Return it plus `constant`, which changes only the offset and bounds."""
        return Word(self.bits, self.offset + constant, self.low + constant, self.high + constant)

    def __neg__(self) -> Word:
        # -b = ~b - 1 for each bit b.
        ones = sum(1 << k for k, bit in enumerate(self.bits) if bit != ZERO)
        bits = tuple(bit if bit == ZERO else ~bit for bit in self.bits)
        return Word(bits, -self.offset - ones, -self.high, -self.low)

    def __lshift__(self, shift: int) -> Word:
        bits = (ZERO,) * shift + self.bits
        return Word(bits, self.offset << shift, self.low << shift, self.high << shift)

    def __rshift__(self, shift: int) -> Word:
        """Divide by 2**shift and round down. The offset must be a multiple of 2**shift."""
        return Word(self.bits[shift:], self.offset >> shift, self.low >> shift, self.high >> shift)

    def pad_bits(self, width: int) -> Bits:
        """Return its bits, zero-extended or truncated to `width`."""
        return (self.bits + (ZERO,) * width)[:width]

    def to_code_bits(self, width: int) -> Bits:
        """Return `width` bits of two's complement. 2**(width - 1) must divide the offset."""
        *low_bits, top_bit = self.pad_bits(width)
        return (*low_bits, ~top_bit if self.offset >> width - 1 & 1 else top_bit)

    def enumerate_values(self, nets: Sequence[Net]) -> tuple[int, ...]:
        """Return its value in each state of `nets`, clamped in the states that cannot occur."""
        truth_tables = tuple(bit.expand_truth_table(nets) for bit in self.bits)
        return _join_bit_planes(truth_tables, 1 << len(nets), self.offset, self.low, self.high)


@lru_cache(maxsize=256)
def _join_bit_planes(
    truth_tables: tuple[TruthTable, ...], row_count: int, offset: int, low: int, high: int
) -> tuple[int, ...]:
    totals = [offset] * row_count
    for shift in range(0, len(truth_tables), 8):
        planes = enumerate(truth_tables[shift : shift + 8])
        digits = sum(int.from_bytes(plane) << k for k, plane in planes).to_bytes(row_count)
        totals = [total + (digit << shift) for total, digit in zip(totals, digits, strict=True)]
    return tuple(low if total < low else high if total > high else total for total in totals)


def collect_nets(*words: Word) -> tuple[Net, ...]:
    """Return the sorted nets that `words` depend on."""
    return tuple(sorted({net for word in words for net in word.nets}))


def materialize_word(netlist: NetlistBuilder, word: Word) -> Word:
    """Allocate LUTs in `netlist` for `word`, except for inversions, which its readers absorb."""
    return replace(word, bits=tuple(map(netlist.materialize_bit, word.bits)))


def build_lookup_table(
    netlist: NetlistBuilder, function: Callable[..., int], *words: Word, offset: int | None = None
) -> Word:
    """Return an arbitrary function of some words, as a table over their nets.

    Args:
        netlist: The netlist that receives the cells.
        function: A function of one integer per word.
        words: Its arguments.
        offset: The result's offset, as for `build_table_word`.
    """
    nets, arguments = enumerate_arguments(netlist, words)
    return build_table_word(netlist, nets, tuple(map(function, *arguments, strict=True)), offset)


def enumerate_arguments(
    netlist: NetlistBuilder, words: Sequence[Word]
) -> tuple[tuple[Net, ...], tuple[tuple[int, ...], ...]]:
    """Return the nets that address a table of `words`, and each word's value in their states.

    Logic that does not fit one LUT with the table gets its own LUTs in `netlist`.
    """
    if len(nets := collect_nets(*words)) > LUT_INPUTS:
        words = [materialize_word(netlist, word) for word in words]
        nets = collect_nets(*words)
    return nets, tuple(word.enumerate_values(nets) for word in words)


def build_table_word(
    netlist: NetlistBuilder, nets: Sequence[Net], values: tuple[int, ...], offset: int | None = None
) -> Word:
    """Return the word that has the given value in each state of some nets.

    Args:
        netlist: The netlist that receives the cells.
        nets: The address.
        values: One for each state of the address.
        offset: The result's offset, at most the lowest value. By default, that of fewest LUTs.
    """
    truth_tables, *bounds = _encode_values(values, offset)
    return Word(tuple(build_rom(netlist, nets, table) for table in truth_tables), *bounds)


def count_table_luts(values: tuple[int, ...]) -> int:
    """Return an upper bound on the LUTs that `build_table_word` needs for `values`."""
    return sum(map(count_rom_luts, _encode_values(values, None)[0]))


@lru_cache(maxsize=256)
def _encode_values(
    values: tuple[int, ...], offset: int | None
) -> tuple[list[TruthTable], int, int, int]:
    """Return the truth table of each bit, the offset, and the lowest and highest of `values`."""
    low, high = min(values), max(values)
    offsets = [low if offset is None else offset]
    if offset is None and len(values) > 1 << LUT_INPUTS:
        # The bits of the values themselves can be simpler than those of their distance from `low`.
        shift = max((high - low).bit_length() - 1, 0)
        aligned = low >> shift << shift
        offsets += [aligned] * (aligned < low and high - aligned < 2 << shift)
    encodings = [(split_bit_planes(values, base), base, low, high) for base in offsets]
    if len(encodings) == 1:
        return encodings[0]
    return min(encodings, key=lambda encoding: sum(map(count_rom_luts, encoding[0])))


def build_greater_equal(netlist: NetlistBuilder, word: Word, bound: int) -> Bit:
    """Build the comparison `word` >= `bound` in `netlist`."""
    if not word.low < bound <= word.high:
        return ONE if bound <= word.low else ZERO
    pattern, result = bound - word.offset, ONE
    bits = word.pad_bits(max(len(word.bits), pattern.bit_length()))
    for k, bit in enumerate(bits):
        result = netlist.build_gate(min if pattern >> k & 1 else max, result, bit)
    return result
