"""Counting the values that saturate inside a design, by layer and by feature."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.design.design import Design
from photrig.frontends.builders.layer_sequence import RELU_PREFIX
from photrig.ir import dataflow
from photrig.ir.operations import (
    Affine,
    Compare,
    Operation,
    Pool,
    Product,
    Requantize,
    Table,
    reject_operation,
)
from photrig.ir.ports import INPUT_LAYER
from photrig.lowering.input_layers import TAIL_LAYER
from photrig.report.feature_groups import group_ports

_TRACE_BLOCK_SIZE = 4096  # Events, or elements of a set.
# An element that mixes more features is not attributed to them.
_MAX_FEATURES_PER_ELEMENT = 2
# Each segment of a compander saturates where the next one starts, which loses nothing.
_SEGMENT_LAYER_SUFFIX = "_segments"

type _FeatureNames = frozenset[str]


def format_subgraph_layer_name(pool: Pool, layer_name: str) -> str:
    """Return the name in reports of the layer `layer_name` in the subgraph of `pool`."""
    return f"{pool.name}/{layer_name}"


def count_saturated_values(design: Design, X: FloatArray) -> dict[str, IntArray]:
    """Return how many values saturate in each layer that can, shaped (events, layer elements).

    A count exceeds 1 only in a subgraph, where it is summed over the set without its padding.

    Args:
        design: The design.
        X: Raw inputs, shaped (events, ports).
    """
    block_size = max(_TRACE_BLOCK_SIZE * 8 // max(design.data.set_size or 0, 8), 1)
    blocks = defaultdict(list)
    for start in range(0, len(X), block_size):
        values = design.trace(design.encode(X[start : start + block_size]))
        for name, counts in _iterate_counts(design.layers, design.formats, values):
            blocks[name].append(counts.astype(np.int16))
    return {name: np.concatenate(parts) for name, parts in blocks.items()}


def count_clipped_events(design: Design, saturation: dict[str, IntArray]) -> dict[str, int]:
    """Return, by feature name, the events in which a layer saturates on that feature, if any.

    Args:
        design: The design.
        saturation: The result of `count_saturated_values`.
    """
    groups = group_ports(design)
    name_by_port = {index: name for name, indices in groups.items() for index in indices}
    inputs = [frozenset([name_by_port[index]]) for index in range(len(design.inputs))]
    masks: dict[str, BoolArray] = {}
    for layer_name, dependencies in _iterate_clipped_features(design.layers, inputs):
        for names, counts in zip(dependencies, saturation[layer_name].T, strict=True):
            for name in names if len(names) <= _MAX_FEATURES_PER_ELEMENT else ():
                masks[name] = masks.get(name, False) | (counts > 0)
    return {name: int(masks[name].sum()) for name in groups if np.any(masks.get(name, False))}


def _iterate_counts(
    layers: Sequence[Operation], formats: dataflow.LayerFormats, values: dict[str, IntArray]
) -> Iterator[tuple[str, IntArray | BoolArray]]:
    for layer in layers:
        if not isinstance(layer, Requantize | Pool) or layer.name.endswith(_SEGMENT_LAYER_SUFFIX):
            continue
        inputs = np.hstack([values[source] for source in layer.sources])
        input_formats = dataflow.concatenate_formats(formats, layer.sources)
        if isinstance(layer, Requantize):
            # A ramp or a ReLU is zero at its low end by definition, so only its far end saturates.
            is_rectifier = layer.name == TAIL_LAYER or layer.name.startswith(RELU_PREFIX)
            compare = np.greater if is_rectifier else np.not_equal
            yield layer.name, compare(layer.round_codes(inputs, input_formats), values[layer.name])
            continue
        elements = inputs[:, np.array(layer.elements)]
        subgraph_formats = layer.derive_subgraph_formats(input_formats)
        subgraph_values = dataflow.trace_layers(
            layer.layers, subgraph_formats, elements.reshape(-1, elements.shape[2])
        )
        is_present = elements.any(axis=2, keepdims=True)
        for name, counts in _iterate_counts(layer.layers, subgraph_formats, subgraph_values):
            element_counts = counts.reshape(*elements.shape[:2], -1) * is_present
            yield format_subgraph_layer_name(layer, name), element_counts.sum(axis=1)


def _iterate_clipped_features(
    layers: Sequence[Operation], graph_inputs: list[_FeatureNames]
) -> Iterator[tuple[str, list[_FeatureNames]]]:
    """Yield each saturating layer's name, and the raw features that each of its elements clips."""
    dependencies = {INPUT_LAYER: graph_inputs}
    for layer in layers:
        inputs = [names for source in layer.sources for names in dependencies[source]]
        outputs: list[_FeatureNames]
        match layer:
            case Requantize():  # Only the first saturation of a feature clips its raw value.
                if not layer.name.endswith(_SEGMENT_LAYER_SUFFIX):
                    yield layer.name, inputs
                outputs = [frozenset()] * len(inputs)
            case Affine():
                outputs = [frozenset().union(*compress(inputs, row)) for row in layer.weights]
            case Pool():
                element = [inputs[index] for index in layer.elements[0]]
                for name, features in _iterate_clipped_features(layer.layers, element):
                    yield format_subgraph_layer_name(layer, name), features
                outputs = [frozenset()] * len(layer.reductions)
            case Product():
                outputs = [frozenset()] * len(layer.pairs)
            case Table():
                outputs = [frozenset()] * len(layer.lookups)
            case Compare():
                outputs = [frozenset()] * len(layer.elements)
            case _:
                reject_operation(layer, "the saturation report")
        dependencies[layer.name] = outputs
