"""The tables of a `Table` layer, and the form of their addresses that takes the fewest LUTs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from photrig.backends.rtl.decomposition import MAX_DECOMPOSED_INPUTS, count_generic_luts
from photrig.backends.rtl.elements import LazyElement, LazyRequantize
from photrig.backends.rtl.netlist import NetlistBuilder
from photrig.backends.rtl.truth_tables import LUT_INPUTS
from photrig.backends.rtl.words import (
    Word,
    build_table_word,
    count_table_luts,
    enumerate_arguments,
)
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup

# Tables that take less than this fraction of a multiplexer tree's LUTs count as structured.
_MAX_STRUCTURED_FRACTION = 0.45


def build_lookups(
    netlist: NetlistBuilder,
    lookups: Sequence[Lookup],
    inputs: Sequence[LazyElement],
    get_word: Callable[[LazyElement], Word],
) -> list[Word]:
    """Return the output of each table of a layer.

    Args:
        netlist: The netlist that receives the cells.
        lookups: The tables.
        inputs: The layer's inputs.
        get_word: Returns an input's word, and builds it only once.
    """
    tables_by_address = defaultdict(list)
    for lookup in lookups:
        tables_by_address[lookup.address].append(lookup.entries)
    addresses = {}
    for address, tables in tables_by_address.items():
        sources = [inputs[k] for k in address]
        word = _build_special_address(netlist, sources[0], tables) if len(sources) == 1 else None
        nets, codes = enumerate_arguments(netlist, [word] if word else list(map(get_word, sources)))
        addresses[address] = nets, _list_entry_indices(codes, tuple(s.format for s in sources))
    return [
        build_table_word(netlist, nets, _gather_entries(lookup.entries, indices))
        for lookup in lookups
        for nets, indices in [addresses[lookup.address]]
    ]


def _build_special_address(
    netlist: NetlistBuilder, source: LazyElement, tables: Sequence[tuple[int, ...]]
) -> Word | None:
    """Return a word that equals `source` after clamping, if one suits `tables` better."""
    is_structured, table_bits = _analyze_tables(tuple(tables), source.format)
    # An offset would hide the structure, such as the position of the leading one.
    aligned_bits = source.format.bits - source.format.signed if is_structured else 0
    if isinstance(source, LazyRequantize):
        return source.build_table_address(netlist, table_bits, aligned_bits)
    return source.build_word(netlist, aligned_bits) if is_structured else None


@lru_cache(maxsize=1024)
def _analyze_tables(tables: tuple[tuple[int, ...], ...], address: Format) -> tuple[bool, int]:
    """Return whether `tables` decompose well over the bits of `address`, and their output bits."""
    table_bits = sum((max(entries) - min(entries)).bit_length() or 1 for entries in tables)
    if (
        not LUT_INPUTS
        < (address.code_count - 1).bit_length()
        <= address.bits
        < MAX_DECOMPOSED_INPUTS
    ):
        return False, table_bits
    full_range = Format.from_bits(address.bits, signed=address.signed)
    codes = tuple(range(full_range.low, full_range.high + 1))
    indices = _list_entry_indices((codes,), (address,))
    lut_count = sum(count_table_luts(_gather_entries(entries, indices)) for entries in tables)
    generic_count = table_bits * count_generic_luts(address.bits)
    return lut_count < _MAX_STRUCTURED_FRACTION * generic_count, table_bits


@lru_cache(maxsize=256)
def _list_entry_indices(
    codes: tuple[tuple[int, ...], ...], formats: tuple[Format, ...]
) -> tuple[int, ...]:
    """Return the entry's index in each state, given each address element's `codes` in them."""
    indices = [0] * len(codes[0])
    for element_codes, element in zip(codes, formats, strict=True):
        low, high, count = element.low, element.high, element.code_count
        indices = [
            index * count + min(max(code, low), high) - low
            for index, code in zip(indices, element_codes, strict=True)
        ]
    return tuple(indices)


@lru_cache(maxsize=256)
def _gather_entries(entries: tuple[int, ...], indices: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(entries.__getitem__, indices))
