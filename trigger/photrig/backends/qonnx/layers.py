"""Each operation as ONNX and QONNX nodes, on tensors whose last axis has a layer's codes."""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np

from photrig.backends.pool_terms import describe_pool_terms
from photrig.backends.qkeras.limits import build_margin_layer, iterate_partial_sum_bounds
from photrig.backends.qonnx.builder import (
    GraphBuilder,
    QonnxRangeError,
    Tensor,
    derive_integer_type,
    select_carrier,
    select_format_carrier,
)
from photrig.ir.dataflow import LayerFormats, concatenate_formats
from photrig.ir.formats import Format
from photrig.ir.operations import (
    BIT_FORMAT,
    Affine,
    Codes,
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
from photrig.ir.ports import INPUT_LAYER

# The mode of QONNX's Quant, and ONNX's operator for codes that are too wide for Quant.
_ROUNDING_NAMES = {
    RoundingMode.NEAREST_EVEN: ("ROUND", "Round"),
    RoundingMode.FLOOR: ("FLOOR", "Floor"),
}
_REDUCTION_OPERATORS = {Reduction.SUM: "ReduceSum", Reduction.MAX: "ReduceMax"}
# hls4ml has no Gather, so a selection is a product with zeros and ones up to this many weights.
_MAX_SELECTION_WEIGHTS = 1 << 16


def add_layers(
    builder: GraphBuilder, layers: Sequence[Operation], formats: LayerFormats, inputs: Tensor
) -> dict[str, Tensor]:
    """Add the nodes of a graph or subgraph, and return the codes of each layer by name.

    Args:
        builder: The ONNX graph.
        layers: The layers, in topological order.
        formats: The formats of the input and of the layers.
        inputs: The input codes.

    Raises:
        QonnxRangeError: A layer's integers are too wide. The message names it.
    """
    tensors, outer_scope = {INPUT_LAYER: inputs}, builder.scope
    for layer in layers:
        builder.scope = f"{outer_scope}_{layer.name}".lstrip("_")
        try:
            source = builder.add_concatenation([tensors[name] for name in layer.sources])
            input_formats = concatenate_formats(formats, layer.sources)
            builder.set_datatype(source, input_formats)
            codes = _add_operation(builder, layer, source, input_formats, formats[layer.name])
            codes = builder.add_cast(codes, select_format_carrier(formats[layer.name]))
        except QonnxRangeError as error:
            raise QonnxRangeError(f'layer "{layer.name}" {error}') from None
        tensors[layer.name] = builder.set_datatype(codes, formats[layer.name])
    builder.scope = outer_scope
    return tensors


def _add_operation(
    builder: GraphBuilder,
    layer: Operation,
    source: Tensor,
    inputs: Sequence[Format],
    outputs: Sequence[Format],
) -> Tensor:
    match layer:
        case Affine():
            return _add_affine(builder, layer, source, inputs)
        case Product():
            factors = [_select_columns(builder, source, k) for k in zip(*layer.pairs, strict=True)]
            carrier = select_format_carrier(outputs)
            return builder.add_elementwise("Mul", *builder.unify_carriers(factors, carrier))
        case Requantize():
            return _add_requantize(builder, layer, source, inputs)
        case Table():
            return _add_table(builder, layer, source, inputs)
        case Compare():
            return _add_comparison(builder, layer, source, inputs)
        case Pool():
            return _add_pool(builder, layer, source, inputs, outputs)
        case _:
            reject_operation(layer, "the QONNX back end")


def _add_affine(
    builder: GraphBuilder, layer: Affine, source: Tensor, inputs: Sequence[Format]
) -> Tensor:
    carrier = select_carrier(iterate_partial_sum_bounds(layer, inputs))
    weights = builder.add_integers(np.array(layer.weights).T, "weights")
    operands = builder.unify_carriers([source, weights], carrier)
    sums = builder.add_node("MatMul", operands, (*source.shape[:-1], len(layer.bias)))
    if not any(layer.bias):
        return sums
    return builder.add_elementwise("Add", sums, builder.add_integers(layer.bias, "bias"))


def _add_comparison(
    builder: GraphBuilder, layer: Compare, source: Tensor, inputs: Sequence[Format]
) -> Tensor:
    """Saturate code - threshold + 1 to one unsigned bit."""
    if len(inputs) * len(layer.elements) <= _MAX_SELECTION_WEIGHTS:
        margins = _add_affine(builder, build_margin_layer(layer, inputs), source, inputs)
    else:  # If the sum is rounded, it still is on the same side of 1/2.
        offsets = builder.add_integers([1 - code for code in layer.thresholds], "bias")
        codes = builder.add_gather(source, layer.elements)
        margins = builder.add_elementwise("Add", codes, offsets)
    return builder.add_quantizer(margins, derive_integer_type([BIT_FORMAT]))


def _add_requantize(
    builder: GraphBuilder, layer: Requantize, source: Tensor, inputs: Sequence[Format]
) -> Tensor:
    """Quantize to one type for all targets, and then clamp any that have a narrower interval."""
    values = builder.add_scaling(source, [-shift for shift in layer.compute_shifts(inputs)])
    extremes = np.array([(element.low, element.high) for element in inputs], object).T
    reached = layer.round_codes(extremes, inputs)
    quantizer_mode, operator = _ROUNDING_NAMES[layer.rounding]
    if select_format_carrier(layer.targets) is np.float32:
        common = derive_integer_type(layer.targets)
        codes = builder.add_quantizer(values, common, quantizer_mode)
        limits = Format.from_bits(common.bits, signed=common.signed)
        builder.set_datatype(codes, [limits])
        reached = np.clip(reached, limits.low, limits.high)
    else:
        codes = builder.add_elementwise(operator, builder.add_cast(values, np.float64))
    return _add_clamps(builder, codes, reached, layer.targets)


def _add_clamps(
    builder: GraphBuilder, codes: Tensor, extremes: Codes, targets: Sequence[Format]
) -> Tensor:
    """Limit `codes`, whose `extremes` are shaped (2, columns), to the intervals of `targets`.

    This uses Relu, because few of the tools that read QONNX take Max or Min with a constant.
    """
    low, high = np.array([(target.low, target.high) for target in targets]).T
    needs_low, needs_high = (extremes < low).any(), (extremes > high).any()
    if needs_low or needs_high:
        (codes,) = builder.unify_carriers([codes], select_carrier((high - low).tolist()))
    if needs_low:
        limits = builder.add_integers(low, "low")
        excess = builder.add_elementwise("Relu", builder.add_elementwise("Sub", codes, limits))
        codes = builder.add_elementwise("Add", excess, limits)
    if needs_high:
        limits = builder.add_integers(high, "high")
        margin = builder.add_elementwise("Relu", builder.add_elementwise("Sub", limits, codes))
        codes = builder.add_elementwise("Sub", limits, margin)
    return codes


def _add_table(
    builder: GraphBuilder, layer: Table, source: Tensor, inputs: Sequence[Format]
) -> Tensor:
    """Gather from the concatenated entries of all tables, at indices in int64."""
    lows = builder.add_initializer([element.low for element in inputs], np.int64, "lows")
    offsets = builder.add_elementwise("Sub", builder.add_cast(source, np.int64), lows)
    starts = accumulate((len(lookup.entries) for lookup in layer.lookups[:-1]), initial=0)
    index = builder.add_initializer(list(starts), np.int64, "starts")
    shape = max(len(lookup.address) for lookup in layer.lookups), len(layer.lookups)
    columns, strides = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    for j, lookup in enumerate(layer.lookups):
        columns[: len(lookup.address), j] = lookup.address
        strides[: len(lookup.address), j] = lookup.compute_strides(inputs)
    for field_columns, field_strides in zip(columns, strides, strict=True):
        field = builder.add_gather(offsets, field_columns)
        if (field_strides != 1).any():
            factors = builder.add_initializer(field_strides, np.int64, "strides")
            field = builder.add_elementwise("Mul", field, factors)
        index = builder.add_elementwise("Add", field, index)
    entries = list(chain.from_iterable(lookup.entries for lookup in layer.lookups))
    table = builder.add_integers(entries, "entries")
    return builder.add_node("Gather", [table, index], index.shape, axis=0)


def _add_pool(
    builder: GraphBuilder,
    layer: Pool,
    source: Tensor,
    inputs: Sequence[Format],
    outputs: Sequence[Format],
) -> Tensor:
    """Apply the subgraph once, to a tensor shaped (batch, set size, set features)."""
    formats, terms = layer.derive_subgraph_formats(inputs), describe_pool_terms(layer, inputs)
    elements = builder.add_gather(source, layer.elements)
    elements = builder.add_cast(elements, select_format_carrier(formats[INPUT_LAYER]))
    values = add_layers(builder, layer.layers, formats, elements)[layer.layers[-1].name]
    if any(term.needs_mask for term in terms):
        values = _mask_padding(builder, elements, values, [term.identity for term in terms])
    results, order = [], []
    for reduction, operator in _REDUCTION_OPERATORS.items():
        if columns := [j for j, term in enumerate(terms) if term.reduction is reduction]:
            carrier = select_format_carrier(outputs[j] for j in columns)
            selected = values if len(columns) == len(terms) else builder.add_gather(values, columns)
            operands = builder.unify_carriers([selected], carrier)
            shape = 1, len(columns)
            results.append(builder.add_node(operator, operands, shape, axes=[1], keepdims=0))
            order += columns
    pooled = builder.add_concatenation(results)
    return pooled if order == sorted(order) else builder.add_gather(pooled, np.argsort(order))


def _mask_padding(
    builder: GraphBuilder, elements: Tensor, values: Tensor, identities: Sequence[int]
) -> Tensor:
    """Return `values`, with the `identities` for each of the `elements` that is all zeros."""
    magnitudes, shape = builder.add_elementwise("Abs", elements), (*elements.shape[:2], 1)
    largest = builder.add_node("ReduceMax", [magnitudes], shape, axes=[2], keepdims=1)
    is_present = builder.add_quantizer(largest, derive_integer_type([BIT_FORMAT]))
    masked = builder.add_elementwise("Mul", values, builder.set_datatype(is_present, [BIT_FORMAT]))
    if not any(identities):
        return masked
    is_padding = builder.add_elementwise("Sub", builder.add_integers([1], "one"), is_present)
    fill = builder.add_elementwise(
        "Mul", is_padding, builder.add_integers(identities, "identities")
    )
    return builder.add_elementwise("Add", masked, fill)


def _select_columns(builder: GraphBuilder, source: Tensor, indices: Sequence[int]) -> Tensor:
    column_count = source.shape[-1]
    if list(indices) == list(range(column_count)):
        return source
    if column_count * len(indices) > _MAX_SELECTION_WEIGHTS:
        return builder.add_gather(source, indices)
    weights = builder.add_integers(np.arange(column_count)[:, None] == indices, "selection")
    operands = builder.unify_carriers([source, weights])
    return builder.add_node("MatMul", operands, (*source.shape[:-1], len(indices)))
