"""Elaboration of a sequence of layers: one case for each operation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np

from photrig.backends.families import Family
from photrig.backends.pool_terms import describe_pool_terms
from photrig.backends.rtl.constant_multiplication import build_weighted_terms
from photrig.backends.rtl.elements import LazyElement, LazyRequantize, LazySum, build_code_bits
from photrig.backends.rtl.lookups import build_lookups
from photrig.backends.rtl.netlist import (
    Bits,
    NetlistBuilder,
    count_cell_luts,
)
from photrig.backends.rtl.pooling import SetReducer
from photrig.backends.rtl.products import build_partial_products
from photrig.backends.rtl.sums import build_sum
from photrig.backends.rtl.words import Word, build_greater_equal
from photrig.errors import InputError
from photrig.ir.dataflow import LayerFormats
from photrig.ir.formats import Format
from photrig.ir.operations import (
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Requantize,
    RoundingMode,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER

# For all copies of an object or set element. More take minutes and gigabytes to build.
MAX_REPEATED_LUTS = 500_000


def wrap_code(netlist: NetlistBuilder, bits: Bits, code_format: Format) -> LazySum:
    """Return the `bits` of a code of `code_format` as an element in `netlist`."""
    return LazySum(netlist.current_layer, (Word.from_code(bits, code_format),), code_format)


class LayerElaborator:
    """Builds a sequence of layers: those of a design, or the subgraph of one set element.

    Args:
        netlist: The netlist that receives the cells.
        family: The FPGA family.
        formats: The formats of the layers, by name.
        inputs: The elements of the layer "input".
        config_registers: The reloadable constants, in the order of the register map.
        lane_count: The number of a set's elements per cycle, or None if all arrive at once.
        owner: The `Pool` layer to which the cells of a subgraph are attributed.
    """

    def __init__(
        self,
        netlist: NetlistBuilder,
        family: Family,
        formats: LayerFormats,
        inputs: Sequence[LazyElement],
        config_registers: Iterable[LazySum] = (),
        lane_count: int | None = None,
        owner: str | None = None,
    ) -> None:
        self.netlist, self._family, self._formats, self._owner = netlist, family, formats, owner
        self._elements = {INPUT_LAYER: list(inputs)}
        self._config_registers, self._lane_count = iter(config_registers), lane_count
        self._get_word: Callable[[LazyElement], Word] = cache(
            lambda element: element.build_word(self.netlist)
        )

    def add_layer(self, layer: Operation) -> None:
        """Elaborate `layer`, whose sources have been added."""
        self.netlist.current_layer = self._owner or layer.name
        inputs = [element for source in layer.sources for element in self._elements[source]]
        self._elements[layer.name] = list(self._elaborate_operation(layer, inputs))

    def build_codes(self, layer_name: str) -> list[Bits]:
        """Return the codes of `layer_name`. Later layers reuse them, so nothing is built twice."""
        self.netlist.current_layer = layer_name
        elements = self._elements[layer_name]
        codes = [build_code_bits(self.netlist, element) for element in elements]
        self._elements[layer_name] = [
            wrap_code(self.netlist, bits, element.format)
            for bits, element in zip(codes, elements, strict=True)
        ]
        return codes

    def _elaborate_operation(
        self, layer: Operation, inputs: Sequence[LazyElement]
    ) -> Iterator[LazyElement]:
        match layer:
            case Affine():
                return self._wrap_sums(layer, self._build_affine_terms(layer, inputs))
            case Product():
                products = (
                    build_partial_products(self.netlist, inputs[a], inputs[b], self._family)
                    for a, b in layer.pairs
                )
                return self._wrap_sums(layer, products)
            case Requantize():
                return self._build_requantizers(layer, inputs)
            case Table():
                words = build_lookups(self.netlist, layer.lookups, inputs, self._get_word)
                return self._wrap_sums(layer, ([word] for word in words))
            case Compare():
                return self._wrap_sums(layer, self._build_comparisons(layer, inputs))
            case Pool():
                return self._wrap_sums(layer, self._build_reductions(layer, inputs))
            case _:
                reject_operation(layer, "the RTL back end")

    def _wrap_sums(self, layer: Operation, sums: Iterable[list[Word]]) -> Iterator[LazySum]:
        for terms, code_format in zip(sums, self._formats[layer.name], strict=True):
            yield LazySum(self._owner or layer.name, tuple(terms), code_format)

    def _build_affine_terms(
        self, layer: Affine, inputs: Sequence[LazyElement]
    ) -> Iterator[list[Word]]:
        if layer.registers:
            for _ in layer.weights:
                products = [
                    build_partial_products(
                        self.netlist, next(self._config_registers), source, self._family
                    )
                    for source in inputs
                ]
                yield [*chain(*products), next(self._config_registers).build_word(self.netlist)]
        else:
            words = list(map(self._get_word, inputs))
            rows = build_weighted_terms(self.netlist, words, layer.weights)
            for row, bias in zip(rows, layer.bias, strict=True):
                yield [Word.from_constant(bias), *row]

    def _build_requantizers(
        self, layer: Requantize, inputs: Sequence[LazyElement]
    ) -> Iterator[LazyRequantize]:
        formats = [source.format for source in inputs]
        bounds = np.array([(f.low, f.high) for f in formats], object)
        rounded_bounds = layer.round_codes(bounds.T, formats).T
        is_nearest = layer.rounding is RoundingMode.NEAREST_EVEN
        for source, shift, (low, high), target in zip(
            inputs, layer.compute_shifts(formats), rounded_bounds, layer.targets, strict=True
        ):
            if isinstance(source, LazyRequantize):
                source = LazySum(source.layer, (self._get_word(source),), source.format)
            rounded_format = Format(low, high, 0)
            yield LazyRequantize(
                self._owner or layer.name, source, shift, is_nearest, rounded_format, target
            )

    def _build_comparisons(
        self, layer: Compare, inputs: Sequence[LazyElement]
    ) -> Iterator[list[Word]]:
        for element, threshold in zip(layer.elements, layer.thresholds, strict=True):
            word = self._get_word(inputs[element])
            if layer.reloadable:
                terms = [word, -next(self._config_registers).build_word(self.netlist)]
                width = max(len(term.bits) for term in terms)
                word, threshold = build_sum(self.netlist, terms, width), 0
            yield [Word((build_greater_equal(self.netlist, word, threshold),), 0, 0, 1)]

    def _build_reductions(self, layer: Pool, inputs: Sequence[LazyElement]) -> Iterator[list[Word]]:
        input_formats = [source.format for source in inputs]
        formats = layer.derive_subgraph_formats(input_formats)
        elements = [[inputs[k] for k in element] for element in layer.elements[: self._lane_count]]
        outputs_by_element = []
        first_cell = len(self.netlist.cells)
        for index, element in enumerate(elements):
            subgraph = LayerElaborator(
                self.netlist, self._family, formats, element, owner=layer.name
            )
            for inner_layer in layer.layers:
                subgraph.add_layer(inner_layer)
            outputs_by_element.append(subgraph._elements[layer.layers[-1].name])
            if index == 0:
                lut_count = sum(map(count_cell_luts, self.netlist.cells[first_cell:]))
                lut_count += sum(map(_estimate_unbuilt_luts, outputs_by_element[0]))
                _check_set_size(lut_count, len(elements))
        reducer = SetReducer(self.netlist, elements, is_streamed=self._lane_count is not None)
        for term, result, *values in zip(
            describe_pool_terms(layer, input_formats),
            self._formats[layer.name],
            *outputs_by_element,
            strict=True,
        ):
            yield reducer.build_terms(term, values, result)


def _estimate_unbuilt_luts(element: LazyElement) -> int:
    """Return about how many LUTs the adders of `element` and of its reduction will take."""
    terms = (element.source if isinstance(element, LazyRequantize) else element).terms
    return sum(bool(bit.nets) for term in terms for bit in term.bits)


def _check_set_size(element_luts: int, element_count: int) -> None:
    if element_count > 1 and element_count * element_luts > MAX_REPEATED_LUTS:
        raise InputError(
            f"{element_count} set elements of about {element_luts:,} LUTs exceed the RTL's limit "
            f"of {MAX_REPEATED_LUTS:,} LUTs; use `elements_per_cycle` of at most "
            f"{max(MAX_REPEATED_LUTS // element_luts, 1)}, or a smaller design"
        )
