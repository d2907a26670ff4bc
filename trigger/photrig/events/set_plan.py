"""Conversion of list columns to sets of a fixed size, padded with zeros."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from photrig.arrays import BoolArray, IntArray
from photrig.errors import InputError
from photrig.events.chunk import ColumnChunk, normalize_missing_values
from photrig.events.expressions import Expression, Operand
from photrig.events.formats.catalog import ColumnCatalog, ColumnKind
from photrig.events.formats.table import JaggedArray, StoredColumns, expand_ranges
from photrig.events.formula_evaluator import FormulaEvaluator, format_operand
from photrig.events.formulas import parse_formula
from photrig.events.integers import convert_to_float
from photrig.events.options import DataOptions
from photrig.events.set_grouping import NamedLists, SetGrouper, SetGrouping
from photrig.events.sources import DataSource
from photrig.set_layout import SetLayout

_VALUES_PER_CHUNK = 8_000_000  # Not a power of two, whose strides would alias in the CPU's cache.
_ASSUMED_OBJECTS_PER_ENTRY = 8


@dataclass(frozen=True)
class PaddedSets:
    """The sets of consecutive entries.

    Attributes:
        layout: Names the elements.
        values: Shaped (set features, set size, sets).
        objects: If each object has a set, the name of their list and its length in each entry.
    """

    layout: SetLayout
    values: NDArray[Any]
    objects: tuple[str, IntArray] | None

    def select_columns(self, names: Collection[str]) -> StoredColumns:
        """Return those of `names` that are elements, with a number or a list for each entry."""
        return {
            name: JaggedArray.from_counts(values, self.objects[1]) if self.objects else values
            for name, values in self._iterate_columns(self.values)
            if name in names
        }

    def build_row_columns(self, has_set: BoolArray) -> dict[str, NDArray[Any]]:
        """Return every element's columns, with zeros in the rows where `has_set` is false."""
        values = self.values
        if not has_set.all():
            values = np.zeros((*values.shape[:2], len(has_set)), values.dtype)
            values[..., has_set] = self.values
        return dict(self._iterate_columns(values))

    def _iterate_columns(self, values: NDArray[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
        columns = (column for element in values.swapaxes(0, 1) for column in element)
        return zip(self.layout.element_names, columns, strict=True)


@dataclass(frozen=True)
class SetPlan:
    """The formulas of a set, validated against one file.

    An element is padding if all its list values that the formulas read are zero, or all missing.
    No formula is evaluated for it, so it stays zero.

    Attributes:
        layout: The set's features and size.
        features: One expression for each set feature.
        sort_key: The expression of `DataOptions.set_sort`, if any.
        index: The expression of `DataOptions.set_index`, if any.
        link: The expression of `DataOptions.set_link`, if any.
        parent: The expression of `DataOptions.set_parent`, if there is an index.
        parent_name: Names the list of objects in messages. None if each entry has one set.
    """

    layout: SetLayout
    features: tuple[Expression, ...]
    sort_key: Expression | None
    index: Expression | None
    link: Expression | None
    parent: Expression | None
    parent_name: str | None

    @classmethod
    def from_options(cls, options: DataOptions, catalog: ColumnCatalog) -> Self:
        """Parse the set of the resolved `options` for a file with the columns `catalog`."""
        assert options.set_layout is not None
        parse = partial(parse_formula, columns=catalog, definitions=options.define)
        features = tuple(map(parse, options.set_features))
        sort_key, index, link, parent = (
            parse(text) if text else None
            for text in (options.set_sort, options.set_index, options.set_link, options.set_parent)
        )
        evaluator = FormulaEvaluator(DataSource("", ""), options, catalog, catalog.list_depths)
        parent_name = parent.text if parent else None
        for option, expressions, max_depth in (
            ("set_features", features, 1 if index else 2),
            ("set_sort", [sort_key], 1 if index else 2),
            ("set_index", [index], 1),
            ("set_link", [link], 1),
            ("set_parent", [parent], 1),
        ):
            for expression in filter(None, expressions):
                deepest = max(expression.operands, key=evaluator.count_axes)
                if not 1 <= (depth := evaluator.count_axes(deepest)) <= max_depth:
                    content = f"lists with {depth} axes" if depth else "no list"
                    hint = "; a plain feature belongs in `features`" * (option == "set_features")
                    raise InputError(
                        f'`{option}` has "{expression.text}", which contains {content} for each '
                        f"entry{'' if depth else hint}"
                    )
                if depth == 2:
                    parent_name = parent_name or format_operand(deepest)
        return cls(options.set_layout, features, sort_key, index, link, parent, parent_name)

    @property
    def expressions(self) -> list[Expression]:
        """All expressions, starting with `features`."""
        return [*self.features, *filter(None, (self.sort_key, self.index, self.link, self.parent))]

    @property
    def max_chunk_size(self) -> int:
        """The number of entries whose padded sets fit in a bounded amount of memory."""
        sets_per_entry = _ASSUMED_OBJECTS_PER_ENTRY if self.parent_name else 1
        return max(_VALUES_PER_CHUNK // (len(self.layout.feature_names) * sets_per_entry), 1)

    def add_element_columns(self, catalog: ColumnCatalog) -> ColumnCatalog:
        """Return a copy of `catalog` in which a name such as pt[0] is an element of the set.

        A cut then reads the same values as the firmware's port of that name.
        """
        extended = catalog.copy_to(type(catalog)())
        extended.element_names = frozenset(self.layout.element_names)
        for name in self.layout.element_names:
            extended.list_depths.pop(name, None)
            extended.add_column(name, ColumnKind.NUMBER, 1 if self.parent_name else 0)
        return extended

    def build_sets(
        self, evaluator: FormulaEvaluator, stored: StoredColumns, entry_indices: IntArray
    ) -> PaddedSets:
        """Return the sets of a block of entries.

        Args:
            evaluator: Computes the formulas.
            stored: The file's columns.
            entry_indices: The index of each entry, shaped (entries,).
        """
        expressions = [*self.features, *filter(None, [self.sort_key])]
        terms = dict.fromkeys(term for expression in expressions for term in expression.operands)
        operands = {term: evaluator.evaluate_operand(term, stored, entry_indices) for term in terms}
        grouping = self._group_elements(evaluator, stored, entry_indices, operands)
        table = _ElementTable(evaluator, grouping, operands, entry_indices)
        indices, positions = self._select_elements(table)
        elements = table.build_chunk(indices)
        features = [table.evaluate(expression, elements) for expression in self.features]
        set_count = len(grouping.counts)
        shape = len(features), self.layout.set_size, set_count
        values = np.zeros(shape, np.result_type(np.float32, *features))
        destinations = positions * set_count + table.set_indices[indices]
        for padded, feature in zip(values, features, strict=True):
            padded.reshape(-1)[destinations] = feature
        if grouping.object_counts is None:
            return PaddedSets(self.layout, values, None)
        return PaddedSets(self.layout, values, (self.parent_name or "", grouping.object_counts))

    def _group_elements(
        self,
        evaluator: FormulaEvaluator,
        stored: StoredColumns,
        entry_indices: IntArray,
        operands: dict[Operand, Any],
    ) -> SetGrouping:
        grouper = SetGrouper(evaluator.source, entry_indices)
        columns = {
            format_operand(term): values
            for term, values in operands.items()
            if isinstance(values, JaggedArray)
        }
        if not (self.index and self.parent):
            return grouper.group_by_nesting(columns)

        def evaluate_lists(expression: Expression) -> NamedLists:
            name = format_operand(evaluator.find_list_operands([expression])[0])
            return NamedLists(name, evaluator.evaluate_lists(expression, stored, entry_indices))

        grouping = grouper.group_by_index(
            columns,
            evaluate_lists(self.parent),
            evaluate_lists(self.index),
            evaluate_lists(self.link) if self.link else None,
            evaluator.options.missing,
        )
        if grouping.counts.any() and not grouping.element_values:
            raise InputError(
                f"{evaluator.source}: every list in `set_features` has one value for each object "
                f'of "{self.parent_name}"; expected lists of the elements'
            )
        return grouping

    def _select_elements(self, table: _ElementTable) -> tuple[IntArray, IntArray]:
        """Return the indices of the elements to keep, and the position of each in its set."""
        counts, set_size = table.grouping.counts, self.layout.set_size
        indices = np.flatnonzero(~table.find_padding())
        set_indices = table.set_indices[indices]
        positions = expand_ranges(0 * counts, np.bincount(set_indices, minlength=len(counts)))
        if self.sort_key:
            indices = indices[
                np.lexsort((-table.compute_sort_keys(self.sort_key, indices), set_indices))
            ]
        else:  # Padding between the elements is removed only where it could displace one.
            stored_positions = indices - (np.cumsum(counts) - counts)[set_indices]
            positions = np.where((counts > set_size)[set_indices], positions, stored_positions)
        is_kept = positions < set_size
        return indices[is_kept], positions[is_kept]


class _ElementTable:
    """The operands of a set's formulas, with those of entries and objects broadcast to elements."""

    def __init__(
        self,
        evaluator: FormulaEvaluator,
        grouping: SetGrouping,
        operands: dict[Operand, Any],
        entry_indices: IntArray,
    ) -> None:
        self._evaluator, self._operands, self._entry_indices = evaluator, operands, entry_indices
        self.grouping = grouping
        self.set_indices = np.repeat(np.arange(len(grouping.counts)), grouping.counts)
        object_counts = 1 if grouping.object_counts is None else grouping.object_counts
        self._set_entries = np.repeat(np.arange(len(entry_indices)), object_counts)

    def find_padding(self) -> BoolArray:
        options = self._evaluator.options
        is_zero, is_missing = np.ones((2, len(self.set_indices)), bool)
        for values in self.grouping.element_values.values():
            is_zero &= np.ma.filled(values == 0, False)
            if is_missing.any():
                normalized = normalize_missing_values(values, options)
                is_missing &= np.ma.filled(normalized == options.missing, False)
        return is_zero | is_missing

    def build_chunk(self, indices: IntArray) -> ColumnChunk:
        set_indices = self.set_indices[indices]
        entries, columns = self._set_entries[set_indices], {}
        for term, values in self._operands.items():
            if not isinstance(values, JaggedArray):
                columns[str(term)] = values[entries]
            elif (name := format_operand(term)) in self.grouping.object_values:
                columns[str(term)] = self.grouping.object_values[name][set_indices]
            else:
                columns[str(term)] = self.grouping.element_values[name][indices]
        is_selected = np.ones(len(indices), bool)
        source = self._evaluator.source
        return ColumnChunk(source, columns, self._entry_indices[entries], is_selected)

    def evaluate(self, expression: Expression, elements: ColumnChunk) -> NDArray[Any]:
        values = self._evaluator.evaluate_propagating_missing(expression, elements)
        if values.dtype == object or isinstance(values, np.ma.MaskedArray):
            return convert_to_float(values)
        # In a wider type, a single-precision marker such as -99.9 would no longer be recognized.
        return normalize_missing_values(values, self._evaluator.options)

    def compute_sort_keys(self, expression: Expression, indices: IntArray) -> NDArray[Any]:
        """Return the keys of the elements `indices`. A missing key sorts last."""
        keys = convert_to_float(self.evaluate(expression, self.build_chunk(indices)))
        return np.where(keys == self._evaluator.options.missing, -np.inf, keys)
