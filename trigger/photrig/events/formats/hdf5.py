"""HDF5: plain data sets, the hls4ml jet layout and pandas' layouts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, override

import h5py
import numpy as np

from photrig.errors import InputError, format_unknown_name
from photrig.events.formats.arrays import ArrayTableReader, list_array_columns
from photrig.events.formats.hdf5_storage import StoredArray
from photrig.events.formats.pandas_hdf5 import is_pandas_group, list_pandas_columns
from photrig.events.formats.table import (
    ColumnBlock,
    ColumnKind,
    EntryRange,
    StoredColumns,
    open_binary_file,
)

_CONSTITUENTS = "jetConstituentList"
_JET_CLASSES = ("g", "q", "w", "z", "t", "undef")
_JET_FEATURES = (
    *("zlogz", "c1_b0_mmdt", "c1_b1_mmdt", "c1_b2_mmdt", "c2_b1_mmdt", "c2_b2_mmdt"),
    *("d2_b1_mmdt", "d2_b2_mmdt", "d2_a1_b1_mmdt", "d2_a1_b2_mmdt", "m2_b1_mmdt", "m2_b2_mmdt"),
    *("n2_b1_mmdt", "n2_b2_mmdt", "mass_mmdt", "multiplicity"),
)


class FormatReader(ArrayTableReader):
    """Reads an HDF5 file.

    An hls4ml jet file also provides `class`, derived from its one-hot columns, and each column
    without its "j_" prefix, which is its name in other copies of that data set.
    """

    @override
    def __init__(self, url: str, member: str | None, exit_stack: ExitStack) -> None:
        file = exit_stack.enter_context(h5py.File(open_binary_file(url, exit_stack)))
        node = _find_table_node(file, member)
        if isinstance(node, h5py.Dataset):
            data_sets = {node.name.rpartition("/")[2]: node}
        else:
            data_sets = _get_data_sets(node)
        self.member = ",".join(data_set.name for data_set in data_sets.values())
        headers = {}
        if isinstance(node, h5py.Group) and is_pandas_group(node):
            self.register_columns(list_pandas_columns(node))
        else:
            arrays = {key: StoredArray(data_set) for key, data_set in data_sets.items()}
            if "jets" in arrays and "jetFeatureNames" in arrays:
                headers["jets"] = [name.decode() for name in arrays.pop("jetFeatureNames")[:]]
            if _CONSTITUENTS in arrays and "particleFeatureNames" in arrays:
                # The published files list a 17th name, j1_pdgid, which has no values.
                names = arrays.pop("particleFeatureNames")[:][: arrays[_CONSTITUENTS].shape[-1]]
                self.last_axis_names = {_CONSTITUENTS: [name.decode() for name in names]}
            self.register_columns(list_array_columns(arrays, headers))
        self._derived_columns: dict[str, list[str]] = {}
        one_hot_names = [f"j_{name}" for name in _JET_CLASSES if f"j_{name}" in self.column_kinds]
        if "jets" in headers and one_hot_names:
            self._derived_columns = {name.removeprefix("j_"): [name] for name in headers["jets"]}
            self.column_kinds |= dict.fromkeys(self._derived_columns, ColumnKind.NUMBER)
            self.column_kinds["class"] = ColumnKind.TEXT
            self._derived_columns["class"] = one_hot_names
            self.default_features = _JET_FEATURES

    @override
    def compute_entry_ranges(self, names: Sequence[str]) -> list[EntryRange]:
        return super().compute_entry_ranges(self._get_stored_names(names))

    @override
    def read(self, names: Sequence[str], entry_range: EntryRange) -> Iterator[StoredColumns]:
        for block in super().read(self._get_stored_names(names), entry_range):
            yield {name: self._build_column(name, block) for name in names}

    def _get_stored_names(self, names: Sequence[str]) -> list[str]:
        return [
            stored_name for name in names for stored_name in self._derived_columns.get(name, [name])
        ]

    def _build_column(self, name: str, block: dict[str, Any]) -> Any:
        stored_names = self._get_stored_names([name])
        if name != "class" or name not in self._derived_columns:
            return block[stored_names[0]]
        return np.select(
            [block[column] == 1 for column in stored_names],
            [column[2:] for column in stored_names],
            "undef",
        )


def write_blocks(path: Path, blocks: Iterable[ColumnBlock]) -> None:
    """Write `blocks` to `path`, with one data set for each column."""
    # With a chunk cache, HDF5 detects a full disk only on closing a data set, and then crashes.
    with (
        path.open("w+b") as binary_file,
        h5py.File(binary_file, "w", track_order=True, rdcc_nbytes=0) as file,
    ):
        for block in blocks:
            for name, values in block.items():
                is_text = values.dtype.kind == "U"
                if name not in file:
                    dtype = h5py.string_dtype() if is_text else values.dtype
                    shape = values.shape[1:]
                    chunks = (max(2**13 // math.prod(shape), 1), *shape)
                    file.create_dataset(
                        name, (0, *shape), dtype, maxshape=(None, *shape), chunks=chunks
                    )
                column, start = file[name], len(file[name])
                column.resize(start + len(values), axis=0)
                column[start:] = values.astype(object) if is_text else values


def _find_table_node(file: h5py.File, member: str | None) -> h5py.Group | h5py.Dataset:
    """Return the group or data set `member`, descending through groups that have a single child."""
    if member and member not in file:
        paths: list[str] = []
        file.visit(paths.append)
        raise InputError(format_unknown_name("group or data set", member, paths))
    node = file[member or "/"]
    if isinstance(node, h5py.Dataset):  # A part of a DataFrame may hold codes instead of values.
        return node.parent if is_pandas_group(node.parent) else node
    if _get_data_sets(node):
        return node
    groups = [f"{member or ''}/{key}".lstrip("/") for key in node]
    if not groups:
        raise InputError("the file contains no data set")
    if len(groups) > 1:
        raise InputError(f"choose one of the groups {', '.join(groups)}, as in file.h5:{groups[0]}")
    return _find_table_node(file, groups[0])


def _get_data_sets(group: h5py.Group) -> dict[str, h5py.Dataset]:
    return {key: item for key, item in group.items() if isinstance(item, h5py.Dataset)}
