"""Detection of copies of an event among rows that have no identifier.

Equal rows are not always copies. Empty events are equal, and so are separate events with a few
discrete features. Keeping those together would give each split a different distribution.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.events.chunk import ColumnChunk
from photrig.events.file_summaries import read_unvalidated_column
from photrig.events.splits import HashKeys, apply_splitmix64, hash_columns

# A row is common if it is this fraction of all rows and this many times the median row count.
_MIN_COMMON_FRACTION = 0.02
_MIN_COMMON_EXCESS = 20
_MAX_COMMON_ROWS = 64
_MAX_DISCRETE_GROUP_SIZE = 4  # Keeping so few separate events together does not bias a split.
_MIN_CONTINUOUS_ROWS = 20
_MAX_SPARSE_GRID_ROWS = 100
_MIN_GRID_OCCUPANCY = 1e-3
_MIN_ADJACENT_FRACTION = 0.25


@dataclass(frozen=True)
class RowCopies:
    """The equal rows of a sample.

    Attributes:
        fraction: The fraction of the rows that are copies of an earlier row.
        common_keys: The hashes of rows that recur because they are empty or saturated.
        is_discrete: Whether the features have so few values that separate events are often equal.
    """

    fraction: float = 0.0
    common_keys: tuple[int, ...] = ()
    is_discrete: bool = False


def find_row_copies(keys: HashKeys, X: NDArray[Any], padding_values: Sequence[float]) -> RowCopies:
    """Classify the equal rows of a sample.

    Args:
        keys: The hash of each row, shaped (rows,).
        X: The rows' features, shaped (rows, features).
        padding_values: The values that an empty event has, besides 0 and -1.
    """
    if not has_repeated_keys(keys):
        return RowCopies()
    distinct_keys, first_rows, counts = np.unique(keys, return_index=True, return_counts=True)
    is_common = counts >= max(
        _MIN_COMMON_FRACTION * len(keys), _MIN_COMMON_EXCESS * np.median(counts)
    )
    frequent = np.argsort(counts)[-_MAX_COMMON_ROWS:]
    rows = X[first_rows[frequent]]
    is_empty = (np.isin(rows, [0, -1, *padding_values]) | np.isnan(rows)).all(axis=1)
    is_common[frequent] |= is_empty & (counts[frequent] > 1)
    common_keys, counts = tuple(distinct_keys[is_common].tolist()), counts[~is_common]
    if not (copy_count := int(counts.sum()) - len(counts)):
        return RowCopies(common_keys=common_keys)
    is_discrete = _are_discrete(X[first_rows[~is_common]])
    mean_group_size = np.average(counts, weights=counts)
    are_coincidences = is_discrete and mean_group_size > _MAX_DISCRETE_GROUP_SIZE
    return RowCopies(0.0 if are_coincidences else copy_count / len(keys), common_keys, is_discrete)


def has_repeated_keys(keys: HashKeys) -> bool:
    """Return whether two of `keys` are equal."""
    sorted_keys = np.sort(keys)
    return bool((sorted_keys[1:] == sorted_keys[:-1]).any())


def hash_entries(chunk: ColumnChunk, features: Sequence[str]) -> HashKeys:
    """Return, for each row of `chunk`, a hash of the `features` of all rows of its entry.

    The values are rounded to single precision, so the file's format does not change the hash.
    """
    multipliers = hash_columns(0, [np.arange(len(features))]) | np.uint64(1)
    sums, products = np.zeros((2, len(chunk)), np.uint64)
    for name, multiplier in zip(features, multipliers, strict=True):
        with np.errstate(over="ignore"):  # Adding 0 turns -0 into 0.
            values = np.add(read_unvalidated_column(chunk, name), 0, dtype=np.float32)
        if np.isnan(values.max(initial=0)):  # NaN has many bit patterns.
            values[np.isnan(values)] = -np.inf
        products[:] = values.view(np.uint32)
        sums += np.multiply(products, multiplier, out=products)
    keys, starts = apply_splitmix64(sums), find_entry_starts(chunk)
    if len(starts) == len(chunk):
        return keys
    return np.add.reduceat(keys, starts).repeat(np.diff(starts, append=len(chunk)))


def find_entry_starts(chunk: ColumnChunk) -> IntArray:
    """Return the index of the first row of each entry of `chunk`."""
    return np.flatnonzero(np.diff(chunk.entry_indices, prepend=-1))


def _are_discrete(distinct_rows: NDArray[Any]) -> bool:
    """Return whether the rows fill a noticeable part of a grid of possible values."""
    row_count = len(distinct_rows)
    if row_count < _MIN_CONTINUOUS_ROWS:
        return True
    cell_count = 1
    for column in distinct_rows.T:
        values = np.unique(column[np.isfinite(column)]).astype(np.float64)
        if 2 * len(values) > row_count:
            gaps = np.diff(values)
            if np.mean(gaps < 1.5 * gaps.min()) < _MIN_ADJACENT_FRACTION:
                return False
        cell_count *= max(len(values), 1)
    return row_count < _MAX_SPARSE_GRID_ROWS or cell_count < row_count / _MIN_GRID_OCCUPANCY
