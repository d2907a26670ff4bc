"""The columns of one TTree or RNTuple."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, override

import awkward as ak
import numpy as np
import uproot
from numpy.typing import NDArray

from photrig.events.formats.catalog import ColumnKind, TypePath, ValuePath, expand_type_path
from photrig.events.formats.table import (
    EntryRange,
    JaggedArray,
    build_column,
    estimate_entries_per_range,
    partition_entries,
)
from photrig.events.integers import mask_values

_DIMENSION = re.compile(r"\[(\w*)\]")


@dataclass(frozen=True, slots=True)
class TreeColumn:
    """A leaf of a branch or a field.

    Attributes:
        name: The name, which is unique in its tree.
        aliases: Further names, which may not be unique.
        leaf_kind: The kind of one element.
        branch: The TBranch, or the name of the RNTuple's top-level field.
        path: The steps from the branch's values to the column.
    """

    name: str
    aliases: tuple[str, ...]
    leaf_kind: ColumnKind
    branch: Any
    path: ValuePath


class TreeReader(ABC):
    """An open tree.

    Args:
        tree: uproot's object for it.

    Attributes:
        path: The tree's directories and name, separated by slashes.
        entry_count: The number of entries.
    """

    def __init__(self, tree: Any, path: str) -> None:
        self._tree, self.path = tree, path
        self.entry_count = int(tree.num_entries)  # Old versions of ROOT store a float.

    @abstractmethod
    def iterate_columns(self) -> Iterator[TreeColumn]:
        """Yield every column."""

    @abstractmethod
    def compute_entry_ranges(self, columns: Sequence[TreeColumn]) -> list[EntryRange]:
        """Partition all entries at boundaries that suit the storage of `columns`."""

    @abstractmethod
    def read_columns(
        self, columns: Sequence[TreeColumn], entry_range: EntryRange
    ) -> Iterator[NDArray[Any] | JaggedArray]:
        """Yield the values of each of `columns` in `entry_range`."""


class TTreeReader(TreeReader):
    """Reads a TTree."""

    @override
    def iterate_columns(self) -> Iterator[TreeColumn]:
        for name, dotted_path, branch in _name_branches(self._tree):
            for type_path, kind in _list_branch_leaves(branch):
                column_name = _remove_dimensions(name, type_path)
                stems = {name, branch.name, dotted_path}
                stems |= {_remove_dimensions(stem, type_path) for stem in stems}
                for suffix, path in expand_type_path(type_path):
                    aliases = tuple(stem + suffix for stem in sorted(stems))
                    yield TreeColumn(column_name + suffix, aliases, kind, branch, path)

    @override
    def compute_entry_ranges(self, columns: Sequence[TreeColumn]) -> list[EntryRange]:
        branches = {id(column.branch): column.branch for column in columns}.values()
        byte_count = sum(branch.uncompressed_bytes for branch in branches)
        values_per_entry = byte_count / max(4 * self.entry_count, 1)
        common_offsets = set.intersection(
            *({*map(int, branch.entry_offsets)} for branch in branches)
        )
        # Where the branches have no common basket boundary, split inside baskets.
        step = 2 * estimate_entries_per_range(values_per_entry)
        intervals = pairwise(sorted({0, *common_offsets, self.entry_count}))
        return partition_entries(
            (start for interval in intervals for start in range(*interval, step)),
            self.entry_count,
            values_per_entry,
        )

    @override
    def read_columns(
        self, columns: Sequence[TreeColumn], entry_range: EntryRange
    ) -> Iterator[NDArray[Any] | JaggedArray]:
        arrays: dict[int, Any] = {}
        for column in columns:
            if id(column.branch) not in arrays:
                is_flat = column.leaf_kind is ColumnKind.NUMBER and not column.path
                arrays[id(column.branch)] = column.branch.array(
                    entry_start=entry_range.start,
                    entry_stop=entry_range.stop,
                    library="np" if is_flat else "ak",
                )
            yield _extract_column(arrays[id(column.branch)], column.path)


class RNTupleReader(TreeReader):
    """Reads an RNTuple."""

    @override
    def iterate_columns(self) -> Iterator[TreeColumn]:
        record = self._tree.to_akform()[0].type
        for name, field_type in zip(record.fields, record.contents, strict=True):
            for type_path, kind in _iterate_leaf_types(field_type):
                for suffix, path in expand_type_path(type_path):
                    yield TreeColumn(name + suffix, (), kind, name, path)

    @override
    def compute_entry_ranges(self, columns: Sequence[TreeColumn]) -> list[EntryRange]:
        starts = (cluster.num_first_entry for cluster in self._tree.cluster_summaries)
        # The lengths of lists are unknown, so with lists each cluster is a separate range.
        has_lists = any(None in column.path for column in columns)
        return partition_entries(starts, self.entry_count, np.inf if has_lists else len(columns))

    @override
    def read_columns(
        self, columns: Sequence[TreeColumn], entry_range: EntryRange
    ) -> Iterator[NDArray[Any] | JaggedArray]:
        arrays: dict[int, Any] = {}
        for column in columns:
            field, path = self._find_innermost_field(column)
            if field.field_id not in arrays:
                arrays[field.field_id] = field.array(
                    entry_start=entry_range.start, entry_stop=entry_range.stop
                )
            yield _extract_column(arrays[field.field_id], path)

    def _find_innermost_field(self, column: TreeColumn) -> tuple[Any, ValuePath]:
        """Return the smallest field that uproot can read alone, and the remaining steps."""
        members = [step for step in column.path if isinstance(step, str)]
        try:
            field = self._tree[".".join([column.branch, *members])]
        except KeyError:  # The members of tuples and base classes have other stored names.
            return self._tree[column.branch], column.path
        return field, tuple(step for step in column.path if not isinstance(step, str))


def _name_branches(tree: Any) -> Iterator[tuple[str, str, Any]]:
    """Yield each branch with values of its own, after its unique name and its dotted path."""
    branches_by_path: dict[str, Any] = {}
    for path, branch in tree.iteritems():
        if not branch.branches or _is_collection_size(branch):
            branches_by_path.setdefault(path, branch)  # A repeated path means its first branch.
    branches = [(_join_branch_path(path), branch) for path, branch in branches_by_path.items()]
    terminal_names = [branch.name for _, branch in branches if not branch.branches]
    has_collision = len(set(terminal_names)) < len(terminal_names)
    name_counts = Counter(branch.name for _, branch in branches)
    for dotted_path, branch in branches:
        if "." in branch.name or not has_collision:
            is_path_needed = name_counts[branch.name] > 1 and (has_collision or branch.branches)
        else:
            is_path_needed = True
        yield dotted_path if is_path_needed else branch.name, dotted_path, branch


def _join_branch_path(path: str) -> str:
    """Join a branch's name to its parents' with dots, unless it already starts with theirs."""
    dotted_path, parent = "", ""
    for name in path.split("/"):
        if "." in name and name.startswith(parent.rstrip(".") + "."):
            dotted_path = dotted_path.removesuffix(parent) + name
        else:
            dotted_path = f"{dotted_path}.{name}" if dotted_path else name
        parent = name
    return dotted_path


def _is_collection_size(branch: Any) -> bool:
    """Return whether a branch with sub-branches stores the number of objects in each entry."""
    try:
        return isinstance(branch.interpretation, uproot.AsDtype)
    except Exception:  # See _list_branch_leaves.
        return False


def _remove_dimensions(name: str, type_path: TypePath) -> str:
    """Return cell for an array that ROOT names cell[4], but keep a name such as pt[0]."""
    is_array = any(not isinstance(step, str) for step in type_path)

    def replace_dimension(match: re.Match[str]) -> str:
        is_dimension = int(match[1]) in type_path if match[1].isdecimal() else is_array
        return "" if is_dimension else match[0]

    return _DIMENSION.sub(replace_dimension, name)


def _list_branch_leaves(branch: Any) -> list[tuple[TypePath, ColumnKind]]:
    try:
        leaves = list(_iterate_leaf_types(_get_branch_type(branch)))
    except Exception:  # A class that uproot cannot read matters only if its branch is requested.
        leaves = []
    return leaves or [((), ColumnKind.OTHER)]


def _get_branch_type(branch: Any) -> Any:
    """Return the Awkward type of one entry. uproot has no form for a leaf list with an array."""
    interpretation = branch.interpretation
    is_jagged = isinstance(interpretation, uproot.AsJagged)
    content = interpretation.content if is_jagged else interpretation
    member_shape = getattr(content, "to_dims", None)
    if is_jagged and member_shape:
        # For an array of Double32_t or Float16_t in each object, uproot miscounts the objects and
        # returns the values of other entries and uninitialized memory.
        return ak.types.UnknownType()
    if not (type(content) is uproot.AsDtype and content.to_dtype.base.names):
        return interpretation.awkward_form(branch.file).type
    record = ak.from_numpy(np.zeros(1, content.to_dtype)).type.content
    return ak.types.ListType(record) if is_jagged else record


def _iterate_leaf_types(datatype: Any) -> Iterator[tuple[TypePath, ColumnKind]]:
    """Yield the path and the kind of each leaf of an Awkward type."""
    children: list[tuple[TypePath, Any]] = []
    match datatype:
        case _ if datatype.parameter("__array__") == "string":
            yield (), ColumnKind.TEXT
        case ak.types.NumpyType() if not datatype.primitive.startswith(("complex", "datetime")):
            yield (), ColumnKind.NUMBER
        case ak.types.OptionType():
            children = [((), datatype.content)]
        case ak.types.RegularType():
            children = [((datatype.size,), datatype.content)]
        case ak.types.ListType():
            children = [((None,), datatype.content)]
        case ak.types.RecordType():
            fields = datatype.fields or map(str, range(len(datatype.contents)))
            children = [
                ((field,), content)
                for field, content in zip(fields, datatype.contents, strict=True)
                if not field.startswith("@")  # uproot's serialization headers.
            ]
        case _:
            yield (), ColumnKind.OTHER
    for steps, child_type in children:
        for path, kind in _iterate_leaf_types(child_type):
            yield (*steps, *path), kind


def _extract_column(array: Any, path: ValuePath) -> NDArray[Any] | JaggedArray:
    """Return the values of an Awkward or NumPy array at `path`. An absent list is empty."""
    axis_counts = []
    for step in path:
        if step is None:
            axis_counts.append(np.ma.filled(ak.to_numpy(ak.num(array)), 0))
            array = ak.flatten(array)
        else:
            array = array[step] if isinstance(step, str) else array[:, step]
    values = array if isinstance(array, np.ndarray) else ak.to_numpy(array)
    if values.dtype.kind == "U":
        return np.ma.filled(values, "")
    if isinstance(values, np.ma.MaskedArray):
        values = mask_values(values, np.ma.getmaskarray(values))
    return build_column(values, axis_counts)
