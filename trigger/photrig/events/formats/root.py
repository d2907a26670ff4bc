"""ROOT's TTree and RNTuple, through uproot."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import filterfalse
from pathlib import Path
from typing import Any, override

import awkward as ak
import uproot
from numpy.typing import NDArray

from photrig.errors import InputError, format_unknown_name
from photrig.events.formats import table
from photrig.events.formats.catalog import ColumnCatalog
from photrig.events.formats.root_tree import RNTupleReader, TreeColumn, TreeReader, TTreeReader
from photrig.events.formats.table import JOIN_SEPARATOR, ColumnBlock, EntryRange, StoredColumns

DEFAULT_TREE_NAME = "Events"

_TREE_CLASS_NAMES = ("TTree", "TNtuple", "TNtupleD", "ROOT::RNTuple")


class FormatReader(table.TableReader):
    """Reads a TTree or an RNTuple, or several of one file that are joined by entry.

    A column is also known by its name after its tree's directory, name or dotted path. If joined
    trees have a column of the same name, only such a qualified name is valid.
    """

    @override
    def __init__(self, url: str, member: str | None, exit_stack: ExitStack) -> None:
        directory = exit_stack.enter_context(
            uproot.open({url: None}, array_cache=None, custom_classes=_copy_builtin_classes())
        )
        size, expected_size = directory.file.source.num_bytes, directory.file.fEND
        if size < expected_size:
            raise InputError(
                f"the file is truncated: it has {size:,} of its {expected_size:,} bytes"
            )
        self._trees = [_open_tree(directory, name) for name in _select_trees(directory, member)]
        _check_joinable(self._trees)
        self.member = JOIN_SEPARATOR.join(tree.path for tree in self._trees)
        self.is_empty = not self._trees[0].entry_count
        self.column_kinds = ColumnCatalog()
        self._columns: dict[str, tuple[TreeReader, TreeColumn]] = {}
        self._register_columns()

    @override
    def compute_entry_ranges(self, names: Sequence[str]) -> list[EntryRange]:
        partitions = (
            tree.compute_entry_ranges(list(columns.values()))
            for tree, columns in self._group_by_tree(names).items()
        )
        return max(partitions, key=len)  # The tree with the most data sets the boundaries.

    @override
    def read(self, names: Sequence[str], entry_range: EntryRange) -> Iterator[StoredColumns]:
        block: StoredColumns = {}
        for tree, columns in self._group_by_tree(names).items():
            arrays = tree.read_columns(list(columns.values()), entry_range)
            block.update(zip(columns, arrays, strict=True))
        yield block

    def _register_columns(self) -> None:
        columns = {tree: list(tree.iterate_columns()) for tree in self._trees}
        tree_counts = Counter(
            name for group in columns.values() for name in {column.name for column in group}
        )
        qualifier_counts = Counter(name for tree in self._trees for name in _list_qualifiers(tree))
        for tree in self._trees:
            qualifiers = _list_qualifiers(tree)
            unique_qualifier = min(qualifiers, key=qualifier_counts.__getitem__)
            for column in columns[tree]:
                is_shared = tree_counts[column.name] > 1
                name = f"{unique_qualifier}.{column.name}" if is_shared else column.name
                self._columns[name] = tree, column
                self.column_kinds.add_column(name, column.leaf_kind, column.path.count(None))
                for alias in {column.name, *column.aliases}:
                    self.column_kinds.add_alias(alias, name)
                    for qualifier in qualifiers:
                        self.column_kinds.add_alias(f"{qualifier}.{alias}", name)

    def _group_by_tree(self, names: Sequence[str]) -> dict[TreeReader, dict[str, TreeColumn]]:
        groups: dict[TreeReader, dict[str, TreeColumn]] = {}
        for name in names:
            tree, column = self._columns[name]
            groups.setdefault(tree, {})[name] = column
        return groups


def write_blocks(path: Path, blocks: Iterable[ColumnBlock]) -> None:
    """Write `blocks` as a TTree, or as an RNTuple if `path` ends in .rntuple.root."""
    with path.open("w+b") as binary_file, uproot.recreate(binary_file) as file:
        create_tree = file.mkrntuple if path.stem.endswith(".rntuple") else file.mktree
        tree = None
        for block in map(_rename_for_root, blocks):
            arrays = {name: _to_awkward(values) for name, values in block.items()}
            if tree is None:
                tree = create_tree(
                    DEFAULT_TREE_NAME,
                    {name: _get_branch_type(values) for name, values in block.items()},
                )
            if any(map(len, block.values())):
                tree.extend(arrays)


def _rename_for_root(block: ColumnBlock) -> ColumnBlock:
    """Replace brackets and slashes, which ROOT would take for a dimension and a leaf's type."""
    renamed = {re.sub(r"[\[/]", "_", name).replace("]", ""): block[name] for name in block}
    if len(renamed) < len(block):
        raise InputError(
            f"the columns {', '.join(block)} differ only in brackets or slashes, which ROOT does "
            "not allow; rename them with `define`"
        )
    return renamed


