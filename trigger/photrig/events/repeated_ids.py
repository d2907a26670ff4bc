"""Detection of repeated event identifiers in a stream of chunks, in bounded memory."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from photrig.events.chunk import ColumnChunk
from photrig.events.row_copies import has_repeated_keys
from photrig.events.splits import HashKeys, hash_columns

# Beyond this, only a random subset of the identifiers is followed, with all of their rows.
_MAX_KEY_COUNT = 2**21
_MIN_DISTINCT_IDS = 10
_MIN_ROWS_FOR_DISTINCT_IDS = 100


class IdRepetition(IntEnum):
    """How identifiers repeat. A data set has the highest value that applies."""

    NONE = 0
    ACROSS_FILES = 1  # Copies of an event, or a numbering that restarts in each file.
    CONSECUTIVE = 2  # The objects of an event.
    SCATTERED = 3  # Shuffled objects, copies, or a numbering that restarts within a file.
    TOO_FEW_VALUES = 4  # The column does not identify events.


def hash_identifiers(chunk: ColumnChunk, names: Sequence[str]) -> HashKeys:
    """Return a hash of the columns `names` for each row of `chunk` in which none is empty."""
    columns = [chunk.columns[name] for name in names]
    is_valid = np.ones(len(chunk), bool)
    for column in columns:
        is_valid &= ~np.ma.getmaskarray(column)
        if column.dtype.kind in "fU":
            is_valid &= np.isfinite(column) if column.dtype.kind == "f" else column != ""
    return hash_columns(0, (np.asarray(column)[is_valid] for column in columns))


class RepeatedIdDetector:
    """Finds how the identifiers of a data set repeat."""

    def __init__(self) -> None:
        self._repetition = IdRepetition.NONE
        self._row_count = 0
        self._last_row: tuple[int, int] | None = None
        self._max_key = 2**64 - 1
        # Each part has a row of keys and a row of file indices.
        self._parts = [np.empty((2, 0), np.uint64)]
        self._buffered_count = 0

    def add_keys(self, file_index: int, keys: HashKeys) -> None:
        """Add the hashed identifiers `keys` of the next rows, which are from file `file_index`."""
        if not len(keys):
            return
        is_first_row = np.append(self._last_row != (file_index, keys[0]), keys[1:] != keys[:-1])
        if not is_first_row.all():
            self._repetition = max(self._repetition, IdRepetition.CONSECUTIVE)
        self._row_count += len(keys)
        self._last_row = file_index, int(keys[-1])
        keys = keys[is_first_row & (keys <= self._max_key)]
        self._parts.append(np.array([keys, np.full_like(keys, file_index)]))
        self._buffered_count += len(keys)
        if self._buffered_count > 2 * _MAX_KEY_COUNT:
            self._merge_parts()

    def find_repetition(self) -> IdRepetition:
        """Return how the identifiers that were added repeat."""
        self._merge_parts()
        keys = self._parts[0][0]
        has_many_rows = self._row_count >= _MIN_ROWS_FOR_DISTINCT_IDS
        if self._repetition and has_many_rows and len(np.unique(keys)) < _MIN_DISTINCT_IDS:
            return IdRepetition.TOO_FEW_VALUES
        return self._repetition

    def _merge_parts(self) -> None:
        rows = np.concatenate(self._parts, axis=1)
        if has_repeated_keys(rows[0]):
            _, distinct = np.unique(hash_columns(0, rows), return_index=True)
            is_scattered = len(distinct) < rows.shape[1]
            repetition = IdRepetition.SCATTERED if is_scattered else IdRepetition.ACROSS_FILES
            self._repetition, rows = max(self._repetition, repetition), rows[:, distinct]
        while rows.shape[1] > _MAX_KEY_COUNT:
            self._max_key //= 2
            rows = rows[:, rows[0] <= self._max_key]
        self._parts, self._buffered_count = [rows], rows.shape[1]
