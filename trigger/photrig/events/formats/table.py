"""The interface of every format: named columns, read one range of entries at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from types import MappingProxyType
from typing import Any, BinaryIO, NamedTuple

import fsspec
import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.events.formats.catalog import ColumnCatalog
from photrig.events.formats.catalog import ColumnKind as ColumnKind

ColumnBlock = dict[str, NDArray[Any]]
"""Columns shaped (rows,). A list column is shaped (rows, maximum length), with masked padding."""

JOIN_SEPARATOR = "+"  # Between the trees in a member.

_VALUES_PER_RANGE = 2**23  # Amortizes opening a file, and is small for a worker's memory.


@dataclass(frozen=True)
class JaggedArray:
    """A list of numbers, or nested lists of numbers, for each entry.

    Attributes:
        values: The concatenated numbers, shaped (elements,).
        offsets: The start of each entry in `values`, then the end, shaped (entries + 1,).
        nested_offsets: For nested lists, the offsets of each axis's lists in the next axis's lists,
            or in `values` for the last axis.
    """

    values: NDArray[Any]
    offsets: IntArray
    nested_offsets: tuple[IntArray, ...] = ()

    @classmethod
    def from_counts(cls, values: NDArray[Any], *axis_counts: NDArray[Any]) -> JaggedArray:
        """Split `values` into lists. `axis_counts` has the list lengths of each axis, in order."""
        return cls._from_offsets(
            values,
            [np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]) for counts in axis_counts],
        )

    @classmethod
    def _from_offsets(cls, values: NDArray[Any], axis_offsets: Sequence[IntArray]) -> JaggedArray:
        offsets = reduce(lambda outer, inner: inner[outer], axis_offsets)
        return cls(values, offsets, tuple(axis_offsets) if axis_offsets[1:] else ())

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, key: slice) -> JaggedArray:
        start, stop, sliced_offsets = key.start, key.stop, []
        for all_offsets in self.axis_offsets:
            offsets = all_offsets[start : stop + 1]
            start, stop = offsets[0], offsets[-1]
            sliced_offsets.append(offsets - start)
        return self._from_offsets(self.values[start:stop], sliced_offsets)

    @property
    def counts(self) -> IntArray:
        """The number of values in each entry, shaped (entries,)."""
        return np.diff(self.offsets)

    @property
    def axis_offsets(self) -> tuple[IntArray, ...]:
        """The offsets of each axis, whether or not the lists are nested."""
        return self.nested_offsets or (self.offsets,)

    def locate_elements(self, index: int) -> tuple[BoolArray, IntArray]:
        """Return which entries have the element `index`, and its position for each that does."""
        offsets = self.axis_offsets[0]
        is_present = np.diff(offsets) > (index if index >= 0 else ~index)
        return is_present, (offsets[:-1] if index >= 0 else offsets[1:])[is_present] + index

    def pad(self, size: int) -> NDArray[Any]:
        """Return the first `size` values of each list, then zeros, shaped (entries, size)."""
        counts = self.counts
        if len(self) and (counts == counts[0]).all() and counts[0] >= size:
            return self.values.reshape(len(self), counts[0])[:, :size]
        padded = np.zeros((len(self), size), self.values.dtype)
        padded[np.arange(size) < counts[:, np.newaxis]] = self.truncate(size).values
        return padded

    def truncate(self, size: int) -> JaggedArray:
        """Return the first `size` values of each list, which is not nested."""
        if self.counts.max(initial=0) <= size:
            return self
        counts = np.minimum(self.counts, size)
        return self.from_counts(self.values[expand_ranges(self.offsets[:-1], counts)], counts)

    def take_sublists(self, is_present: BoolArray, positions: IntArray) -> JaggedArray:
        """Return the inner lists at `positions` where `is_present`, and empty lists elsewhere."""
        axis_counts = []
        for offsets in self.nested_offsets[1:]:
            starts, counts = offsets[positions], offsets[positions + 1] - offsets[positions]
            positions = expand_ranges(starts, counts)
            axis_counts.append(counts)
        entry_counts = np.zeros(len(self), np.int64)
        entry_counts[is_present] = axis_counts[0]
        return self.from_counts(self.values[positions], entry_counts, *axis_counts[1:])


def expand_ranges(starts: IntArray, counts: IntArray) -> IntArray:
    """Return the concatenation of range(start, start + count) for `starts` and `counts`."""
    indices = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    indices += np.arange(len(indices))
    return indices


def convert_to_lists(padded: NDArray[Any]) -> JaggedArray:
    """Return the unmasked values in each row of a ColumnBlock's list column `padded`."""
    is_present = ~np.ma.getmaskarray(padded)
    return JaggedArray.from_counts(np.ma.getdata(padded)[is_present], is_present.sum(axis=1))


