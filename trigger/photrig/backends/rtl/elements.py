"""A layer's outputs, built lazily, once the representation that their reader needs is known."""

from dataclasses import dataclass, replace

from photrig.backends.rtl.netlist import Bits, NetlistBuilder, encode_constant
from photrig.backends.rtl.sums import build_sum
from photrig.backends.rtl.truth_tables import LUT_INPUTS
from photrig.backends.rtl.words import (
    Word,
    build_greater_equal,
    build_lookup_table,
    materialize_word,
)
from photrig.ir.formats import Format

_MAX_DECOMPOSED_GROWTH = 3  # Allows one more address bit for overflow, but not two.


@dataclass(frozen=True, eq=False)
class LazySum:
    """An element that is the sum of some words.

    Attributes:
        layer: The name of the layer that its adders belong to.
        terms: The words to add.
        format: The format of the sum.
    """

    layer: str
    terms: tuple[Word, ...]
    format: Format

    def build_word(self, netlist: NetlistBuilder, aligned_bits: int = 0, base: int = 0) -> Word:
        """Build it in `netlist`, with an offset that equals `base` modulo 2**`aligned_bits`."""
        reader_layer = netlist.current_layer
        if len(self.terms) > 1:
            netlist.current_layer = self.layer
        word = build_sum(netlist, self.terms, aligned_bits, base)
        netlist.current_layer = reader_layer
        narrowed = word.narrow_bounds(self.format.low, self.format.high)
        return narrowed if narrowed.bits else word


