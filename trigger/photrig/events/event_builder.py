"""Conversion of a chunk of columns to events with labels, weights and splits."""

from collections import Counter
from dataclasses import dataclass, field, replace
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.errors import InputError
from photrig.events.chunk import ColumnChunk, normalize_missing_values
from photrig.events.events import Events
from photrig.events.labels import EXCLUDED_CLASS_INDEX, check_labels, encode_labels, get_class_index
from photrig.events.options import DataOptions
from photrig.events.row_copies import hash_entries
from photrig.events.splits import HashKeys, assign_splits, hash_columns

_CONTENT_KEY_COLUMN = ""  # No column or formula has this name.


@dataclass(frozen=True)
class RowStatistics:
    """Counts of the rows that were read.

    Attributes:
        read_count: All rows.
        rejected_count: Rows that fail the cut or stand for an entry with no object.
        kept_count: Rows that became events.
        missing_target_count: Rows that were dropped because their target is missing.
        label_counts: Rows by label, including the labels of excluded classes.
    """

    read_count: int = 0
    rejected_count: int = 0
    kept_count: int = 0
    missing_target_count: int = 0
    label_counts: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: RowStatistics) -> RowStatistics:
        return RowStatistics(*map(add, vars(self).values(), vars(other).values(), strict=True))

    def check_counts(self, options: DataOptions) -> None:
        """Raise InputError if no row is usable, or if the labels do not match `options`."""
        if not self.read_count:
            raise InputError("the files contain no events")
        if self.read_count == self.rejected_count:
            raise InputError(
                f'no event passes the cut "{options.cut}"'
                if options.cut
                else "no event has an object"
            )
        if self.missing_target_count == self.read_count - self.rejected_count:
            raise InputError(f'the target "{options.target}" is missing in every row')
        if self.label_counts:
            check_labels(sorted(self.label_counts), options)

    def describe_excluded_rows(self, options: DataOptions) -> dict[str, str]:
        """Return a log message for each field of `options` that has excluded rows, by its name."""
        messages = {}
        if self.rejected_count:
            counts = f"{self.rejected_count:,} of {self.read_count:,}"
            messages["cut"] = f"{counts} rows fail the cut or have no object."
        if count := self.missing_target_count:
            messages["target"] = f"Excluded {count:,} rows whose target is missing."
        if labels := sorted(
            label
            for label in self.label_counts
            if get_class_index(label, options) == EXCLUDED_CLASS_INDEX
        ):
            count = sum(self.label_counts[label] for label in labels)
            label_list = ", ".join(labels[:12])
            messages["label"] = f"Excluded {count:,} events of other classes: {label_list}."
        return messages


