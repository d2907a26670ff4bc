"""The fixed and the table layout in which pandas stores a DataFrame or a Series in HDF5."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import count, filterfalse, takewhile
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.formats.arrays import (
    ArrayColumn,
    concatenate_lists,
    get_leaf_kind,
    select_values,
)
from photrig.events.formats.catalog import ColumnKind
from photrig.events.formats.hdf5_storage import StoredArray
from photrig.events.formats.pickled_data import load_pickled_data
from photrig.events.formats.table import JaggedArray
from photrig.events.integers import get_empty_mask, mask_values, narrow_integers

_TIME_TYPE_PREFIXES = ("date", "timedelta", "period")  # These are stored as integers.


def is_pandas_group(group: h5py.Group) -> bool:
    """Return whether `group` holds a DataFrame or a Series."""
    return "pandas_type" in group.attrs


def list_pandas_columns(group: h5py.Group) -> list[ArrayColumn]:
    """Return the columns of `group` in pandas' order, then the named levels of its index."""
    if "table" in group:
        columns = list(_iterate_table_columns(group))
        ((_, labels),) = _read_attribute(group, "non_index_axes")
    elif "values" in group:
        labels = [_read_attribute(group, "name") or "values"]
        columns = [*_iterate_block_columns(group, "values", labels, "index")]
        columns += _iterate_index_columns(group, "index")
    else:
        labels, columns = _read_labels(group, "axis0"), []
        blocks = (f"block{index}" for index in count())
        for block in takewhile(lambda name: f"{name}_values" in group, blocks):
            block_labels = _read_labels(group, f"{block}_items")
            columns += _iterate_block_columns(group, f"{block}_values", block_labels, "axis1")
        columns += _iterate_index_columns(group, "axis1", {column.name for column in columns})
    for name, name_count in Counter(column.name for column in columns).items():
        if name_count > 1:
            raise InputError(f'{name_count} columns are named "{name}"; rename all but one')
    positions = {_format_label(label): position for position, label in enumerate(labels)}
    return sorted(columns, key=lambda column: positions.get(column.name, len(labels)))


def _iterate_table_columns(group: h5py.Group) -> Iterator[ArrayColumn]:
    table, names = group["table"], set()
    array = StoredArray(table)
    for field in _read_attribute(group, "values_cols"):
        labels, dtype = _read_attribute(table, f"{field}_kind"), array.dtype[field]
        kind = _get_stored_kind(dtype.base, _read_attribute(table, f"{field}_dtype"))
        null_text = _read_attribute(table, f"{field}_nan_rep")
        if null_text is None and not _has_null_text_per_column(group):
            null_text = _read_attribute(group, "nan_rep") or "nan"
        for position, label in enumerate(labels):
            indices = (position,) if dtype.shape else ()
            extract = partial(_extract_values, (field,), indices, _get_encoding(group), null_text)
            column = ArrayColumn(_format_label(label), array, extract, kind)
            if _read_attribute(table, f"{field}_meta") == "category":
                column = _decode_codes(column, _read_categories(group, field))
            names.add(column.name)
            yield column
    label = (_read_attribute(group, "info") or {}).get("index", {}).get("index_name")
    if label is not None and _format_label(label) not in names:
        kind = _get_stored_kind(array.dtype["index"], _read_attribute(table, "index_kind"))
        extract = partial(_extract_values, ("index",), (), _get_encoding(group), None)
        yield ArrayColumn(_format_label(label), array, extract, kind)


def _has_null_text_per_column(group: h5py.Group) -> bool:
    """Return whether each text column has its own marker of a null, as recent pandas writes."""
    return "data_col_nan_rep" in group.attrs


def _read_categories(group: h5py.Group, field: str) -> NDArray[Any] | None:
    """Return the categories of a table's `field`, or None if they are neither numbers nor text."""
    if (categories := group.get(f"meta/{field}/meta")) is None:
        return np.empty(0)
    column = next(_iterate_table_columns(categories))
    return _read_whole_column(column)


def _read_whole_column(column: ArrayColumn) -> Any:
    is_readable = column.leaf_kind is not ColumnKind.OTHER
    return column.extract(column.array[:]) if is_readable else None


