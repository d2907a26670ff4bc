"""Conversion between Arrow and NumPy arrays.

`pa.array` and `Array.to_numpy` import pandas if it is installed, which takes longer than a small
job. Integers and floats are therefore converted without them.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from photrig.events.formats.catalog import ColumnKind, TypePath, ValuePath
from photrig.events.formats.table import ColumnBlock, JaggedArray, build_column, convert_to_lists
from photrig.events.integers import mask_values

_LIST_TYPES = (
    *(pa.ListType, pa.LargeListType, pa.FixedSizeListType),
    *(pa.ListViewType, pa.LargeListViewType),
)
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary())


def iterate_leaf_types(datatype: pa.DataType) -> Iterator[tuple[TypePath, ColumnKind]]:
    """Yield the path and the kind of each leaf of `datatype`, in Parquet's order of columns."""
    if isinstance(datatype, pa.BaseExtensionType):
        yield from iterate_leaf_types(datatype.storage_type)
        return
    children: list[tuple[TypePath, pa.DataType]]
    if isinstance(datatype, pa.MapType):
        fields = (datatype.key_field, datatype.item_field)
        children = [((None, field.name), field.type) for field in fields]
    elif isinstance(datatype, _LIST_TYPES):
        children = [((getattr(datatype, "list_size", None),), datatype.value_type)]
    elif isinstance(datatype, pa.StructType):
        children = [((field.name,), field.type) for field in datatype]
    else:
        yield (), _get_leaf_kind(datatype)
        return
    for steps, child_type in children:
        for path, kind in iterate_leaf_types(child_type):
            yield (*steps, *path), kind


def to_column(array: pa.Array, path: ValuePath) -> NDArray[Any] | JaggedArray:
    """Return the values of `array` at `path`. A null list is empty."""
    axis_counts = []
    for step in path:
        array = _remove_extension(array)
        if isinstance(array.type, pa.MapType):
            array = array.cast(pa.list_(pa.struct([array.type.key_field, array.type.item_field])))
        if step is None:
            axis_counts.append(np.ma.filled(to_numpy(array.value_lengths()), 0))
            array = array.flatten()
        elif isinstance(step, str):
            array = array.flatten()[array.type.get_field_index(step)]
        else:
            import pyarrow.compute as pc

            array = pc.list_element(array, step)
    return build_column(to_numpy(_remove_extension(array)), axis_counts)


def to_numpy(array: pa.Array) -> NDArray[Any]:
    """Convert `array`. A null becomes NaN in floats, masked in integers and "" in text."""
    if _get_leaf_kind(array.type) is ColumnKind.TEXT:
        encoded = array.dictionary_encode()
        dictionary_values = [*encoded.dictionary.cast(pa.string()).to_pylist(), ""]
        indices = to_numpy(encoded.indices).astype(np.intp)
        return np.array(dictionary_values)[np.ma.filled(indices, -1)]
    if pa.types.is_dictionary(array.type):
        return to_numpy(array.dictionary_decode())
    if pa.types.is_decimal(array.type):
        for datatype in (pa.int64(), pa.uint64()) * (array.type.scale == 0):
            with suppress(pa.ArrowInvalid):
                return to_numpy(array.cast(datatype))
        array = array.cast(pa.string())  # The direct cast is not correctly rounded.
    if not _is_integer_or_float(array.type):
        return to_numpy(array.cast(pa.uint8() if array.type == pa.bool_() else pa.float64()))
    if not array.null_count:
        return np.from_dlpack(array)
    buffers = [None, array.buffers()[1]]
    values = np.from_dlpack(pa.Array.from_buffers(array.type, len(array), buffers, 0, array.offset))
    return mask_values(values, to_numpy(array.is_null()).view(bool))


def to_arrow_table(block: ColumnBlock) -> pa.Table:
    """Convert the columns of `block` to an Arrow table, with null for a masked integer."""
    return pa.Table.from_arrays([_to_arrow_array(values) for values in block.values()], list(block))


def _to_arrow_array(values: NDArray[Any]) -> pa.Array:
    if values.ndim == 2:
        lists = convert_to_lists(values)
        return pa.LargeListArray.from_arrays(*map(_to_arrow_array, (lists.offsets, lists.values)))
    if values.dtype.kind not in "iuf":
        return pa.array(values)
    validity = None
    if np.ma.is_masked(values):
        validity = pa.py_buffer(np.packbits(~np.ma.getmaskarray(values), bitorder="little"))
    buffers = [validity, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _get_leaf_kind(datatype: pa.DataType) -> ColumnKind:
    if pa.types.is_dictionary(datatype):
        return _get_leaf_kind(datatype.value_type)
    if _is_integer_or_float(datatype) or datatype == pa.bool_() or pa.types.is_decimal(datatype):
        return ColumnKind.NUMBER
    return ColumnKind.TEXT if datatype in _TEXT_TYPES else ColumnKind.OTHER


def _remove_extension(array: pa.Array) -> pa.Array:
    """Return the storage of an extension type, which exists only once its library is imported."""
    while isinstance(array, pa.ExtensionArray):
        array = array.storage
    return array


def _is_integer_or_float(datatype: pa.DataType) -> bool:
    return pa.types.is_integer(datatype) or pa.types.is_floating(datatype)
