"""Consecutive rows of one file, with their origin for error messages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.errors import InputError
from photrig.events.integers import (
    convert_to_float,
    get_empty_mask,
    mask_values,
    narrow_integers,
    replace_values,
)
from photrig.events.options import DataOptions
from photrig.events.sources import DataSource


@dataclass(frozen=True, eq=False)
class ColumnChunk:
    """Columns of equal length from one file.

    Attributes:
        source: The file.
        columns: The values by column name or formula, each shaped (rows,). Integers may be masked
            or in an object array; see `photrig.events.integers`.
        entry_indices: The zero-based entry of each row in the file, shaped (rows,).
        selected: Whether each row passes the cut and has an object, shaped (rows,).
    """

    source: DataSource
    columns: dict[str, NDArray[Any]]
    entry_indices: IntArray
    selected: BoolArray

    def __len__(self) -> int:
        return len(self.entry_indices)

    def copy(self) -> ColumnChunk:
        """Return a copy whose columns are not views, which would keep a larger block in memory."""
        return replace(self, columns={name: values.copy() for name, values in self.columns.items()})

    def select_rows(self, mask: BoolArray) -> ColumnChunk:
        """Return the rows where `mask`, shaped (rows,), is true."""
        if mask.all():
            return self
        rows = np.flatnonzero(mask)
        columns = {name: values.take(rows) for name, values in self.columns.items()}
        return ColumnChunk(self.source, columns, self.entry_indices[rows], self.selected[rows])

    def get_finite_column(self, name: str) -> NDArray[Any]:
        """Return the column `name`, shaped (rows,). Raise InputError if a value is not finite."""
        values = self.parse_numeric_column(name)
        self._require_finite([name], values[np.newaxis])
        return values

    def build_feature_matrix(self, options: DataOptions) -> NDArray[Any]:
        """Return the features of `options`, shaped (rows, features), as float32 if exact."""
        columns = [
            normalize_missing_values(self.parse_numeric_column(name), options)
            for name in options.features
        ]
        matrix = np.array(columns, np.result_type(np.float32, *columns))
        hint = "; to treat that as missing, pass `nan_is_missing`=True"
        self._require_finite(options.features, matrix, hint)
        return matrix.T

    def parse_numeric_column(self, name: str) -> NDArray[Any]:
        """Return the column `name` as a plain array of numbers, shaped (rows,).

        It has floats with NaN if a cell is empty. Otherwise 64-bit integers stay exact.
        """
        values = self.parse_exact_column(name)
        if np.ma.is_masked(values) or values.dtype == object:
            return convert_to_float(values)
        return np.ma.getdata(values)

    def parse_exact_column(self, name: str) -> NDArray[Any]:
        """Return the column `name` as numbers, shaped (rows,). An empty integer is masked."""
        if self.columns[name].dtype.kind != "U":
            return narrow_integers(self.columns[name])
        cells = self.columns[name].tolist()
        with suppress(ValueError, OverflowError):
            integers = np.array([int(text or 0) for text in cells], object)
            return mask_values(narrow_integers(integers), self.columns[name] == "")
        numbers = np.empty(len(self))
        for row, text in enumerate(cells):
            try:
                numbers[row] = float(text or "nan")
            except ValueError:
                self.raise_cell_error(name, row, f'is "{text[:40]}", not a number')
        return numbers

    def raise_cell_error(self, name: str, row: int, problem: str) -> NoReturn:
        """Raise an InputError that locates a cell.

        Args:
            name: The column.
            row: The index of the row in this chunk.
            problem: The end of the sentence, such as "is infinite".
        """
        raise InputError(
            f'{self.source}: column "{name}" in row {self.entry_indices[row] + 1} {problem}'
        )

    def _require_finite(self, names: Sequence[str], columns: NDArray[Any], hint: str = "") -> None:
        if columns.dtype.kind == "f" and not np.isfinite(columns).all():
            row, column = np.argwhere(~np.isfinite(columns.T))[0]
            problem = f"is empty or NaN{hint}" if np.isnan(columns[column, row]) else "is infinite"
            self.raise_cell_error(names[column], row, problem)


def normalize_missing_values(values: NDArray[Any], options: DataOptions) -> NDArray[Any]:
    """Return `values` with every element that `options` defines as missing set to its `missing`."""
    if values.dtype.kind != "f":
        if options.nan_is_missing and np.ma.is_masked(values):
            return replace_values(values, get_empty_mask(values), options.missing)
        return values
    missing = np.float64(options.missing)
    with np.errstate(over="ignore"):
        stored_missing = missing.astype(values.dtype)  # Single precision cannot hold -99.9.
    if stored_missing != missing and np.isfinite(stored_missing):
        values = np.where(values == stored_missing, missing, values)
    return np.where(np.isnan(values), missing, values) if options.nan_is_missing else values
