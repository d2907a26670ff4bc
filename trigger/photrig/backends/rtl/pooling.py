"""The reductions of a `Pool` over the elements of a set, and its mask."""

from collections.abc import Sequence
from functools import cached_property, partial, reduce
from itertools import batched, zip_longest
from operator import and_
from typing import assert_never

from photrig.backends.pool_terms import PoolTerm
from photrig.backends.rtl.adders import add_words, build_carry_chain
from photrig.backends.rtl.constant_multiplication import build_weighted_terms
from photrig.backends.rtl.elements import LazyElement, LazySum, build_code_bits
from photrig.backends.rtl.gates import build_maximum, build_or_tree
from photrig.backends.rtl.netlist import ZERO, Bit, Bits, NetlistBuilder
from photrig.backends.rtl.sums import build_sum, merge_small_terms
from photrig.backends.rtl.truth_tables import LUT_INPUTS
from photrig.backends.rtl.words import Word
from photrig.ir.formats import Format
from photrig.ir.operations import Reduction

_MAX_CHAINED_TABLES = 8  # Twice as many would save 5% of the LUTs, and take two more cycles.
_MASK_BIT_LUTS = 2  # For each element of a maximum.


class SetReducer:
    """Builds the reductions of one set. Its mask is built only if a reduction needs it.

    Args:
        netlist: The netlist that receives the cells.
        elements: The inputs of the subgraph in one cycle, shaped (set elements, set features).
        is_streamed: Whether further elements arrive in other cycles, which needs accumulators.
    """

    def __init__(
        self, netlist: NetlistBuilder, elements: Sequence[Sequence[LazyElement]], is_streamed: bool
    ) -> None:
        self._netlist, self._elements, self._is_streamed = netlist, elements, is_streamed

    def build_terms(
        self, term: PoolTerm, values: Sequence[LazyElement], result: Format
    ) -> list[Word]:
        """Return words that add up to a reduction over the unmasked elements.

        Args:
            term: The description of one output of the subgraph.
            values: That output, for each of `elements`.
            result: The format of the reduction over the whole set.
        """
        match term.reduction:
            case Reduction.SUM:
                terms = self._build_sum_terms(values, term.padding_code)
                if not self._is_streamed:
                    return terms
                count = len(values)
                partial_format = Format(count * term.format.low, count * term.format.high, 0)
                partial_sum = LazySum(self._netlist.current_layer, tuple(terms), partial_format)
                return [_accumulate_sum(self._netlist, partial_sum, result)]
            case Reduction.MAX:
                bits = self._build_maximum_bits(values, term.padding_code)
                return [Word(bits, result.low, result.low, result.high)]
            case _:
                assert_never(term.reduction)

    def _build_sum_terms(self, values: Sequence[LazyElement], padding_code: int) -> list[Word]:
        """Add all `values`, and subtract those of padding: all sums share the count of these."""
        netlist = self._netlist
        terms_by_element = [
            merge_small_terms(netlist, value.terms)
            if isinstance(value, LazySum)
            else [value.build_word(netlist)]
            for value in values
        ]
        terms = [
            term
            for equal_terms in zip_longest(*terms_by_element, fillvalue=Word.from_constant(0))
            for term in _chain_tables(netlist, equal_terms)
        ]
        if padding_code:
            weights = [[-padding_code]]
            terms += build_weighted_terms(netlist, [self._padding_count], weights)[0]
        return terms

    def _build_maximum_bits(self, values: Sequence[LazyElement], padding_code: int) -> Bits:
        """Return the maximum minus the lowest code.

        The mask gates each value if that fits in its LUTs. Otherwise it is the top bit of the
        comparisons, and gates only the result.
        """
        netlist, low = self._netlist, values[0].format.low
        width = (values[0].format.high - low).bit_length()
        keys = [value.build_word(netlist, width, low).pad_bits(width) for value in values]
        gate_count = sum(bit != ZERO and not bit.has_spare_input for bit in keys[0])
        has_mask_bit = padding_code != low and gate_count > _MASK_BIT_LUTS
        if padding_code != low:
            keys = [
                (*key, flag) if has_mask_bit else _gate_bits(netlist, key, flag)
                for key, flag in zip(keys, self._presence_flags, strict=True)
            ]
        while len(keys) > 1:
            keys = [
                build_maximum(netlist, *pair) if pair[1:] else pair[0]
                for pair in batched(keys, 2, strict=False)
            ]
        (key,) = keys
        if self._is_streamed and key:
            key = netlist.add_accumulator(len(key), partial(build_maximum, netlist, key))
        return _gate_bits(netlist, key[:-1], key[-1]) if has_mask_bit else key

    @cached_property
    def _presence_flags(self) -> list[Bit]:
        netlist = self._netlist
        return [
            build_or_tree(
                netlist, [bit for code in element for bit in build_code_bits(netlist, code)]
            )
            for element in self._elements
        ]

    @cached_property
    def _padding_count(self) -> Word:
        terms = [Word((~flag,), 0, 0, 1) for flag in self._presence_flags]
        return build_sum(self._netlist, terms)


def _gate_bits(netlist: NetlistBuilder, bits: Bits, flag: Bit) -> Bits:
    if any(len({*bit.nets, *flag.nets}) > LUT_INPUTS for bit in bits):
        flag = netlist.materialize_bit(flag)
    return tuple(netlist.build_gate(and_, bit, flag) for bit in bits)


def _accumulate_sum(netlist: NetlistBuilder, term: LazySum, total: Format) -> Word:
    """Return the sum of `term` over an event's cycles so far, in two's complement of `total`."""
    bits = build_code_bits(netlist, term)
    bits += (bits[-1] if term.format.signed else ZERO,) * (total.bits - len(bits))
    shift = next((k for k, bit in enumerate(bits) if bit != ZERO), None)
    if shift is None:
        return Word.from_constant(0)

    def add_term(state: Bits) -> Bits:
        pairs = list(zip(state, bits[shift:], strict=True))
        return build_carry_chain(netlist, pairs, ZERO, len(state))

    sum_bits = netlist.add_accumulator(len(bits) - shift, add_term)
    return Word.from_code((ZERO,) * shift + sum_bits, total)


def _chain_tables(netlist: NetlistBuilder, terms: Sequence[Word]) -> list[Word]:
    """Return words that add up to `terms`, which are the same function of different elements.

    An adder adds a table of up to five nets to a wire in the LUTs of that table. In a chain of
    adders, each table is therefore added at no cost.
    """
    bits = [bit for bit in terms[0].bits if bit.nets]
    fusable_count = sum(bit.has_spare_input for bit in bits)
    # Counters are cheaper for wires and single bits, and tables of two nets merge with each other.
    if fusable_count <= max(2 * len(bits) // 3, 1) or len(terms[0].nets) <= 2:
        return list(terms)
    chain_count = -(-len(terms) // _MAX_CHAINED_TABLES)
    return [reduce(partial(add_words, netlist), terms[k::chain_count]) for k in range(chain_count)]
