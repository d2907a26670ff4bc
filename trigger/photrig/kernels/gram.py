"""Gram matrices of any kernel, computed in tiles."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from photrig.arrays import FloatArray
from photrig.errors import InputError
from photrig.progress import track_progress

MAX_GRAM_BYTES = 4 * 2**30

_MAX_TILE_ENTRIES = 2**21
_MAX_TILE_ROWS = 512

# Writes the kernel entries of events (rows, features) into a contiguous matrix (rows, columns).
TileFiller = Callable[[FloatArray, FloatArray], None]


class Kernel(Protocol):
    """A kernel function that is evaluated in tiles."""

    def build_tile_filler(self, Y: FloatArray) -> TileFiller:
        """Preprocess the column events `Y` (columns, features) once, for any number of rows."""


def compute_tile_slices(row_count: int, column_count: int) -> list[slice]:
    """Split `row_count` rows of `column_count` entries into tiles of at most 16 MiB or one row."""
    tile_row_count = int(np.clip(_MAX_TILE_ENTRIES // max(column_count, 1), 1, _MAX_TILE_ROWS))
    return [
        slice(start, min(start + tile_row_count, row_count))
        for start in range(0, row_count, tile_row_count)
    ]


def compute_tile(fill_tile: TileFiller, X: FloatArray, column_count: int) -> FloatArray:
    """Return the kernel entries of some rows, shaped (rows, columns).

    Args:
        fill_tile: The result of `Kernel.build_tile_filler`.
        X: The row events, shaped (rows, features).
        column_count: The number of column events that `fill_tile` was built for.
    """
    entries = np.empty((len(X), column_count))
    fill_tile(X, entries)
    return entries


def iterate_tiles(
    kernel: Kernel, X: FloatArray, Y: FloatArray
) -> Iterator[tuple[slice, FloatArray]]:
    """Yield the Gram matrix in blocks of rows, as (row slice, entries).

    Args:
        kernel: The kernel.
        X: The row events, shaped (rows, features).
        Y: The column events, shaped (columns, features).
    """
    fill_tile = kernel.build_tile_filler(Y)
    for block in track_progress(compute_tile_slices(len(X), len(Y)), "Kernel"):
        yield block, compute_tile(fill_tile, X[block], len(Y))


def compute_gram_matrix(kernel: Kernel, X: FloatArray, Y: FloatArray | None = None) -> FloatArray:
    """Return the whole Gram matrix, shaped (rows, columns).

    Args:
        kernel: The kernel.
        X: The row events, shaped (rows, features).
        Y: The column events. By default `X`; then one triangle is computed and mirrored.
    """
    gram = allocate_gram_matrix(len(X), len(X if Y is None else Y))
    if Y is not None:
        kernel.build_tile_filler(Y)(X, gram)
        return gram
    for block in track_progress(compute_tile_slices(len(X), len(X)), "Kernel"):
        tile = compute_tile(
            kernel.build_tile_filler(X[block]), X[: block.stop], block.stop - block.start
        )
        tile[block] = np.triu(tile[block]) + np.triu(tile[block], 1).T
        gram[: block.stop, block], gram[block, : block.stop] = tile, tile.T
    return gram


def allocate_gram_matrix(row_count: int, column_count: int) -> FloatArray:
    """Return an uninitialised (`row_count`, `column_count`) matrix of at most MAX_GRAM_BYTES."""
    byte_count = 8 * row_count * column_count
    if byte_count > MAX_GRAM_BYTES:
        raise InputError(
            f"a Gram matrix of {row_count:,} x {column_count:,} takes "
            f"{byte_count / 2**30:,.1f} GiB, over the limit of {MAX_GRAM_BYTES >> 30} GiB; "
            "use tiles(), or QSVM, which does not store the whole matrix"
        )
    return np.empty((row_count, column_count))