def _decode_codes(codes: ArrayColumn, categories: NDArray[Any] | None) -> ArrayColumn:
    """Return a column that looks up `codes` in `categories`. The code -1 is a null."""
    if categories is None:
        return replace(codes, leaf_kind=ColumnKind.OTHER)
    padded = np.append(categories, np.zeros(1, categories.dtype))

    def extract_categories(rows: NDArray[Any]) -> NDArray[Any]:
        indices = np.asarray(codes.extract(rows))
        values = padded[indices]
        if values.dtype.kind == "U":
            return values
        return mask_values(values, (indices < 0) | get_empty_mask(values))

    return replace(codes, extract=extract_categories, leaf_kind=get_leaf_kind(categories.dtype))


def _iterate_block_columns(
    group: h5py.Group, key: str, labels: Sequence[Any], index_key: str
) -> Iterator[ArrayColumn]:
    """Yield the columns `labels` of the fixed layout's data set `key`."""
    data_set, names = group[key], list(map(_format_label, labels))
    type_name = _read_attribute(data_set, "value_type") or _read_attribute(data_set, "kind")
    array: Any = StoredArray(data_set)
    if array.dtype.hasobject:
        index = group.get(index_key, group.get(f"{index_key}_label0"))
        is_labels = index is None or key == index_key
        array = _PickledBlock(array, None if is_labels else _count_rows(index), len(names))
        for position, name in enumerate(names):
            is_text = type_name in ("str", "string")  # Then it is unpickled only if it is used.
            yield _build_object_column(name, array, position, {str} if is_text else None)
        return
    if "shape" in data_set.attrs:  # An empty array is stored as one arbitrary element.
        array = np.empty((0, len(names)))
    kind = _get_stored_kind(array.dtype, type_name)
    for position, name in enumerate(names):
        indices = (position,) if array.shape[1:] else ()
        extract = partial(_extract_values, (), indices, _get_encoding(group), None)
        yield ArrayColumn(name, array, extract, kind)


def _count_rows(data_set: h5py.Dataset) -> int | None:
    """Return the length of an index, or None if it is pickled."""
    if data_set.dtype.hasobject:
        return None
    return 0 if "shape" in data_set.attrs else len(data_set)


def _iterate_levels(group: h5py.Group, key: str) -> Iterator[tuple[h5py.Dataset, ArrayColumn]]:
    """Yield each level of the fixed layout's index `key`, after the data set that names it."""

    def open_column(name: str) -> ArrayColumn:
        return next(_iterate_block_columns(group, name, [name], name))

    if key in group:
        column = open_column(key)
        if _read_attribute(group[key], "kind") == "category":
            column = _decode_codes(column, _read_whole_column(open_column(f"{key}_categories")))
        yield group[key], column
    for level in range(_read_attribute(group, f"{key}_nlevels") or 0):
        categories = _read_whole_column(open_column(f"{key}_level{level}"))
        codes = open_column(f"{key}_label{level}")
        yield group[f"{key}_level{level}"], _decode_codes(codes, categories)


def _iterate_index_columns(
    group: h5py.Group, key: str, reserved_names: Collection[str] = ()
) -> Iterator[ArrayColumn]:
    for data_set, column in _iterate_levels(group, key):
        label = _read_attribute(data_set, "name")
        if label is not None and _format_label(label) not in reserved_names:
            yield replace(column, name=_format_label(label))


def _read_labels(group: h5py.Group, key: str) -> list[Any]:
    """Return the column labels in the index `key`. A label with several levels is a tuple."""
    if key in group and group[key].dtype.hasobject:
        return list(_load_pickled_array(StoredArray(group[key])))
    levels = [_read_whole_column(column) for _, column in _iterate_levels(group, key)]
    if any(level is None for level in levels):
        raise InputError(f'the column labels of "{group.name}" must be text or numbers')
    return list(zip(*(level.tolist() for level in levels), strict=True))


