"""The front end for designs that QKeras computes exactly: it converts their QKeras model.

hls4ml has no Keras 3 handlers for QKeras, and its default types drop quantizers and bits. The
QKeras layers are therefore parsed here, and every type is set explicitly, from a quantizer or from
the design's intervals. Nothing is added to hls4ml's global registry of handlers, because this
parsing would be wrong for other QKeras models in the same process.

A QDense does not become `nnet::dense`, which partitions an array of all products, zeros included.
"""

from dataclasses import replace
from typing import Any

import keras
import numpy as np
from hls4ml.converters.keras_v3 import layer_handlers
from hls4ml.converters.keras_v3_to_hls import KerasV3HandlerDispatcher
from qkeras import QActivation, QDense

from photrig.backends.fixed_point import FixedPointType
from photrig.backends.hls.arrays import CppArray, PortArrays, build_layer_array
from photrig.backends.hls.nodes import HlsGraphSpec, HlsNode, build_statements_node
from photrig.backends.hls.statements import emit_comparisons, emit_constant_sums
from photrig.backends.qkeras.model import QKerasNetwork, get_keras_layer_name
from photrig.design.design import Design
from photrig.ir.operations import Affine, Compare


def build_nodes(design: Design, ports: PortArrays) -> HlsGraphSpec:
    """Return the hls4ml graph of the QKeras model of `design`, between its `ports`."""
    network = QKerasNetwork(design)
    input_layer, *layers = network.model.layers
    design_layers = {get_keras_layer_name(layer.name): layer for layer in design.all_layers}
    producers = {layer.output.name: layer for layer in network.model.layers}
    arrays = {
        layer.name: build_layer_array(
            layer.name.lower(), network.formats[layer.name], holds_values=True
        )
        for layer in layers
    }
    features = replace(ports.features, formats=network.formats[input_layer.name])
    arrays |= {input_layer.name: features, layers[-1].name: ports.outputs}

    def get_inputs(layer: Any) -> list[CppArray]:
        return [arrays[producers[tensor.name].name] for tensor in keras.tree.flatten(layer.input)]

    nodes: dict[str, HlsNode] = {}
    for layer in layers:
        design_layer = design_layers.get(layer.name)
        if isinstance(design_layer, Compare):
            margin = producers[layer.input.name]
            del nodes[margin.name]
            node = _fuse_comparison(layer.name, margin, get_inputs(margin), arrays)
        else:
            node = _parse_layer(layer, get_inputs(layer), arrays[layer.name])
        nodes[layer.name] = replace(node, design_layer=design_layer.name) if design_layer else node
    return HlsGraphSpec(list(nodes.values()), keras_model=network.model)


def _parse_layer(layer: Any, inputs: list[CppArray], output: CppArray) -> HlsNode:
    if isinstance(layer, QDense):
        sums = _parse_dense(layer, inputs[0], output)
        if layer.use_bias:
            statements = list(emit_constant_sums(sums, inputs, output))
        else:  # It only selects elements, which needs wires.
            statements = [
                f"{output.format_element(j)} = {inputs[0].format_element(row.index(1))};"
                for j, row in enumerate(sums.weights)
            ]
        return build_statements_node(layer.name, inputs, output, statements)
    if isinstance(layer, QActivation):
        return _parse_quantizer(layer, inputs[0], output)
    parse_stock_layer = KerasV3HandlerDispatcher(layer_handlers)
    (attributes,) = parse_stock_layer(layer, keras.tree.flatten(layer.input), [layer.output])
    return HlsNode(layer.name, attributes, inputs, output)


def _parse_dense(layer: Any, source: CppArray, output: CppArray) -> Affine:
    """Return the quantized kernel and bias of a QDense as integers that act on codes."""
    kernel_quantizer, bias_quantizer = layer.get_quantizers()
    input_exponents = np.array([element.exponent for element in source.formats])
    exponents = np.array([element.exponent for element in output.formats])
    kernel = np.asarray(kernel_quantizer(layer.kernel), np.float64).T
    bias = np.asarray(bias_quantizer(layer.bias) if layer.use_bias else 0, np.float64)
    weights = np.ldexp(kernel, input_exponents - exponents[:, None]).astype(np.int64)
    return Affine(
        layer.name,
        (source.name,),
        tuple(map(tuple, weights.tolist())),
        tuple(np.ldexp(bias, -exponents).astype(np.int64).tolist()),
        tuple(exponents.tolist()),
    )


def _fuse_comparison(
    name: str, margin: Any, inputs: list[CppArray], arrays: dict[str, CppArray]
) -> HlsNode:
    """Return comparators for a QDense of code - threshold + 1 and its one-bit quantizer."""
    sums = _parse_dense(margin, inputs[0], arrays[margin.name])
    elements = tuple(row.index(1) for row in sums.weights)
    comparison = Compare(name, sums.sources, elements, tuple(1 - bias for bias in sums.bias))
    statements = emit_comparisons(comparison, inputs, arrays[name])
    return build_statements_node(name, inputs, arrays[name], statements)


def _parse_quantizer(layer: Any, source: CppArray, output: CppArray) -> HlsNode:
    """Return a node that copies its input into the result type, which rounds and saturates."""
    quantizer, target = layer.activation, output.formats[0]
    signed = bool(quantizer.keep_negative)
    fixed_type = FixedPointType(quantizer.bits, quantizer.integer + signed - quantizer.bits, signed)
    if FixedPointType.from_formats(source.formats).integer_bits > target.exponent:
        attributes = {"class_name": "Activation", "activation": "linear"}
        node = HlsNode(layer.name, attributes, [source], output)
    else:  # ap_fixed aborts when it rounds above its most significant bit, so widen the input.
        wide_type = FixedPointType.from_formats([*source.formats, target]).to_ap_fixed()
        statements = (
            f"{output.format_element(j)} = {wide_type}({source.format_element(j)});"
            for j in range(len(output.formats))
        )
        node = build_statements_node(layer.name, [source], output, statements)
    return replace(node, result_type=fixed_type.to_ap_fixed("AP_RND_CONV", "AP_SAT"))
