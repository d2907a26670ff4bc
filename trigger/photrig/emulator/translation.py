"""Translation of a graph to the emulator's bytecode."""

import struct
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress

import numpy as np

from photrig.emulator.assembler import Program, assemble_program
from photrig.emulator.bytecode import LOAD_COLUMN_COUNT, Opcode, Overflow, Rounding
from photrig.emulator.encoding import encode_features
from photrig.emulator.instructions import (
    Instruction,
    InstructionList,
    RoundingStep,
    select_integer_size,
)
from photrig.emulator.lookup_tables import TableEmitter, Value
from photrig.ir.dataflow import LayerFormats, concatenate_formats
from photrig.ir.formats import Format
from photrig.ir.graph import Graph
from photrig.ir.operations import (
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Reduction,
    Requantize,
    RoundingMode,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER, FeaturePort

_MAX_REPEATED_LOOKUPS = 2  # A table that more sums read is looked up once and stored.
_MAX_SINGLE_PRECISION_EXPONENT = 100  # Of a port's step, so that its values are normal numbers.


def translate_graph(graph: Graph, dtype: str) -> Program:
    """Return the program that evaluates `graph`.

    Args:
        graph: The graph.
        dtype: "float32" or "float64" for raw features, or "int64" for input codes.
    """
    translator = _Translator()
    inputs = _emit_inputs(translator.instructions, graph, dtype)
    values = translator.emit_layers(graph.layers, graph.formats, inputs)
    for index, value in enumerate(value for name in graph.outputs for value in values[name]):
        output = translator.instructions.emit_copy(translator.tables.materialize(value))
        output.output_index = index
    return assemble_program(translator.instructions, translator.tables.data)


class _Translator:
    def __init__(self) -> None:
        self.instructions = InstructionList()
        self.tables = TableEmitter(self.instructions)

    def emit_layers(
        self, layers: Sequence[Operation], formats: LayerFormats, inputs: Sequence[Value]
    ) -> dict[str, Sequence[Value]]:
        """Return the elements of the input and of each layer, by name."""
        values = {INPUT_LAYER: inputs}
        for layer in layers:
            values[layer.name] = self._emit_layer(
                layer,
                [value for name in layer.sources for value in values[name]],
                concatenate_formats(formats, layer.sources),
                formats[layer.name],
            )
        return values

    def _emit_layer(
        self,
        layer: Operation,
        inputs: Sequence[Value],
        input_formats: Sequence[Format],
        formats: Sequence[Format],
    ) -> Sequence[Value]:
        materialize = self.tables.materialize
        match layer:
            case Affine():
                return self._emit_affine(layer, inputs, formats)
            case Product():
                return [
                    self.instructions.emit_product(
                        materialize(inputs[left]),
                        materialize(inputs[right]),
                        bounds.low,
                        bounds.high,
                    )
                    for (left, right), bounds in zip(layer.pairs, formats, strict=True)
                ]
            case Requantize():
                conversions = zip(inputs, layer.compute_shifts(input_formats), formats, strict=True)
                return [
                    self._emit_requantize(layer, materialize(value), shift, target)
                    for value, shift, target in conversions
                ]
            case Table():
                return self.tables.emit_layer(layer, inputs, input_formats, formats)
            case Compare():
                return [
                    self.instructions.emit_comparison(materialize(inputs[element]), threshold)
                    for element, threshold in zip(layer.elements, layer.thresholds, strict=True)
                ]
            case Pool():
                return self._emit_pool(layer, inputs, input_formats, formats)
            case _:
                reject_operation(layer, "the emulator")

    def _emit_affine(
        self, layer: Affine, inputs: Sequence[Value], formats: Sequence[Format]
    ) -> list[Instruction]:
        rows = [list(compress(inputs, weights)) for weights in layer.weights]
        for value, count in Counter(chain.from_iterable(rows)).items():
            if count > _MAX_REPEATED_LOOKUPS:
                self.tables.materialize(value)
        return [
            self.tables.emit_sum(list(zip(filter(None, weights), row, strict=True)), bias, format)
            for weights, row, bias, format in zip(
                layer.weights, rows, layer.bias, formats, strict=True
            )
        ]

    def _emit_requantize(
        self, layer: Requantize, value: Instruction, shift: int, target: Format
    ) -> Instruction:
        if shift < 0:
            terms = [(1 << -shift, value)]
            value = self.instructions.emit_sum(terms, 0, value.low << -shift, value.high << -shift)
        if shift <= 0:
            increment, rounding = 0, Rounding.NONE
        elif layer.rounding is RoundingMode.NEAREST_EVEN:
            increment, rounding = 1 << shift - 1, Rounding.FLOOR_TIES_TO_EVEN
        else:
            increment, rounding = 0, Rounding.FLOOR
        overflow = Overflow.SATURATE
        step = RoundingStep(increment, rounding, max(shift, 0), overflow, target.low, target.high)
        return self.instructions.emit_rounding(value, step)

    def _emit_pool(
        self,
        layer: Pool,
        inputs: Sequence[Value],
        input_formats: Sequence[Format],
        formats: Sequence[Format],
    ) -> list[Instruction]:
        """Emit the subgraph once, in a loop over the set's elements."""
        instructions, materialize = self.instructions, self.tables.materialize
        subgraph_formats = layer.derive_subgraph_formats(input_formats)
        feature_bounds = [(format.low, format.high) for format in subgraph_formats[INPUT_LAYER]]
        columns = [
            [
                instructions.convert(materialize(inputs[index]), select_integer_size(*bounds))
                for index in indices
            ]
            for bounds, *indices in zip(feature_bounds, *layer.elements, strict=True)
        ]
        totals = [
            instructions.emit_sum(
                [], 0 if reduction is Reduction.SUM else format.low, format.low, format.high
            )
            for reduction, format in zip(layer.reductions, formats, strict=True)
        ]

        # As sources of both ends, these are computed before the loop and keep their slots in it.
        carried = [*chain.from_iterable(columns), *totals]
        instructions.emit(Opcode.BEGIN_LOOP, sources=carried)
        element = [
            instructions.emit(Opcode.READ_ELEMENT, (column[0].size,) * 2, column, (), bounds)
            for column, bounds in zip(columns, feature_bounds, strict=True)
        ]
        size = max(feature.size for feature in element)
        mask = instructions.emit(Opcode.ANY, (size, size), element, (), (-1, 0))
        outputs = self.emit_layers(layer.layers, subgraph_formats, element)[layer.layers[-1].name]
        for total, output, reduction in zip(totals, outputs, layer.reductions, strict=True):
            opcode = Opcode.MASKED_SUM if reduction is Reduction.SUM else Opcode.MASKED_MAX
            instructions.emit(opcode, (total.size, total.size), [total, materialize(output), mask])
        instructions.emit(Opcode.END_LOOP, sources=carried, constants=[len(layer.elements)])
        return totals


def _emit_inputs(instructions: InstructionList, graph: Graph, dtype: str) -> list[Instruction]:
    ports, source_size = graph.inputs, np.dtype(dtype).itemsize
    fills = encode_features(np.array([[port.fill for port in ports]]), ports, np.nan)[0].tolist()
    codes = []
    for index, (port, fill) in enumerate(zip(ports, fills, strict=True)):
        if index % LOAD_COLUMN_COUNT == 0:
            count = min(len(ports) - index, LOAD_COLUMN_COUNT)
            instructions.emit(Opcode.LOAD, (source_size, 0), constants=[index, count])
        opcode, constants = (
            (Opcode.READ_CODES, ())
            if dtype == "int64"
            else _select_encoding(port, fill, graph.missing, dtype)
        )
        bounds = port.format.low, port.format.high
        sizes = source_size, select_integer_size(*bounds)
        codes.append(instructions.emit(opcode, sizes, (), [index, *constants], bounds))
    return codes


def _select_encoding(
    port: FeaturePort, fill: int, missing: float, dtype: str
) -> tuple[Opcode, Sequence[int]]:
    """Return the opcode and the constants that encode `port`, whose missing code is `fill`."""
    format = port.format
    is_single = (
        dtype == "float32"
        and port.scale == 1
        and format.bits <= np.finfo(np.float32).nmant
        and abs(format.exponent) < _MAX_SINGLE_PRECISION_EXPONENT
    )
    # Each code plus `magic` has a unit in the last place of 1. It is even, so ties go to even.
    magic = 2 ** np.finfo(np.float32 if is_single else np.float64).nmant - (format.low & ~1)
    divisor, unit = (1, port.step) if port.scale == 1 else (port.step, 1)
    values = [code * unit for code in (fill, format.low, format.high, magic)]
    words = struct.unpack("6q", struct.pack("6d", missing, divisor, *values))
    return Opcode.ENCODE_SINGLE if is_single else Opcode.ENCODE_DOUBLE, words