def build_column(
    values: NDArray[Any], axis_counts: Sequence[NDArray[Any]]
) -> NDArray[Any] | JaggedArray:
    """Return `values`, split into lists if `axis_counts` has the list lengths of any axis."""
    return JaggedArray.from_counts(values, *axis_counts) if axis_counts else values


StoredColumns = dict[str, NDArray[Any] | JaggedArray]


class EntryRange(NamedTuple):
    """Consecutive entries that can be read independently of the others.

    Attributes:
        start: The index of the first entry.
        stop: The index after the last entry, or None if it is unknown until the file is read.
    """

    start: int = 0
    stop: int | None = None


class TableReader(ABC):
    """An open file, or one tree or group in it.

    Attributes:
        column_kinds: The kind of each column, by name.
        is_empty: Whether the table is known to have no entries.
        member: The canonical name of the tree or group, however the user spelt it.
        default_features: The features of a known file layout.
        last_axis_names: The names of the indices of the last axis of some three-axis arrays.
        warnings: Messages about the entries read so far. The data set logs each once.
    """

    column_kinds: ColumnCatalog
    is_empty: bool = False
    member: str = ""
    default_features: tuple[str, ...] = ()
    last_axis_names: Mapping[str, Sequence[str]] = MappingProxyType({})
    warnings: tuple[str, ...] = ()

    @abstractmethod
    def __init__(self, url: str, member: str | None, exit_stack: ExitStack) -> None:
        """Open a file.

        Args:
            url: An absolute path or an fsspec URL.
            member: The tree or group that followed a colon in the path, if any.
            exit_stack: Receives the resources that must be closed.
        """

    @abstractmethod
    def compute_entry_ranges(self, names: Sequence[str]) -> list[EntryRange]:
        """Partition all entries at boundaries that suit the storage of the columns `names`."""

    @abstractmethod
    def read(self, names: Sequence[str], entry_range: EntryRange) -> Iterator[StoredColumns]:
        """Yield the columns `names` in `entry_range`, in order, in blocks of bounded size.

        A range may be read again, but only one iterator may be in use at a time.
        """


def open_binary_file(url: str, exit_stack: ExitStack, compression: str | None = None) -> BinaryIO:
    """Open a file for reading.

    Args:
        url: An absolute path or an fsspec URL.
        exit_stack: Closes the file on exit.
        compression: The name of an fsspec codec, if the file is compressed.
    """
    filesystem, path = fsspec.url_to_fs(url)
    return exit_stack.enter_context(fsspec.core.OpenFile(filesystem, path, compression=compression))


def estimate_entries_per_range(values_per_entry: float) -> int:
    """Return the number of entries to read at once, given the mean `values_per_entry`."""
    return max(int(_VALUES_PER_RANGE / max(values_per_entry, 8)), 1)


def partition_entries(
    boundaries: Iterable[int], entry_count: int, values_per_entry: float
) -> list[EntryRange]:
    """Return ranges that cover all entries, merging intervals that are too short.

    Args:
        boundaries: The ascending entry indices at which a range may start.
        entry_count: The total number of entries.
        values_per_entry: The mean number of values that are read for an entry.
    """
    edges = [0]
    for boundary in boundaries:
        if (
            boundary - edges[-1] >= estimate_entries_per_range(values_per_entry)
            and boundary < entry_count
        ):
            edges.append(int(boundary))
    return [EntryRange(*bounds) for bounds in pairwise([*edges, entry_count]) if entry_count]
