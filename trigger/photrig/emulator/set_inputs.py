"""Conversion of sets in memory, such as three-axis arrays or list columns, to flat matrices."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError, format_unknown_name
from photrig.events.formats.table import JaggedArray
from photrig.events.option_resolution import generate_feature_names
from photrig.set_layout import SetLayout

Column = NDArray[Any] | JaggedArray


def get_column_names(X: Any) -> list[Any]:
    """Return the names of the columns of `X`, which are none for a plain array."""
    if isinstance(X, Mapping):
        return list(X)
    if isinstance(X, np.ndarray):
        return list(X.dtype.names or ())
    if _is_awkward(X):
        return list(X.fields)
    return getattr(X, "column_names", None) or list(getattr(X, "columns", ()))


def infer_set_layout(X: Any, set_size: int | None = None) -> SetLayout | None:
    """Return the layout that uses every column of `X`, or None if `X` holds no set.

    Args:
        X: Any input of `flatten_sets`. The set features of an array are x0, x1, ..., after the
            array's name and a dot if it has one.
        set_size: The number of elements. By default, that of the longest set.
    """
    columns = _split_columns(X)
    lists = {name: column for name, column in columns.items() if isinstance(column, JaggedArray)}
    if not lists:
        return None
    longest = max(int(column.counts.max(initial=1)) for column in lists.values())
    plain_features = tuple(name for name in columns if name not in lists)
    return SetLayout(plain_features, tuple(lists), set_size or longest)


def flatten_sets(X: Any, names: Sequence[str]) -> NDArray[Any] | None:
    """Return `X` as a matrix (events, len(names)), or None if it needs no conversion from sets.

    A shorter set is padded with zeros, and a longer one keeps its leading elements that are
    not padding.

    Args:
        X: An array shaped (events, elements, set features), whose second axis may be jagged. Or
            named columns: the plain features, and either such an array or one list column for
            each set feature.
        names: The `feature_names` of a SetLayout, then any further plain columns.
    """
    if isinstance(X, np.ndarray) and X.ndim == 2 and not X.dtype.names:
        return None
    layout, available = SetLayout.from_leading_names(names), get_column_names(X)
    if layout is None or layout.feature_names[-1] in available:
        return None
    set_columns = layout.set_columns
    plain_names = (*layout.plain_features, *names[set_columns.stop :])
    is_array = isinstance(X, np.ndarray) and X.ndim == 3
    if is_array and not (available or plain_names) and X.shape[1] <= layout.set_size:
        return _pad_array(_to_numbers(X, "`X`"), layout)
    required = (*plain_names, *layout.set_features)
    has_names = all(name in available or name.rpartition(".")[0] in available for name in required)
    columns = _split_columns(X, required if has_names else None)
    lists = [name for name, column in columns.items() if isinstance(column, JaggedArray)]
    if not lists:
        return None
    selected = _select_columns(columns, plain_names, _match_set_features(lists, layout))
    values = list(map(_get_values, selected))
    dtype = np.result_type(np.float32, *values)
    matrix = np.empty((len(selected[0]), len(names)), dtype)
    plain_indices = [*range(set_columns.start), *range(set_columns.stop, len(names))]
    for index, vector in zip(plain_indices, values, strict=False):
        matrix[:, index] = vector
    features = [column for column in selected if isinstance(column, JaggedArray)]
    for offset, column in enumerate(_remove_excess_padding(features, layout.set_size)):
        feature_columns = slice(offset, None, len(layout.set_features))
        matrix[:, set_columns][:, feature_columns] = column.pad(layout.set_size)
    return matrix


def check_flat_features(X: Any, names: Sequence[str]) -> None:
    """Raise InputError if `X` has sets, for a model or a design whose inputs `names` are flat.

    Flat inputs may have names such as pt[0], but an absent one is missing rather than zero.
    """
    if flatten_sets(X, names) is not None:
        raise InputError(
            f"`X` holds lists, but the inputs are no set; pass one column for each of "
            f"{', '.join(names[:4])}{', ...' * (len(names) > 4)}"
        )


def has_column_count(X: Any, count: int) -> bool:
    """Return whether `X` is a matrix with `count` unnamed columns."""
    with suppress(ValueError):  # NumPy rejects lists of unequal lengths.
        return not get_column_names(X) and np.shape(X)[1:] == (count,)
    return False


def _remove_excess_padding(features: Sequence[JaggedArray], set_size: int) -> Sequence[JaggedArray]:
    """Remove the padding from lists longer than `set_size`, where it could displace an element."""
    counts, offsets = features[0].counts, features[0].offsets
    if counts.max(initial=0) <= set_size:
        return features
    is_kept = np.repeat(counts <= set_size, counts)
    for feature in features:
        is_kept |= feature.values != 0
    kept_offsets = np.concatenate([[0], np.cumsum(is_kept)])[offsets]
    return [JaggedArray(feature.values[is_kept], kept_offsets) for feature in features]


def _pad_array(elements: NDArray[Any], layout: SetLayout) -> NDArray[Any]:
    _check_feature_count(elements.shape[2], layout)
    if padding_count := layout.set_size - elements.shape[1]:
        elements = np.pad(elements, ((0, 0), (0, padding_count), (0, 0)))
    return elements.reshape(len(elements), layout.set_size * len(layout.set_features))


def _check_feature_count(count: int, layout: SetLayout) -> None:
    if count != len(layout.set_features):
        raise InputError(
            f"the elements of `X` have {count} features; expected {len(layout.set_features)} "
            f"({', '.join(layout.set_features)})"
        )


def _match_set_features(list_names: Sequence[str], layout: SetLayout) -> Sequence[str]:
    """Return the list column of each set feature. If either has no names, they match by index."""
    for names in (tuple(list_names), layout.set_features):
        prefix = names[0].removesuffix("x0")
        is_array = names == tuple(prefix + name for name in generate_feature_names(len(names)))
        if is_array and {*layout.set_features} - {*list_names}:
            _check_feature_count(len(list_names), layout)
            return list_names
    return layout.set_features


def _select_columns(
    columns: Mapping[str, Column], plain_names: Sequence[str], list_names: Sequence[str]
) -> list[Column]:
    """Return the plain columns and then the lists, after checking their lengths."""
    for name in (*plain_names, *list_names):
        if name not in columns:
            raise InputError(
                f"{format_unknown_name('column', name, columns)}; pass `X` as named columns, "
                f"such as {{{''.join(f'{plain!r}: ..., ' for plain in plain_names[:3])}"
                "'elements': three-axis array}"
            )
        if isinstance(columns[name], JaggedArray) == (name in plain_names):
            content = "one number" if name in plain_names else "a list of numbers"
            raise InputError(f'column "{name}" of `X` must hold {content} for each row')
    first = columns[list_names[0]]
    assert isinstance(first, JaggedArray)
    for name in (*plain_names, *list_names):
        column = columns[name]
        if len(column) != len(first):
            raise InputError(f'column "{name}" of `X` has {len(column)} rows, not {len(first)}')
        if isinstance(column, JaggedArray) and (is_unequal := column.counts != first.counts).any():
            row = is_unequal.argmax()
            raise InputError(
                f'the lists of a set differ in length in row {row} of `X`: "{list_names[0]}" has '
                f'{first.counts[row]} elements and "{name}" has {column.counts[row]}'
            )
    return [columns[name] for name in (*plain_names, *list_names)]


def _split_columns(X: Any, names: Sequence[str] | None = None) -> dict[str, Column]:
    """Return the columns `names` of `X`, or all. A three-axis array A gives A.x0, A.x1, ..."""
    available = get_column_names(X)
    if not available:
        is_sequence = isinstance(X, Sequence) or hasattr(X, "__array__")
        column = _to_column(X, "`X`") if is_sequence else None
        is_set = isinstance(column, JaggedArray) and column.values.ndim == 2
        return _expand_column("", column) if column is not None and is_set else {}
    columns: dict[str, Column] = {}
    keys = [name if name in available else name.rpartition(".")[0] for name in names or available]
    for key in dict.fromkeys(keys):
        values = X[key]
        if _is_awkward(values) and getattr(values, "fields", None):
            members = {f"{key}.{field}": values[field] for field in values.fields}
            selected = {name: members[name] for name in names or members if name in members}
            columns |= _split_columns(selected) if selected else {}
        else:
            columns |= _expand_column(str(key), _to_column(values, f'column "{key}" of `X`'))
    return columns


def _expand_column(name: str, column: Column) -> dict[str, Column]:
    if not isinstance(column, JaggedArray) or column.values.ndim == 1:
        return {name: column}
    names = generate_feature_names(column.values.shape[1])
    return {
        f"{name}.{feature}" if name else feature: JaggedArray(values, column.offsets)
        for feature, values in zip(names, column.values.T, strict=True)
    }


def _to_column(column: Any, description: str) -> Column:
    """Return a vector, or lists whose `values` are shaped (elements,) or (elements, features)."""
    if _is_awkward(column) and column.ndim > 1:
        import awkward as ak

        counts = np.ma.filled(ak.to_numpy(ak.num(column)), 0)
        return _build_lists(ak.flatten(column), counts, description)
    rows = column
    with suppress(ValueError):  # NumPy rejects lists of unequal lengths.
        rows = np.asanyarray(column)
    if isinstance(rows, np.ndarray) and (rows.dtype != object or not any(map(np.ndim, rows))):
        if rows.ndim < 2:
            return np.atleast_1d(rows)
        values = rows.reshape(rows.shape[0] * rows.shape[1], *rows.shape[2:])
        return _build_lists(values, np.full(len(rows), rows.shape[1]), description)
    try:
        counts = np.array([0 if row is None else len(row) for row in rows], np.int64)
        parts = [row for row, count in zip(rows, counts, strict=True) if count]
        values = np.concatenate(parts) if parts else np.empty(0)
    except (TypeError, ValueError) as error:
        raise InputError(f"{description} must hold one list for each row: {error}") from None
    return _build_lists(values, counts, description)


def _build_lists(values: Any, counts: NDArray[Any], description: str) -> JaggedArray:
    numbers = _to_numbers(values, description)
    if numbers.ndim > 2:
        raise InputError(f"{description} has {numbers.ndim + 1} axes; expected at most 3")
    return JaggedArray.from_counts(numbers, counts)


def _to_numbers(values: Any, description: str) -> NDArray[Any]:
    """Return `values` as real numbers, with NaN for a null."""
    try:
        array = values.to_numpy() if _is_awkward(values) else np.asanyarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        if array.dtype == object or np.ma.is_masked(array):
            array = np.ma.filled(array.astype(np.float64), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{description} must hold real numbers, equally many for each element: {error}"
        ) from None
    return np.asarray(array)


def _get_values(column: Column) -> NDArray[Any]:
    if isinstance(column, JaggedArray):
        return column.values
    return _to_numbers(column, "each plain feature of `X`")


def _is_awkward(array: Any) -> bool:
    return any(base.__module__.startswith("awkward") for base in type(array).__mro__)