@dataclass(frozen=True, eq=False)
class LazyRequantize:
    """An element that is another one, rounded and then saturated.

    Attributes:
        layer: The name of the layer that its cells belong to.
        source: The element to round.
        shift: The number of low bits to drop; negative to append zeros.
        round_to_nearest: Whether to round to nearest, with ties to even, instead of down.
        rounded_format: The interval of the codes before saturation.
        format: The format after saturation.
    """

    layer: str
    source: LazySum
    shift: int
    round_to_nearest: bool
    rounded_format: Format
    format: Format

    def build_word(self, netlist: NetlistBuilder, aligned_bits: int = 0, base: int = 0) -> Word:
        """Build it in `netlist`, with an offset that equals `base` modulo 2**`aligned_bits`."""
        reader_layer, netlist.current_layer = netlist.current_layer, self.layer
        word = self._build_saturated(netlist, aligned_bits, base)
        netlist.current_layer = reader_layer
        return build_sum(netlist, [word], aligned_bits, base)

    def build_table_address(
        self, netlist: NetlistBuilder, table_bits: int, aligned_bits: int
    ) -> Word:
        """Return the word of least LUT cost that equals this element after clamping.

        The low bits pass through, and only the block index in the high bits is saturated. One
        block beyond each bound of the interval represents all values on that side.

        Args:
            netlist: The netlist that receives the cells.
            table_bits: The total number of output bits of the tables that read this address.
            aligned_bits: The number of low bits that must equal those of the code. It is 0 unless
                the tables decompose, so that further address bits cost little.
        """
        low, high = self.format.low, self.format.high
        word = self._build_rounded(netlist, aligned_bits)
        width = len(word.bits)
        # Each candidate is (cost, whether it saturates, low bits, first block, last block).
        candidates = [(_estimate_table_luts(len(word.nets)) * table_bits, 0, width, 0, 0)]
        for low_bits in range(max(width - LUT_INPUTS, 0), width):
            first = max((low + 1 - word.offset >> low_bits) - 1, word.low - word.offset >> low_bits)
            last = min(-(word.offset - high >> low_bits), word.high - word.offset >> low_bits)
            block_bits = max(last - first, 0).bit_length()
            cost = block_bits + _estimate_table_luts(low_bits + block_bits) * table_bits
            candidates.append((cost, 1, low_bits, first, last))
        cost, _, low_bits, first, last = min(candidates)
        saturation_cost = self.format.bits + _estimate_table_luts(self.format.bits) * table_bits
        if aligned_bits:
            saturation_cost *= _MAX_DECOMPOSED_GROWTH
        if first > last or cost > saturation_cost:
            return materialize_word(netlist, self.build_word(netlist, aligned_bits))
        if low_bits == width:
            return word
        high_part = Word(
            word.bits[low_bits:], 0, word.low - word.offset >> low_bits, 1 << LUT_INPUTS
        )
        block = build_lookup_table(netlist, lambda index: min(max(index, first), last), high_part)
        block = materialize_word(netlist, block)
        offset = word.offset + (block.offset << low_bits)
        bits = word.bits[:low_bits] + block.bits
        return Word(bits, offset, offset, offset + (1 << len(bits)) - 1)

    def _build_rounded(self, netlist: NetlistBuilder, aligned_bits: int = 0, base: int = 0) -> Word:
        shift, source = self.shift, self.source
        if shift <= 0:
            return build_sum(netlist, [source.build_word(netlist) << -shift], aligned_bits, base)
        if not self.round_to_nearest:
            return source.build_word(netlist, aligned_bits + shift, base << shift) >> shift
        # Add half a step and truncate. In a tie, the dropped bits are zero: clear the next bit.
        half, even_base = 1 << shift - 1, base & ~1
        biased = source.build_word(
            netlist, max(aligned_bits, 1) + shift, (even_base << shift) - half
        )
        dropped_bits, word = biased.bits[:shift], biased.add_constant(half) >> shift
        is_not_tie = build_greater_equal(netlist, Word(dropped_bits, 0, 0, 2 * half - 1), 1)
        lowest_bit = netlist.build_gate(min, is_not_tie, word.pad_bits(1)[0])
        low = max(word.low & ~1, self.rounded_format.low)
        high = min(word.high, self.rounded_format.high)
        word = Word((lowest_bit, *word.bits[1:]), word.offset, low, high)
        return build_sum(netlist, [word], aligned_bits, base) if base & 1 else word

    def _build_saturated(self, netlist: NetlistBuilder, aligned_bits: int, base: int) -> Word:
        low, high = self.format.low, self.format.high
        if low <= self.rounded_format.low and self.rounded_format.high <= high:
            return self._build_rounded(netlist, aligned_bits, base)
        if self.rounded_format.code_count <= 1 << LUT_INPUTS:
            word = self._build_rounded(netlist)
            if len(word.nets) <= LUT_INPUTS:
                return build_lookup_table(netlist, lambda value: min(max(value, low), high), word)
        # With `low` as the offset, the low bits are the result unless the value is out of range.
        width = (high - low).bit_length()
        word = self._build_rounded(netlist, width, low)
        underflow = ~build_greater_equal(netlist, word, low)
        overflow = build_greater_equal(netlist, word, high + 1)
        if len({*underflow.nets, *overflow.nets}) >= LUT_INPUTS:
            underflow = netlist.materialize_bit(underflow)
            overflow = netlist.materialize_bit(overflow)
        max_bits = encode_constant(high - low, width)
        bits = tuple(
            netlist.build_gate(_saturate_bit, bit, max_bit, underflow, overflow)
            for bit, max_bit in zip(word.pad_bits(width), max_bits, strict=True)
        )
        return materialize_word(netlist, replace(word, bits=bits, offset=low, low=low, high=high))


LazyElement = LazySum | LazyRequantize


def build_code_bits(netlist: NetlistBuilder, element: LazyElement) -> Bits:
    """Build `element` in `netlist` as the bits of its format, in two's complement if signed."""
    width = element.format.bits
    return element.build_word(netlist, width - 1).to_code_bits(width)


def _saturate_bit(bit: int, max_bit: int, underflow: int, overflow: int) -> int:
    return max_bit if overflow else bit & ~underflow


def _estimate_table_luts(address_bits: int) -> int:
    """Return the LUTs for one output bit of a table and the adder column that reads it."""
    if address_bits < LUT_INPUTS:
        return 1
    return 1 + (4 << address_bits - LUT_INPUTS) // 3
