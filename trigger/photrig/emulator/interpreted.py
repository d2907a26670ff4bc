"""Evaluation of a graph by the operations' own definitions, which needs no compilation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.emulator.encoding import encode_features
from photrig.ir.graph import Graph

_BLOCK_EVENT_COUNT = 4096


class NumpyEvaluator:
    """Evaluates `graph` in blocks of events."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def __call__(self, X: NDArray[Any], *, raw: bool) -> IntArray:
        """Return the output codes (events, outputs) for `X`: raw features if `raw`, else codes."""
        graph = self._graph
        outputs = np.empty((len(graph.output_formats), len(X)), np.int64).T
        for start in range(0, len(X), _BLOCK_EVENT_COUNT):
            rows = slice(start, start + _BLOCK_EVENT_COUNT)
            codes = encode_features(X[rows], graph.inputs, graph.missing) if raw else X[rows]
            codes_by_layer = graph.trace_layers(codes)
            outputs[rows] = np.hstack([codes_by_layer[name] for name in graph.outputs])
        return outputs
