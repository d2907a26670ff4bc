"""Training events in chunks, so that a fit needs bounded memory."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from photrig.arrays import BoolArray, FloatArray, IntArray

_get_threadpool_controller = cache(ThreadpoolController)


@dataclass(frozen=True)
class TrainingChunk:
    """Events in the form that estimators train on.

    Attributes:
        X: Raw features, shaped (events, features).
        y: Labels or regression targets, shaped (events,).
        weights: Event weights, shaped (events,).
        validation: A mask of the validation events, shaped (events,).
    """

    X: NDArray[Any]
    y: NDArray[Any]
    weights: FloatArray
    validation: BoolArray

    def __getitem__(self, rows: IntArray) -> Self:
        return type(self)(
            self.select_feature_rows(rows), self.y[rows], self.weights[rows], self.validation[rows]
        )

    def select_feature_rows(self, rows: IntArray) -> NDArray[Any]:
        """Return the rows of `X` whose indices are `rows`."""
        # take is faster than indexing, but it first copies an array that is not C-contiguous.
        return self.X.take(rows, axis=0) if self.X.flags.c_contiguous else self.X[rows]

    @property
    def training_subset(self) -> Self:
        """The events that are not validation events."""
        return self[np.flatnonzero(~self.validation)]


class ChunkSweep(Protocol):
    """One pass over the training and validation events: yields `function(chunk)` in order."""

    def __call__[T](self, function: Callable[[TrainingChunk], T], /) -> Iterable[T]: ...


@dataclass(frozen=True)
class MemorySweep:
    """The `ChunkSweep` over one chunk in memory, `events`."""

    events: TrainingChunk

    def __call__[T](self, function: Callable[[TrainingChunk], T], /) -> Iterable[T]:
        return [function(self.events)]


class ChunkedEstimator(Protocol):
    """An estimator of a model that declares `supports_chunked_fit`."""

    def fit_chunks(self, sample: TrainingChunk, sweep: ChunkSweep) -> Self:
        """Fit to all events of `sweep`, given a random `sample` of them with every class."""


def iterate_row_blocks(row_count: int, values_per_row: int) -> Iterator[slice]:
    """Yield slices of `row_count` rows, sized so that a block stays in the CPU cache.

    `values_per_row` sets the size. It is at least 4,096 rows for up to 256 values, since NumPy
    broadcasts along a shorter axis at about half the speed.
    """
    rows_per_block = max(2**16 // values_per_row, 4096 if values_per_row <= 256 else 1024)
    return (slice(start, start + rows_per_block) for start in range(0, row_count, rows_per_block))


def use_single_blas_thread() -> AbstractContextManager[object]:
    """Limit BLAS to one thread. Otherwise the last bits of a result depend on the thread count."""
    return _get_threadpool_controller().limit(limits=1, user_api="blas")


def subsample_by_group(groups: IntArray, max_rows: int) -> tuple[IntArray, FloatArray]:
    """Draw a random sample with the same size limit for every group.

    Args:
        groups: The group index of each row, shaped (rows,).
        max_rows: The approximate maximum size of the sample.

    Returns:
        The indices of the sampled rows, and the inverse sampling probability of each.
    """
    group_sizes = np.bincount(groups)
    if len(groups) <= max_rows:
        return np.arange(len(groups)), np.ones(len(groups))
    return draw_stratified_sample(
        groups, np.minimum(1, max_rows / len(group_sizes) / np.maximum(group_sizes, 1))
    )


def draw_stratified_sample(
    groups: IntArray, probabilities: FloatArray
) -> tuple[IntArray, FloatArray]:
    """Draw a reproducible random sample of rows.

    Args:
        groups: The group index of each row, shaped (rows,).
        probabilities: The sampling probability of each group, shaped (groups,).

    Returns:
        The indices of the sampled rows, and the inverse sampling probability of each.
    """
    rows = np.flatnonzero(np.random.default_rng(0).random(len(groups)) < probabilities[groups])
    return rows, 1 / probabilities[groups[rows]]
