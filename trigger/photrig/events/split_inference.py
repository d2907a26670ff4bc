"""The choice of a split that keeps the objects and the copies of an event together."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from photrig.errors import InputError
from photrig.events.chunk import ColumnChunk
from photrig.events.file_summaries import read_unvalidated_column
from photrig.events.options import DataOptions, SplitRule
from photrig.events.repeated_ids import IdRepetition
from photrig.events.row_copies import (
    RowCopies,
    find_entry_starts,
    find_row_copies,
    has_repeated_keys,
    hash_entries,
)

# Fewer copies are no reason to stop, or to divide a rate sample differently.
_MIN_NOTABLE_COPY_FRACTION = 0.01
_SEPARATE_ROWS_ADVICE = '`event_id`="" to treat each row as a separate event'

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SplitInference:
    """Completes the data options from the repetitions that a data set has.

    Attributes:
        options: The resolved options, which have no `event_id`.
        is_rate_sample: Whether the events give a rate, rather than being labelled.
        is_split_fixed: Whether a model may have been trained on these files with this split.
    """

    options: DataOptions
    is_rate_sample: bool
    is_split_fixed: bool

    def apply_repeated_ids(
        self, repetition: IdRepetition, ids_by_file: Sequence[tuple[str, ...]]
    ) -> DataOptions:
        """Return the options that use repeated identifiers, or raise InputError if in doubt.

        Args:
            repetition: How the identifiers repeat.
            ids_by_file: The identifier columns of each file.
        """
        options, event_id = self.options, max(ids_by_file, key=len)
        names = ",".join(event_id)
        is_in_all_files = len({",".join(ids).casefold() for ids in ids_by_file}) == 1
        changes_split = self.is_split_fixed and options.split.id_columns != event_id
        if repetition is IdRepetition.NONE or (
            repetition is IdRepetition.ACROSS_FILES
            and (self.is_rate_sample or changes_split or not is_in_all_files)
        ):
            return options
        if repetition is IdRepetition.TOO_FEW_VALUES:
            problem = "has too few values to identify events"
        elif not is_in_all_files:
            problem = "repeats, but only some files have it"
        elif changes_split:
            problem = "repeats, but the model was trained on a split that ignores it (fit again)"
        elif repetition is IdRepetition.CONSECUTIVE:
            log.info('Rows with equal "%s" are the objects of one event.', names)
            return replace(options, event_id=event_id)
        elif self.is_rate_sample:
            problem = "repeats in rows of the rate sample that are not adjacent"
        else:
            log.info('Rows with equal "%s" share a split; each is counted separately.', names)
            return replace(options, split=SplitRule(id_columns=event_id))
        raise InputError(
            f'"{names}" {problem}; pass `event_id`="{names}" to treat rows with equal values as '
            f"one event, or {_SEPARATE_ROWS_ADVICE}"
        )

    def apply_row_copies(self, chunks: Sequence[ColumnChunk], *, is_complete: bool) -> DataOptions:
        """Return the options that keep identical rows in one split.

        Args:
            chunks: The first chunks of the data set.
            is_complete: Whether these are all of its chunks. Otherwise copies may follow.
        """
        options = self.options
        copies = _find_entry_copies(chunks, options)
        if self.is_split_fixed or self.is_rate_sample:
            needs_content_split = (
                copies.fraction > _MIN_NOTABLE_COPY_FRACTION and not copies.is_discrete
            )
        else:
            needs_content_split = copies.fraction > 0 if is_complete else not copies.is_discrete
        if not needs_content_split:
            return options
        if self.is_split_fixed:
            raise InputError(
                f"{copies.fraction:.0%} of the rows are copies of other rows, but the model was "
                "trained on a split that separates them; fit again, or pass "
                + _SEPARATE_ROWS_ADVICE
            )
        if copies.fraction > _MIN_NOTABLE_COPY_FRACTION:
            log.info(
                "%.0f%% of the rows equal an earlier row, and share its split.",
                100 * copies.fraction,
            )
        split = SplitRule(feature_count=len(options.features), common_keys=copies.common_keys)
        return replace(options, split=split)


def _find_entry_copies(chunks: Sequence[ColumnChunk], options: DataOptions) -> RowCopies:
    """Classify the equal entries. The features of each entry's first row stand for the entry."""
    if not chunks:
        return RowCopies()
    parts = [(chunk, find_entry_starts(chunk)) for chunk in chunks]
    keys = np.concatenate([hash_entries(chunk, options.features)[rows] for chunk, rows in parts])
    if not has_repeated_keys(keys):
        return RowCopies()
    columns = [
        np.concatenate([read_unvalidated_column(chunk, name)[rows] for chunk, rows in parts])
        for name in options.features
    ]
    return find_row_copies(
        keys, np.array(columns, np.float64).T, (options.missing, options.absent or 0)
    )
