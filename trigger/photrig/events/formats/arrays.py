"""Tables of named arrays, as in HDF5 and NumPy files."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.formats.catalog import (
    MAX_INDEXED_COLUMNS,
    ColumnCatalog,
    ColumnKind,
    format_indices,
)
from photrig.events.formats.table import (
    EntryRange,
    JaggedArray,
    StoredColumns,
    TableReader,
    build_column,
    estimate_entries_per_range,
    partition_entries,
)
from photrig.events.options import MAX_FEATURES


@dataclass(frozen=True, slots=True)
class ArrayColumn:
    """A column of a stored array.

    Attributes:
        name: The column's name.
        array: Any object with `shape`, `dtype` and slicing by rows.
        extract: Returns the column from a block of the array's rows.
        leaf_kind: The kind of one element.
        list_depth: The number of axes in each entry.
    """

    name: str
    array: Any
    extract: Callable[[NDArray[Any]], NDArray[Any] | JaggedArray]
    leaf_kind: ColumnKind
    list_depth: int = 0


class ArrayTableReader(TableReader):
    """Base of the readers of arrays whose first axis is the entry."""

    def register_columns(self, columns: Sequence[ArrayColumn]) -> None:
        """Make `columns` the table's columns."""
        self._columns = {column.name: column for column in columns}
        self.is_empty = all(column.array.shape[:1] == (0,) for column in columns)
        self.column_kinds = ColumnCatalog()
        for column in columns:
            self.column_kinds.add_column(column.name, column.leaf_kind, column.list_depth)
            if column.array.shape[1:] == (1,):
                self.column_kinds.add_alias(f"{column.name}[0]", column.name)

    @override
    def compute_entry_ranges(self, names: Sequence[str]) -> list[EntryRange]:
        lengths = {self._columns[name].array.shape[0]: name for name in names}
        if len(lengths) > 1:
            description = " and ".join(f'"{name}" has {length}' for length, name in lengths.items())
            raise InputError(f"the columns must have the same number of entries, but {description}")
        (entry_count,) = lengths
        values_per_entry = sum(
            math.prod(array.shape[1:]) * _count_values(array.dtype)
            for array in self._get_arrays(names).values()
        )
        return partition_entries(
            range(0, entry_count, estimate_entries_per_range(values_per_entry)),
            entry_count,
            values_per_entry,
        )

    @override
    def read(self, names: Sequence[str], entry_range: EntryRange) -> Iterator[StoredColumns]:
        rows = {key: array[slice(*entry_range)] for key, array in self._get_arrays(names).items()}
        columns = (self._columns[name] for name in names)
        yield {column.name: column.extract(rows[id(column.array)]) for column in columns}

    def _get_arrays(self, names: Sequence[str]) -> dict[int, Any]:
        return {id(self._columns[name].array): self._columns[name].array for name in names}


def list_array_columns(
    arrays: Mapping[str, Any], headers: Mapping[str, Sequence[str]]
) -> list[ArrayColumn]:
    """Return the columns of named arrays.

    A vector is a column, and a vector of records has a column for each field. An array X with more
    axes has the columns X[0], X[1], ... or X[0][0], X[0][1], ... If those would be too many, or if
    it holds records, it is a column of lists.

    Args:
        arrays: Objects with `shape`, `dtype` and slicing by rows, by name.
        headers: The names of the columns of some matrices, by the matrix's name.
    """
    columns: dict[str, ArrayColumn] = {}
    for key, array in arrays.items():
        for column in _iterate_columns(key, array, headers.get(key)):
            name = f"{key}.{column.name}" if column.name in columns else column.name
            columns[name] = replace(column, name=name)
    return list(columns.values())


def get_leaf_kind(dtype: np.dtype) -> ColumnKind:
    """Return the kind of an element of type `dtype`."""
    if dtype.kind in "SU" or dict(dtype.metadata or {}).get("vlen") in (str, bytes):
        return ColumnKind.TEXT
    return ColumnKind.NUMBER if dtype.kind in "biuf" else ColumnKind.OTHER


