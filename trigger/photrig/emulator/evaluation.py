"""Evaluation of a graph: by the compiled kernel, unless it is not yet worth compiling."""

from functools import lru_cache
from typing import Any, ClassVar

from numpy.typing import ArrayLike, NDArray

from photrig.arrays import IntArray
from photrig.emulator.compiled import CompiledEvaluator
from photrig.emulator.encoding import check_finite_features, to_input_matrix, validate_input_codes
from photrig.emulator.interpreted import NumpyEvaluator
from photrig.emulator.kernel import is_kernel_compiled
from photrig.ir.graph import Graph

# With an empty cache, a process does this much work with NumPy before it compiles the kernel. In
# the unit of `Program.cost`, this is about a tenth of the time that compiling takes.
MAX_UNCOMPILED_COST = 10**8


def evaluate_features(graph: Graph, X: ArrayLike) -> IntArray:
    """Return the output codes (events, outputs) of `graph` for raw `X` (events, inputs)."""
    return _get_emulator(graph)(to_input_matrix(X, graph.inputs, graph.missing), raw=True)


def evaluate_codes(graph: Graph, codes: ArrayLike) -> IntArray:
    """Return the output codes (events, outputs) of `graph` for `codes` (events, inputs)."""
    return _get_emulator(graph)(validate_input_codes(codes, graph.inputs), raw=False)


class _Emulator:
    uncompiled_cost: ClassVar[int] = 0

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._compiled = CompiledEvaluator(graph)

    def __call__(self, X: NDArray[Any], *, raw: bool) -> IntArray:
        if (
            self._should_use_kernel(X, raw=raw)
            and (outputs := self._compiled(X, raw=raw)) is not None
        ):
            return outputs
        check_finite_features(X, self._graph.features)
        return NumpyEvaluator(self._graph)(X, raw=raw)

    def _should_use_kernel(self, X: NDArray[Any], *, raw: bool) -> bool:
        if is_kernel_compiled():
            return True
        _Emulator.uncompiled_cost += self._compiled.estimate_cost(X, raw=raw)
        return _Emulator.uncompiled_cost >= MAX_UNCOMPILED_COST


# Equal graphs share an emulator, because a Dask worker receives a new copy with every chunk.
_get_emulator = lru_cache(maxsize=16)(_Emulator)