def _to_awkward(values: NDArray[Any]) -> Any:
    if values.ndim == 1:
        return ak.from_numpy(values)
    lists = table.convert_to_lists(values)
    return ak.unflatten(lists.values, lists.counts)


def _get_branch_type(values: NDArray[Any]) -> Any:
    if values.ndim == 2:
        return f"var * {values.dtype}"
    return "string" if values.dtype.kind == "U" else values.dtype


def _copy_builtin_classes() -> dict[str, type]:
    """Return a class registry for one file.

    uproot's global registry keeps the first layout of each class name and version, although a class
    without a version may have other members in the next file.
    """
    return {
        name: model
        for name, model in uproot.classes.items()
        if model.__module__ != uproot.dynamic.__name__
    }


def _select_trees(directory: Any, member: str | None) -> list[str]:
    """Return the trees of `member`, or else the only tree, or else Events."""
    trees = directory.keys(filter_classname=_TREE_CLASS_NAMES, cycle=False)

    def is_tree(name: str) -> bool:
        return name.strip("/").partition(";")[0] in trees

    if member:
        is_single = is_tree(member) and JOIN_SEPARATOR not in member.partition(";")[2]
        names = [member] if is_single else member.split(JOIN_SEPARATOR)
        for name in filterfalse(is_tree, names):
            raise InputError(format_unknown_name("tree", name, trees))
        return names
    if len(trees) == 1 or DEFAULT_TREE_NAME in trees:
        return [DEFAULT_TREE_NAME] if trees[1:] else trees
    if not trees:
        raise InputError("the file contains no TTree or RNTuple")
    raise InputError(
        f"choose one of the trees {', '.join(trees)}, as in file.root:{trees[0]}, or join several "
        f"by entry, as in file.root:{JOIN_SEPARATOR.join(trees[:2])}"
    )


def _open_tree(directory: Any, name: str) -> TreeReader:
    """Open the tree `name`. The default cycle is the newest."""
    key = directory.key(name)
    tree = key.get()
    return (TTreeReader if isinstance(tree, uproot.TTree) else RNTupleReader)(tree, key.object_path)


def _check_joinable(trees: Sequence[TreeReader]) -> None:
    for name, count in Counter(_get_tree_name(tree) for tree in trees).items():
        if count > 1:
            raise InputError(f'the tree "{name}" is listed twice')
    for tree in trees:
        if tree.entry_count != trees[0].entry_count:
            raise InputError(
                "joined trees must have the same number of entries, but "
                f'"{_get_tree_name(trees[0])}" has {trees[0].entry_count:,} and '
                f'"{_get_tree_name(tree)}" has {tree.entry_count:,}'
            )


def _get_tree_name(tree: TreeReader) -> str:
    """Return the tree's path without the leading slash and the cycle."""
    return tree.path.strip("/").partition(";")[0]


def _list_qualifiers(tree: TreeReader) -> list[str]:
    """Return the tree's directory, name and dotted path, in order of preference."""
    parts = _get_tree_name(tree).split("/")
    return list(dict.fromkeys([*parts[-2:], ".".join(parts)]))
