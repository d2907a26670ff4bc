"""Events in memory: a whole data set, a subsample or one chunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, FloatArray, IntArray
from photrig.events.splits import DataSplit, HashKeys, compute_sampling_priorities


@dataclass(frozen=True, eq=False)
class Events:
    """One row for each event, or for each object if the features belong to objects.

    Attributes:
        X: Raw features shaped (rows, features). Missing values are `DataOptions.missing`.
        y: 1 for signal and 0 for background, a class index or the target, shaped (rows,). All 0
            if the data set is unlabelled.
        weights: Signed event weights, shaped (rows,).
        split: The DataSplit of each row, shaped (rows,).
        event_keys: A hash that is equal for the objects of one event, shaped (rows,).
        group_keys: A hash that is also equal for the copies of an event, in any file, shaped
            (rows,). Rows with one value are never divided between two partitions.
        selected: False for a row that failed the cut or has no object and is present only to be
            counted, shaped (rows,).
        columns: The requested extra columns by name, each shaped (rows,).
    """

    X: NDArray[Any]
    y: NDArray[Any]
    weights: FloatArray
    split: NDArray[np.int8]
    event_keys: HashKeys
    group_keys: HashKeys
    selected: BoolArray
    columns: dict[str, FloatArray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, key: Any) -> Events:
        indices = np.arange(len(self))[key]
        return _combine_fields([self], lambda arrays: _take_rows(arrays[0], indices))

    @staticmethod
    def concatenate(parts: Sequence[Events]) -> Events:
        """Return the rows of all `parts`, in order, in new arrays."""
        return _combine_fields(parts, np.concatenate)

    @property
    def sampling_priorities(self) -> FloatArray:
        """A seeded uniform number in [0, 1) for each event, independent of its split."""
        return compute_sampling_priorities(self.group_keys)

    @property
    def train(self) -> Events:
        """The training events."""
        return self[self.split == DataSplit.TRAIN]

    @property
    def validation(self) -> Events:
        """The validation events."""
        return self[self.split == DataSplit.VALIDATION]

    @property
    def test(self) -> Events:
        """The test events."""
        return self[self.split == DataSplit.TEST]

    @property
    def development(self) -> Events:
        """The training and validation events, which are all that a fit may use."""
        return self[self.split != DataSplit.TEST]


def _take_rows(array: NDArray[Any], indices: IntArray) -> NDArray[Any]:
    """Gather rows in the array's own memory order, which is several times faster than indexing."""
    return (
        array.T.take(indices, axis=-1).T
        if array.flags.f_contiguous
        else array.take(indices, axis=0)
    )


def _combine_fields(
    parts: Sequence[Events], combine: Callable[[list[Any]], NDArray[Any]]
) -> Events:
    names = [item.name for item in fields(Events) if item.name != "columns"]
    arrays = {name: combine([getattr(part, name) for part in parts]) for name in names}
    columns = {name: combine([part.columns[name] for part in parts]) for name in parts[0].columns}
    return Events(**arrays, columns=columns)
