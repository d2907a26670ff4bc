"""Evaluation of a graph by the compiled kernel, on every core."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.emulator.assembler import Program
from photrig.emulator.bytecode import BLOCK_EVENT_COUNT, MIN_TRANSPOSED_COLUMN_COUNT
from photrig.emulator.kernel import load_kernel
from photrig.emulator.translation import translate_graph
from photrig.ir.graph import Graph

_BATCH_COST = 10**8  # The unit of work of a thread, in the unit of `Program.cost`: a millisecond.
_WORKSPACE_ALIGNMENT = 64
_MAX_PREFETCH_STRIDE = 192


class CompiledEvaluator:
    """Evaluates `graph` with the kernel for the LLVM processor `cpu`, by default this one."""

    def __init__(self, graph: Graph, cpu: str | None = None) -> None:
        self._graph, self._cpu = graph, cpu
        self._output_count = len(graph.output_formats)
        self._get_program = cache(partial(translate_graph, graph))

    def __call__(self, X: NDArray[Any], *, raw: bool) -> IntArray | None:
        """Return the output codes (events, outputs) for `X`: raw features if `raw`, else codes.

        Returns None if a feature is not finite.
        """
        event_count = len(X)
        if event_count < BLOCK_EVENT_COUNT:
            block = np.zeros((BLOCK_EVENT_COUNT, X.shape[1]), X.dtype)
            block[:event_count] = X
            padded = self(block, raw=raw)
            return None if padded is None else padded[:event_count].copy("F")
        dtype = _select_dtype(X, raw=raw)
        program = self._get_program(dtype)
        outputs = np.empty((self._output_count, event_count), np.int64).T

        def run_batch(start: int, stop: int) -> bool:
            batch = self._convert_batch(X[start:stop], dtype)
            return self._run_kernel(program, batch, outputs[start:stop])

        batch_count = event_count // max(_BATCH_COST // program.cost, 8 * BLOCK_EVENT_COUNT) or 1
        edges = [event_count * k // batch_count for k in range(batch_count + 1)]
        if batch_count == 1 or (thread_count := min(_get_thread_count(), batch_count)) <= 1:
            return outputs if all(map(run_batch, edges, edges[1:], strict=False)) else None
        with ThreadPoolExecutor(thread_count) as pool:
            return outputs if all(pool.map(run_batch, edges, edges[1:])) else None

    def estimate_cost(self, X: NDArray[Any], *, raw: bool) -> int:
        """Return the work of a call with `X` and `raw`, in the unit of `Program.cost`."""
        return len(X) * self._get_program(_select_dtype(X, raw=raw)).cost

    def _convert_batch(self, X: NDArray[Any], dtype: str) -> NDArray[Any]:
        """Return `X` with `dtype`, and with contiguous columns or rows that can be transposed."""
        row_stride, column_stride = X.strides
        has_rows = X.shape[1] >= MIN_TRANSPOSED_COLUMN_COUNT and abs(column_stride) < abs(
            row_stride
        )
        if X.dtype == dtype and (column_stride if has_rows else row_stride) == X.itemsize:
            return X
        batch = np.array(X, dtype, order="C" if has_rows else "F")
        if dtype != "int64" and X.dtype != dtype:  # This may round the missing value, as -999.9.
            batch[np.equal(X, self._graph.missing)] = self._graph.missing
        return batch

    def _run_kernel(self, program: Program, X: NDArray[Any], outputs: IntArray) -> bool:
        workspace = np.empty(program.workspace_size + _WORKSPACE_ALIGNMENT, np.uint8)
        block_size = BLOCK_EVENT_COUNT * max(X.strides[0], X.shape[1] * X.itemsize)
        return load_kernel(self._cpu)(
            program.words.buffer_info()[0],
            program.tables.buffer_info()[0],
            -(-workspace.ctypes.data // _WORKSPACE_ALIGNMENT) * _WORKSPACE_ALIGNMENT,
            X.ctypes.data,
            outputs.ctypes.data,
            len(X),
            *X.strides,
            outputs.strides[1],
            min(block_size // program.instruction_count + 1, _MAX_PREFETCH_STRIDE),
        )


def _select_dtype(X: NDArray[Any], *, raw: bool) -> str:
    return "int64" if not raw else "float32" if X.dtype == np.float32 else "float64"


def _get_thread_count() -> int:
    """Return NUMBA_NUM_THREADS, as numba would use, or else the number of usable cores."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or os.process_cpu_count() or 1)
