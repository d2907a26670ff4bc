"""Translation of a design to alkaid's logic, with the operations that alkaid's own models use."""

import numpy as np
from alkaid.trace import FVArray, trace

from photrig.ir.dataflow import concatenate_formats
from photrig.ir.operations import (
    Affine,
    Compare,
    Pool,
    Product,
    Reduction,
    Requantize,
    RoundingMode,
    Table,
    reject_operation,
)

ROUNDING_MODES = {RoundingMode.NEAREST_EVEN: "RND_CONV", RoundingMode.FLOOR: "TRN"}


def build_alkaid_program(design):
    """The design's scores as an alkaid program on codes, with its adder graphs optimised."""
    low, high = np.array([(port.format.low, port.format.high) for port in design.inputs], float).T
    inputs = FVArray.from_lhs(low, high, np.ones(len(low)))
    scores = trace_layers(design.layers, design.formats, inputs)
    return trace(inputs, scores, keep_dead_inputs=True)


def trace_layers(layers, formats, inputs):
    values = {"input": inputs}
    for layer in layers:
        x = np.concatenate([values[source] for source in layer.sources])
        outputs = trace_layer(layer, x, concatenate_formats(formats, layer.sources))
        values[layer.name] = FVArray(list(outputs), hwconf=inputs.hwconf)
    return values[layers[-1].name]


def trace_layer(layer, x, formats):
    match layer:
        case Affine():
            return trace_affine(np.array(layer.weights, float), x) + np.array(layer.bias, float)
        case Product():
            left, right = np.array(layer.pairs).T
            return x[left] * x[right]
        case Requantize():
            x = x * 2.0 ** -np.array(layer.compute_shifts(formats))
            return [
                trace_requantize(value, target, ROUNDING_MODES[layer.rounding])
                for value, target in zip(x, layer.targets, strict=True)
            ]
        case Table():
            return [trace_lookup(lookup, x, formats) for lookup in layer.lookups]
        case Compare():
            return x[list(layer.elements)] >= np.array(layer.thresholds, float)
        case Pool():
            return trace_pool(layer, x, formats)
        case _:
            reject_operation(layer, "this benchmark")


def trace_affine(weights, x):
    """alkaid's solver shares adders between rows, which rows without a common input cannot do."""
    if np.count_nonzero(weights, axis=0).max() > 1:
        return x @ weights.T
    rows = [np.sum(x[row != 0] * row[row != 0]) if row.any() else 0 for row in weights]
    return FVArray(rows, hwconf=x.hwconf)


def trace_requantize(value, target, rounding):
    if not target.is_full_range:
        value = value.max_of(target.low).min_of(target.high)
    return value.quantize(target.signed, target.bits - target.signed, 0, "SAT", rounding)


def trace_lookup(lookup, x, formats):
    terms = list(zip(lookup.address, lookup.compute_strides(formats), strict=True))
    address = np.sum(x[list(lookup.address)] * np.array([stride for _, stride in terms], float))
    offset = sum(formats[element].low * stride for element, stride in terms)
    indices = np.arange(address.low, address.high + address.step / 2, address.step) - offset
    entries = np.array(lookup.entries, float).take(indices.astype(int), mode="clip")
    return address.lookup(entries)


def trace_pool(layer, x, formats):
    """The mask is left out where the subgraph gives the reduction's identity for padding."""
    subgraph_formats = layer.derive_subgraph_formats(formats)
    elements = [x[list(element)] for element in layer.elements]
    outputs = np.stack([trace_layers(layer.layers, subgraph_formats, e) for e in elements], axis=1)
    padding = layer.evaluate_subgraph(np.zeros((1, len(elements[0])), np.int64), formats)[0]
    masks = FVArray([np.any(element) for element in elements], hwconf=x.hwconf)
    for index, format in enumerate(layer.derive_formats(formats)):
        is_sum = layer.reductions[index] is Reduction.SUM
        values, identity = outputs[index], 0 if is_sum else format.low
        if padding[index] != identity:
            values = np.where(masks, values, identity)
        yield np.sum(values) if is_sum else np.max(values)
