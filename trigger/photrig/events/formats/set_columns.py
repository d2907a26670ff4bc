"""List columns for sets that a file stores in another form.

Numbered columns, such as pt[0], pt[1], ... or pt_0, pt_1, ..., form the list pt. Columns such as
X[0][0], X[0][1], ... form the nested lists X. Index k of the last axis of nested lists X is the
list X.xk.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.formats.catalog import ColumnCatalog, ColumnKind
from photrig.events.formats.table import EntryRange, JaggedArray, StoredColumns, TableReader
from photrig.events.integers import convert_to_float
from photrig.events.options import DataOptions

_NUMBERED_COLUMN = re.compile(r"(.+?)((?:\[\d+\]){1,2}|_\d+)")
_MEMBER_COLUMN = re.compile(r"(.+)\.x(0|[1-9]\d{0,5})")


def add_set_columns(reader: TableReader, options: DataOptions) -> TableReader:
    """Return `reader`, with the list columns of this module if `options` have a set."""
    return _SetColumnReader(reader) if options.set_features else reader


class _SetCatalog(ColumnCatalog):
    """Registers X.xk on first use, since nested lists do not declare their length."""

    @override
    def resolve_alias(self, alias: str) -> str | None:
        if name := super().resolve_alias(alias):
            return name
        match = _MEMBER_COLUMN.fullmatch(alias)
        array = super().resolve_alias(match[1]) if match else None
        if not (match and array and self.list_depths.get(array) == 2):
            return None
        name = f"{array}.x{match[2]}"
        self.add_column(name, ColumnKind.NUMBER, 1)
        return name


class _SetColumnReader(TableReader):
    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self.is_empty, self.member = reader.is_empty, reader.member
        self.last_axis_names = reader.last_axis_names
        self.column_kinds = reader.column_kinds.copy_to(_SetCatalog())
        self._arrays = _group_numbered_columns(reader.column_kinds)
        for name, (parts, shape) in self._arrays.items():
            depth = len(shape) + reader.column_kinds.list_depths.get(parts[0], 0)
            self.column_kinds.add_column(name, ColumnKind.NUMBER, depth)
        self._named_members = {
            name: (array, index)
            for array, names in reader.last_axis_names.items()
            for index, name in enumerate(names)
            if name not in self.column_kinds and self.column_kinds.list_depths.get(array) == 2
        }
        for name in self._named_members:
            self.column_kinds.add_column(name, ColumnKind.NUMBER, 1)

    @override
    def compute_entry_ranges(self, names: Sequence[str]) -> list[EntryRange]:
        return self._reader.compute_entry_ranges(self._list_stored_names(names))

    @override
    def read(self, names: Sequence[str], entry_range: EntryRange) -> Iterator[StoredColumns]:
        start, members = entry_range.start, {name: self._find_member(name) for name in names}
        for block in self._reader.read(self._list_stored_names(names), entry_range):
            self.warnings = self._reader.warnings
            arrays = {
                array: self._build_array(array, block, start)
                for array in dict.fromkeys(array for array, _ in members.values())
            }
            columns = dict(arrays)
            for array, lists in arrays.items():
                indices = {
                    name: index
                    for name, (other, index) in members.items()
                    if other == array and index is not None
                }
                if indices:
                    assert isinstance(lists, JaggedArray)
                    columns |= _extract_members(array, lists, indices, start)
            yield {name: columns[name] for name in names}
            start += len(columns[names[0]])

    def _find_member(self, name: str) -> tuple[str, int | None]:
        """Return the nested lists and the index that `name` selects, or `name` and None."""
        if name in self._named_members:
            return self._named_members[name]
        is_known = name in self._reader.column_kinds or name in self._arrays
        match = None if is_known else _MEMBER_COLUMN.fullmatch(name)
        return (match[1], int(match[2])) if match else (name, None)

    def _list_stored_names(self, names: Sequence[str]) -> list[str]:
        arrays = dict.fromkeys(self._find_member(name)[0] for name in names)
        groups = (self._arrays[name][0] if name in self._arrays else [name] for name in arrays)
        return list(dict.fromkeys(name for group in groups for name in group))

    def _build_array(
        self, name: str, block: StoredColumns, start: int
    ) -> NDArray[Any] | JaggedArray:
        if name not in self._arrays:
            return block[name]
        part_names, shape = self._arrays[name]
        parts = [_parse_numbers(part, block[part], start) for part in part_names]
        values = np.ascontiguousarray(np.array(parts).T).ravel()
        first = block[part_names[0]]
        axis_counts = [first.counts] if isinstance(first, JaggedArray) else []
        list_count = len(parts[0])
        for size in shape:
            axis_counts.append(np.full(list_count, size))
            list_count *= size
        return JaggedArray.from_counts(values, *axis_counts)


def _group_numbered_columns(kinds: ColumnCatalog) -> dict[str, tuple[list[str], tuple[int, ...]]]:
    """Return the columns, in row-major order, and the shape of each complete numbered array."""
    groups: dict[str, dict[tuple[int, ...], str]] = defaultdict(dict)
    for name, kind in kinds.items():
        match = _NUMBERED_COLUMN.fullmatch(name)
        if match and kind is not ColumnKind.OTHER and match[1] not in kinds:
            groups[match[1]][tuple(map(int, re.findall(r"\d+", match[2])))] = name
    arrays = {}
    for array, names in groups.items():
        shape = tuple(index + 1 for index in max(names))
        depths = {kinds.list_depths.get(name, 0) + len(key) for key, name in names.items()}
        if len(depths) == 1 and max(depths) <= 2 and np.prod(shape, dtype=object) == len(names):
            parts = [names.get(key, "") for key in product(*map(range, shape))]
            if all(parts):
                arrays[array] = parts, shape
    return arrays


def _parse_numbers(name: str, column: NDArray[Any] | JaggedArray, start: int) -> NDArray[Any]:
    """Return the values of `column`, whose first entry is `start`, with NaN for an empty cell."""
    values = column.values if isinstance(column, JaggedArray) else column
    if values.dtype.kind != "U":
        is_plain = values.dtype != object and not np.ma.is_masked(values)
        return np.asarray(values) if is_plain else convert_to_float(values)
    numbers = np.empty(len(values))
    for row, text in enumerate(values.tolist()):
        try:
            numbers[row] = float(text or "nan")
        except ValueError:
            raise InputError(
                f'column "{name}" in row {start + row + 1} is "{text[:40]}", not a number'
            ) from None
    return numbers


def _extract_members(
    array: str, lists: JaggedArray, indices: dict[str, int], start: int
) -> StoredColumns:
    """Return the list at each of `indices` of the last axis of `lists`, which start at `start`."""
    outer_offsets, inner_offsets = lists.nested_offsets
    lengths, last_index = np.diff(inner_offsets), max(indices.values())
    if (is_short := lengths <= last_index).any():
        row = start + np.searchsorted(outer_offsets, is_short.argmax(), "right")
        raise InputError(
            f'column "{array}" in row {row} has an element with {lengths[is_short][0]} features; '
            f"expected at least {last_index + 1}"
        )
    is_regular = len(lengths) and (lengths == lengths[0]).all()
    return {
        name: JaggedArray(
            lists.values[index :: lengths[0]]
            if is_regular
            else lists.values[inner_offsets[:-1] + index],
            outer_offsets,
        )
        for name, index in indices.items()
    }
