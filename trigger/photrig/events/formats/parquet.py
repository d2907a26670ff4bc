"""Parquet, through Arrow."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple, override

import fsspec
import pyarrow.parquet as pq

from photrig.events.formats import table
from photrig.events.formats.arrow import iterate_leaf_types, to_arrow_table, to_column
from photrig.events.formats.catalog import ColumnCatalog, ValuePath, expand_type_path
from photrig.events.formats.table import (
    ColumnBlock,
    ColumnKind,
    EntryRange,
    StoredColumns,
    estimate_entries_per_range,
    partition_entries,
)


class _Location(NamedTuple):
    field_name: str
    path: ValuePath
    leaf_index: int
    stored_path: str  # Such as Jet.list.element.pt.


class FormatReader(table.TableReader):
    """Reads a Parquet file."""

    @override
    def __init__(self, url: str, member: str | None, exit_stack: ExitStack) -> None:
        filesystem, path = fsspec.url_to_fs(url)
        # With a buffer, a large row group is read page by page instead of whole.
        self._file = pq.ParquetFile(
            path,
            filesystem=filesystem,
            buffer_size=2**20,
            pre_buffer=False,
            page_checksum_verification=True,
        )
        exit_stack.callback(self._file.close, force=True)
        self._row_groups = list(
            map(self._file.metadata.row_group, range(self._file.num_row_groups))
        )
        self._row_group_starts = [
            0,
            *accumulate(row_group.num_rows for row_group in self._row_groups),
        ]
        self.is_empty = not self._row_group_starts[-1]
        self.column_kinds = ColumnCatalog()
        self._locations: dict[str, _Location] = {}
        leaves = (
            (field, *leaf)
            for field in self._file.schema_arrow
            for leaf in iterate_leaf_types(field.type)
        )
        for leaf_index, (field, type_path, kind) in enumerate(leaves):
            # Arrow reads a map or an extension type only with all of its leaves.
            is_divisible = not re.search("map<|extension<", str(field.type))
            stored_path = self._file.schema.column(leaf_index).path if is_divisible else field.name
            for suffix, path in expand_type_path(type_path):
                name = field.name + suffix
                self.column_kinds.add_column(name, kind, path.count(None))
                self._locations[name] = _Location(field.name, path, leaf_index, stored_path)

    @override
    def compute_entry_ranges(self, names: Sequence[str]) -> list[EntryRange]:
        return partition_entries(
            self._row_group_starts,
            self._row_group_starts[-1],
            self._estimate_values_per_entry(names),
        )

    @override
    def read(self, names: Sequence[str], entry_range: EntryRange) -> Iterator[StoredColumns]:
        row_group_indices = range(
            self._row_group_starts.index(entry_range.start),
            self._row_group_starts.index(entry_range.stop or 0),
        )
        locations = {name: self._locations[name] for name in names}
        for batch in self._file.iter_batches(
            estimate_entries_per_range(self._estimate_values_per_entry(names)),
            row_group_indices,
            list(dict.fromkeys(location.stored_path for location in locations.values())),
        ):
            yield {
                name: to_column(batch[location.field_name], location.path)
                for name, location in locations.items()
            }

    def _estimate_values_per_entry(self, names: Sequence[str]) -> float:
        list_leaf_indices = {
            self._locations[name].leaf_index
            for name in names
            if self.column_kinds[name] is ColumnKind.LIST
        }
        list_value_count = sum(
            row_group.column(leaf_index).num_values
            for leaf_index in list_leaf_indices
            for row_group in self._row_groups
        )
        return len(names) + list_value_count / max(self._row_group_starts[-1], 1)


def write_blocks(path: Path, blocks: Iterable[ColumnBlock]) -> None:
    """Write `blocks` to the Parquet file `path`."""
    tables = map(to_arrow_table, blocks)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema, use_dictionary=False) as writer:
        for arrow_table in chain([first], tables):
            writer.write_table(arrow_table)
