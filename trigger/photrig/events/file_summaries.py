"""The summaries of each file's features, which a data set records while it is first read."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import FloatArray
from photrig.events.chunk import ColumnChunk
from photrig.events.sources import DataSource
from photrig.events.value_summary import ValueReservoir, ValueSummary, summarize_values
from photrig.set_layout import SetLayout


@dataclass(frozen=True)
class FileSummary:
    """The features of one file before the cut, which a wrong unit would also distort.

    Attributes:
        source: The file.
        features: One summary for each feature of the data set, as `summarize_values` gives them.
        set_layout: The layout of the features, if they include a set.
    """

    source: DataSource
    features: tuple[ValueSummary, ...]
    set_layout: SetLayout | None = None


FileCheck = Callable[[FileSummary], None]
"""Raises InputError if a file must not be used."""


class FileSummaryStore:
    """The summaries of a data set's files, and the check that each of them must pass.

    Attributes:
        files: The summary of each file that has rows. None until a pass has been completed.
        pooled: The summary of each feature over all files. Empty until then.
        check: Called for each file as soon as its summary is known.
    """

    def __init__(self) -> None:
        self.files: list[FileSummary] | None = None
        self.pooled: tuple[ValueSummary, ...] = ()
        self.check: FileCheck | None = None

    def set_check(self, check: FileCheck) -> None:
        """Replace the check by `check`, and apply it to the files that have been read."""
        self.check = check
        for summary in self.files or ():
            check(summary)


class FileSummaryRecorder:
    """Summarizes one pass over the files.

    Args:
        store: Supplies the check, and receives the summaries once all files have passed it.
        set_layout: The layout with which the samples are taken, if the features include a set.
    """

    def __init__(self, store: FileSummaryStore, set_layout: SetLayout | None = None) -> None:
        self._store, self._set_layout = store, set_layout
        self._files: list[FileSummary] = []
        self._source: DataSource | None = None
        self._file_values, self._pooled_values = ValueReservoir(), ValueReservoir()

    def add_sample(self, source: DataSource, sample: FloatArray) -> None:
        """Add the `sample`, shaped (features, values), of the next chunk of `source`."""
        if source != self._source:
            self._finish_file()
            self._source, self._file_values = source, ValueReservoir()
        self._file_values.add_sample(sample)
        self._pooled_values.add_sample(sample)

    def finish_pass(self) -> None:
        """Check the last file, and store the summaries."""
        self._finish_file()
        self._store.files = self._files
        if self._files:
            self._store.pooled = summarize_values(
                self._pooled_values.collect_sample(), self._set_layout
            )

    def _finish_file(self) -> None:
        if self._source is not None:
            features = summarize_values(self._file_values.collect_sample(), self._set_layout)
            self._files.append(FileSummary(self._source, features, self._set_layout))
            if self._store.check:
                self._store.check(self._files[-1])


def read_unvalidated_column(chunk: ColumnChunk, name: str) -> NDArray[Any]:
    """Return the column `name` of `chunk` as numbers, shaped (rows,), with NaN for invalid cells.

    Rows that fail the cut may hold anything, so no cell raises an error here.
    """
    column = chunk.columns[name]
    if column.dtype.kind != "U":
        needs_conversion = isinstance(column, np.ma.MaskedArray) or column.dtype == object
        return np.ma.filled(column.astype(np.float64), np.nan) if needs_conversion else column
    numbers = np.full(len(column), np.nan)
    for row, text in enumerate(column.tolist()):
        with suppress(ValueError):
            numbers[row] = float(text)
    return numbers
