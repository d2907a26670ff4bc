"""Input codes that exercise a `Pool`: empty and full sets, and padding at every position."""

import numpy as np

from photrig.arrays import IntArray
from photrig.backends.element_stream import NO_PORT, trace_port_copies
from photrig.design.design import Design
from photrig.ir.graph import Graph
from photrig.ir.operations import Pool

_MAX_EXTREME_OUTPUTS = 64


def find_element_graphs(design: Design) -> list[tuple[Graph, IntArray]]:
    """Return each `Pool` of `design` that reads ports: its subgraph, and its elements' ports.

    The indices of the ports are shaped (set size, set features).
    """
    sources, graphs = trace_port_copies(design)[0], []
    for layer in design.layers:
        if isinstance(layer, Pool):
            columns = sources[layer.name][np.array(layer.elements)]
            if NO_PORT not in columns:
                ports = tuple(design.inputs[index] for index in columns[0])
                outputs = (layer.layers[-1].name,)
                graphs.append((Graph(ports, layer.layers, outputs, design.data.missing), columns))
    return graphs


def build_sets(
    graph: Graph, elements: IntArray, set_size: int, random_count: int, rng: np.random.Generator
) -> IntArray:
    """Return sets of elements, shaped (sets, set size, set features).

    They are the empty set, full sets of each output's extremes, each non-zero code of one bit
    alone, and then random sets with any amount of padding, at the end or anywhere.

    Args:
        graph: The subgraph.
        elements: Its inputs that the sets should hold, shaped (elements, set features).
        set_size: The number of elements, including padding.
        random_count: The number of random sets.
        rng: The random generator.
    """
    elements = elements[elements.any(axis=1)]
    outputs = graph.trace_layers(elements)[graph.outputs[0]][:, :_MAX_EXTREME_OUTPUTS]
    extremes = elements[np.union1d(outputs.argmin(axis=0), outputs.argmax(axis=0))]
    full_sets = np.repeat(extremes[:, None], set_size, axis=1)
    single_bits = [
        (feature, 1 << k if 1 << k <= port.format.high else port.format.low)
        for feature, port in enumerate(graph.inputs)
        for k in range(port.format.bits)
    ]
    sparse_sets = np.zeros((1 + len(single_bits), *full_sets.shape[1:]), np.int64)
    for index, (feature, code) in enumerate(single_bits, 1):
        sparse_sets[index, index % set_size, feature] = code
    is_present = np.arange(set_size) < rng.integers(1, set_size + 1, (random_count, 1))
    is_present[::2] = rng.permuted(is_present[::2], axis=1)
    random_sets = rng.choice(elements, is_present.shape) * is_present[..., None]
    return np.vstack([sparse_sets[:1], full_sets, sparse_sets[1:], random_sets])
