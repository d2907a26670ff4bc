"""Evaluation of parsed formulas on a block of stored columns, which may hold lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import IntArray
from photrig.errors import InputError
from photrig.events.chunk import ColumnChunk, normalize_missing_values
from photrig.events.expressions import Expression, ListReduction, Operand
from photrig.events.formats.table import ColumnKind, JaggedArray, StoredColumns
from photrig.events.integers import get_empty_mask, replace_values
from photrig.events.list_reductions import reduce_lists
from photrig.events.options import DataOptions
from photrig.events.sources import DataSource


@dataclass(frozen=True)
class FormulaEvaluator:
    """Computes expressions for one file.

    In every method, `stored` is a block of the file's columns, `entry_indices` (entries,) has the
    index of each of its entries, and `rows` is a result of `build_operand_rows`.

    Attributes:
        source: The file.
        options: The resolved data options.
        column_kinds: The kind of each column that is read.
        list_depths: The number of axes per entry of each column. A column without an item has 0.
    """

    source: DataSource
    options: DataOptions
    column_kinds: Mapping[str, ColumnKind]
    list_depths: Mapping[str, int]

    def find_list_operands(self, expressions: Sequence[Expression]) -> list[Operand]:
        """Return the operands of `expressions` that have a list for each entry."""
        terms = (term for expression in expressions for term in expression.operands)
        return list(filter(self.count_axes, terms))

    def count_axes(self, term: Operand) -> int:
        """Return the number of axes that `term` has in each entry: 0 for a number."""
        if isinstance(term, str):
            return self.list_depths.get(term, 0)
        if isinstance(term.operation, str):
            return 0
        return max(max(map(self.count_axes, term.expression.operands)) - 1, 0)

    def evaluate_operand(
        self, term: Operand, stored: StoredColumns, entry_indices: IntArray
    ) -> Any:
        """Return a number or a list of `term` for each entry."""
        if isinstance(term, str):
            return stored[term]
        lists = self.evaluate_lists(term.expression, stored, entry_indices)
        return reduce_lists(lists, term.operation, self.options)

    def evaluate_lists(
        self, expression: Expression, stored: StoredColumns, entry_indices: IntArray
    ) -> JaggedArray:
        """Return the lists of `expression`, which has a list among its operands."""
        deepest = max(expression.operands, key=self.count_axes)
        lists = self.evaluate_operand(deepest, stored, entry_indices)
        assert isinstance(lists, JaggedArray)
        if expression.is_operand:
            return lists
        objects = self.build_operand_rows([expression], stored, entry_indices)
        values = self.evaluate_propagating_missing(expression, objects)
        return replace(lists, values=values[objects.selected])

    def build_operand_rows(
        self,
        expressions: Sequence[Expression],
        stored: StoredColumns,
        entry_indices: IntArray,
        objects: tuple[str, IntArray] | None = None,
    ) -> ColumnChunk:
        """Return the operands, with one row per entry, or per object if an operand is a list.

        An entry with no object gets one unselected row. If given, `objects` has the name of a
        list and its length in each entry, and determines the rows.
        """
        terms = dict.fromkeys(term for expression in expressions for term in expression.operands)
        values = {str(term): self.evaluate_operand(term, stored, entry_indices) for term in terms}
        lists = {name: column for name, column in values.items() if isinstance(column, JaggedArray)}
        if not (lists or objects):
            return ColumnChunk(
                self.source, values, entry_indices, np.ones(len(entry_indices), bool)
            )
        list_terms = {str(term): format_operand(term) for term in terms if str(term) in lists}
        first_name, counts = objects or next(
            (list_terms[name], column.counts) for name, column in lists.items()
        )
        parent_indices = np.repeat(np.arange(len(entry_indices)), np.maximum(counts, 1))
        rows = ColumnChunk(
            self.source, {}, entry_indices[parent_indices], (counts > 0)[parent_indices]
        )
        for name, column in values.items():
            if name not in lists:
                rows.columns[name] = column[parent_indices]
            elif (is_mismatch := column.counts != counts).any():
                name = list_terms[name]
                problem = f'differs in length from "{first_name}"; select elements, as in {name}[0]'
                rows.raise_cell_error(name, int(is_mismatch[parent_indices].argmax()), problem)
            else:
                allocate = np.ma.zeros if np.ma.is_masked(column.values) else np.zeros
                rows.columns[name] = allocate(len(rows), column.values.dtype)
                rows.columns[name][rows.selected] = column.values
        return rows

    def evaluate_propagating_missing(
        self, expression: Expression, rows: ColumnChunk
    ) -> NDArray[Any]:
        """Evaluate an expression. Arithmetic on a missing value gives a missing value."""
        values = self.fill_absent(self.evaluate_expression(expression, rows), expression, rows)
        if not (expression.is_operand or expression.has_comparison):
            for term in expression.operands:
                operand = normalize_missing_values(
                    rows.parse_numeric_column(str(term)), self.options
                )
                is_missing = operand == self.options.missing
                values = replace_values(values, is_missing, self.options.missing)
        return values

    def fill_absent(
        self, values: NDArray[Any], expression: Expression, rows: ColumnChunk
    ) -> NDArray[Any]:
        """Write the missing value where an absent list element has made the result empty."""
        for term in expression.operands:
            if isinstance(term, ListReduction) and not self.count_axes(term):
                is_absent = get_empty_mask(rows.columns[str(term)]) & get_empty_mask(values)
                values = replace_values(values, is_absent, self.options.missing)
        return values

    def evaluate_expression(self, expression: Expression, rows: ColumnChunk) -> NDArray[Any]:
        """Return the value of `expression` in each of `rows`."""
        if expression.is_operand:
            return rows.columns[str(expression.terms[0])]
        values = {
            term: rows.columns[str(term)]
            if self.column_kinds.get(str(term)) is ColumnKind.TEXT
            else rows.parse_exact_column(str(term))
            for term in expression.operands
        }
        result = expression.evaluate(values)
        if result.dtype.kind == "S":
            raise InputError(f'"{expression.text}" evaluates to text; use it in a comparison')
        return result


def format_operand(term: Operand) -> str:
    """Return the list operand `term` as it is written: a column, or an element of nested lists."""
    return term if isinstance(term, str) else f"{term.expression.text}[{term.operation}]"