class _PickledBlock:
    """A block of Python objects, shaped (rows, columns), which is unpickled whole on first use."""

    dtype = np.dtype(object)

    def __init__(self, stored: StoredArray, row_count: int | None, column_count: int) -> None:
        self._stored, self._row_count, self._column_count = stored, row_count, column_count

    @property
    def shape(self) -> tuple[int, int]:
        row_count = len(self._objects) if self._row_count is None else self._row_count
        return row_count, self._column_count

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        return self._objects[rows]

    @cached_property
    def _objects(self) -> NDArray[Any]:
        return _load_pickled_array(self._stored).reshape(-1, self._column_count)


def _load_pickled_array(stored: StoredArray) -> NDArray[Any]:
    return np.asarray(load_pickled_data(stored[:1][0].tobytes()))


def _build_object_column(
    name: str, block: _PickledBlock, position: int, types: set[type] | None
) -> ArrayColumn:
    """Return the column at `position`, whose cells have the `types`, if those are known."""
    try:
        cells = [] if types else list(filterfalse(_is_null, block[:][:, position]))
    except Exception:  # A block that cannot be decoded matters only if its column is requested.
        return ArrayColumn(name, np.empty(1), np.asarray, ColumnKind.OTHER)
    types = types or set(map(type, cells))
    if types <= {bool, int, float}:
        return ArrayColumn(name, block, partial(_extract_numbers, position), ColumnKind.NUMBER)
    if types == {str}:
        return ArrayColumn(name, block, partial(_extract_text, position), ColumnKind.TEXT)
    if types <= {list, tuple, np.ndarray}:
        with suppress(ValueError):  # Nested lists of unequal lengths.
            arrays = [array for array in map(np.asarray, cells) if array.size]
            dtype = np.result_type(bool, *{array.dtype for array in arrays})
            if dtype.kind in "biuf" and all(array.ndim == 1 for array in arrays):
                extract = partial(_extract_lists, position, dtype)
                return ArrayColumn(name, block, extract, ColumnKind.NUMBER, 1)
    return ArrayColumn(name, block, np.asarray, ColumnKind.OTHER)


def _is_null(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _extract_numbers(position: int, rows: NDArray[Any]) -> NDArray[Any]:
    is_null = np.fromiter(map(_is_null, rows[:, position]), bool)
    numbers = np.where(is_null, 0, rows[:, position])
    is_float = float in set(map(type, numbers))
    return mask_values(numbers.astype(float) if is_float else narrow_integers(numbers), is_null)


def _extract_text(position: int, rows: NDArray[Any]) -> NDArray[Any]:
    return np.array([cell if isinstance(cell, str) else "" for cell in rows[:, position]], str)


def _extract_lists(position: int, dtype: np.dtype, rows: NDArray[Any]) -> JaggedArray:
    cells = rows[:, position]
    return concatenate_lists([np.array(() if _is_null(c) else c, dtype) for c in cells], dtype)


def _extract_values(
    fields: Sequence[str],
    indices: tuple[int, ...],
    encoding: str,
    null_text: str | None,
    rows: NDArray[Any],
) -> NDArray[Any]:
    values = select_values(fields, indices, rows)
    if values.dtype.kind != "S":
        return values
    text = np.strings.decode(values, encoding, "replace")
    return text if null_text is None else np.where(text == null_text, "", text)


def _get_stored_kind(dtype: np.dtype, type_name: str | None) -> ColumnKind:
    is_time = (type_name or "").startswith(_TIME_TYPE_PREFIXES)
    return ColumnKind.OTHER if is_time else get_leaf_kind(dtype)


def _get_encoding(group: h5py.Group) -> str:
    return _read_attribute(group, "encoding") or "UTF-8"


def _format_label(label: Any) -> str:
    """Return a column label as a name. The levels of a tuple are joined with dots."""
    return ".".join(filter(None, map(str, label))) if isinstance(label, tuple) else str(label)


def _read_attribute(node: h5py.HLObject, name: str) -> Any:
    """Return an attribute, or None. PyTables pickles all but plain text and numbers."""
    value = node.attrs.get(name)
    if isinstance(value, h5py.Empty):
        return ""
    if not isinstance(value, bytes):
        return value
    if value.endswith(b"."):
        with suppress(Exception):  # Text may end with a full stop, as a pickle does.
            return load_pickled_data(value)
    return value.decode(errors="replace")
