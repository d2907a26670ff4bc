"""Conversion of a rounded table network on sets to the layers of a design."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from photrig.ir import dataflow
from photrig.ir.formats import Format
from photrig.ir.operations import Operation, Pool, Reduction, Requantize, RoundingMode
from photrig.ir.ports import INPUT_LAYER, FeaturePort
from photrig.set_layout import SetLayout
from photrig.tables.network.encodings import count_codes
from photrig.tables.network.layers import IntegerSum, LayerBuilder, build_sum_layer
from photrig.tables.network.model import Scope
from photrig.tables.network.rounding import RoundedNetwork
from photrig.tables.sets.windows import SetWindows
from photrig.tables.windows import Window

POOL_LAYER = "pool"


def build_set_layers(
    rounded: RoundedNetwork,
    windows: SetWindows,
    ports: Sequence[FeaturePort],
) -> tuple[Operation, ...]:
    """Return the layers. The last, "readout", gives the outputs in the network's own unit.

    Args:
        rounded: The network. It must have at least one table.
        windows: The candidates that its `window_indices` refer to.
        ports: The input ports.
    """
    head, layers = LayerBuilder(rounded, Scope.EVENT), list[Operation]()
    layout, candidates = windows.layout, windows.candidates
    count_taps = ((len(layout.plain_features), 1),)
    for source in head.list_sources(Scope.EVENT):
        if source < rounded.network.window_count:
            index = rounded.network.window_indices[source]
            if candidates[index].taps == count_taps:
                candidates[index] = replace(candidates[index], taps=((len(ports), 1),))
                layers.append(_build_counter(layout))
    layer_names = (INPUT_LAYER, *(layer.name for layer in layers))
    head.add_windows(candidates, layer_names, len(ports) + len(layers))
    sources = head.list_sources(Scope.POOLED_SUM, Scope.POOLED_MAX)
    if indices := [source - rounded.network.window_count for source in sources]:
        formats = [ports[column].format for column in layout.element_columns[0]]
        pool, sums = _build_pool(rounded, candidates, layout, formats, indices)
        layers.append(pool)
        head.add_hidden_stage("pooled", (POOL_LAYER,), len(sums), sums, indices)
    head.add_hidden_sums()
    head.add_readout()
    return (*layers, *head.layers)


def _build_counter(layout: SetLayout) -> Pool:
    """Return the pool that counts the elements that are not padding."""
    one = build_sum_layer("one", (INPUT_LAYER,), len(layout.set_features), [IntegerSum({}, 1, 0)])
    return Pool("count", (INPUT_LAYER,), layout.element_columns, (one,), (Reduction.SUM,))


def _build_pool(
    rounded: RoundedNetwork,
    candidates: Sequence[Window],
    layout: SetLayout,
    formats: Sequence[Format],
    indices: Sequence[int],
) -> tuple[Pool, list[IntegerSum]]:
    """Return the pool of the hidden sums `indices`, and the sums that add their biases to it.

    The subgraph subtracts its value for padding, so the firmware needs no mask.
    """
    network, builder = rounded.network, LayerBuilder(rounded, Scope.ELEMENT)
    builder.add_windows(candidates, (INPUT_LAYER,), len(formats))
    builder.add_hidden_sums()
    layers, names, table_count = builder.layers, builder.table_layer_names, len(builder.table_keys)
    layer_formats = dataflow.derive_layer_formats(layers, formats)
    padding = dataflow.trace_layers(layers, layer_formats, np.zeros((1, len(formats)), np.int64))
    padding_codes = np.hstack([padding[name][0] for name in names]).tolist()
    outputs, head_sums, reductions, max_formats = [], [], [], []
    max_sums: list[IntegerSum] = []
    for output_index, index in enumerate(indices):
        column = network.output_count + index
        weights, bias, exponent = builder.build_sum(column)
        padding_sum = sum(weight * padding_codes[k] for k, weight in weights.items())
        if network.column_scopes[column] == Scope.POOLED_SUM:
            outputs.append(IntegerSum(weights, -padding_sum, exponent))
            exact_bias = math.ldexp(network.bias[column], -exponent)
            bias = math.floor(exact_bias + network.mean_element_count * padding_sum)
            head_sums.append(IntegerSum({output_index: 1}, bias, exponent))
            reductions.append(Reduction.SUM)
        else:  # Each element is saturated to the codes above that of padding.
            last_code = count_codes(int(network.mantissa_bits[index])) - 1
            first_code = min(max(bias + padding_sum >> -exponent, 0), last_code)
            outputs.append(IntegerSum({table_count + len(max_sums): 1}, 0, 0))
            max_sums.append(IntegerSum(weights, bias - (first_code << -exponent), exponent))
            max_formats.append(Format(0, last_code - first_code, 0))
            head_sums.append(IntegerSum({output_index: 1}, first_code, 0))
            reductions.append(Reduction.MAX)
    if max_sums:
        layers.append(build_sum_layer("candidate", names, table_count, max_sums))
        layers.append(Requantize("excess", ("candidate",), tuple(max_formats), RoundingMode.FLOOR))
        names = [*names, "excess"]
    layers.append(build_sum_layer("term", names, table_count + len(max_sums), outputs))
    pool = Pool(
        POOL_LAYER, (INPUT_LAYER,), layout.element_columns, tuple(layers), tuple(reductions)
    )
    return pool, head_sums
