"""The input stage: conversion of raw features to input codes, as the detector's readout does."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from photrig.arrays import FloatArray, IntArray
from photrig.emulator.set_inputs import flatten_sets
from photrig.emulator.set_inputs import get_column_names as get_column_names
from photrig.errors import InputError, format_unknown_name
from photrig.events.option_resolution import generate_feature_names
from photrig.ir.ports import FeaturePort


def to_input_matrix(X: Any, inputs: Sequence[FeaturePort], missing: float) -> NDArray[Any]:
    """Return `to_feature_matrix` of raw values, with each bit field reduced to its own bits.

    Args:
        X: An array or named columns. Integers reach a bit field exactly, up to 64 bits.
        inputs: The port of each column.
        missing: The raw value that marks a missing feature, which is kept.
    """
    names = [port.name for port in inputs]
    matrix = to_feature_matrix(X, names)
    if not any(port.is_bit_field for port in inputs):
        return matrix
    check_finite_features(matrix, names)
    columns, values = get_column_names(X), matrix.astype(np.float64)
    for index, port in enumerate(inputs):
        if port.is_bit_field:
            words = np.asarray(X[port.name]) if port.name in columns else matrix[:, index]
            is_missing = values[:, index] == missing
            values[:, index] = np.where(is_missing, missing, _extract_bit_field(words, port))
    return values


def _extract_bit_field(words: NDArray[Any], port: FeaturePort) -> FloatArray:
    if words.dtype.kind in "biu":
        return (words.astype(np.uint64) & np.uint64(port.mask)).astype(np.float64)
    exact_limit = 2.0 ** (np.finfo(words.dtype if words.dtype.kind == "f" else float).nmant + 1)
    words = np.trunc(words.astype(np.float64))
    field = np.floor(words / port.step) % port.format.code_count * port.step
    if (is_rounded := (np.abs(words) >= exact_limit) & (field != words)).any():
        row = is_rounded.argmax()
        raise InputError(
            f'the word "{port.name}" is {words[row]:g} in row {row}, too large for a '
            "floating-point number to hold its bits; pass `X` as named columns of integers"
        )
    return field


def to_feature_matrix(X: Any, names: Sequence[str]) -> NDArray[Any]:
    """Return `X` as a real matrix shaped (events, features).

    Args:
        X: An array, or a data frame, Arrow table, record array or mapping of columns.
        names: The features, in order. Named columns of `X` are selected by these names. If they
            include a set's elements, `X` may have any form that `flatten_sets` accepts.
    """
    # Importing np.ma takes 10 ms, which a plain array should not pay.
    if type(X) is not np.ndarray and np.ma.isMaskedArray(X) and np.ma.is_masked(X):
        raise InputError(
            "`X` has masked features; fill them with the missing value, by default -999"
        )
    if (flattened := flatten_sets(X, names)) is not None:
        return flattened
    columns = get_column_names(X)
    is_positional = tuple(names) == generate_feature_names(len(columns)) and "x0" not in columns
    if any(isinstance(column, str) for column in columns):
        names = columns if is_positional else names
        for name in names:
            if name not in columns:
                raise InputError(format_unknown_name("column", name, map(str, columns)))
        X = _stack_columns({name: X[name] for name in names})
    try:
        matrix = np.asarray(X)
        matrix = matrix if matrix.dtype.kind in "biufc" else matrix.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"the features `X` must be numbers: {error}") from None
    if matrix.dtype.kind == "c":
        raise InputError(f"the features `X` must be real numbers, not {matrix.dtype}")
    if matrix.ndim != 2 or matrix.shape[1] != len(names):
        raise InputError(
            f"the features `X` must be shaped (events, {len(names)}), not {matrix.shape}"
        )
    return matrix


def _stack_columns(columns: Mapping[str, Any]) -> NDArray[Any]:
    """Return named columns as a matrix, after checking that each has one value per row."""
    arrays: list[NDArray[Any]] = []
    for name, column in columns.items():
        try:
            array = np.asarray(column)
        except ValueError:  # Lists of unequal lengths.
            array = np.empty((0, 0))
        if array.ndim != 1 or (array.dtype == object and any(map(np.ndim, array[:100]))):
            raise InputError(
                f'column "{name}" of `X` must hold one number for each row; if it holds lists of '
                "objects, flatten it, so that each object is a row"
            )
        if arrays and len(array) != len(arrays[0]):
            raise InputError(f'column "{name}" of `X` has {len(array)} rows, not {len(arrays[0])}')
        arrays.append(array)
    return np.array(arrays).T


def check_finite_features(X: NDArray[Any], names: Sequence[str]) -> None:
    """Raise InputError if `X` (events, features) has NaN or infinity; `names` label its columns."""
    if not np.isfinite(X).all():
        row, column = np.argwhere(~np.isfinite(X))[0]
        raise InputError(f'feature "{names[column]}" is {X[row, column]} in row {row}')


def encode_features(X: NDArray[Any], inputs: Sequence[FeaturePort], missing: float) -> IntArray:
    """Fill missing values, round to the nearest code with ties to even, and saturate.

    Args:
        X: Finite raw features, shaped (events, inputs) like the result.
        inputs: The port of each column.
        missing: The raw value that each port's `fill` replaces.
    """
    return build_encoder(inputs, missing)(X).astype(np.int64)


def build_encoder(
    inputs: Sequence[FeaturePort], missing: float
) -> Callable[[NDArray[Any]], FloatArray]:
    """Return `encode_features` bound to `inputs` and `missing`, giving its codes as float64."""
    fill = np.array([port.fill for port in inputs], np.float64)
    step = np.array([port.step for port in inputs])
    low, high = get_code_limits(inputs) * step
    has_scaled_step = any(port.scale != 1 for port in inputs)

    def encode_block(X: NDArray[Any]) -> FloatArray:
        values = np.array(X, np.float64, order="F")
        if (is_missing := np.equal(X, missing)).any():
            np.copyto(values, fill, where=is_missing)
        values.clip(low, high, out=values)
        if has_scaled_step:  # The reciprocal is not exact, and neither are the limits.
            values /= step
            values.clip(*get_code_limits(inputs), out=values)
        else:
            values *= 1 / step
        return np.rint(values, out=values)

    return encode_block


def validate_input_codes(codes: ArrayLike, inputs: Sequence[FeaturePort]) -> IntArray:
    """Return `codes` as int64 (events, ports), after checking each against its port in `inputs`."""
    matrix = to_feature_matrix(codes, [port.name for port in inputs])
    low, high = get_code_limits(inputs)
    is_valid = (low <= matrix) & (matrix <= high)
    if matrix.dtype.kind == "f":
        is_valid &= matrix == np.rint(matrix)
    if not is_valid.all():
        row, column = np.argwhere(~is_valid)[0]
        raise InputError(
            f'{matrix[row, column]} in row {row} is not a code of input "{inputs[column].name}": '
            f"expected an integer from {low[column]} to {high[column]}"
        )
    return matrix.astype(np.int64, copy=False)


def get_code_limits(inputs: Sequence[FeaturePort]) -> IntArray:
    """Return the lowest and the highest code of each port in `inputs`, shaped (2, ports)."""
    return np.array([(port.format.low, port.format.high) for port in inputs]).T
