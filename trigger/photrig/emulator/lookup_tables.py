"""Instructions for lookup tables.

A small table is split into one table for each byte of its entries. These are looked up by byte
shuffles, for many events at once, inside the sum that reads them. Other tables need one load for
each event.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from photrig.emulator.bytecode import (
    MAX_BYTE_TABLE_LENGTH,
    SEGMENT_ENTRY_COUNT,
    SHUFFLE_ENTRY_COUNT,
    Opcode,
)
from photrig.emulator.instructions import (
    Instruction,
    InstructionList,
    Term,
    select_integer_size,
    wrap_word,
)
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Table

_MAX_BYTE_COUNT = 384  # Of one table. For a larger one, a load for each event is faster.
_MIN_INT16, _INT16_SPAN = -(2**15), 2**16 - 1


@dataclass(slots=True, eq=False)
class SmallTable:
    """A table that has no instruction until its consumer is known.

    Attributes:
        address: The index of the entry.
        format: The format of the entries.
        length: The number of entries, rounded up to whole segments.
        offsets: The location of each byte of the entries minus `format.low`, lowest byte first.
        value: The instruction that stores the entry, if a consumer needed one.
    """

    address: Instruction
    format: Format
    length: int
    offsets: Sequence[int] = ()
    value: Instruction | None = None


type Value = Instruction | SmallTable


class _ByteTerm(NamedTuple):
    weight: int
    max_entry: int
    table: SmallTable
    offset: int


class TableEmitter:
    """Appends table lookups to `instructions`, and collects their entries in `data`."""

    def __init__(self, instructions: InstructionList) -> None:
        self._instructions = instructions
        self._segment_addresses: dict[tuple[Instruction, int], list[Instruction]] = {}
        self.data = bytearray()

    def emit_layer(
        self,
        layer: Table,
        inputs: Sequence[Value],
        input_formats: Sequence[Format],
        formats: Sequence[Format],
    ) -> list[Value]:
        """Return the outputs of `layer`, with `formats`, for `inputs` with `input_formats`."""
        addresses: dict[tuple[int, ...], Instruction] = {}
        groups: defaultdict[tuple[int, int], list[tuple[Lookup, SmallTable]]] = defaultdict(list)
        outputs: list[Value] = []
        for lookup, format in zip(layer.lookups, formats, strict=True):
            if lookup.address not in addresses:
                addresses[lookup.address] = self._emit_address(lookup, inputs, input_formats)
            address, entry_count = addresses[lookup.address], len(lookup.entries)
            length = entry_count + -entry_count % SEGMENT_ENTRY_COUNT
            byte_count = ((format.high - format.low).bit_length() + 7) // 8
            if length <= MAX_BYTE_TABLE_LENGTH and byte_count * length <= _MAX_BYTE_COUNT:
                table = SmallTable(address, format, length)
                groups[entry_count, byte_count].append((lookup, table))
                outputs.append(table)
            else:
                outputs.append(self._emit_gather(lookup, address, format))
        for (_, byte_count), group in groups.items():
            self._store_small_tables(group, byte_count)
        return outputs

    def materialize(self, value: Value) -> Instruction:
        """Return the instruction that stores `value`."""
        if isinstance(value, Instruction):
            return value
        if value.value is None:
            value.value = self.emit_sum([(1, value)], 0, value.format)
        return value.value

    def emit_sum(
        self, terms: Sequence[tuple[int, Value]], bias: int, format: Format
    ) -> Instruction:
        """Return `bias` plus the weighted `terms`, which has `format`."""
        stored_terms: list[Term] = []
        byte_terms: list[_ByteTerm] = []
        for weight, value in terms:
            if isinstance(value, Instruction) or value.value:
                stored_terms.append((weight, self.materialize(value)))
                continue
            bias += weight * value.format.low
            span = value.format.high - value.format.low
            for offset in value.offsets:
                byte_terms.append(_ByteTerm(weight, min(span, 255), value, offset))
                weight, span = weight << 8, span >> 8
        sizes = [select_integer_size(format.low, format.high), *(v.size for _, v in stored_terms)]
        if byte_terms and max(sizes) == 2:
            if not stored_terms:
                return self._emit_lookups(byte_terms, 1, bias, (format.low, format.high))
            stored_terms.append((1, self._emit_lookups(byte_terms, 1, 0)))
        else:
            for group, divisor in _group_by_range(byte_terms):
                low = sum(min(term.weight // divisor, 0) * term.max_entry for term in group)
                stored_terms.append((divisor, self._emit_lookups(group, divisor, _MIN_INT16 - low)))
                bias -= divisor * (_MIN_INT16 - low)
        return self._instructions.emit_sum(stored_terms, bias, format.low, format.high)

    def _emit_lookups(
        self,
        terms: Sequence[_ByteTerm],
        divisor: int,
        bias: int,
        bounds: tuple[int, int] = (_MIN_INT16, _MIN_INT16 + _INT16_SPAN),
    ) -> Instruction:
        """Return `bias` plus the sum of the `terms` over `divisor`, modulo 2**16."""
        terms = sorted(terms, key=attrgetter("weight"))  # Equal weights share a multiplication.
        addresses: list[Instruction] = []
        constants: list[int] = []
        max_sum = 0
        for (weight, max_entry, table, offset), following in zip_longest(terms, terms[1:]):
            addresses += self._emit_segment_addresses(table)
            for start in range(offset, offset + table.length, SEGMENT_ENTRY_COUNT):
                constants += start, 0
            max_sum += max_entry
            if not following or following.weight != weight or max_sum + following.max_entry > 255:
                # Only 16 bits of the weight count; the next distinguishes it from 0.
                constants[-1], max_sum = weight // divisor & _INT16_SPAN | 1 << 16, 0
        constants.append(wrap_word(bias))
        return self._instructions.emit(Opcode.LOOKUP, (2, 2), addresses, constants, bounds)

    def _emit_segment_addresses(self, table: SmallTable) -> list[Instruction]:
        key = table.address, table.length
        if key not in self._segment_addresses:
            self._segment_addresses[key] = [
                self._instructions.emit(Opcode.ADDRESS, (2, 2), [table.address], [start])
                for start in range(0, table.length, SEGMENT_ENTRY_COUNT)
            ]
        return self._segment_addresses[key]

    def _emit_address(
        self, lookup: Lookup, inputs: Sequence[Value], formats: Sequence[Format]
    ) -> Instruction:
        strides = list(zip(lookup.compute_strides(formats), lookup.address, strict=True))
        terms = [(stride, self.materialize(inputs[element])) for stride, element in strides]
        bias = -sum(stride * formats[element].low for stride, element in strides)
        return self._instructions.emit_sum(terms, bias, 0, len(lookup.entries) - 1)

    def _emit_gather(self, lookup: Lookup, address: Instruction, format: Format) -> Instruction:
        bounds, offset = (format.low, format.high), len(self.data)
        size = select_integer_size(*bounds)
        self.data += np.array(lookup.entries, f"i{size}").tobytes()
        sizes = select_integer_size(0, len(lookup.entries) - 1), size
        return self._instructions.emit(Opcode.GATHER, sizes, [address], [offset], bounds)

    def _store_small_tables(
        self, group: Sequence[tuple[Lookup, SmallTable]], byte_count: int
    ) -> None:
        """Append tables of equal length to `data`, and set their offsets."""
        entries = np.array([lookup.entries for lookup, _ in group], np.int64)
        entries -= entries.min(axis=1, keepdims=True)
        length = group[0][1].length
        planes = np.zeros((len(group), byte_count, length), np.uint8)
        for index in range(byte_count):
            planes[:, index, : entries.shape[1]] = entries >> 8 * index
        planes[..., SHUFFLE_ENTRY_COUNT:] -= planes[..., :-SHUFFLE_ENTRY_COUNT].copy()
        for index, (_, table) in enumerate(group):
            start = len(self.data) + index * byte_count * length
            table.offsets = range(start, start + byte_count * length, length)
        self.data += planes.tobytes()


def _group_by_range(terms: Sequence[_ByteTerm]) -> list[tuple[list[_ByteTerm], int]]:
    """Return groups whose sums span 16 bits, each with the divisor that its weights share."""
    groups: list[tuple[list[_ByteTerm], int]] = []
    span = 0
    for term in sorted(terms, key=lambda term: abs(term.weight)):
        term_span = abs(term.weight) * term.max_entry
        group, divisor = groups[-1] if groups else ([], 0)
        divisor = math.gcd(divisor, term.weight)
        if groups and span + term_span <= _INT16_SPAN * divisor:
            group.append(term)
            groups[-1], span = (group, divisor), span + term_span
        else:
            groups.append(([term], abs(term.weight)))
            span = term_span
    return groups
