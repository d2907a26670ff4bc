"""The assignment of list elements to sets: one set for each entry, or for each of its objects."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.errors import InputError
from photrig.events.formats.table import ColumnBlock, JaggedArray
from photrig.events.integers import convert_to_float
from photrig.events.sources import DataSource


class NamedLists(NamedTuple):
    """The values `lists` of the column `name`."""

    name: str
    lists: JaggedArray


@dataclass(frozen=True)
class SetGrouping:
    """The elements of consecutive sets.

    Attributes:
        counts: The number of elements in each set, shaped (sets,).
        element_values: The lists that have a value for each element, by name, shaped (elements,).
        object_values: The lists that have a value for each set, by name, shaped (sets,).
        object_counts: The number of sets in each entry, or None if every entry has one.
    """

    counts: IntArray
    element_values: dict[str, NDArray[Any]]
    object_values: dict[str, NDArray[Any]]
    object_counts: IntArray | None = None


@dataclass(frozen=True)
class SetGrouper:
    """Groups the lists of consecutive entries of one file, and checks their lengths.

    Attributes:
        source: The file.
        entry_indices: The index of each entry, shaped (entries,).
    """

    source: DataSource
    entry_indices: IntArray

    def group_by_nesting(self, columns: Mapping[str, JaggedArray]) -> SetGrouping:
        """Return a set for each innermost list of the most deeply nested of `columns`."""
        first = NamedLists(*max(columns.items(), key=lambda item: len(item[1].axis_offsets)))
        element_values: ColumnBlock = {}
        object_values: ColumnBlock = {}
        for name, lists in columns.items():
            self._check_lengths(first, NamedLists(name, lists))
            is_element = len(lists.axis_offsets) == len(first.lists.axis_offsets)
            (element_values if is_element else object_values)[name] = lists.values
        *outer_counts, counts = map(np.diff, first.lists.axis_offsets)
        return SetGrouping(counts, element_values, object_values, next(iter(outer_counts), None))

    def group_by_index(
        self,
        columns: Mapping[str, JaggedArray],
        parent: NamedLists,
        index: NamedLists,
        link: NamedLists | None,
        missing: float,
    ) -> SetGrouping:
        """Return a set for each object, with the elements that point to it, in stored order.

        Args:
            columns: Lists of the objects, the elements or the link table.
            parent: A list with one value for each object.
            index: The object of each element, or of each row of the link table.
            link: The element of each row of the link table, if there is one.
            missing: An `index` that, like a negative one, belongs to no object.
        """
        object_indices = convert_to_float(index.lists.values)
        rows = np.flatnonzero((object_indices >= 0) & (object_indices != missing))
        set_indices = self._resolve_indices(index, rows, parent)
        rows = rows[np.argsort(set_indices, kind="stable")]
        link_prefix = _find_common_prefix(index.name, link.name) if link else ""
        element_values, object_values = {}, {}
        linked: tuple[NamedLists, IntArray] | None = None
        if link:
            self._check_lengths(index, link)
        for column in map(NamedLists._make, columns.items()):
            name, values = column.name, column.lists.values
            if _is_object_list(column, parent, index, has_link=link is not None):
                object_values[name] = values
            elif link is None or (link_prefix and name.startswith(link_prefix)):
                self._check_lengths(index, column)
                element_values[name] = values[rows]
            else:
                linked = linked or (column, self._resolve_indices(link, rows, column))
                self._check_lengths(linked[0], column)
                element_values[name] = values[linked[1]]
        counts = np.bincount(set_indices, minlength=len(parent.lists.values))
        return SetGrouping(counts, element_values, object_values, parent.lists.counts)

    def _resolve_indices(self, index: NamedLists, rows: IntArray, target: NamedLists) -> IntArray:
        """Return the indices into the values of `target` that the values `rows` of `index` hold."""
        entries = np.repeat(np.arange(len(index.lists)), index.lists.counts)[rows]
        values, limits = convert_to_float(index.lists.values[rows]), target.lists.counts[entries]
        if not (is_valid := (values >= 0) & (values < limits) & (values == np.rint(values))).all():
            row = is_valid.argmin()
            entry = self.entry_indices[entries[row]]
            raise InputError(
                f'{self.source}: column "{index.name}" in row {entry + 1}'
                f' has the index {values[row]:g}, but "{target.name}" has {limits[row]} elements'
            )
        return target.lists.offsets[entries] + values.astype(np.int64)

    def _check_lengths(self, first: NamedLists, second: NamedLists) -> None:
        """Raise InputError unless the axes that both columns have are equally long."""
        axes = zip(first.lists.axis_offsets, second.lists.axis_offsets, strict=False)
        for axis, offsets in enumerate(axes):
            first_counts, second_counts = map(np.diff, offsets)
            is_unequal: BoolArray = first_counts != second_counts
            if is_unequal.any():
                entry = position = int(is_unequal.argmax())
                if axis:
                    entry = int(np.searchsorted(first.lists.axis_offsets[0], position, "right")) - 1
                raise InputError(
                    f"{self.source}: the lists of a set differ in length in row "
                    f'{self.entry_indices[entry] + 1}: "{first.name}" has '
                    f'{first_counts[position]} elements and "{second.name}" has '
                    f"{second_counts[position]}"
                )


def get_collection_name(column: str) -> str:
    """Return the case-folded collection of `column`: "jet" for Jet_pt and for Jet.pt."""
    return (column.rpartition(".")[0] or column.partition("_")[0]).casefold()


def _is_object_list(
    column: NamedLists, parent: NamedLists, index: NamedLists, *, has_link: bool
) -> bool:
    """Return whether `column` has a value for each object. Names decide where lengths cannot."""
    if not np.array_equal(column.lists.offsets, parent.lists.offsets):
        return False
    if not (has_link or np.array_equal(column.lists.offsets, index.lists.offsets)):
        return True
    parent_length, index_length = (
        len(_find_common_prefix(column.name, other.name)) for other in (parent, index)
    )
    return column.name == parent.name or parent_length > index_length


def _find_common_prefix(first: str, second: str) -> str:
    """Return the longest start of both names that ends in a dot or an underscore."""
    prefixes = (first[: match.end()] for match in re.finditer(r"[._]", first))
    return max(filter(second.startswith, prefixes), default="")
