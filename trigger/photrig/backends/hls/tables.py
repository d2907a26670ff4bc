"""Lookup tables as ROMs in LUTs, whose addresses are concatenated bits and need no arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from photrig.backends.hls.arrays import CppArray
from photrig.backends.hls.statements import emit_reads, emit_writes, format_literal
from photrig.ir.dataflow import LayerFormats, concatenate_formats
from photrig.ir.formats import Format
from photrig.ir.operations import Lookup, Table
from photrig.ir.ports import INPUT_LAYER

_STORAGE_PRAGMAS = {
    "vitis": "#pragma HLS BIND_STORAGE variable={} type=rom_np impl=lutram",
    "vivado": "#pragma HLS RESOURCE variable={} core=ROM_nP_LUTRAM",
}
_ENTRY_TYPES = {8: "signed char", 16: "short", 32: "int", 64: "long long"}
_MAX_FEATURES_IN_NAME = 2


@dataclass(frozen=True)
class AddressField:
    """The lowest bits of one code, as a part of an address.

    Attributes:
        input_index: The index of the code among the layer's inputs.
        source: Its layer and element, such as "coarse[3]".
        format: Its format.
    """

    input_index: int
    source: str
    format: Format

    @property
    def bits(self) -> int:
        """The number of lowest bits that distinguish all of its codes."""
        return (self.format.code_count - 1).bit_length()


@dataclass(frozen=True)
class LookupRom:
    """One ROM.

    Attributes:
        name: Its C++ identifier.
        output: The layer and element that it computes, such as "tables[0]".
        format: The format of its entries.
        features: The features that its address depends on.
        fields: The parts of its address, most significant first.
        entries: The code at each address. An address that cannot occur repeats a valid entry.
    """

    name: str
    output: str
    format: Format
    features: tuple[str, ...]
    fields: tuple[AddressField, ...]
    entries: tuple[int, ...]

    @property
    def entry_type(self) -> str:
        """A built-in C++ type, because a long array of `ap_int` takes minutes to compile."""
        entry_bits = self.format.bits + (not self.format.signed)
        return next(name for bits, name in _ENTRY_TYPES.items() if bits >= entry_bits)

    def format_rows(self) -> Iterator[str]:
        """Yield the entries as lines of up to 16 aligned literals."""
        literals = [format_literal(entry) for entry in self.entries]
        width, row_size = max(map(len, literals)), min(1 << self.fields[-1].bits, 16)
        for start in range(0, len(literals), row_size):
            yield " ".join(f"{text:>{width}}," for text in literals[start : start + row_size])

    def format_pragma(self, hls_tool: str) -> str:
        """Return the pragma that makes `hls_tool` put this ROM in LUTs."""
        return _STORAGE_PRAGMAS[hls_tool].format(self.name)


@dataclass(frozen=True)
class TableScope:
    """What names and describes the ROMs of the whole graph, or of a subgraph.

    Attributes:
        formats: The formats of its input and layers, by name.
        features: The name of each of its inputs.
        identifiers: The same as parts of C++ identifiers.
        dependencies: By layer, the indices of the `features` that each element depends on.
        prefix: The start of the ROMs' names.
    """

    formats: LayerFormats
    features: Sequence[str]
    identifiers: Sequence[str]
    dependencies: dict[str, list[frozenset[int]]]
    prefix: str

    @classmethod
    def from_inputs(
        cls,
        formats: LayerFormats,
        features: Sequence[str],
        identifiers: Sequence[str],
        prefix: str = "",
    ) -> Self:
        """Return the scope before its first layer.

        `formats`, `features`, `identifiers` and `prefix` are its attributes.
        """
        dependencies = {INPUT_LAYER: [frozenset([k]) for k in range(len(features))]}
        return cls(formats, features, identifiers, dependencies, prefix)


def build_roms(layer: Table, scope: TableScope) -> dict[int, LookupRom]:
    """Return the ROM of each output of a layer that is not a constant, by the output's index.

    Args:
        layer: The layer.
        scope: Its graph, with the dependencies of its sources.
    """
    inputs = concatenate_formats(scope.formats, layer.sources)
    sources = [f"{name}[{i}]" for name in layer.sources for i in range(len(scope.formats[name]))]
    dependencies = [features for name in layer.sources for features in scope.dependencies[name]]
    roms = {}
    for j, (lookup, output) in enumerate(
        zip(layer.lookups, scope.formats[layer.name], strict=True)
    ):
        if output.code_count > 1:
            fields = [AddressField(i, sources[i], inputs[i]) for i in lookup.address]
            features = sorted({k for i in lookup.address for k in dependencies[i]})
            is_named = len(features) <= _MAX_FEATURES_IN_NAME
            words = [scope.identifiers[k] for k in features if is_named]
            roms[j] = LookupRom(
                "_".join([f"{scope.prefix}{layer.name}_rom{j}", *words]),
                f"{layer.name}[{j}]",
                output,
                tuple(scope.features[k] for k in features),
                tuple(field for field in fields if field.bits),
                _reorder_entries(lookup, fields),
            )
    return roms


def emit_lookups(
    roms: dict[int, LookupRom], sources: Sequence[CppArray], output: CppArray
) -> Iterator[str]:
    """Read the `roms` of `build_roms` at addresses from `sources`, into `output`."""
    yield from emit_reads(sources, (f.input_index for rom in roms.values() for f in rom.fields))
    for j, rom in roms.items():
        offset = sum(field.bits for field in rom.fields)
        address_type, parts = f"ap_uint<{offset}>", []
        for field in rom.fields:
            offset -= field.bits
            # Built-in operators are wires too, and simulate faster than those of `ap_uint`.
            code = f"(x{field.input_index}.to_uint() & {(1 << field.bits) - 1})"
            parts.append(f"({code} << {offset})" if offset else code)
        yield f"const {address_type} address{j} = {' | '.join(parts)};"
    expressions = (
        f"{roms[j].name}[address{j}]" if j in roms else format_literal(element.low)
        for j, element in enumerate(output.formats)
    )
    yield from emit_writes(output, expressions)


def _reorder_entries(lookup: Lookup, fields: Sequence[AddressField]) -> tuple[int, ...]:
    entries = np.array(lookup.entries).reshape([field.format.code_count for field in fields])
    for axis, field in enumerate(fields):
        offsets = (np.arange(1 << field.bits) - field.format.low) % (1 << field.bits)
        entries = entries.take(offsets, axis, mode="clip")
    return tuple(entries.ravel().tolist())
