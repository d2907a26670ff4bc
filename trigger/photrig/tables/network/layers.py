"""Conversion of a rounded table network to the layers of a design."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from photrig.ir.formats import Format
from photrig.ir.operations import (
    Affine,
    ElementOperation,
    Lookup,
    Requantize,
    RoundingMode,
    Table,
    build_sparse_affine,
)
from photrig.ir.ports import INPUT_LAYER
from photrig.tables.network.encodings import (
    LINEAR_MANTISSA_BITS,
    EncodedWindow,
    count_codes,
    encode_magnitudes,
)
from photrig.tables.network.kernels import CELL_COUNT
from photrig.tables.network.model import Scope
from photrig.tables.network.rounding import RoundedNetwork
from photrig.tables.windows import Window

_HALF_CELL_COUNT = CELL_COUNT // 2


class IntegerSum(NamedTuple):
    """(bias + sum of weight * input) * 2**exponent.

    Attributes:
        weights: The weights by input index.
        bias: The constant.
        exponent: The base-2 logarithm of the step.
    """

    weights: dict[int, int]
    bias: int
    exponent: int


def build_network_layers(
    rounded: RoundedNetwork, candidates: Sequence[Window], port_count: int
) -> tuple[ElementOperation, ...]:
    """Return the layers of a network without sets. The last, "readout", gives its outputs.

    Args:
        rounded: The network. It must have at least one table.
        candidates: The windows that its `window_indices` refer to.
        port_count: The number of input ports.
    """
    builder = LayerBuilder(rounded, Scope.EVENT)
    builder.add_windows(candidates, (INPUT_LAYER,), port_count)
    builder.add_hidden_sums()
    builder.add_readout()
    return tuple(builder.layers)


class LayerBuilder:
    """Builds stages of sums, their saturated or encoded cells, and the tables that read those.

    Args:
        rounded: The network.
        scope: The sources to build: those of the event, or those of one element.
    """

    def __init__(self, rounded: RoundedNetwork, scope: Scope) -> None:
        self._rounded, self._network, self._scope = rounded, rounded.network, scope
        self.layers: list[ElementOperation] = []
        self.table_layer_names: list[str] = []
        self.table_keys: list[tuple[int, int]] = []  # In the order of those layers' elements.

    def list_sources(self, *scopes: Scope) -> list[int]:
        """Return the sources of these `scopes` that address a table."""
        sources = {source for source, _ in self._rounded.tables}
        return sorted(source for source in sources if self._network.scopes[source] in scopes)

    def add_windows(
        self, candidates: Sequence[Window], layer_names: tuple[str, ...], input_count: int
    ) -> None:
        """Append the stage of the windows.

        Args:
            candidates: The windows that the network's `window_indices` refer to.
            layer_names, input_count: The layers that their taps read, and their number of elements.
        """
        network = self._network
        sources = [k for k in self.list_sources(self._scope) if k < network.window_count]
        windows = [candidates[network.window_indices[source]] for source in sources]
        sums = [IntegerSum(dict(window.taps), -window.start, -window.shift) for window in windows]
        encodings = [w.cells if isinstance(w, EncodedWindow) else None for w in windows]
        self._add_stage("coupled", layer_names, input_count, sums, sources, encodings)

    def add_hidden_sums(self) -> None:
        """Append one stage for each layer of hidden sums."""
        network = self._network
        indices = [source - network.window_count for source in self.list_sources(self._scope)]
        indices = [index for index in indices if index >= 0]
        for number, depth in enumerate(sorted({network.depths[k] for k in indices}), 1):
            layer = [index for index in indices if network.depths[index] == depth]
            sums = [self.build_sum(network.output_count + index) for index in layer]
            names, input_count = tuple(self.table_layer_names), len(self.table_keys)
            self.add_hidden_stage(f"hidden{number}", names, input_count, sums, layer)

    def add_hidden_stage(
        self,
        name: str,
        layer_names: tuple[str, ...],
        input_count: int,
        sums: Sequence[IntegerSum],
        indices: Sequence[int],
    ) -> None:
        """Append the stage of some hidden sums.

        Args:
            name: The prefix of its layers' names.
            layer_names, input_count: The layers that the sums read, and their number of elements.
            sums: The sums.
            indices: The index of each among the network's hidden sums.
        """
        encodings = [
            None
            if bits == LINEAR_MANTISSA_BITS
            else tuple(encode_magnitudes(np.arange(count_codes(bits)), bits).tolist())
            for bits in self._network.mantissa_bits[list(indices)].tolist()
        ]
        sources = [self._network.window_count + index for index in indices]
        self._add_stage(name, layer_names, input_count, sums, sources, encodings)

    def add_readout(self) -> None:
        """Append the layer that gives the outputs in the network's own unit."""
        # Fraction bits that only the bias sets take no LUTs.
        sums = [self.build_sum(column, 3) for column in range(self._network.output_count)]
        names, input_count = self.table_layer_names, len(self.table_keys)
        self.layers.append(build_sum_layer("readout", names, input_count, sums))

    def build_sum(self, column: int, extra_bits: int = 0) -> IntegerSum:
        """Return the sum of the tables so far for `column`, with `extra_bits` fraction bits.

        Rounding its bias down changes no cell.
        """
        exponents = {
            index: self._rounded.tables[key].exponent
            for index, key in enumerate(self.table_keys)
            if key[1] == column
        }
        exponent = min([*exponents.values(), 0]) - extra_bits
        weights = {index: 1 << own - exponent for index, own in exponents.items()}
        bias = math.floor(math.ldexp(self._network.bias[column], -exponent))
        return IntegerSum(weights, bias, exponent)

    def _add_stage(
        self,
        name: str,
        layer_names: tuple[str, ...],
        input_count: int,
        sums: Sequence[IntegerSum],
        sources: Sequence[int],
        encodings: Sequence[tuple[int, ...] | None],
    ) -> None:
        linear = [k for k, cells in enumerate(encodings) if cells is None]
        encoded = {k: cells for k, cells in enumerate(encodings) if cells is not None}
        cell_layer_names = []
        if linear:
            linear_sums = [sums[k] for k in linear]
            self.layers.append(build_sum_layer(name, layer_names, input_count, linear_sums))
            cell_layer_names.append(name)
        if encoded:
            wide, code, encoding = (f"{name}_{suffix}" for suffix in ("wide", "code", "encoded"))
            formats = tuple(Format(0, len(cells) - 1, 0) for cells in encoded.values())
            lookups = tuple(Lookup((k,), cells, 0) for k, cells in enumerate(encoded.values()))
            self.layers += [
                build_sum_layer(wide, layer_names, input_count, [sums[k] for k in encoded]),
                Requantize(code, (wide,), formats, RoundingMode.FLOOR),
                Table(encoding, (code,), lookups),
            ]
            cell_layer_names.append(encoding)
        if sources:
            self._add_tables(
                name, tuple(cell_layer_names), [sources[k] for k in (*linear, *encoded)]
            )

    def _add_tables(self, name: str, layer_names: tuple[str, ...], sources: Sequence[int]) -> None:
        """Append the cells of `sources`, and their tables. Tables of 5 address bits read pairs."""
        tables = {key: table for key, table in self._rounded.tables.items() if key[0] in sources}
        fine = {key[0] for key, table in tables.items() if len(table.codes) == CELL_COUNT}
        cell, pair = Format(0, CELL_COUNT - 1, 0), Format(0, _HALF_CELL_COUNT - 1, 1)
        names = [f"{name}_{suffix}" for suffix in ("cell", "pair", "tables")]
        keys, lookups = sorted(tables), []
        for source, column in keys:
            table = tables[source, column]
            reads_pair = source in fine and len(table.codes) == _HALF_CELL_COUNT
            address = sources.index(source) + reads_pair * len(sources)
            lookups.append(Lookup((address,), tuple(table.codes.tolist()), table.exponent))
        formats = tuple(cell if source in fine else pair for source in sources)
        self.layers.append(Requantize(names[0], layer_names, formats, RoundingMode.FLOOR))
        if fine:
            pairs = (pair,) * len(sources)
            self.layers.append(Requantize(names[1], (names[0],), pairs, RoundingMode.FLOOR))
        self.layers.append(Table(names[2], tuple(names[: 1 + bool(fine)]), tuple(lookups)))
        self.table_layer_names.append(names[2])
        self.table_keys += keys


def build_sum_layer(
    name: str, layer_names: Sequence[str], input_count: int, sums: Sequence[IntegerSum]
) -> Affine:
    """Return the layer `name` of `sums` over the `input_count` elements of `layer_names`."""
    return build_sparse_affine(name, layer_names, input_count, *zip(*sums, strict=True))