def select_values(
    fields: Sequence[str], indices: tuple[int, ...], rows: NDArray[Any]
) -> NDArray[Any]:
    """Return the element `indices` of the nested field `fields` of `rows`, in native byte order."""
    for field in fields:
        rows = rows[field]
    selector: tuple[Any, ...] = (slice(None), *indices)
    values = rows[selector]
    return values.astype(values.dtype.newbyteorder("="), copy=False)


def concatenate_lists(lists: Sequence[NDArray[Any]], dtype: np.dtype) -> JaggedArray:
    """Return the vectors `lists`, one per entry, as a JaggedArray of `dtype`."""
    values = np.concatenate([np.empty(0, dtype), *lists], dtype=dtype, casting="unsafe")
    return JaggedArray.from_counts(values, np.fromiter(map(len, lists), np.int64))


def _iterate_columns(key: str, array: Any, header: Sequence[str] | None) -> Iterator[ArrayColumn]:
    if not array.shape:
        yield ArrayColumn(key, np.empty(0), np.asarray, ColumnKind.OTHER)
        return
    has_objects = bool(array.dtype.names and array.shape[1:])
    for fields, field_shape, dtype in _iterate_fields(array.dtype):
        name = ".".join(fields if fields and not has_objects else (key, *fields))
        shape, kind = (*array.shape[1:], *field_shape), get_leaf_kind(dtype)
        element_dtype = dict(dtype.metadata or {}).get("vlen")
        # Every element is a default feature, so an image next to a few features stays a list.
        max_size = MAX_INDEXED_COLUMNS if len(shape) == 1 else MAX_FEATURES
        if isinstance(element_dtype, np.dtype) and not shape:
            extract = partial(_extract_variable_lists, fields, element_dtype)
            yield ArrayColumn(name, array, extract, get_leaf_kind(element_dtype), 1)
        elif has_objects or math.prod(shape) > max_size:
            yield ArrayColumn(name, array, partial(_extract_fixed_lists, fields), kind, len(shape))
        else:
            all_indices = list(np.ndindex(shape))
            names = header or [name + format_indices(i) * (shape != (1,)) for i in all_indices]
            if len(names) != len(all_indices):
                raise InputError(f'"{key}" has {len(all_indices)} columns, but {len(names)} names')
            for element_name, indices in zip(names, all_indices, strict=True):
                yield ArrayColumn(
                    element_name, array, partial(_extract_element, fields, indices), kind
                )


def _iterate_fields(dtype: np.dtype) -> Iterator[tuple[tuple[str, ...], tuple[int, ...], np.dtype]]:
    """Yield the field path, the shape and the element type of each leaf of `dtype`."""
    if not dtype.base.names:
        yield (), dtype.shape, dtype.base
    for name in dtype.base.names or ():
        for fields, shape, leaf_dtype in _iterate_fields(dtype.base[name]):
            yield (name, *fields), (*dtype.shape, *shape), leaf_dtype


def _count_values(dtype: np.dtype) -> int:
    return sum(math.prod(shape) for _, shape, _ in _iterate_fields(dtype))


def _extract_element(
    fields: Sequence[str], indices: tuple[int, ...], rows: NDArray[Any]
) -> NDArray[Any]:
    values = select_values(fields, indices, rows)
    return np.strings.decode(values.astype(bytes)) if values.dtype.kind in "SO" else values


def _extract_fixed_lists(fields: Sequence[str], rows: NDArray[Any]) -> NDArray[Any] | JaggedArray:
    values = select_values(fields, (), rows)
    shape = values.shape
    axis_counts = [np.full(math.prod(shape[:axis]), shape[axis]) for axis in range(1, len(shape))]
    return build_column(values.ravel(), axis_counts)


def _extract_variable_lists(
    fields: Sequence[str], dtype: np.dtype, rows: NDArray[Any]
) -> JaggedArray:
    return concatenate_lists(list(select_values(fields, (), rows)), dtype.newbyteorder("="))