@dataclass(frozen=True)
class EventBuilder:
    """Converts chunks of columns to events.

    Attributes:
        options: The resolved data options.
        labelled: Whether to read labels or targets. Otherwise `Events.y` is 0.
        extra_columns: Numeric columns or formulas to return in `Events.columns`.
        keep_rejected: Whether to keep the unselected rows and those whose target is missing.
    """

    options: DataOptions
    labelled: bool = True
    extra_columns: tuple[str, ...] = ()
    keep_rejected: bool = False

    def get_required_columns(self, *, label_from_file: bool) -> tuple[str, ...]:
        """Return the names that a file must provide. With `label_from_file`, it needs no label."""
        options = self.options
        y_column = (
            options.target or options.label if self.labelled and not label_from_file else None
        )
        names = (
            *options.features,
            y_column,
            options.weight,
            *(options.event_id or options.split.id_columns),
            *self.extra_columns,
        )
        return tuple(dict.fromkeys(name for name in names if name))

    def build_events(self, chunk: ColumnChunk) -> tuple[Events, RowStatistics]:
        """Return the events of `chunk` and the counts of its rows."""
        read_count = len(chunk)
        rejected_count = read_count - int(np.count_nonzero(chunk.selected))
        if (count := self.options.split.feature_count) and not self.options.event_id:
            keys = hash_entries(chunk, self.options.features[:count])  # Independent of the cut.
            chunk = replace(chunk, columns=chunk.columns | {_CONTENT_KEY_COLUMN: keys})
        if not self.keep_rejected:
            chunk = chunk.select_rows(chunk.selected)
        kept = self._drop_missing_targets(chunk)
        missing_target_count = len(chunk) - len(kept)
        y, label_counts = self._build_y(kept)
        if label_counts:
            is_included = y != EXCLUDED_CLASS_INDEX
            kept, y = kept.select_rows(is_included), y[is_included]
        statistics = RowStatistics(
            read_count, rejected_count, len(kept), missing_target_count, label_counts
        )
        return self._assemble_events(kept, y), statistics

    def _drop_missing_targets(self, chunk: ColumnChunk) -> ColumnChunk:
        target = self.options.target
        if not (target and self.labelled) or self.keep_rejected:
            return chunk
        return chunk.select_rows(
            normalize_missing_values(chunk.parse_numeric_column(target), self.options)
            != self.options.missing
        )

    def _build_y(self, chunk: ColumnChunk) -> tuple[NDArray[Any], Counter[str]]:
        if not self.labelled or chunk.source.label is not None:
            return np.full(len(chunk), chunk.source.label or 0), Counter()
        if self.options.target:
            return self._get_selected_values(chunk, self.options.target), Counter()
        return encode_labels(chunk, self.options)

    def _assemble_events(self, chunk: ColumnChunk, y: NDArray[Any]) -> Events:
        options = self.options
        split_keys, event_keys, group_keys = self._compute_keys(chunk)
        X = chunk.select_rows(chunk.selected).build_feature_matrix(options)
        weights = chunk.get_finite_column(options.weight) if options.weight else np.ones(len(chunk))
        return Events(
            X=self._scatter_selected(X, chunk),
            y=y,
            weights=weights.astype(np.float64, copy=False),
            split=assign_splits(split_keys),
            event_keys=event_keys,
            group_keys=group_keys,
            selected=chunk.selected,
            columns={name: self._get_selected_values(chunk, name) for name in self.extra_columns},
        )

    def _compute_keys(self, chunk: ColumnChunk) -> tuple[HashKeys, HashKeys, HashKeys]:
        """Return the hashes that determine each row's split, its event and its group of copies."""
        options, file_index = self.options, np.array([chunk.source.file_index])
        if id_columns := options.event_id or options.split.id_columns:
            ids = hash_columns(options.seed, (_get_id_column(chunk, name) for name in id_columns))
            group_keys = hash_columns(0, (ids, np.array([0])))
            if options.event_id:  # Event numbers often restart in each simulated file.
                return ids, hash_columns(0, (ids, file_index)), group_keys
        positions = hash_columns(options.seed, (file_index, chunk.entry_indices))
        if id_columns:
            return ids, positions, group_keys
        if not options.split.feature_count:
            return positions, positions, positions
        contents = chunk.columns[_CONTENT_KEY_COLUMN]
        is_common = np.isin(contents, np.array(options.split.common_keys, np.uint64))
        group_keys = np.where(is_common, positions, hash_columns(options.seed, [contents]))
        return group_keys, positions, group_keys

    def _get_selected_values(self, chunk: ColumnChunk, name: str) -> NDArray[Any]:
        return self._scatter_selected(
            chunk.select_rows(chunk.selected).get_finite_column(name).astype(np.float64), chunk
        )

    def _scatter_selected(self, values: NDArray[Any], chunk: ColumnChunk) -> NDArray[Any]:
        """Expand the selected rows' `values` to all rows, with the missing value in the others."""
        if len(values) == len(chunk):
            return values
        scattered = np.full((len(chunk), *values.shape[1:]), self.options.missing, values.dtype)
        scattered[chunk.selected] = values
        return scattered


def _get_id_column(chunk: ColumnChunk, name: str) -> NDArray[Any]:
    is_text = chunk.columns[name].dtype.kind == "U"
    return chunk.columns[name] if is_text else chunk.get_finite_column(name)
