"""Chunked reading of one file and evaluation of the requested formulas."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.errors import InputError
from photrig.events.chunk import ColumnChunk
from photrig.events.expressions import Expression
from photrig.events.formats.set_columns import add_set_columns
from photrig.events.formats.table import (
    ColumnKind,
    EntryRange,
    StoredColumns,
    TableReader,
)
from photrig.events.formula_evaluator import FormulaEvaluator, format_operand
from photrig.events.formulas import parse_formula
from photrig.events.integers import convert_to_float
from photrig.events.options import DataOptions
from photrig.events.prefetch import prefetch_items
from photrig.events.reader_pool import ReaderPool
from photrig.events.set_plan import SetPlan
from photrig.events.sources import DataSource

_MAX_SET_CHUNKS_PER_TASK = 8


@dataclass(frozen=True)
class ReadPlan:
    """The columns and formulas to read from one file, validated against that file.

    If a feature uses a list column without reducing it, each list element becomes a row.

    Attributes:
        source: The file.
        options: The resolved data options.
        column_expressions: The expression for each requested name or formula.
        cut: The expression that selects rows, if any.
        column_kinds: The kind of each stored column that is read.
        list_depths: The number of axes per entry of each of those columns.
        entry_ranges: The ranges of entries to read, in order.
        chunk_size: The maximum number of entries in a chunk.
        reader_pool: May hold the file open from planning until the first read.
        set_plan: The formulas of the set, whose elements are not among `column_expressions`.
        kept_entries: If given, the entries of the only range that the chunks are limited to.
    """

    source: DataSource
    options: DataOptions
    column_expressions: dict[str, Expression]
    cut: Expression | None
    column_kinds: dict[str, ColumnKind]
    list_depths: dict[str, int]
    entry_ranges: Sequence[EntryRange]
    chunk_size: int
    reader_pool: ReaderPool
    set_plan: SetPlan | None = None
    kept_entries: range | None = None

    @classmethod
    def from_reader(
        cls,
        reader: TableReader,
        source: DataSource,
        names: Sequence[str],
        options: DataOptions,
        chunk_size: int,
        reader_pool: ReaderPool,
    ) -> ReadPlan:
        """Parse the formulas and check them against a file's columns.

        A table with no entries needs none of the columns, and its plan reads nothing.

        Args:
            reader: The open file, as `add_set_columns` returns it.
            source: The file's location.
            names: The column names and formulas to compute.
            options: The resolved data options.
            chunk_size: The maximum number of entries in a chunk.
            reader_pool: The pool from which `iterate_chunks` takes its reader.
        """
        empty_plan = cls(source, options, {}, None, {}, {}, (), chunk_size, reader_pool)
        try:
            return empty_plan._add_columns(reader, names)
        except InputError:
            if reader.is_empty:
                return empty_plan
            raise

    def _add_columns(self, reader: TableReader, names: Sequence[str]) -> ReadPlan:
        options, catalog = self.options, reader.column_kinds
        set_plan, element_names = None, set[str]()
        if layout := options.set_layout:
            set_plan = SetPlan.from_options(options, catalog)
            element_names = set(layout.element_names)
            catalog = set_plan.add_element_columns(catalog)
        parse = partial(parse_formula, columns=catalog, definitions=options.define)
        expressions = {name: parse(name) for name in names if name not in element_names}
        try:
            cut = parse(options.cut) if options.cut else None
        except InputError as error:
            raise InputError(f'{error} (in the cut; pass `cut`="" to disable it)') from None
        used = [name for item in (*expressions.values(), cut) if item for name in item.columns]
        depths = {name: catalog.list_depths.get(name, 0) for name in used}
        stored_names = [name for name in used if name not in element_names]
        chunk_size = self.chunk_size
        if set_plan:
            set_names = [name for item in set_plan.expressions for name in item.columns]
            depths = {
                name: reader.column_kinds.list_depths.get(name, 0) for name in set_names
            } | depths
            stored_names = [*set_names, *stored_names]
            chunk_size = min(chunk_size, set_plan.max_chunk_size)
        kinds = {name: reader.column_kinds[name] for name in stored_names}
        plan = replace(
            self,
            column_expressions=expressions,
            cut=cut,
            column_kinds=kinds,
            list_depths=depths,
            chunk_size=chunk_size,
            set_plan=set_plan,
        )
        plan._check_kinds()
        return replace(plan, entry_ranges=reader.compute_entry_ranges(list(kinds)))

    @property
    def object_list_columns(self) -> list[str]:
        """The list columns whose elements become rows."""
        names = list(map(format_operand, self._evaluator.find_list_operands(self._expressions)))
        parent_name = self.set_plan and self.set_plan.parent_name
        return [parent_name, *names] if parent_name else names

    @property
    def chunk_count(self) -> int | None:
        """The approximate number of chunks, or None if the file does not store its length."""
        counts = [
            stop and len(range(start, stop, self.chunk_size)) for start, stop in self.entry_ranges
        ]
        return None if None in counts else sum(filter(None, counts))

    def split_into_tasks(self) -> Iterator[ReadPlan]:
        """Yield a plan for each entry range, so that workers can read them in parallel."""
        # A task's results stay in memory together, and a range that cannot be divided, such as a
        # row group, grows when its sets are padded.
        step = self.set_plan and self.set_plan.max_chunk_size * _MAX_SET_CHUNKS_PER_TASK
        for entry_range in self.entry_ranges:
            task = replace(self, entry_ranges=[entry_range])
            if step and entry_range.stop:
                starts = range(entry_range.start, entry_range.stop, step)
                yield from (replace(task, kept_entries=range(k, k + step)) for k in starts)
            else:
                yield task

    def iterate_chunks(self) -> Generator[tuple[ColumnChunk, tuple[str, ...]]]:
        """Yield each chunk in order, with the reader's warnings about the file so far."""
        for block, entries, warnings in prefetch_items(self._read_blocks()):
            kept = self.kept_entries or entries
            first = max(kept.start - entries.start, 0)
            stop = min(kept.stop, entries.stop) - entries.start
            for start in range(first, stop, self.chunk_size):
                rows = slice(start, min(start + self.chunk_size, stop))
                stored = {name: column[rows] for name, column in block.items()}
                yield (
                    self._build_chunk(stored, np.arange(entries[rows].start, entries[rows].stop)),
                    warnings,
                )

    @property
    def _evaluator(self) -> FormulaEvaluator:
        return FormulaEvaluator(self.source, self.options, self.column_kinds, self.list_depths)

    @property
    def _expressions(self) -> list[Expression]:
        return list(filter(None, (*self.column_expressions.values(), self.cut)))

    def _check_kinds(self) -> None:
        for name, kind in self.column_kinds.items():
            if kind is ColumnKind.OTHER:
                raise InputError(f'cannot use "{name}": its column contains {kind.value}')
        expressions = [*self._expressions, *(self.set_plan.expressions if self.set_plan else ())]
        for term in (term for expression in expressions for term in expression.reductions):
            if not self._evaluator.find_list_operands([term.expression]):
                raise InputError(
                    f'"{term.expression.text}" contains {ColumnKind.NUMBER.value}, not a list'
                )
        if self.set_plan:
            if (lists := self.object_list_columns) and not self.set_plan.parent_name:
                raise InputError(
                    f'"{lists[0]}" contains a list for each entry, but an entry has one set; use '
                    f"{lists[0]}[0], or len, sum, min or max, or give each object its own set "
                    "with `set_index`"
                )
            return
        features = [self.column_expressions[name] for name in self.options.features]
        if (lists := self.object_list_columns) and not self._evaluator.find_list_operands(features):
            raise InputError(
                f'"{lists[0]}" contains a list for each entry, but the features do not; '
                f"use {lists[0]}[0], or len, sum, min or max, as in sum({lists[0]} > 30), "
                "or make each object a row by naming lists in `features`"
            )

    def _read_blocks(self) -> Iterator[tuple[StoredColumns, range, tuple[str, ...]]]:
        """Yield each block of stored columns, its entries and the reader's warnings."""
        with self.reader_pool.open(self.source) as file_reader:
            reader = add_set_columns(file_reader, self.options)
            for entry_range in self.entry_ranges:
                start = entry_range.start
                for block in reader.read(list(self.column_kinds), entry_range):
                    (entry_count,) = set(map(len, block.values()))
                    yield block, range(start, start + entry_count), reader.warnings
                    start += entry_count
                    if self.kept_entries and start >= self.kept_entries.stop:
                        return
                if entry_range.stop not in (None, start):
                    raise InputError(
                        f"the file ends at entry {start} instead of {entry_range.stop}"
                    )

    def _build_chunk(self, stored: StoredColumns, entry_indices: IntArray) -> ColumnChunk:
        sets, objects = None, None
        if self.set_plan:
            sets = self.set_plan.build_sets(self._evaluator, stored, entry_indices)
            stored, objects = stored | sets.select_columns(self.list_depths), sets.objects
        rows = self._evaluator.build_operand_rows(self._expressions, stored, entry_indices, objects)
        element_columns = sets.build_row_columns(rows.selected) if sets else {}
        if self.cut:
            passes_cut = (
                abs(convert_to_float(self._evaluator.evaluate_expression(self.cut, rows))) > 0
            )
            rows = replace(rows, selected=rows.selected & passes_cut)
        columns = {name: self._compute_column(name, rows) for name in self.column_expressions}
        return replace(rows, columns=columns | element_columns)

    def _compute_column(self, name: str, rows: ColumnChunk) -> NDArray[Any]:
        expression, options = self.column_expressions[name], self.options
        if name not in options.features:  # A weight of -1 is not missing, even if `missing` is -1.
            if name in (options.weight, *options.event_id):
                return self._evaluator.evaluate_expression(expression, rows)
            if name == options.label:
                return self._evaluator.fill_absent(
                    self._evaluator.evaluate_expression(expression, rows), expression, rows
                )
        return self._evaluator.evaluate_propagating_missing(expression, rows)
