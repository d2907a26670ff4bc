"""Reduction of each entry's list to an element, or to its length, sum, minimum or maximum."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.events.chunk import normalize_missing_values
from photrig.events.formats.table import JaggedArray
from photrig.events.integers import (
    compute_bounds,
    get_empty_mask,
    is_integer_array,
    mask_values,
    narrow_integers,
    replace_values,
    select_integer_dtype,
)
from photrig.events.options import DataOptions

_REDUCERS = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def reduce_lists(
    lists: JaggedArray, operation: int | str, options: DataOptions
) -> NDArray[Any] | JaggedArray:
    """Return one number for each list, shaped (entries,), or one list for an index of nested lists.

    Args:
        lists: One list per entry. An index and "len" apply to the first axis of nested lists, and
            the other operations to all their numbers.
        operation: The index of an element, or "len", "sum", "min" or "max".
        options: Defines the missing value, which sum, min and max skip. Where a list has no such
            element, the result is `options.absent`, or NaN or masked if that is None. An empty sum
            is 0.
    """
    if operation == "len":
        return np.diff(lists.axis_offsets[0])
    if isinstance(operation, int):
        is_present, indices = lists.locate_elements(operation)
        if lists.nested_offsets:
            return lists.take_sublists(is_present, indices)
        values = normalize_missing_values(lists.values[indices], options)
    else:
        lists = _drop_missing_elements(lists, options)
        is_present = lists.counts > 0
        values = _REDUCERS[operation].reduceat(
            lists.values, lists.offsets[:-1][is_present], dtype=_select_dtype(lists, operation)
        )
    result = np.zeros(len(lists), values.dtype if is_integer_array(values) else np.float64)
    is_absent = ~is_present
    if is_integer_array(values):
        result[is_present], is_absent[is_present] = np.ma.filled(values, 0), get_empty_mask(values)
        result = narrow_integers(result)
    else:  # NaN marks an absent element, so a stored NaN becomes infinite and is rejected later.
        result[is_present] = np.where(np.isnan(values), np.inf, values)
    if operation == "sum":
        return result
    if options.absent is None:
        return mask_values(result, is_absent)
    return replace_values(result, is_absent, options.absent)


def _select_dtype(lists: JaggedArray, operation: str) -> np.dtype:
    """Return a dtype in which reducing `lists` cannot overflow."""
    if not is_integer_array(lists.values):
        return np.dtype(np.float64)
    term_count = int(lists.counts.max(initial=1)) if operation == "sum" else 1
    return select_integer_dtype([bound * term_count for bound in compute_bounds(lists.values)])


def _drop_missing_elements(lists: JaggedArray, options: DataOptions) -> JaggedArray:
    """Remove the masked and the missing elements, which often pad a list to a fixed length."""
    values = normalize_missing_values(lists.values, options)
    is_valid = np.ma.filled(values != options.missing, False)
    if is_valid.all():
        return JaggedArray(np.ma.getdata(lists.values), lists.offsets)
    return JaggedArray(
        np.ma.getdata(lists.values)[is_valid],
        np.concatenate([[0], np.cumsum(is_valid)])[lists.offsets],
    )
