"""Sums, with small terms merged into tables and the constant added where it costs fewest LUTs."""

from collections import defaultdict
from collections.abc import Sequence

from photrig.backends.rtl.adders import add_words
from photrig.backends.rtl.bit_heap import build_heap_sum
from photrig.backends.rtl.netlist import ZERO, Net, NetlistBuilder, encode_constant
from photrig.backends.rtl.truth_tables import LUT_INPUTS
from photrig.backends.rtl.words import Word, build_lookup_table

_HEAP_LUTS_BY_NET_COUNT = (0, 0.6, 1.3, 1.3, 1.3, 1.3, 1.6)  # For one bit.


def build_sum(
    netlist: NetlistBuilder, terms: Sequence[Word], aligned_bits: int = 0, base: int = 0
) -> Word:
    """Return the sum of some words.

    Args:
        netlist: The netlist that receives the cells.
        terms: The words to add.
        aligned_bits: The number of low bits in which the result's offset must equal `base`.
        base: The required offset, modulo 2**aligned_bits.
    """
    constant = sum(term.low for term in terms if term.low == term.high)
    variable_terms = [term for term in terms if term.low < term.high]
    words = merge_small_terms(netlist, variable_terms) or [Word.from_constant(0)]
    words[0] = words[0].add_constant(constant)
    remainder = (sum(word.offset for word in words) - base) % (1 << aligned_bits)
    for k, word in enumerate(words):
        if not word.is_table:
            continue
        # A single table absorbs the whole remainder, because there is no adder to take the rest.
        if absorbed := remainder if len(words) == 1 else _find_absorbable_part(word, remainder):
            words[k] = build_lookup_table(netlist, int, word, offset=word.offset - absorbed)
            remainder -= absorbed
    if remainder == 1 and len(words) == 2:
        return add_words(netlist, *words, carry_in=True)
    if remainder:
        words.append(Word(encode_constant(remainder, remainder.bit_length()), -remainder, 0, 0))
    if len(words) > 2:
        return build_heap_sum(netlist, words)
    return add_words(netlist, *words) if len(words) == 2 else words[0]


def _find_absorbable_part(table: Word, constant: int) -> int:
    """Return the part of `constant` that `table` can add to its entries without more bits."""
    headroom = (1 << len(table.bits)) - 1 - (table.high - table.offset)
    absorbed = 0
    for k, bit in enumerate(table.bits):
        if bit != ZERO and constant >> k & 1 and absorbed + (1 << k) <= headroom:
            absorbed += 1 << k
    return absorbed


def merge_small_terms(netlist: NetlistBuilder, terms: Sequence[Word]) -> list[Word]:
    """Return `terms`, with each group that fits one table in `netlist` replaced by its sum."""
    groups: list[list[Word]] = []
    supports: list[set[Net]] = []
    groups_by_net: dict[Net, list[int]] = defaultdict(list)
    open_groups: list[int] = []  # Those that have room for another net.
    small_terms = [term for term in terms if len(term.nets) <= LUT_INPUTS]
    for term in sorted(small_terms, key=lambda term: -len(term.nets)):
        nets = set(term.nets)
        # A group without room must have all the nets, including the first.
        candidates = groups_by_net[term.nets[0]] if nets else list(range(len(groups)))
        if len(nets) < LUT_INPUTS - 1:
            open_groups = [k for k in open_groups if len(supports[k]) < LUT_INPUTS - 1]
            candidates = candidates + open_groups
        for index in sorted(candidates):
            if len(nets | supports[index]) <= max(len(supports[index]), LUT_INPUTS - 1):
                break
        else:
            index = len(groups)
            groups.append([])
            supports.append(set())
            open_groups.append(index)
        groups[index].append(term)
        for net in nets - supports[index]:
            groups_by_net[net].append(index)
        supports[index] |= nets
    words = [term for term in terms if len(term.nets) > LUT_INPUTS]
    is_heap = len(words) + len(groups) > 2
    for group in groups:
        if len(group) > 1:
            table = build_lookup_table(netlist, lambda *values: sum(values), *group)
            if not is_heap or _estimate_heap_luts(table) <= sum(map(_estimate_heap_luts, group)):
                group = [table]
        words += group
    return words


def _estimate_heap_luts(word: Word) -> float:
    """Return about how many LUTs `word` adds to a large sum, including its own."""
    return sum(_HEAP_LUTS_BY_NET_COUNT[len(bit.nets)] for bit in word.bits)
