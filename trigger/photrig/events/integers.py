"""Conversions that keep integer columns exact, although float64 has only 53 significant bits.

A float column marks an empty cell with NaN, and an integer column with a mask. Integers that fit
neither int64 nor uint64, such as -999 next to 2^63, are Python integers in an object array.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray

MAX_EXACT_FLOAT_INTEGER = 2**53

_MAX_OBJECT_INTEGER = 2**128  # Holds any product of two 64-bit integers.


def is_integer_array(values: NDArray[Any]) -> bool:
    """Return whether `values` holds integers or Booleans."""
    return values.dtype.kind in "biuO"


def get_empty_mask(values: NDArray[Any]) -> BoolArray:
    """Return whether each of `values` is NaN or masked."""
    return np.isnan(values) if values.dtype.kind == "f" else np.ma.getmaskarray(values)


def mask_values(values: NDArray[Any], is_empty: BoolArray) -> NDArray[Any]:
    """Return the numbers `values`, with NaN or a mask exactly where `is_empty` is true."""
    values = np.ma.getdata(values)
    if not is_empty.any():
        return values
    if values.dtype.kind == "f":
        return np.where(is_empty, np.nan, values)
    return np.ma.array(values.astype(np.uint8) if values.dtype == bool else values, mask=is_empty)


def compute_bounds(values: NDArray[Any]) -> tuple[int, int]:
    """Return the minimum and maximum of the unmasked integers in `values`, or zeros if none."""
    values = values.compressed() if isinstance(values, np.ma.MaskedArray) else values
    return (int(values.min()), int(values.max())) if values.size else (0, 0)


def select_integer_dtype(bounds: Collection[int]) -> np.dtype:
    """Return the first of int64, uint64 and object that holds every integer in `bounds`."""
    low, high = min(bounds), max(bounds)
    if low >= -(2**63) and high < 2**63:
        return np.dtype(np.int64)
    return np.dtype(np.uint64 if low >= 0 and high < 2**64 else object)


def narrow_integers(values: NDArray[Any]) -> NDArray[Any]:
    """Convert object `values` to 64-bit integers if they fit, and to floats beyond 128 bits."""
    if values.dtype != object:
        return values
    bounds = compute_bounds(values)
    if max(map(abs, bounds)) > _MAX_OBJECT_INTEGER:
        return convert_to_float(values)
    integers = np.ma.filled(values, 0).astype(select_integer_dtype(bounds))
    return mask_values(integers, get_empty_mask(values))


def convert_to_float(values: NDArray[Any]) -> NDArray[np.float64]:
    """Return the numbers `values` as float64, with NaN for a masked element."""
    return np.ma.filled(values.astype(np.float64, copy=False), np.nan)


def convert_to_integers(values: NDArray[Any]) -> NDArray[Any]:
    """Return `values` rounded towards zero, with a mask where they are not finite."""
    if values.dtype.kind != "f":
        return values
    is_empty = ~np.isfinite(values)
    finite = np.where(is_empty, 0, values)
    dtype = select_integer_dtype(compute_bounds(finite))
    integers = np.frompyfunc(int, 1, 1)(finite) if dtype.kind == "O" else finite.astype(dtype)
    return mask_values(np.asarray(integers), is_empty)


def replace_values(values: NDArray[Any], is_replaced: BoolArray, number: float) -> NDArray[Any]:
    """Return `values` with `number` where `is_replaced` is true.

    Args:
        values: Numbers, shaped (rows,).
        is_replaced: Shaped (rows,). These elements lose their mask.
        number: The replacement. Integers stay exact unless it has a fractional part.
    """
    if not is_replaced.any():
        return values
    if not (is_integer_array(values) and float(number).is_integer()):
        return np.where(is_replaced, number, convert_to_float(values))
    values = values.astype(select_integer_dtype([*compute_bounds(values), int(number)]))
    values[is_replaced] = int(number)
    return mask_values(values, get_empty_mask(values))


def extract_bit_field(words: NDArray[Any], bit_mask: int, missing: float) -> NDArray[Any]:
    """Return the bits `bit_mask` of integer `words`. Floats, empty cells and `missing` are kept."""
    if not is_integer_array(words):
        return words
    stored = np.ma.filled(words, 0)
    fields = (stored & bit_mask if stored.dtype == object else stored).astype(np.uint64) & bit_mask
    return replace_values(mask_values(fields, get_empty_mask(words)), stored == missing, missing)


def cast_exactly(values: NDArray[Any], dtype: np.dtype) -> NDArray[Any] | None:
    """Return the numbers `values` in `dtype`, or None if that would change one of them."""
    if values.dtype == dtype:
        return values
    is_empty = get_empty_mask(values)
    source = np.where(is_empty, np.zeros((), values.dtype), np.ma.getdata(values))
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            result = source.astype(dtype)
    except OverflowError:
        return None
    # NumPy compares an integer with a float in float64, whereas Python compares them exactly.
    is_large = abs(source.astype(np.float64)) >= MAX_EXACT_FLOAT_INTEGER
    is_equal = (result == source).all() and result[is_large].tolist() == source[is_large].tolist()
    return mask_values(result, is_empty) if is_equal else None
