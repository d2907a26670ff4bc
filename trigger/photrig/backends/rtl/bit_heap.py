"""Sums of many words, reduced as one bit heap."""

import heapq
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache

from photrig.backends.rtl.adders import build_carry_chain
from photrig.backends.rtl.compressor_tree import CompressorChain, StageInputs, plan_compressor_tree
from photrig.backends.rtl.netlist import (
    ADDER_LEVELS,
    ONE,
    ZERO,
    Bit,
    Bits,
    NetlistBuilder,
)
from photrig.backends.rtl.roms import build_rom
from photrig.backends.rtl.truth_tables import LUT_INPUTS, TruthTable
from photrig.backends.rtl.words import Word


class _HeapColumn:
    """The bits of one weight, queued by how an adder in `netlist` can read them."""

    def __init__(self, netlist: NetlistBuilder) -> None:
        self._netlist = netlist
        self._fusable_bits: deque[Bit] = deque()
        self._bits_by_polarity: dict[int, deque[Bit]] = {sign: deque() for sign in (1, 0, -1)}

    def add_bit(self, bit: Bit) -> None:
        if _can_fuse(bit):
            self._fusable_bits.append(bit)
        else:
            self._bits_by_polarity[self._netlist.get_fixed_polarity(bit)].append(bit)

    def pop_logic(self) -> Bit:
        """Remove a bit without allocating its LUT, a fusable one if possible; ZERO if empty."""
        queues = self._fusable_bits, *self._bits_by_polarity.values()
        return next((queue.pop() for queue in queues if queue), ZERO)

    def pop_bits(self, count: int, polarity: int) -> list[Bit]:
        """Remove up to `count` bits, and return them as functions of one net.

        Bits of the given `polarity` are taken first, and fusable ones last. Counters take inverted
        bits, which their LUTs absorb, and so leave the others to the carry chains.
        """
        bits: list[Bit] = []
        queues = self._bits_by_polarity
        for queue in queues[polarity], queues[0], queues[-polarity], self._fusable_bits:
            while queue and len(bits) < count:
                bits.append(self._netlist.materialize_bit(queue.popleft()))
        return bits


def build_heap_sum(netlist: NetlistBuilder, words: Sequence[Word]) -> Word:
    """Add `words` in `netlist` with few LUTs, within the depth of a balanced tree of adders."""
    offset = sum(word.offset for word in words)
    low, high = sum(word.low for word in words), sum(word.high for word in words)
    stage_bits = _group_bits_by_stage(netlist, words, (high - offset).bit_length())
    stage_inputs = tuple(
        StageInputs(tuple(map(len, stage)), tuple(sum(map(_can_fuse, column)) for column in stage))
        for stage in stage_bits
    )
    heap = [_HeapColumn(netlist) for _ in stage_bits[0]]
    are_all_tables = all(len(word.nets) <= LUT_INPUTS for word in words)
    plan = plan_compressor_tree(stage_inputs, try_all_cost_models=are_all_tables)
    for stage, chains in enumerate(plan):
        if stage < len(stage_bits):
            for column, new_bits in zip(heap, stage_bits[stage], strict=True):
                for bit in new_bits:
                    column.add_bit(bit)
        sums = [(chain.start_column, _build_adder(netlist, chain, heap)) for chain in chains]
        for start_column, bits in sums:
            for column, bit in zip(heap[start_column:], bits, strict=False):
                column.add_bit(bit)
    return Word(tuple(column.pop_logic() for column in heap), offset, low, high)


def _group_bits_by_stage(
    netlist: NetlistBuilder, words: Sequence[Word], width: int
) -> list[list[list[Bit]]]:
    """Return the words' bits, by the first adder stage that can read them and by column."""
    depths = [netlist.get_logic_depth(word.bits) + word.is_table for word in words]
    max_depth = _compute_balanced_depth(depths)
    stage_count = (max_depth - min(depths)) // ADDER_LEVELS
    stages: list[list[list[Bit]]] = [[[] for _ in range(width)] for _ in range(stage_count)]
    for word, depth in zip(words, depths, strict=True):
        columns = stages[stage_count - (max_depth - depth) // ADDER_LEVELS]
        for column, bit in zip(columns, word.bits, strict=False):
            if bit != ZERO:
                column.append(bit)
    return stages


def _compute_balanced_depth(depths: Sequence[int]) -> int:
    queue = sorted(depths)
    while len(queue) > 1:
        heapq.heappop(queue)
        heapq.heapreplace(queue, queue[0] + ADDER_LEVELS)
    return queue[0]


def _can_fuse(bit: Bit) -> bool:
    return bit == ONE or bit.has_spare_input


def _build_adder(netlist: NetlistBuilder, chain: CompressorChain, heap: list[_HeapColumn]) -> Bits:
    """Remove the chain's inputs from `heap`, and return its sum up to the carry output."""
    carry_bits = heap[chain.start_column].pop_bits(chain.has_carry_in, 1)
    pairs = list(_iterate_operand_pairs(netlist, chain, heap))
    width = min(len(pairs) + 1, len(heap) - chain.start_column)
    sum_bits = build_carry_chain(netlist, pairs, carry_bits[0] if carry_bits else ZERO, width)
    return (sum_bits + (ZERO,) * width)[:width]


def _iterate_operand_pairs(
    netlist: NetlistBuilder, chain: CompressorChain, heap: list[_HeapColumn]
) -> Iterator[tuple[Bit, Bit]]:
    start, cascade_bit = chain.start_column, ZERO
    for compressor in chain.compressors:
        columns = heap[start : start + len(compressor.input_counts)]
        start += len(compressor.input_counts)
        if compressor.fuses_logic:
            count_bits = [columns[0].pop_logic()]
        else:
            inputs = [
                column.pop_bits(count, -1)
                for column, count in zip(columns, compressor.input_counts, strict=True)
            ]
            width = len(columns) + compressor.has_cascade_output
            count_bits = _build_counter(netlist, inputs, width)
        for column, bit in zip(columns, count_bits, strict=False):
            if compressor.has_cascade_input:
                yield cascade_bit, bit
            else:
                # Next to a constant 1, the chain reads the complement of the wire.
                polarity = -1 if bit == ONE else 1
                yield (*column.pop_bits(1, polarity), ZERO)[0], bit
        cascade_bit = count_bits[-1]


def _build_counter(netlist: NetlistBuilder, columns: list[list[Bit]], width: int) -> list[Bit]:
    """Return the bits of the weighted count of up to five nets."""
    shifts = tuple(shift for shift, column in enumerate(columns) for _ in column)
    bits = [bit for column in columns for bit in column]
    if len(bits) < 2:
        return (bits + [ZERO] * width)[:width]
    nets = [bit.nets[0] for bit in bits if bit.nets]
    # A constant bit or an inverted net changes the count when all nets are 0.
    constant = sum(bit.truth_table[0] << shift for bit, shift in zip(bits, shifts, strict=True))
    weights = tuple(
        (1 if bit.is_wire else -1) << shift
        for bit, shift in zip(bits, shifts, strict=True)
        if bit.nets
    )
    return [build_rom(netlist, nets, table) for table in _tabulate_count(weights, constant, width)]


@cache
def _tabulate_count(weights: tuple[int, ...], constant: int, width: int) -> list[TruthTable]:
    counts = [constant]
    for weight in weights:
        counts += [count + weight for count in counts]
    return [bytes(count >> k & 1 for count in counts) for k in range(width)]
