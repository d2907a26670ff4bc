"""`photrig emulate`: write the firmware's outputs for every row of a data set."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.design.design import Design
from photrig.design.working_points import format_column_names
from photrig.errors import InputError
from photrig.events.chunk import ColumnChunk
from photrig.events.dataset import Dataset, open_dataset
from photrig.events.formats.registry import ColumnTypeError, write_table
from photrig.events.formats.table import ColumnBlock
from photrig.events.integers import extract_bit_field, mask_values, narrow_integers
from photrig.events.options import DataOptions, DataRequest
from photrig.events.overwrite import check_table_replaceable
from photrig.events.prefetch import prefetch_items
from photrig.files import PathLike, check_output_is_not_input
from photrig.flow.range_monitor import check_dataset_ranges
from photrig.flow.saved_options import build_scoring_options

_POSITION_COLUMNS = ("file", "entry")


@dataclass
class EmulationCounts:
    """The row counts of an emulation.

    Attributes:
        scored_row_count: The rows that were written.
        rejected_row_count: The rows that failed the cut or had no object.
        accepted_row_counts: The rows with each accept bit set, by column name.
    """

    scored_row_count: int = 0
    rejected_row_count: int = 0
    accepted_row_counts: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        text = f"{self.scored_row_count:,} row{'s' * (self.scored_row_count != 1)}"
        for name, count in self.accepted_row_counts.items():
            text += f", {count:,} with {name} = 1"
        if self.rejected_row_count:
            text += f"; {self.rejected_row_count:,} more fail the cut or have no object"
        return text


def emulate_dataset(
    design: Design,
    request: DataRequest,
    output_path: PathLike,
    *,
    copied_columns: Sequence[str] = (),
    codes: bool = False,
) -> EmulationCounts:
    """Write each row's score codes, scores and accept bits, in the order of the input.

    These columns follow the request's event ID and `copied_columns`. If rows are objects or are
    selected by a cut, the table starts with each row's file index and entry index.

    Args:
        design: The design to emulate.
        request: The events, which need no labels.
        output_path: The table to write. Its suffix selects the format.
        copied_columns: Input columns to copy to the output.
        codes: Whether the features are integer input codes instead of physical values.
    """
    saved_options = build_scoring_options(design, codes=codes)
    dataset = open_dataset(request, saved_options, labelled=False, extra_columns=copied_columns)
    check_output_is_not_input(output_path, dataset.paths)
    if not codes:
        check_dataset_ranges(design, dataset)
    emulator = _ChunkEmulator(
        design=design,
        options=dataset.options,
        copied_columns=(*request.options.event_id, *copied_columns),
        position_columns=_POSITION_COLUMNS if dataset.has_objects or dataset.options.cut else (),
        has_input_codes=codes,
    )
    check_table_replaceable(output_path, "table of scores", emulator.is_output_schema)
    return _write_output(dataset, emulator, output_path)


def _write_output(
    dataset: Dataset, emulator: _ChunkEmulator, output_path: PathLike
) -> EmulationCounts:
    """Write the table, and start again if a copied column turns out to need another type."""
    missing = dataset.options.missing
    marker = int(missing if missing % 1 == 0 and abs(missing) < 2**63 else DataOptions().missing)
    dtypes: dict[str, np.dtype] = {}
    failed_types: set[tuple[str, str]] = set()
    while True:
        counts = EmulationCounts()
        blocks = prefetch_items(_iterate_blocks(dataset, emulator, counts), depth=8)
        try:
            write_table(output_path, blocks, dtypes=dtypes, missing=marker)
        except ColumnTypeError as error:
            # Text in a column of numbers is more probably a typo than a reason to change its type.
            if (error.name, error.dtype.kind) in failed_types or error.dtype.kind == "U":
                raise
            failed_types.add((error.name, error.dtype.kind))
            dtypes[error.name] = error.dtype
        else:
            return counts


def _iterate_blocks(
    dataset: Dataset, emulator: _ChunkEmulator, counts: EmulationCounts
) -> Iterator[ColumnBlock]:
    """Yield at least one block of the output, updating `counts`."""
    for block, rejected_row_count in dataset.map_column_chunks(emulator, "Emulating"):
        counts.rejected_row_count += rejected_row_count
        if row_count := len(block[emulator.accept_columns[0]]):
            counts.scored_row_count += row_count
            for name in emulator.accept_columns:
                counts.accepted_row_counts[name] += int(np.count_nonzero(block[name]))
            yield block
    if not counts.scored_row_count:
        yield emulator.build_empty_block()


class _ChunkResult(NamedTuple):
    block: ColumnBlock
    rejected_row_count: int


@dataclass(frozen=True)
class _ChunkEmulator:
    """Converts one chunk of input columns to a block of the output, possibly on a worker."""

    design: Design
    options: DataOptions
    copied_columns: Sequence[str]
    position_columns: Sequence[str]
    has_input_codes: bool

    def __post_init__(self) -> None:
        for name in {*self.position_columns, *self._result_columns} & {*self.copied_columns}:
            raise InputError(f'the output has its own column "{name}"; rename yours with `define`')

    @property
    def accept_columns(self) -> list[str]:
        return format_column_names("accept", [point.name for point in self.design.working_points])

    @property
    def _result_columns(self) -> list[str]:
        return [
            *format_column_names("code", self.design.outputs),
            *format_column_names("score", self.design.outputs),
            *self.accept_columns,
        ]

    def __call__(self, rows: ColumnChunk) -> _ChunkResult:
        chunk = rows.select_rows(rows.selected)
        block = {name: self._copy_column(name, chunk) for name in self.copied_columns}
        if self.position_columns:
            positions = np.full(len(chunk), chunk.source.file_index), chunk.entry_indices
            block = dict(zip(self.position_columns, positions, strict=True)) | block
        if not self.has_input_codes:
            chunk = self._mask_bit_fields(chunk)
        X = chunk.build_feature_matrix(self.options)
        block |= self._build_result_block(self._evaluate_design(X, chunk))
        return _ChunkResult(block, len(rows) - len(chunk))

    def is_output_schema(self, columns: Sequence[str]) -> bool:
        """Return whether a file with `columns` is an output of `emulate` that is safe to replace.

        It must end with a code and a score for each output, then the accept bits. A file of events
        that a user has joined with scores ends the same way, but contains every feature.
        """
        prefixes = (re.match(r"(code|score|accept)(?=_|$)|", name) for name in columns)
        layout = "".join(match[0][:1] or "-" for match in prefixes if match)
        if not (results := re.search(r"c+s+a+$", layout)):
            return False
        other_columns = set(columns[: results.start()])
        has_only_copies = other_columns <= {*_POSITION_COLUMNS, *self.copied_columns}
        if self.options.set_features:  # A set's features have many stored forms.
            return has_only_copies or not any(map(self._is_set_column, other_columns))
        return has_only_copies or not other_columns >= {*self.options.features}

    def _is_set_column(self, column: str) -> bool:
        """Return whether `column` may hold values of a set feature."""
        stem = re.sub(r"(\[\d+\])+$|_\d+$", "", column)
        formulas = " ".join((*self.options.set_features, *self.options.define))
        return bool(re.search(rf"(?<!\w){re.escape(stem)}(?!\w)", formulas))

    def build_empty_block(self) -> ColumnBlock:
        names = [*self.position_columns, *self.copied_columns]
        outputs = np.empty((0, len(self.design.output_formats)), np.int64)
        return dict.fromkeys(names, np.empty(0, np.int64)) | self._build_result_block(outputs)

    def _copy_column(self, name: str, chunk: ColumnChunk) -> NDArray[Any]:
        values = narrow_integers(chunk.columns[name])
        if values.dtype == object:  # uint64 cannot hold a negative marker of a missing value.
            values = narrow_integers(
                mask_values(values, np.ma.filled(values == self.options.missing, True))
            )
        if values.dtype == object:
            raise InputError(f'{chunk.source}: no 64-bit type holds all the integers of "{name}"')
        return _widen_to_64_bits(values)

    def _mask_bit_fields(self, chunk: ColumnChunk) -> ColumnChunk:
        """Reduce each word to the bits of its port, which a float holds exactly."""
        columns = dict(chunk.columns)
        for name, port in zip(self.options.features, self.design.inputs, strict=True):
            if port.is_bit_field:
                columns[name] = extract_bit_field(
                    chunk.parse_exact_column(name), port.mask, self.options.missing
                )
        return replace(chunk, columns=columns)

    def _evaluate_design(self, X: NDArray[Any], chunk: ColumnChunk) -> IntArray:
        if self.has_input_codes:
            self._check_codes(X, chunk)
            return self.design.run(X)
        if (missing := self.options.missing) != self.design.data.missing:
            X = np.where(np.equal(X, missing), np.float64(self.design.data.missing), X)
        return self.design.evaluate(X)

    def _check_codes(self, X: NDArray[Any], chunk: ColumnChunk) -> None:
        """Repeat the design's own check, so that the error names the file and the row."""
        for name, port, values in zip(self.options.features, self.design.inputs, X.T, strict=True):
            low, high = np.float64(port.format.low), np.float64(port.format.high)
            if (is_invalid := values != np.clip(np.rint(values), low, high)).any():
                row = int(is_invalid.argmax())
                problem = f"is {values[row]:g}, not an integer code from {low:.0f} to {high:.0f}"
                chunk.raise_cell_error(name, row, problem)

    def _build_result_block(self, outputs: IntArray) -> ColumnBlock:
        codes, accept_bits = np.split(outputs.T, [len(self.design.outputs)])
        steps = np.array([[score_format.step] for score_format in self.design.score_formats])
        values = (*codes, *(codes * steps), *accept_bits.astype(np.int8))
        return dict(zip(self._result_columns, values, strict=True))


def _widen_to_64_bits(values: NDArray[Any]) -> NDArray[Any]:
    """A later file may store the same column in a wider type than this one does."""
    if values.dtype.kind == "U" or values.dtype.itemsize == 8:
        return values
    return values.astype(np.float64 if values.dtype.kind == "f" else np.int64)
